//! Every file format is read as people save it, written faithfully, and refused with the cause if it is bad.

mod ambiguous;
mod coordinates;
mod damaged;
mod encodings;
mod error_messages;
mod images;
mod long_files;
mod macrocell_and_mcell;
mod numpy;
mod pattern_files;
mod placement;
mod round_trips;
mod symbols;
mod tables;
mod text_grids;
mod titles;

/// `matrix` with each cell as `word` spells it, and `separator` between two.
fn respelled(matrix: &str, separator: &str, word: impl Fn(char) -> String) -> String {
    matrix.lines().map(|row| Vec::from_iter(row.chars().map(&word)).join(separator) + "\n").collect()
}
