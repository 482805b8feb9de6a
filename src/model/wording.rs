//! Small pieces of messages.

use std::fmt::Display;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

/// `1 row`, `2 rows`.
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn bytes(number: u128) -> String {
    let units = ["kB", "MB", "GB", "TB", "PB", "EB"];
    let power = (number.max(1000).ilog10() as usize / 3).min(units.len());
    format!("{:.1} {}", number as f64 / 1000f64.powi(power as i32), units[power - 1])
}

/// Whether `letter` steers a terminal, reorders or breaks the text around it, or is forbidden in XML.
fn is_unsafe_to_show(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// Someone's text, with the characters that would act on a terminal or a viewer spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unsafe_to_show(letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// As [`printable`], for a line of a file, where a tab is only a gap.
pub fn printable_line(line: &[u8]) -> String {
    printable(&String::from_utf8_lossy(line).replace('\t', " "))
}

pub fn path_name(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// The start of someone's text, in quotes.
pub fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 48;
    let more = if text.len() > LONGEST { "..." } else { "" };
    format!("`{}{more}`", printable(&String::from_utf8_lossy(&text[..text.len().min(LONGEST)])))
}

/// How a process ended, to follow its name.
pub fn ending(status: ExitStatus) -> String {
    match status.signal().map(|number| (number, Signal::try_from(number))) {
        Some((number, Ok(signal))) => format!("was killed by {signal} (signal {number})"),
        Some((number, Err(_))) => format!("was killed by signal {number}"),
        None => format!("exited with code {}", status.code().unwrap_or_default()),
    }
}
