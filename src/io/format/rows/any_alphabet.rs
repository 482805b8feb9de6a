//! Chooses how the cells of a matrix are read: as bytes, as other characters, or as numbers.

use sim_model::Result;

use super::alphabet::RowAlphabet;
use super::characters::CharacterAlphabet;
use super::numbers::{NumberAlphabet, has_long_numbers};
use super::omitted_cells;
use super::splitting::{row_width, word_count};
use super::symbol_guess::SymbolGuess;
use crate::format::contents::{Document, Symbols};
use crate::format::options::ReadOptions;
use crate::text::{Line, TextWindow};

/// The alphabet that the first rows of a matrix call for.
pub enum AnyAlphabet<'a> {
    /// Reads rows such as `.oO` or `0,1,0`.
    Bytes(Box<SymbolGuess<'a>>),
    /// Reads rows such as `·█·`.
    Characters(CharacterAlphabet),
    /// Reads rows such as `0 12 3` or `1.0,0.0`.
    Numbers(NumberAlphabet<'a>),
}

impl<'a> AnyAlphabet<'a> {
    /// Chooses the alphabet of a matrix that starts with `rows`.
    pub fn choose(text: TextWindow, rows: &[Line], options: &'a ReadOptions) -> AnyAlphabet<'a> {
        if let Some(Symbols::Unicode(symbols)) = &options.symbols {
            AnyAlphabet::Characters(CharacterAlphabet::new(symbols))
        } else if has_long_numbers(rows, options) {
            AnyAlphabet::Numbers(NumberAlphabet { options })
        } else {
            AnyAlphabet::Bytes(Box::new(SymbolGuess::new(text, rows, options)))
        }
    }

    /// The alphabet inside, whichever it is.
    pub fn as_dyn(&mut self) -> &mut dyn RowAlphabet {
        match self {
            AnyAlphabet::Bytes(alphabet) => alphabet.as_mut(),
            AnyAlphabet::Characters(alphabet) => alphabet,
            AnyAlphabet::Numbers(alphabet) => alphabet,
        }
    }

    /// How many cells `line` has, or `None` if it can't be a row.
    pub fn row_width(&self, line: Line) -> Option<usize> {
        match self {
            AnyAlphabet::Bytes(_) | AnyAlphabet::Characters(_) => row_width(line),
            AnyAlphabet::Numbers(_) => Some(word_count(line)),
        }
    }

    /// Refuses the rows from `start` on if they have gaps in place of dead cells. Returns a warning if that
    /// is unclear.
    pub fn check_omitted_cells(
        &self,
        text: TextWindow,
        start: usize,
        options: &ReadOptions,
    ) -> Result<Option<String>> {
        match self {
            // A strict read is of an output, whose size is known. So a grid that has shrunk is noticed anyway.
            AnyAlphabet::Bytes(guess) if !options.is_strict => {
                omitted_cells::check_first_rows(text, start, guess.dead_symbol())
            }
            _ => Ok(None),
        }
    }

    /// Adds the symbols, and the rule that they imply, to the `document` of the file `name`. Call it when all
    /// the rows have been read.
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
