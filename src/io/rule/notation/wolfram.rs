//! Wolfram's elementary rules for one row of cells, such as `W110`.
//!
//! The three cells above a cell make a number from 0 to 7, and that bit of the rule's number says whether
//! the cell is born. As in Golly, live cells stay, so a row draws its history southwards.

use sim_model::transition::{Cell, Neighborhood};

use super::window_rule::{WindowBits, WindowRule};
use crate::rule::definition::Rule;

const ROW_ABOVE: [Cell; 3] = [Cell::NorthWest, Cell::North, Cell::NorthEast];

/// Parses `W` and an even number.
pub fn parse(text: &str) -> Option<Result<Rule, String>> {
    let digits = text.strip_prefix(['W', 'w'])?;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(match digits.parse::<u8>() {
        Ok(number) if number % 2 == 0 => Ok(elementary_rule(number)),
        _ => Err("a Wolfram rule is an even number from 0 to 254, as an odd one would fill the grid".into()),
    })
}

fn elementary_rule(number: u8) -> Rule {
    let lives = |live_cells: WindowBits| {
        let is_born = number & (1 << live_cells.as_binary_number(&ROW_ABOVE)) != 0;
        is_born || live_cells.contains(Cell::Centre)
    };
    WindowRule::new(format!("W{number}"), Neighborhood::Moore, 2, &lives).compile()
}
