//! The symbols that stand for the states in a matrix.

use sim_model::wording::{count, quoted};
use sim_model::{Result, refuse};

use crate::rule::{Rule, builtin};

const DIGITS: &[u8] = b"0123456789";
/// A state is a byte, so no rule has more.
const MOST_STATES: usize = 256;
/// The rule `ox` has this many states.
const OX_STATES: usize = 5;

/// How a matrix writes each state. State 0, which is dead, comes first.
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
    /// Reads the value of `--symbols`, such as `.X`.
    pub fn parse(text: &str) -> Result<Symbols> {
        let symbols: Vec<char> = text.chars().collect();
        for (state, &symbol) in symbols.iter().enumerate() {
            let shown = quoted(symbol.to_string().as_bytes());
            if symbol.is_whitespace() || symbol.is_control() || symbol == ',' || symbol == ';' {
                refuse!("{shown} can't be a symbol, as blanks, commas and semicolons separate cells");
            }
            if symbols[..state].contains(&symbol) {
                refuse!("{shown} stands for two states");
            }
        }
        if !(2..=MOST_STATES).contains(&symbols.len()) {
            refuse!("give one character for each state, dead first, as in '.X'");
        }
        if text.is_ascii() { Ok(Symbols::Ascii(text.into())) } else { Ok(Symbols::Unicode(symbols)) }
    }

    /// The rule's own symbols, or numbers if it has none.
    pub fn of(rule: &Rule) -> Symbols {
        match &rule.symbols {
            Some(symbols) => Symbols::Ascii(symbols.clone()),
            None => Symbols::Numbers,
        }
    }

    /// The numbers of this many `states`. Up to ten states, each is a single digit.
    pub fn numbers(states: usize) -> Symbols {
        if states <= DIGITS.len() { Symbols::Ascii(DIGITS[..states].into()) } else { Symbols::Numbers }
    }

    /// The byte for each state, if every symbol is one byte.
    pub fn as_ascii(&self) -> Option<&[u8]> {
        match self {
            Symbols::Ascii(symbols) => Some(symbols),
            Symbols::Unicode(_) | Symbols::Numbers => None,
        }
    }

    /// The character for each state, or `None` for numbers.
    pub fn characters(&self) -> Option<Vec<char>> {
        match self {
            Symbols::Ascii(symbols) => Some(symbols.iter().copied().map(char::from).collect()),
            Symbols::Unicode(symbols) => Some(symbols.clone()),
            Symbols::Numbers => None,
        }
    }

    /// The text of a cell in `state`.
    pub fn text_of(&self, state: u8) -> String {
        match self {
            Symbols::Ascii(symbols) => char::from(symbols[usize::from(state)]).into(),
            Symbols::Unicode(symbols) => symbols[usize::from(state)].into(),
            Symbols::Numbers => state.to_string(),
        }
    }

    /// The rule that these symbols imply when none is named: `ox` if there are five, and else Life.
    pub(crate) fn usual_rule(&self) -> Rule {
        match self.characters() {
            Some(symbols) if symbols.len() == OX_STATES => builtin::ox(),
            _ => builtin::life(),
        }
    }

    /// Refuses symbols that are too few or too many for `rule`.
    pub(crate) fn check_count(&self, rule: &Rule) -> Result<()> {
        let states = rule.transition.states();
        if let Some(symbols) = self.characters()
            && symbols.len() != states
        {
            refuse!("--symbols gives {} symbols, and the rule {} has {}",
                symbols.len(), rule.name, count(states, "state");
                help: "give one for each state, or name another rule with --rule");
        }
        Ok(())
    }
}
