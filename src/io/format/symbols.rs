//! How a matrix spells the states.

use sim_model::wording::{count, quoted};
use sim_model::{Result, refuse};

use crate::rule::{Rule, builtin};

const DIGITS: &[u8] = b"0123456789";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// A byte for each state. The workers can read and write these themselves.
    Ascii(Vec<u8>),
    /// A character for each state, such as `·` and `█`.
    Unicode(Vec<char>),
    /// The numbers of more than ten states. They need separators.
    Numbers,
}

impl Symbols {
    /// The value of `--symbols`.
    pub fn parse(text: &str) -> Result<Symbols> {
        let symbols: Vec<char> = text.chars().collect();
        for (nth, &symbol) in symbols.iter().enumerate() {
            let shown = quoted(symbol.to_string().as_bytes());
            if symbol.is_whitespace() || symbol.is_control() || symbol == ',' || symbol == ';' {
                refuse!("{shown} can't be a symbol, as blanks, commas and semicolons separate cells");
            } else if symbols[..nth].contains(&symbol) {
                refuse!("{shown} stands for two states");
            }
        }
        if !(2..=256).contains(&symbols.len()) {
            refuse!("give one character for each state, dead first, as in '.X'");
        }
        Ok(if text.is_ascii() { Symbols::Ascii(text.into()) } else { Symbols::Unicode(symbols) })
    }

    /// The rule's own, or else numbers.
    pub fn of(rule: &Rule) -> Symbols {
        rule.symbols.clone().map_or(Symbols::Numbers, Symbols::Ascii)
    }

    /// The numbers of so many states.
    pub fn numbers(states: usize) -> Symbols {
        DIGITS.get(..states).map_or(Symbols::Numbers, |digits| Symbols::Ascii(digits.into()))
    }

    pub fn as_ascii(&self) -> Option<&[u8]> {
        if let Symbols::Ascii(symbols) = self { Some(symbols) } else { None }
    }

    /// One for each state. `None` for numbers.
    pub fn characters(&self) -> Option<Vec<char>> {
        match self {
            Symbols::Ascii(symbols) => Some(symbols.iter().copied().map(char::from).collect()),
            Symbols::Unicode(symbols) => Some(symbols.clone()),
            Symbols::Numbers => None,
        }
    }

    pub fn spell(&self, state: u8) -> String {
        match self {
            Symbols::Ascii(symbols) => char::from(symbols[usize::from(state)]).into(),
            Symbols::Unicode(symbols) => symbols[usize::from(state)].into(),
            Symbols::Numbers => state.to_string(),
        }
    }

    /// The rule that they stand for when none is named.
    pub(super) fn usual_rule(&self) -> Rule {
        let has_five = self.characters().is_some_and(|symbols| symbols.len() == 5);
        if has_five { builtin::ox() } else { builtin::life() }
    }

    /// Refuses too few or too many for `rule`.
    pub(super) fn check_count(&self, rule: &Rule) -> Result<()> {
        let states = rule.transition.states();
        match self.characters().map(|symbols| symbols.len()) {
            Some(symbols) if symbols != states => {
                refuse!("--symbols gives {symbols} symbols, and the rule {} has {}", rule.name, count(states, "state");
                    help: "give one for each state, or name another rule with --rule")
            }
            _ => Ok(()),
        }
    }
}
