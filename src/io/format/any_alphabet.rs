//! Chooses how the cells of a matrix are read: as bytes, as other characters, or as numbers.

use sim_model::Result;

use super::blanks;
use super::document::Document;
use super::long_cells::{Characters, Numbers, has_long_numbers};
use super::options::ReadOptions;
use super::row_text::width;
use super::rows::Alphabet;
use super::separator::is_separator;
use super::symbol_guess::SymbolGuess;
use super::symbols::Symbols;
use crate::text::{Line, Window};

/// The alphabet that the first rows of a grid call for.
pub enum AnyAlphabet<'a> {
    Bytes(Box<SymbolGuess<'a>>),
    Characters(Characters),
    Numbers(Numbers<'a>),
}

impl<'a> AnyAlphabet<'a> {
    pub fn of(text: Window, rows: &[Line], options: &'a ReadOptions) -> AnyAlphabet<'a> {
        match &options.symbols {
            Some(Symbols::Unicode(symbols)) => AnyAlphabet::Characters(Characters::new(symbols)),
            _ if has_long_numbers(rows, options) => AnyAlphabet::Numbers(Numbers(options)),
            _ => AnyAlphabet::Bytes(SymbolGuess::new(text, rows, options).into()),
        }
    }

    pub fn as_dyn(&mut self) -> &mut dyn Alphabet {
        match self {
            AnyAlphabet::Bytes(alphabet) => alphabet.as_mut(),
            AnyAlphabet::Characters(alphabet) => alphabet,
            AnyAlphabet::Numbers(alphabet) => alphabet,
        }
    }

    /// How many cells a line has, if it could be a row.
    pub fn width(&self, text: Window, line: Line) -> Option<usize> {
        match self {
            AnyAlphabet::Numbers(_) => Some(line.words(is_separator).count()),
            _ => width(text, line),
        }
    }

    /// Refuses blanks for dead cells in the rows from `start` on, or returns a warning of them.
    pub fn check_blanks(&self, text: Window, start: usize, options: &ReadOptions) -> Result<Option<String>> {
        match self {
            // The size of an output is known, so a grid that has shrunk is noticed.
            AnyAlphabet::Bytes(guess) if !options.is_strict => {
                blanks::check_first_rows(text, start, guess.dead_symbol())
            }
            _ => Ok(None),
        }
    }

    /// Adds what the symbols say of the file `name`, when all its rows have been read.
    pub fn describe(&self, name: &str, options: &ReadOptions, document: &mut Document) {
        match self {
            AnyAlphabet::Bytes(guess) => guess.describe(name, document),
            AnyAlphabet::Characters(_) => {
                document.symbols = options.symbols.clone();
                document.rule = options.symbols.as_ref().map(Symbols::usual_rule);
            }
            AnyAlphabet::Numbers(_) => {
                document.symbols = Some(Symbols::numbers(options.states()));
                document.style.layout.has_long_numbers = true;
            }
        }
    }
}
