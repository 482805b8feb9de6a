//! Wolfram's rules for one row, such as `W110`. As in Golly, live cells stay, so a row draws its history
//! southwards.

use sim_model::transition::{Cell, Neighborhood};

use super::window_rule::{Arrangement, WindowRule, bit, index};
use crate::rule::definition::Rule;

pub fn parse(text: &str) -> Option<Result<Rule, String>> {
    let digits = text.strip_prefix(['W', 'w'])?;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let Some(number) = digits.parse::<u8>().ok().filter(|number| number % 2 == 0) else {
        return Some(Err(
            "a Wolfram rule is an even number from 0 to 254, as an odd one would fill the grid".into(),
        ));
    };
    let lives = std::array::from_fn(|live| {
        let above = index(live as Arrangement, &[Cell::NorthWest, Cell::North, Cell::NorthEast]);
        live as Arrangement & bit(Cell::Centre) != 0 || number >> above & 1 == 1
    });
    Some(Ok(
        WindowRule { name: format!("W{number}"), window: Neighborhood::Moore, states: 2, lives }.compile()
    ))
}
