//! Every file format is read as people save it, written faithfully, and refused with the cause if it is bad.

mod ambiguous;
mod coordinates;
mod crowded_patterns;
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
mod spaced_rows;
mod symbols;
mod tables;
mod text_grids;
mod titles;

/// Writes `matrix` again, with each cell as `word` gives it and a `separator` between two cells.
fn with_cells_as(matrix: &str, separator: &str, word: impl Fn(char) -> String) -> String {
    let mut text = String::new();
    for row in matrix.lines() {
        let words: Vec<String> = row.chars().map(&word).collect();
        text += &words.join(separator);
        text.push('\n');
    }
    text
}

/// Writes `matrix` again, with a `separator` between two cells.
fn separated(matrix: &str, separator: &str) -> String {
    with_cells_as(matrix, separator, String::from)
}
