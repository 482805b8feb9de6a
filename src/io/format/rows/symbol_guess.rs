//! Guesses which symbols a matrix is written in, and so which rule it means.
//!
//! A matrix has no header. One in `.oOxX` runs as `ox`, and one in `01`, `.*` or `.#` as Life. The first rows
//! may not tell: after a thousand rows of dots, a `*` turns the guess from `ox` to Life.

use sim_model::Result;
use sim_model::wording::{either, quoted};

use super::alphabet::{ByteAlphabet, SymbolAdmission};
use super::lines::SAMPLE_LEN;
use super::numbers::{MOST_ONE_DIGIT_STATES, state_remedy};
use super::splitting::each_cell;
use crate::format::contents::{BitPackedRows, Document, Symbols, is_separator};
use crate::format::options::ReadOptions;
use crate::format::translation::Translation;
use crate::rule::{Rule, builtin};
use crate::text::{Line, TextWindow};

/// The alphabets in which any two-state rule runs. The dead symbol comes first.
const TWO_STATE_ALPHABETS: [&[u8]; 8] = [b"01", b".O", b".o", b".*", b".#", b"-+", b".X", b".x"];
/// The alphabets that need no `--rule`: that of `ox`, and then those of Life.
const OBVIOUS_ALPHABETS: [&[u8]; 4] = [b".oOxX", b"01", b".*", b".#"];

/// The alphabet of a matrix, as far as the cells that have been read tell.
pub struct SymbolGuess<'a> {
    options: &'a ReadOptions,
    counts: SymbolCounts,
    /// The best guess so far: a symbol for each state.
    alphabet: Vec<u8>,
    /// It knows only the symbols that have come up, so that every new one is noticed.
    translation: Translation,
}

impl<'a> SymbolGuess<'a> {
    /// Makes a first guess for a matrix that starts with `rows`.
    pub fn new(text: TextWindow, rows: &[Line], options: &'a ReadOptions) -> SymbolGuess<'a> {
        let counts = SymbolCounts::of_sample(text, rows);
        let alphabet = closest_alphabet(&counts, options);
        let translation = counts.translation(&alphabet);
        SymbolGuess { options, counts, alphabet, translation }
    }

    /// Whether the alphabet has every symbol that has come up.
    pub fn fits(&self) -> bool {
        self.counts.are_all_in(&self.alphabet)
    }

    /// Whether a further symbol could change the alphabet, or lift a doubt about the rule.
    pub fn may_still_change(&self) -> bool {
        self.doubtful_symbol().is_some() || self.symbols_met().len() < 2
    }

    /// The symbols that have come up.
    pub fn symbols_met(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&symbol| self.counts.of(symbol) > 0).collect()
    }

    pub fn dead_symbol(&self) -> u8 {
        self.alphabet.first().copied().unwrap_or(b'.')
    }

    /// Adds the symbols, and the rule that they imply, to the `document` of the file `name`.
    pub fn describe(&self, name: &str, document: &mut Document) {
        document.symbols = Some(Symbols::Ascii(self.alphabet.clone()));
        if self.options.rule.is_some() {
            return;
        }
        let rule = self.rule();
        if let Some(alive) = self.doubtful_symbol() {
            let others = either(self.other_fitting_rules(&rule));
            document.notices.warnings.push(format!(
                "{name} has only `.` and `{}`, and runs as {}; if you meant {others}, say so with --rule",
                char::from(alive),
                rule.name
            ));
        }
        document.rule = Some(rule);
    }

    /// The rule that was given, or else the one that the alphabet implies.
    fn rule(&self) -> Rule {
        match self.options.rule() {
            Some(rule) => rule.clone(),
            None => Symbols::Ascii(self.alphabet.clone()).usual_rule(),
        }
    }

    /// A grid of only `.` and `O` is taken for `ox`, but could as well have two states. In such a case, this
    /// returns the one symbol beside the dot.
    fn doubtful_symbol(&self) -> Option<u8> {
        if self.options.rule.is_some() || self.options.symbols.is_some() {
            return None;
        }
        b"OoXx".iter().copied().find(|&alive| self.counts.are_all_in(&[b'.', alive]))
    }

    /// The names of the built-in rules, apart from `chosen`, that could be written in the symbols met.
    fn other_fitting_rules(&self, chosen: &Rule) -> Vec<String> {
        let fits_two_states = TWO_STATE_ALPHABETS.iter().any(|alphabet| self.counts.are_all_in(alphabet));
        let mut names = Vec::new();
        for rule in builtin::all() {
            let fits_own_symbols = rule.symbols.as_ref().is_some_and(|own| self.counts.are_all_in(own));
            let fits = fits_own_symbols || (rule.name == "life" && fits_two_states);
            if fits && rule.name != chosen.name {
                names.push(rule.name);
            }
        }
        names
    }

