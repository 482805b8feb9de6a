//! Rule strings that stand where no rule is read, such as in a title. Skipping one would run another rule unnoticed.

use sim_model::wording::quoted;
use sim_model::{Error, Result};

use crate::rule::{Bound, Lookup, Rule};
use crate::text::{Line, Place, Window};

/// The words of `line` that look like `B36/S23` or follow `rule:`, and their places.
pub fn find(text: Window, line: Line) -> Vec<(String, Place)> {
    /// Each is looked up later, and a line may be endless.
    const MOST: usize = 4;
    let mut found = Vec::new();
    let mut label_end = None;
    for word in line.words(|byte| !byte.is_ascii_alphanumeric() && !b"/-".contains(byte)) {
        let follows_label = label_end.is_some_and(|end| match text.bytes[end..word.at].trim_ascii() {
            b"" => word.bytes.contains(&b'/'),
            gap => gap == b":" || gap == b"=",
        });
        if found.len() < MOST && (follows_label || looks_like_a_rule(word)) {
            let name = with_suffix(line.after(word.at - line.at), word.bytes.len());
            found.push((String::from_utf8_lossy(name).into(), text.locate(word.at)));
        }
        label_end = word.bytes.eq_ignore_ascii_case(b"rule").then_some(word.end());
    }
    found
}

/// The first `len` bytes of `rest`, and a suffix such as `:T40,30` if one follows.
fn with_suffix<'a>(rest: Line<'a>, len: usize) -> &'a [u8] {
    let [b':', kind, sides @ ..] = &rest.bytes[len..] else { return &rest.bytes[..len] };
    let sides_len = sides.iter().take_while(|byte| byte.is_ascii_digit() || b",*+-".contains(byte)).count();
    &rest.bytes[..if kind.is_ascii_alphabetic() && sides_len > 0 { len + 2 + sides_len } else { len }]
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

/// Refuses a file that mentions another rule or grid than the `rule` and the `bound` that it would run under.
pub fn check(stray_rules: Vec<(String, Place)>, rule: &Rule, bound: Option<Bound>) -> Result<()> {
    for (text, Place(location)) in stray_rules {
        let Ok((name, other_bound)) = Bound::split(text.trim_end_matches(',')) else { continue };
        let Ok(other) = Lookup::default().find(name) else { continue };
        if other.transition != rule.transition || other_bound.is_some() && other_bound != bound {
            let grid = if other_bound.is_some() { ", on another grid" } else { "" };
            let problem = format!(
                "the rule {} stands where no rule is read, and the file would run as {}{grid}",
                quoted(text.as_bytes()),
                rule.name
            );
            return Err(Error::refused(problem).at(location).with_help("name the rule to run with --rule"));
        }
    }
    Ok(())
}
