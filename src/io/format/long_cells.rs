//! Cells that take more than a byte: numbers such as `12`, `1.0` or `True`, and characters such as `█`.

use sim_model::Result;
use sim_model::wording::{either, quoted};

use super::options::ReadOptions;
use super::packed::Packed;
use super::row_text::{Gaps, each_cell};
use super::rows::Alphabet;
use super::separator::is_separator;
use super::symbols::Symbols;
use crate::text::{Line, Window};

/// The value of a cell as NumPy, pandas or a spreadsheet writes it.
fn number(word: Line) -> Option<f64> {
    let word = match word.bytes {
        [b'"', inner @ .., b'"'] => word.after(1).before(inner.len()),
        _ => word,
    };
    match word.bytes {
        [digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        // These are cells side by side.
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => word.parse(),
        _ if word.bytes.eq_ignore_ascii_case(b"true") => Some(1.0),
        _ if word.bytes.eq_ignore_ascii_case(b"false") => Some(0.0),
        _ => None,
    }
}

pub fn is_row_of_numbers(line: Line) -> bool {
    line.words(is_separator).all(|word| number(word).is_some())
}

/// Whether a matrix that starts with `rows` has numbers that can't be read as one symbol each.
pub fn has_long_numbers(rows: &[Line], options: &ReadOptions) -> bool {
    let states = options.states();
    match &options.symbols {
        Some(Symbols::Numbers) => return true,
        Some(symbols) if *symbols != Symbols::numbers(states) => return false,
        _ => {}
    }
    let Some(first) = rows.first().filter(|&&first| is_row_of_numbers(first)) else { return false };
    let mut numbers =
        rows.iter().flat_map(|row| row.words(is_separator)).filter(|&word| number(word).is_some());
    let own_symbols = options.ascii_symbols().unwrap_or_default();
    // A rule file may spell sixteen states as `0123456789abcdef`.
    let needs_numbers = states > 10 && !own_symbols.first().is_some_and(u8::is_ascii_digit);
    if first.words(is_separator).count() > 1 {
        return needs_numbers || numbers.any(|word| is_long(word, states));
    }
    // It may be a single column. A row of symbols such as `120` is a number too, but seldom a small one.
    let is_no_symbol = |byte: &u8| !byte.is_ascii_digit() && *byte != b'"' && !own_symbols.contains(byte);
    let is_spelled_out =
        first.bytes.iter().any(is_no_symbol) || first.bytes.windows(2).any(|pair| pair == b"e+");
    (needs_numbers || is_spelled_out) && numbers.all(|word| number(word) < Some(states as f64))
}

/// Whether a number has several characters. With few `states`, `10` or `11` is more likely a group of cells.
fn is_long(number: Line, states: usize) -> bool {
    let characters = || number.bytes.iter().filter(|&&byte| byte != b'"');
    characters().count() > 1 && (states > 10 || !characters().all(|byte| b"01".contains(byte)))
}

/// What to tell someone whose file has a number that is no state.
pub fn state_remedy(options: &ReadOptions) -> String {
    match options.rule() {
        Some(rule) => format!("the states of the rule {} are 0 to {}", rule.name, options.states() - 1),
        None => "a cell of Life is 0 or 1; for more states, name their rule with --rule".into(),
    }
}

/// The state whose number is `value`, if there is one among so many.
pub fn state_numbered(value: f64, states: usize) -> Option<u8> {
    (value >= 0.0 && value < states as f64 && value.fract() == 0.0).then_some(value as u8)
}

/// The states by their numbers.
pub struct Numbers<'a>(pub &'a ReadOptions);

impl Alphabet for Numbers<'_> {
    fn read_row(&mut self, text: Window, line: Line, states: &mut Vec<u8>, _: &mut Packed) -> Result<()> {
        states.clear();
        let (mut gaps, mut passed) = (Gaps::at_start(), line.at);
        for word in line.words(is_separator) {
            for at in passed..word.at {
                gaps.pass_separator(text, line.after(at - line.at))?;
            }
            gaps.pass_cell();
            passed = word.end();
            let Some(state) = number(word).and_then(|value| state_numbered(value, self.0.states())) else {
                let problem = format!("{} is not the number of a state", quoted(word.bytes));
                return Err(text.error(word.at, problem, state_remedy(self.0)));
            };
            states.push(state);
        }
        (passed..line.end()).try_for_each(|at| gaps.pass_separator(text, line.after(at - line.at)))
    }

    fn place_of(&self, _: Window, line: Line, col: usize) -> Option<usize> {
        line.words(is_separator).nth(col).map(|word| word.at)
    }
}

/// The states by the characters of `--symbols`.
pub struct Characters(Vec<String>);

impl Characters {
    pub fn new(symbols: &[char]) -> Characters {
        Characters(symbols.iter().map(char::to_string).collect())
    }
}

impl Alphabet for Characters {
    fn read_row(&mut self, text: Window, line: Line, states: &mut Vec<u8>, _: &mut Packed) -> Result<()> {
        states.clear();
        let mut first_unknown = None;
        each_cell(text, line, |at, _| {
            match self.0.iter().position(|symbol| text.bytes[at..].starts_with(symbol.as_bytes())) {
                Some(state) => states.push(state as u8),
                None => _ = first_unknown.get_or_insert(at),
            }
        })?;
        let Some(at) = first_unknown else { return Ok(()) };
        let symbols = either(self.0.iter().map(|symbol| quoted(symbol.as_bytes())));
        Err(text.error(at, format!("unknown symbol {}", text.found(at)), format!("a cell here is {symbols}")))
    }
}
