//! Small pieces of messages, so that all messages word the same thing in the same way.
//!
//! Text from a file or from another program goes through [`printable`] before it is shown. Otherwise an escape
//! sequence in a file's name could take over the user's terminal.

use std::fmt::Display;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

/// Puts a number before a noun: `1 row`, `2 rows`.
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let plural = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// Lists alternatives: `a`, `a or b`, `a, b or c`.
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// Gives a number of bytes in a unit that suits it: `0.5 kB`, `32.0 MB`.
pub fn bytes(number: u128) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let mut unit = 0;
    let mut unit_size: u128 = 1000;
    while number >= 1000 * unit_size && unit + 1 < UNITS.len() {
        unit += 1;
        unit_size *= 1000;
    }
    if number >= 1000 * unit_size {
        return format!("{:.1e} bytes", number as f64);
    }
    format!("{:.1} {}", number as f64 / unit_size as f64, UNITS[unit])
}

/// Makes someone else's text safe to show. A character that would act on the screen becomes an escape, like `\n`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe_to_show(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

fn is_unsafe_to_show(character: char) -> bool {
    match character {
        // These change the direction of the text around them.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        // These start a new line or paragraph.
        '\u{2028}' | '\u{2029}' => true,
        // These are forbidden in XML, and so in our charts.
        '\u{fffe}' | '\u{ffff}' => true,
        // Control characters steer a terminal.
        _ => character.is_control(),
    }
}

/// Makes a line of a file [`printable`]. A tab there is only a gap, so it becomes a space.
pub fn printable_line(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    printable(&text.replace('\t', " "))
}

/// Makes a path [`printable`].
pub fn path_name(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Puts someone else's text in backquotes. A long text is cut short with `...`.
pub fn quoted(text: &[u8]) -> String {
    const MOST_BYTES: usize = 48;
    let start = String::from_utf8_lossy(&text[..text.len().min(MOST_BYTES)]);
    let ellipsis = if text.len() > MOST_BYTES { "..." } else { "" };
    format!("`{}{ellipsis}`", printable(&start))
}

/// Says how a process ended, in words that can follow its name: `exited with code 1`.
pub fn ending(status: ExitStatus) -> String {
    let Some(number) = status.signal() else {
        return format!("exited with code {}", status.code().unwrap_or_default());
    };
    match Signal::try_from(number) {
        Ok(name) => format!("was killed by {name} (signal {number})"),
        // A real-time signal has no name.
        Err(_) => format!("was killed by signal {number}"),
    }
}
