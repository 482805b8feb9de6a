//! Cells that are characters of more than one byte, such as `█`.

use sim_model::Result;
use sim_model::wording::{either, quoted};

use super::alphabet::RowAlphabet;
use super::splitting::each_cell;
use crate::format::contents::BitPackedRows;
use crate::text::{Line, TextWindow};

/// The alphabet of `--symbols`, if those aren't all ASCII.
pub struct CharacterAlphabet {
    /// The character for each state, in UTF-8.
    symbols: Vec<String>,
}

impl CharacterAlphabet {
    pub fn new(symbols: &[char]) -> CharacterAlphabet {
        CharacterAlphabet { symbols: symbols.iter().map(char::to_string).collect() }
    }

    /// The state whose symbol stands at the start of `bytes`.
    fn state_at_start(&self, bytes: &[u8]) -> Option<u8> {
        let state = self.symbols.iter().position(|symbol| bytes.starts_with(symbol.as_bytes()))?;
        Some(state as u8)
    }
}

impl RowAlphabet for CharacterAlphabet {
    fn read_row(
        &mut self,
        text: TextWindow,
        line: Line,
        states: &mut Vec<u8>,
        _earlier: &mut BitPackedRows,
    ) -> Result<()> {
        states.clear();
        let mut first_unknown = None;
        each_cell(text, line, |at, _| {
            if let Some(state) = self.state_at_start(&text.bytes[at..]) {
                states.push(state);
            } else if first_unknown.is_none() {
                first_unknown = Some(at);
            }
        })?;
        if let Some(at) = first_unknown {
            let symbols = either(self.symbols.iter().map(|symbol| quoted(symbol.as_bytes())));
            let problem = format!("unknown symbol {}", text.found(at));
            return Err(text.error(at, problem, format!("a cell here is {symbols}")));
        }
        Ok(())
    }
}
