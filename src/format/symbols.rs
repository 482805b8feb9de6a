//! Which alphabet a matrix is written in, and so which rule it means.

use super::document::Document;
use super::options::ReadOptions;
use super::packed::Packed;
use super::rows::{Alphabet, each_cell, is_separator};
use super::translation::Translation;
use crate::error::Result;
use crate::rule::{Rule, builtin};
use crate::text::Window;
use crate::wording::{either, quoted};

/// The alphabets in which any two-state rule runs, dead first.
const PAIRS: [&[u8]; 6] = [b"01", b".O", b".o", b".*", b".#", b"-+"];
/// So many bytes decide which alphabet a damaged file was meant to have.
pub const SAMPLE: usize = 16 << 10;

/// How often each symbol occurs at the start of a matrix. One that first comes later counts once.
#[derive(Clone)]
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
        let Some(rule) = options.rule() else {
            return self.guess_rule().symbols.unwrap_or_default();
        };
        let pairs = if rule.transition.states() == 2 { &PAIRS[..] } else { &[] };
        let alphabets = rule.symbols.as_deref().into_iter().chain(pairs.iter().copied());
        let closest = || alphabets.min_by_key(|symbols| self.misses(symbols));
        options.symbols.as_deref().or_else(closest).unwrap_or_default().to_vec()
    }

    fn guess_rule(&self) -> Rule {
        if self.misses(b"01") < self.misses(b".oOxX") { builtin::life() } else { builtin::ox() }
    }

    /// It knows only the symbols that have come up, so that every new one is noticed.
    fn translation(&self, symbols: &[u8]) -> Translation {
        Translation::new(
            symbols.iter().copied().zip(0..=u8::MAX).filter(|&(symbol, _)| self.0[usize::from(symbol)] > 0),
        )
    }
}

/// The alphabet of a matrix, as far as its cells so far tell.
pub struct Symbols<'a> {
    options: &'a ReadOptions,
    census: Census,
    symbols: Vec<u8>,
    translation: Translation,
}

impl<'a> Symbols<'a> {
    /// Of a matrix whose first rows are at `start`.
    pub fn new(text: Window, start: usize, options: &'a ReadOptions) -> Symbols<'a> {
        let mut census = Census([0; 256]);
        for line in text.filled_lines(start).take_while(|line| line.at < start + SAMPLE) {
            let line = line.before(line.bytes.len().min(SAMPLE));
            if each_cell(text, line, |_, symbol| census.0[usize::from(symbol)] += 1).is_err() {
                break;
            }
        }
        // The sample may end within quotes, and a real one is noticed when it comes.
        census.0[usize::from(b'"')] = 0;
        let symbols = census.choose(options);
        Symbols { options, translation: census.translation(&symbols), census, symbols }
    }

    pub fn fits(&self) -> bool {
        self.census.fits(&self.symbols)
    }

    /// Whether a further symbol could change the alphabet, or lift a doubt about the rule.
    pub fn is_open(&self) -> bool {
        self.is_doubtful() || self.seen().len() < 2
    }

    pub fn seen(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&symbol| self.census.0[usize::from(symbol)] > 0).collect()
    }

    /// Whether the rule was guessed from symbols that other rules have too.
    fn is_doubtful(&self) -> bool {
        self.options.rule.is_none() && self.census.fits(b".O")
    }

    fn remedy(&self, rule: &Rule) -> String {
        let symbols = either(self.symbols.iter().map(|&symbol| quoted(&[symbol])));
        let remedy = match self.symbols[..] {
            [] => format!("the rule {} has too many states for a matrix; use an RLE file", rule.name),
            _ => format!("for the rule {}, a cell here is {symbols}", rule.name),
        };
        match &self.census.fitting_rules(rule)[..] {
            [] if self.options.rule.is_none() => remedy + "; for other symbols, name their rule with --rule",
            [] => remedy,
            rules => format!("{remedy}; this file's symbols fit --rule {}", either(rules)),
        }
    }

    /// What the symbols say of the file `name`.
    pub fn document(&self, name: &str) -> Document {
        let rule = self.options.rule.is_none().then(|| self.census.guess_rule());
        let mut document = Document { symbols: Some(self.symbols.clone()), ..Document::default() };
        if let Some(rule) = rule.as_ref().filter(|_| self.is_doubtful()) {
            let others = either(self.census.fitting_rules(rule));
            document.remarks.warnings.push(format!(
                "{name} has only `.` and `O`, and runs as {}; if you meant {others}, say so with --rule",
                rule.name
            ));
        }
        Document { rule, ..document }
    }
}

impl Alphabet for Symbols<'_> {
    fn translation(&self) -> &Translation {
        &self.translation
    }

    fn admit(&mut self, symbol: u8, earlier: &mut Packed) -> Result<std::result::Result<(), String>> {
        let before = self.census.clone();
        self.census.0[usize::from(symbol)] += 1;
        if !self.symbols.contains(&symbol) {
            let other = self.census.choose(self.options);
            if !self.census.fits(&other) || is_separator(&symbol) {
                return Ok(Err(
                    self.remedy(&self.options.rule().cloned().unwrap_or_else(|| before.guess_rule()))
                ));
            }
            // Only pairs give way to each other, so every cell so far has the one symbol that they share.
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