    /// What to tell someone whose file has the unknown `symbol`.
    fn remedy(&self, symbol: u8) -> String {
        let symbols = either(self.alphabet.iter().map(|&known| quoted(&[known])));
        if self.options.symbols.is_some() {
            return format!("a cell here is {symbols}");
        }
        if symbol.is_ascii_digit() && self.options.states() > MOST_ONE_DIGIT_STATES {
            return "put spaces or commas between the numbers of the states".into();
        }
        if symbol.is_ascii_digit() && self.dead_symbol() == b'0' {
            return state_remedy(self.options);
        }
        let rule = self.rule();
        if self.alphabet.is_empty() {
            return format!("the rule {} has too many states for symbols; give their numbers", rule.name);
        }
        let fitting_rules = self.other_fitting_rules(&rule);
        let advice = if !fitting_rules.is_empty() {
            format!("this file's symbols fit --rule {}", either(fitting_rules))
        } else if self.options.rule.is_none() {
            "for other symbols, give --symbols or their --rule".into()
        } else {
            "for other symbols, give --symbols".into()
        };
        format!("for the rule {}, a cell here is {symbols}; {advice}", rule.name)
    }

    /// Changes the guess to `alphabet`, and corrects the `earlier` rows if they mean another state in it.
    ///
    /// Two alphabets that give way to each other share one symbol at most, so every cell so far has that one.
    fn switch_to(&mut self, alphabet: Vec<u8>, earlier: &mut BitPackedRows) -> Result<()> {
        if let Some(new_state) = alphabet.iter().position(|&symbol| self.translation.knows(symbol))
            && self.alphabet.get(new_state) != alphabet.get(new_state)
        {
            earlier.fill(new_state as u8)?;
        }
        self.alphabet = alphabet;
        Ok(())
    }
}

impl ByteAlphabet for SymbolGuess<'_> {
    fn translation(&self) -> &Translation {
        &self.translation
    }

    fn admit(&mut self, symbol: u8, earlier: &mut BitPackedRows) -> Result<SymbolAdmission> {
        self.counts.add(symbol);
        if !self.alphabet.contains(&symbol) {
            let better = closest_alphabet(&self.counts, self.options);
            if !self.counts.are_all_in(&better) || is_separator(&symbol) {
                return Ok(SymbolAdmission::Refused { remedy: self.remedy(symbol) });
            }
            self.switch_to(better, earlier)?;
        }
        self.translation = self.counts.translation(&self.alphabet);
        Ok(SymbolAdmission::Accepted)
    }
}

/// Chooses the alphabet that explains the most cells. Of equally good ones, the first candidate wins.
fn closest_alphabet(counts: &SymbolCounts, options: &ReadOptions) -> Vec<u8> {
    let candidates = candidate_alphabets(options);
    candidates.into_iter().min_by_key(|alphabet| counts.cells_outside(alphabet)).unwrap_or_default()
}

/// The alphabets that a matrix may have under these `options`, with the most likely first.
fn candidate_alphabets(options: &ReadOptions) -> Vec<Vec<u8>> {
    let mut candidates = Vec::new();
    if let Some(own_symbols) = options.ascii_symbols() {
        candidates.push(own_symbols.to_vec());
    }
    if options.symbols.is_some() {
        return candidates;
    }
    if options.rule.is_none() {
        candidates.extend(OBVIOUS_ALPHABETS.map(Vec::from));
    } else if options.states() == 2 {
        candidates.extend(TWO_STATE_ALPHABETS.map(Vec::from));
    } else if let Symbols::Ascii(digits) = Symbols::numbers(options.states()) {
        // The numbers of the states will do too, unless the rule gives digits a meaning of its own.
        let rule_has_digits = options.ascii_symbols().unwrap_or_default().iter().any(u8::is_ascii_digit);
        if !rule_has_digits {
            candidates.push(digits);
        }
    }
    candidates
}

/// How often each symbol occurs in the sample of a matrix. A symbol that first comes later counts once.
struct SymbolCounts {
    by_symbol: [usize; 256],
}

impl SymbolCounts {
    fn of_sample(text: TextWindow, rows: &[Line]) -> SymbolCounts {
        let mut counts = SymbolCounts { by_symbol: [0; 256] };
        for row in rows.iter().take_while(|row| row.at < rows[0].at + SAMPLE_LEN) {
            let sampled_part = row.before(row.len().min(SAMPLE_LEN));
            // A faulty row ends the sample. It is refused later, when it is read.
            if each_cell(text, sampled_part, |_, symbol| counts.add(symbol)).is_err() {
                break;
            }
        }
        // The sample may end within quotes. A quote that really is a cell is noticed when its row is read.
        counts.by_symbol[usize::from(b'"')] = 0;
        counts
    }

    fn add(&mut self, symbol: u8) {
        self.by_symbol[usize::from(symbol)] += 1;
    }

    fn of(&self, symbol: u8) -> usize {
        self.by_symbol[usize::from(symbol)]
    }

    /// How many of the counted cells have a symbol that `alphabet` lacks.
    fn cells_outside(&self, alphabet: &[u8]) -> usize {
        let all: usize = self.by_symbol.iter().sum();
        let inside: usize = alphabet.iter().map(|&symbol| self.of(symbol)).sum();
        all - inside
    }

    fn are_all_in(&self, alphabet: &[u8]) -> bool {
        self.cells_outside(alphabet) == 0
    }

    /// A translation into states for those symbols of `alphabet` that have been counted.
    fn translation(&self, alphabet: &[u8]) -> Translation {
        let symbols_and_states = alphabet.iter().copied().zip(0..=u8::MAX);
        Translation::new(symbols_and_states.filter(|&(symbol, _)| self.of(symbol) > 0))
    }
}
