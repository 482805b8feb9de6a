//! Cells that are numbers of more than one character, such as `12`, `1.0` or `True`.

use sim_model::Result;
use sim_model::wording::quoted;

use super::alphabet::RowAlphabet;
use super::splitting::{SeparatorCheck, word_count};
use crate::format::contents::{BitPackedRows, Symbols, is_separator};
use crate::format::options::ReadOptions;
use crate::text::{Line, TextWindow};

/// With up to this many states, the number of each is a single digit.
pub const MOST_ONE_DIGIT_STATES: usize = 10;

/// The value of a cell as NumPy, pandas or a spreadsheet writes it, perhaps in quotes.
fn parse_number(word: Line) -> Option<f64> {
    let word = match word.bytes {
        [b'"', inner @ .., b'"'] => word.after(1).before(inner.len()),
        _ => word,
    };
    match word.bytes {
        [digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        // No number has a leading zero, so `0110` is cells side by side.
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => word.parse(),
        _ if word.bytes.eq_ignore_ascii_case(b"true") => Some(1.0),
        _ if word.bytes.eq_ignore_ascii_case(b"false") => Some(0.0),
        _ => None,
    }
}

pub fn is_number(word: Line) -> bool {
    parse_number(word).is_some()
}

pub fn is_row_of_numbers(line: Line) -> bool {
    line.words(is_separator).all(is_number)
}

/// Whether a matrix that starts with `rows` has numbers that can't be read as one symbol each.
pub fn has_long_numbers(rows: &[Line], options: &ReadOptions) -> bool {
    let states = options.states();
    match &options.symbols {
        Some(Symbols::Numbers) => return true,
        Some(symbols) if *symbols != Symbols::numbers(states) => return false,
        _ => {}
    }
    let Some(&first_row) = rows.first() else { return false };
    if !is_row_of_numbers(first_row) {
        return false;
    }

    let own_symbols = options.ascii_symbols().unwrap_or_default();
    // A rule file may give sixteen states the symbols `0123456789abcdef`. Then digits are symbols.
    let has_digit_symbols = own_symbols.first().is_some_and(u8::is_ascii_digit);
    let rule_needs_numbers = states > MOST_ONE_DIGIT_STATES && !has_digit_symbols;
    let mut words = rows.iter().flat_map(|row| row.words(is_separator));
    if word_count(first_row) > 1 {
        return rule_needs_numbers || words.any(|word| is_number(word) && is_long(word, states));
    }

    // The grid may be a single column. A row of symbols such as `120` is a number too, but seldom a small one.
    let may_be_a_column = rule_needs_numbers || can_only_be_a_number(first_row, own_symbols);
    may_be_a_column && words.filter_map(parse_number).all(|value| value < states as f64)
}

/// Whether `number` has several characters. With few `states`, `10` or `11` is more likely a group of cells.
fn is_long(number: Line, states: usize) -> bool {
    let characters = number.bytes.iter().filter(|&&byte| byte != b'"').count();
    let has_only_zeros_and_ones = number.bytes.iter().all(|byte| b"01\"".contains(byte));
    characters > 1 && (states > MOST_ONE_DIGIT_STATES || !has_only_zeros_and_ones)
}

/// Whether `number` can't be a row of digits or of the rule's `own_symbols`, as `1.0` and `1e+00` can't.
fn can_only_be_a_number(number: Line, own_symbols: &[u8]) -> bool {
    let may_be_in_a_row = |byte: &u8| byte.is_ascii_digit() || *byte == b'"' || own_symbols.contains(byte);
    let has_exponent = number.bytes.windows(2).any(|pair| pair == b"e+");
    has_exponent || !number.bytes.iter().all(may_be_in_a_row)
}

/// The state whose number is `value`, if a rule with this many `states` has one.
#[inline]
pub fn state_numbered(value: f64, states: usize) -> Option<u8> {
    let is_a_state = value >= 0.0 && value < states as f64 && value.fract() == 0.0;
    if is_a_state { Some(value as u8) } else { None }
}

/// What to tell someone whose file has a number that is no state.
pub fn state_remedy(options: &ReadOptions) -> String {
    match options.rule() {
        Some(rule) => format!("the states of the rule {} are 0 to {}", rule.name, options.states() - 1),
        None => "a cell of Life is 0 or 1; for more states, name their rule with --rule".into(),
    }
}

/// The alphabet in which each word is the number of a state.
pub struct NumberAlphabet<'a> {
    pub options: &'a ReadOptions,
}

impl NumberAlphabet<'_> {
    fn parse_state(&self, text: TextWindow, word: Line) -> Result<u8> {
        if let Some(value) = parse_number(word)
            && let Some(state) = state_numbered(value, self.options.states())
        {
            return Ok(state);
        }
        let problem = format!("{} is not the number of a state", quoted(word.bytes));
        Err(text.error(word.at, problem, state_remedy(self.options)))
    }
}

impl RowAlphabet for NumberAlphabet<'_> {
    fn read_row(
        &mut self,
        text: TextWindow,
        line: Line,
        states: &mut Vec<u8>,
        _earlier: &mut BitPackedRows,
    ) -> Result<()> {
        states.clear();
        let mut separators = SeparatorCheck::at_start_of_row();
        let mut previous_end = line.at;
        for word in line.words(is_separator) {
            for at in previous_end..word.at {
                separators.pass_separator(text, line.starting_at(at))?;
            }
            separators.pass_cell();
            states.push(self.parse_state(text, word)?);
            previous_end = word.end();
        }
        for at in previous_end..line.end() {
            separators.pass_separator(text, line.starting_at(at))?;
        }
        Ok(())
    }

    fn cell_offset(&self, _text: TextWindow, line: Line, col: usize) -> Option<usize> {
        line.words(is_separator).nth(col).map(|word| word.at)
    }
}
