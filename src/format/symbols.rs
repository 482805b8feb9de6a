//! Which alphabet a matrix is written in, and so which rule it means.

use super::ReadOptions;
use super::rows::{Spelling, is_separator};
use crate::rule::{Rule, builtin};
use crate::wording::{either, quoted};

/// The alphabets in which any two-state rule runs, dead first.
const PAIRS: [&[u8]; 6] = [b"01", b".O", b".o", b".*", b".#", b"-+"];

/// How often each byte occurs.
pub struct Census([usize; 256]);

impl Census {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Census {
        let mut counts = [0; 256];
        rows.flatten().for_each(|&byte| counts[usize::from(byte)] += 1);
        (0..=u8::MAX).filter(is_separator).for_each(|separator| counts[usize::from(separator)] = 0);
        Census(counts)
    }

    /// How many cells `symbols` leaves unexplained.
    fn misses(&self, symbols: &[u8]) -> usize {
        self.0.iter().sum::<usize>()
            - symbols.iter().map(|&symbol| self.0[usize::from(symbol)]).sum::<usize>()
    }

    pub fn fits(&self, symbols: &[u8]) -> bool {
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
}

fn alphabets(rule: &Rule) -> impl Iterator<Item = &[u8]> {
    let pairs = if rule.table.states() == 2 { &PAIRS[..] } else { &[] };
    rule.symbols.as_deref().into_iter().chain(pairs.iter().copied())
}

/// The rule and alphabet that come closest to a census.
pub struct Reading {
    pub rule: Rule,
    pub symbols: Vec<u8>,
    is_guess: bool,
}

impl Reading {
    pub fn choose(census: &Census, options: &ReadOptions) -> Reading {
        let Some(rule) = options.rule() else {
            let rule =
                if census.misses(b"01") < census.misses(b".oOxX") { builtin::life() } else { builtin::ox() };
            return Reading { symbols: rule.symbols.clone().unwrap_or_default(), rule, is_guess: true };
        };
        let symbols = options
            .symbols
            .as_deref()
            .or_else(|| alphabets(rule).min_by_key(|symbols| census.misses(symbols)));
        Reading { rule: rule.clone(), symbols: symbols.unwrap_or_default().to_vec(), is_guess: false }
    }

    pub fn spelling(&self, census: &Census) -> Spelling {
        let symbols = either(self.symbols.iter().map(|&symbol| quoted(&[symbol])));
        let mut remedy = match self.symbols[..] {
            [] => format!("the rule {} has too many states for a matrix; use an RLE file", self.rule.name),
            _ => format!("for the rule {}, a cell here is {symbols}", self.rule.name),
        };
        if !census.fits(&self.symbols) {
            match &census.fitting_rules(&self.rule)[..] {
                [] if self.is_guess => remedy += "; for other symbols, name their rule with --rule",
                [] => {}
                rules => remedy += &format!("; this file's symbols fit --rule {}", either(rules)),
            }
        }
        Spelling::new(&[&self.symbols], remedy)
    }

    /// Whether the rule was guessed from symbols that other rules have too.
    pub fn is_doubtful(&self, census: &Census) -> bool {
        self.is_guess && census.fits(b".O")
    }

    pub fn warning(&self, name: &str, census: &Census) -> String {
        let others = either(census.fitting_rules(&self.rule));
        format!(
            "{name} has only `.` and `O`, and runs as {}; if you meant {others}, say so with --rule",
            self.rule.name
        )
    }
}
