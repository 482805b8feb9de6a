//! The page that `?` shows.

use unicode_width::UnicodeWidthStr;

const LEFT_COLUMN: [&str; 8] = [
    "space  pause or run",
    "n      one step",
    "b      one step back",
    "] [    double or halve the step",
    "+ -    faster or slower",
    "g      go to a generation",
    "r      back to generation 0",
    "Esc    abandon a jump or a save",
];
const RIGHT_COLUMN: [&str; 8] = [
    "arrows  pan (or h j k l)",
    "z x     zoom in or out",
    "f       follow the pattern again",
    "e       edit: arrows move the cursor,",
    "        space toggles, Esc ends",
    "s       save this generation",
    "?       this page",
    "q       quit",
];
const LEFT_WIDTH: usize = 36;

/// The keys, in two columns if the screen's `width` allows.
pub fn page(width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (left, right) in LEFT_COLUMN.iter().zip(RIGHT_COLUMN) {
        lines.push(format!("{left:LEFT_WIDTH$}{right}"));
    }
    if lines.iter().any(|line| line.width() > width) {
        lines = LEFT_COLUMN.into_iter().chain(RIGHT_COLUMN).map(String::from).collect();
    }
    lines.push(String::new());
    lines.push("Going back to before an edit forgets it.".into());
    lines
}
