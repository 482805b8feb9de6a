//! Rule strings that stand where no rule is read, as in the title `My pattern, B36/S23`.
//!
//! If we skipped one, the file would run under another rule than its author meant, and nobody would notice.
//! So they are collected while the file is read, and checked once its rule is known.

use sim_model::wording::quoted;
use sim_model::{Error, Result};

use super::contents::RuleMention;
use crate::rule::{GridBounds, Lookup, Rule};
use crate::text::{Line, TextWindow};

/// Each mention is looked up later, and a line may be endless, so only the first few count.
const MOST_MENTIONS_IN_A_LINE: usize = 4;

/// Finds the words of `line` that look like `B36/S23`, or that follow the label `rule`.
pub fn find(text: TextWindow, line: Line) -> Vec<RuleMention> {
    let mut mentions = Vec::new();
    let mut previous_word = None;
    for word in line.words(ends_a_word) {
        if mentions.len() == MOST_MENTIONS_IN_A_LINE {
            break;
        }
        let is_labelled = previous_word.is_some_and(|previous| is_label_of(text, previous, word));
        if is_labelled || looks_like_a_rule(word) {
            let suffix_len = suffix_len(line.starting_at(word.end()));
            let with_suffix = line.starting_at(word.at).before(word.len() + suffix_len);
            mentions.push(RuleMention::new(text, with_suffix));
        }
        previous_word = Some(word);
    }
    mentions
}

/// A rule string may have `/` and `-` in it, as `B2-a/S12` does.
fn ends_a_word(byte: &u8) -> bool {
    !byte.is_ascii_alphanumeric() && !b"/-".contains(byte)
}

/// Whether `label` announces `word` as a rule, as in `rule: HighLife`, `rule = life` or `rule 23/3`.
fn is_label_of(text: TextWindow, label: Line, word: Line) -> bool {
    if !label.bytes.eq_ignore_ascii_case(b"rule") {
        return false;
    }
    match text.bytes[label.end()..word.at].trim_ascii() {
        b":" | b"=" => true,
        b"" => word.bytes.contains(&b'/'),
        _ => false,
    }
}

/// The length of a suffix such as `:T40,30` at the start of `rest`, or 0 if there is none.
fn suffix_len(rest: Line) -> usize {
    let has_colon_and_letter = matches!(rest.bytes, [b':', letter, ..] if letter.is_ascii_alphabetic());
    if !has_colon_and_letter {
        return 0;
    }
    let sides = rest.after(2).leading(|byte| byte.is_ascii_digit() || b",*+-".contains(byte));
    if sides.is_empty() { 0 } else { sides.end() - rest.at }
}

/// Whether `word` is like `B36/S23` or `S23/B3`. A date such as `12/25` is a valid rule string too, so only
/// those with letters count.
fn looks_like_a_rule(word: Line) -> bool {
    let word = word.bytes.to_ascii_uppercase();
    let second_part = match word[..] {
        [b'B', b'0'..=b'8' | b'/', ..] => b"/S",
        [b'S', b'0'..=b'8' | b'/', ..] => b"/B",
        _ => return false,
    };
    word.windows(2).any(|pair| pair == second_part)
}

/// Refuses a file that mentions another rule or grid than the `rule` and the `bound` that it would run under.
/// A mention that turns out to be no rule is ignored.
pub fn check(mentions: &[RuleMention], rule: &Rule, bound: Option<GridBounds>) -> Result<()> {
    for mention in mentions {
        let Ok((name, mentioned_bound)) = GridBounds::split(mention.text.trim_end_matches(',')) else {
            continue;
        };
        let Ok(mentioned_rule) = Lookup::default().find(name) else { continue };
        let is_other_grid = mentioned_bound.is_some() && mentioned_bound != bound;
        if mentioned_rule.transition != rule.transition || is_other_grid {
            let grid = if mentioned_bound.is_some() { ", on another grid" } else { "" };
            let problem = format!(
                "the rule {} stands where no rule is read, and the file would run as {}{grid}",
                quoted(mention.text.as_bytes()),
                rule.name
            );
            let error = Error::refused(problem).at(mention.place.location.clone());
            return Err(error.with_help("name the rule to run with --rule"));
        }
    }
    Ok(())
}
