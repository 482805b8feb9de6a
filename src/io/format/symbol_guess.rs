//! Which alphabet a matrix is written in, and so which rule it means.

use sim_model::Result;
use sim_model::wording::{either, quoted};

use super::document::Document;
use super::long_cells::state_remedy;
use super::options::ReadOptions;
use super::packed::Packed;
use super::row_text::{SAMPLE, each_cell};
use super::rows::ByteAlphabet;
use super::separator::is_separator;
use super::symbols::Symbols;
use super::translation::Translation;
use crate::rule::{Rule, builtin};
use crate::text::{Line, Window};

/// The alphabets in which any two-state rule runs, dead first.
const PAIRS: [&[u8]; 8] = [b"01", b".O", b".o", b".*", b".#", b"-+", b".X", b".x"];
/// The alphabets that need no `--rule`: that of `ox`, and then those of Life.
const OBVIOUS: [&[u8]; 4] = [b".oOxX", b"01", b".*", b".#"];

/// How often each symbol occurs at the start of a matrix. One that first comes later counts once.
struct Census([usize; 256]);

impl Census {
    /// How many cells `symbols` leaves unexplained.
    fn misses(&self, symbols: &[u8]) -> usize {
        self.0.iter().sum::<usize>()
            - symbols.iter().map(|&symbol| self.0[usize::from(symbol)]).sum::<usize>()
    }

    fn fits(&self, symbols: &[u8]) -> bool {
        self.misses(symbols) == 0
    }

    /// The built-in rules, other than `but`, that these symbols belong to.
    fn fitting_rules(&self, but: &Rule) -> Vec<String> {
        let fits = |rule: &Rule| {
            let own = rule.symbols.as_ref().is_some_and(|symbols| self.fits(symbols));
            own || rule.name == "life" && PAIRS.iter().any(|pair| self.fits(pair))
        };
        builtin::all().filter(|rule| rule.name != but.name && fits(rule)).map(|rule| rule.name).collect()
    }

    /// The alphabet that comes closest.
    fn choose(&self, options: &ReadOptions) -> Vec<u8> {
        if let Some(given) = &options.symbols {
            return given.as_ascii().unwrap_or_default().to_vec();
        }
        let numbers = Symbols::numbers(options.states());
        let mut alphabets = Vec::from_iter(options.ascii_symbols());
        if options.rule.is_none() {
            alphabets.extend(OBVIOUS);
        } else if options.states() == 2 {
            alphabets.extend(PAIRS);
        } else if !alphabets.concat().iter().any(u8::is_ascii_digit) {
            alphabets.extend(numbers.as_ascii());
        }
        alphabets.into_iter().min_by_key(|symbols| self.misses(symbols)).unwrap_or_default().to_vec()
    }

    /// It knows only the symbols that have come up, so that every new one is noticed.
    fn translation(&self, symbols: &[u8]) -> Translation {
        Translation::new(
            symbols.iter().copied().zip(0..=u8::MAX).filter(|&(symbol, _)| self.0[usize::from(symbol)] > 0),
        )
    }
}

/// The alphabet of a matrix, as far as its cells so far tell.
pub struct SymbolGuess<'a> {
    options: &'a ReadOptions,
    census: Census,
    symbols: Vec<u8>,
    translation: Translation,
}

impl<'a> SymbolGuess<'a> {
    /// Of a matrix that starts with `rows`.
    pub fn new(text: Window, rows: &[Line], options: &'a ReadOptions) -> SymbolGuess<'a> {
        let mut census = Census([0; 256]);
        for row in rows.iter().take_while(|row| row.at < rows[0].at + SAMPLE) {
            let row = row.before(row.bytes.len().min(SAMPLE));
            if each_cell(text, row, |_, symbol| census.0[usize::from(symbol)] += 1).is_err() {
                break;
            }
        }
        // The sample may end within quotes, and a real one is noticed when it comes.
        census.0[usize::from(b'"')] = 0;
        let symbols = census.choose(options);
        SymbolGuess { options, translation: census.translation(&symbols), census, symbols }
    }

    pub fn fits(&self) -> bool {
        self.census.fits(&self.symbols)
    }

    /// Whether a further symbol could change the alphabet, or lift a doubt about the rule.
    pub fn is_open(&self) -> bool {
        self.doubtful_symbol().is_some() || self.seen().len() < 2
    }

    pub fn seen(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&symbol| self.census.0[usize::from(symbol)] > 0).collect()
    }

    pub fn dead_symbol(&self) -> u8 {
        self.symbols.first().copied().unwrap_or(b'.')
    }

    fn rule(&self) -> Rule {
        self.options.rule().cloned().unwrap_or_else(|| Symbols::Ascii(self.symbols.clone()).usual_rule())
    }

    /// The one symbol beside `.`, if the grid is taken for `ox` and could as well have two states.
    fn doubtful_symbol(&self) -> Option<u8> {
        let is_guessed = self.options.rule.is_none() && self.options.symbols.is_none();
        b"OoXx".iter().copied().find(|&alive| is_guessed && self.census.fits(&[b'.', alive]))
    }

    fn remedy(&self, symbol: u8) -> String {
        let rule = self.rule();
        let symbols = either(self.symbols.iter().map(|&symbol| quoted(&[symbol])));
        if self.options.symbols.is_some() {
            return format!("a cell here is {symbols}");
        } else if symbol.is_ascii_digit() && self.options.states() > 10 {
            return "put spaces or commas between the numbers of the states".into();
        } else if symbol.is_ascii_digit() && self.dead_symbol() == b'0' {
            return state_remedy(self.options);
        } else if self.symbols.is_empty() {
            return format!("the rule {} has too many states for symbols; give their numbers", rule.name);
        }
        let remedy = format!("for the rule {}, a cell here is {symbols}", rule.name);
        match &self.census.fitting_rules(&rule)[..] {
            [] if self.options.rule.is_none() => {
                remedy + "; for other symbols, give --symbols or their --rule"
            }
            [] => remedy + "; for other symbols, give --symbols",
            rules => format!("{remedy}; this file's symbols fit --rule {}", either(rules)),
        }
    }

    /// Adds what the symbols say of the file `name`.
    pub fn describe(&self, name: &str, document: &mut Document) {
        document.symbols = Some(Symbols::Ascii(self.symbols.clone()));
        document.rule = self.options.rule.is_none().then(|| self.rule());
        if let (Some(rule), Some(alive)) = (&document.rule, self.doubtful_symbol()) {
            let others = either(self.census.fitting_rules(rule));
            document.notices.warnings.push(format!(
                "{name} has only `.` and `{}`, and runs as {}; if you meant {others}, say so with --rule",
                char::from(alive),
                rule.name
            ));
        }
    }
}

impl ByteAlphabet for SymbolGuess<'_> {
    fn translation(&self) -> &Translation {
        &self.translation
    }

    fn admit(&mut self, symbol: u8, earlier: &mut Packed) -> Result<std::result::Result<(), String>> {
        self.census.0[usize::from(symbol)] += 1;
        if !self.symbols.contains(&symbol) {
            let other = self.census.choose(self.options);
            if !self.census.fits(&other) || is_separator(&symbol) {
                return Ok(Err(self.remedy(symbol)));
            }
            // Alphabets that give way to each other share one symbol at most, which every cell so far has.
            if let Some(shared) = other.iter().position(|&known| self.translation.knows(known))
                && self.symbols.get(shared) != other.get(shared)
            {
                earlier.fill(shared as u8)?;
            }
            self.symbols = other;
        }
        self.translation = self.census.translation(&self.symbols);
        Ok(Ok(()))
    }
}
