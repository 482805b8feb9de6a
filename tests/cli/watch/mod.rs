//! `sim watch`, into a pipe and on a real pseudo-terminal. With `--delay 600000`, it moves on only for a key.

mod editing;
mod huge;
mod moving_in_time;
mod plain;
mod playing;
mod saving;

use crate::support::Sandbox;
use crate::support::terminal::Terminal;

const BLINKER: &str = "3\n3\n010\n010\n010\n";
const ESCAPE: &str = "\x1b";

/// Opens the file `in` with these `options`, and waits for its first frame.
fn watch(sandbox: &Sandbox, options: &str) -> Terminal {
    let terminal = Terminal::run_with(sandbox, "NO_COLOR=1", &format!("watch in --delay 600000 {options}"));
    terminal.shows("generation 0 ");
    terminal
}

/// Goes to a `generation`, and waits until it is on the screen.
#[track_caller]
fn go_to(terminal: &Terminal, generation: u64) {
    terminal.press(&format!("g{generation}\r")).shows(&format!("generation {generation} "));
}

/// Saves the generation on the screen under a new `name`, and waits until the file is there.
#[track_caller]
fn save(terminal: &Terminal, name: &str) {
    terminal.press(&format!("s{name}\r")).shows(&format!(" to {name}"));
}
