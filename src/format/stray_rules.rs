//! Rule strings that stand where no rule is read, such as in a title. Skipping one would run another rule unnoticed.

use crate::error::{Error, Result};
use crate::rule::{Lookup, Rule};
use crate::text::{Line, Place, Window};
use crate::wording::quoted;

/// The words of `line` that look like `B36/S23` or follow `rule:`, and their places.
pub fn find(text: Window, line: Line) -> Vec<(String, Place)> {
    /// Each is looked up later, and a line may be endless.
    const MOST: usize = 4;
    let mut found = Vec::new();
    let mut label_end = None;
    for word in line.words(|byte| !byte.is_ascii_alphanumeric() && !b"/-".contains(byte)) {
        let follows_label =
            label_end.is_some_and(|end| matches!(text.bytes[end..word.at].trim_ascii(), b":" | b"="));
        if found.len() < MOST && (follows_label || looks_like_a_rule(word)) {
            found.push((String::from_utf8_lossy(word.bytes).into(), text.locate(word.at)));
        }
        label_end = word.bytes.eq_ignore_ascii_case(b"rule").then_some(word.end());
    }
    found
}

/// A date such as `12/25` is a rule string too, so only those with letters count.
fn looks_like_a_rule(word: Line) -> bool {
    let word = word.bytes.to_ascii_uppercase();
    let has = |part: &[u8]| word.windows(2).any(|pair| pair == part);
    match word[..] {
        [b'B', b'0'..=b'8' | b'/', ..] => has(b"/S"),
        [b'S', b'0'..=b'8' | b'/', ..] => has(b"/B"),
        _ => false,
    }
}

/// Refuses a file that mentions another rule than the `rule` that it would run under.
pub fn check(stray_rules: Vec<(String, Place)>, rule: &Rule) -> Result<()> {
    for (name, Place(location)) in stray_rules {
        if Lookup::default().find(&name).is_ok_and(|other| other.transition != rule.transition) {
            let problem = format!(
                "the rule {} stands where no rule is read, and the file would run as {}",
                quoted(name.as_bytes()),
                rule.name
            );
            return Err(Error::refused(problem).at(location).with_help("name the rule to run with --rule"));
        }
    }
    Ok(())
}
