//! Parses JSON, with errors that point at their place in the file.

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;
use sim_io::text::Text;
use sim_model::wording::printable;
use sim_model::{Error, Result};

use super::HELP;

/// Parses the whole `text`. `expected` completes "it is not ...".
pub fn parse<'a, T: Deserialize<'a>>(text: Text<'a>, expected: &str) -> Result<T> {
    serde_json::from_slice(text.bytes).map_err(|error| explain(text, expected, &error))
}

/// Where in `text` a `value` stands that was parsed from it. A [`RawValue`] is a slice of that very text.
pub fn offset_of(value: &RawValue, text: Text) -> usize {
    value.get().as_ptr().addr() - text.bytes.as_ptr().addr()
}

fn explain(text: Text, expected: &str, error: &serde_json::Error) -> Error {
    // The parser counts lines and columns from 1.
    let lines = text.bytes.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(error.line().saturating_sub(1)).map(|line| line.len()).sum();
    let offset = line_start + error.column().saturating_sub(1);

    // Its message ends in "at line 3 column 7", which our own error shows already.
    let message = error.to_string();
    let cause = match message.rsplit_once(" at line ") {
        Some((cause, _)) => printable(cause),
        None => printable(&message),
    };
    let problem = match error.classify() {
        Category::Eof => "it is cut short".to_owned(),
        Category::Data => format!("it is not {expected}: {cause}"),
        Category::Syntax | Category::Io => format!("it is not JSON: {cause}"),
    };
    text.error(offset.min(text.end()), problem, HELP)
}
