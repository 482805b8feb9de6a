//! What the readers of `matrix`, `counted` and `board` share: turning lines of text into rows of states.
//!
//! An *alphabet* turns one line into states, and a [`RowReader`] collects the rows and checks their lengths.
//! People type these files or export them from spreadsheets, so the cells may have separators, quotes and
//! labels around them.

mod alphabet;
mod any_alphabet;
mod characters;
mod even_spacing;
pub mod labels;
mod lines;
pub mod numbers;
pub mod omitted_cells;
mod reader;
mod splitting;
mod symbol_guess;

pub use alphabet::{ByteAlphabet, FixedAlphabet, RowAlphabet, SymbolAdmission};
pub use any_alphabet::AnyAlphabet;
pub use lines::{
    SAMPLE_LEN, check_no_blank_lines, first_rows, indentation, is_digits, is_empty_row, parse_side, words,
};
pub use reader::RowReader;
pub use splitting::{
    FILL_IN_DEAD_CELLS, UNMISTAKABLE_SYMBOLS, USUAL_SYMBOLS, is_filler, remark_start, row_width, word_count,
};
pub use symbol_guess::SymbolGuess;
