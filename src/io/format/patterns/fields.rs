//! Reads the values in a pattern file's comment lines: a position, a generation or a rule.

use sim_model::Result;
use sim_model::grid::{FARTHEST, Point};
use sim_model::wording::quoted;

use crate::text::{Line, TextWindow};

/// The point that `line` gives, if it is two coordinates and nothing else, as `3 -4` and `3,-4` are.
pub fn as_point(line: Line) -> Option<Point> {
    let mut words = line.words(|byte| b" \t,".contains(byte));
    let x = as_coordinate(words.next()?)?;
    let y = as_coordinate(words.next()?)?;
    if words.next().is_some() { None } else { Some(Point { x, y }) }
}

fn as_coordinate(word: Line) -> Option<i64> {
    word.parse().filter(|coordinate| (-FARTHEST..=FARTHEST).contains(coordinate))
}

/// As [`as_point`], but refuses a `line` that is no point.
pub fn parse_point(text: TextWindow, line: Line) -> Result<Point> {
    as_point(line).ok_or_else(|| {
        let problem = format!("{} is not a position", quoted(line.bytes));
        text.error(line.at, problem, "give x and y, two whole numbers within 2^61 of 0")
    })
}

/// Reads the first word of `value` as the number of a generation.
pub fn parse_generation(text: TextWindow, value: Line) -> Result<u64> {
    let number = value.words(u8::is_ascii_whitespace).next().and_then(Line::parse);
    number.ok_or_else(|| text.error(value.at, "this is not a generation", "give a whole number below 2^64"))
}

/// Finds the rule in a comment `line` such as `#R 23/3`, `#r B3/S23` or `!Rule = life`. Comments such as
/// `#Remark` and `!Rule of thumb` have none.
pub fn rule_in(line: Line<'_>) -> Option<Line<'_>> {
    let comment = line.after(1).trimmed();
    let key = ["rules", "rule", "r"].into_iter().find(|key| comment.strip(key).is_some())?;
    let starts_with_hash = line.bytes[0] == b'#';
    // A tag follows its `#` directly. Only a tag may be the single letter.
    let is_tag = starts_with_hash && comment.at == line.at + 1;
    if key == "r" && !is_tag {
        return None;
    }

    let after_key = comment.strip(key)?;
    let after_sign = after_key.strip(":").or(after_key.strip("="));
    let value = after_sign.unwrap_or(after_key);
    let first_word = value.words(u8::is_ascii_whitespace).next()?;
    let is_set_apart = value.at > comment.at + key.len();

    // This is `!Rule B3/S23`, or `#R23/3` without a space.
    let has_rule_string = is_rule_string(first_word) && (is_set_apart || starts_as_rule_string(first_word));
    // This is `#R WireWorld`, but not a sentence such as `#R is for rule`.
    let is_sentence = value.words(u8::is_ascii_whitespace).count() > 2 && !value.bytes.contains(&b'/');
    let has_tagged_name = is_tag && is_set_apart && !is_sentence;
    // This is `!Rule: WireWorld`.
    let has_labelled_name = !starts_with_hash && key == "rule" && after_sign.is_some();

    if has_rule_string || has_tagged_name || has_labelled_name { Some(value) } else { None }
}

/// Whether `word` has a slash and a digit, as `23/3` and `B3/S23` do.
fn is_rule_string(word: Line) -> bool {
    word.len() > 2 && word.bytes.contains(&b'/') && word.bytes.iter().any(u8::is_ascii_digit)
}

/// Whether one of the first two bytes is a digit or a slash. After the `R` of `#Released1/2`, neither is.
fn starts_as_rule_string(word: Line) -> bool {
    word.bytes.iter().take(2).any(|&byte| byte.is_ascii_digit() || byte == b'/')
}
