//! MAP rules: `MAP`, and then a table in base64 that has a bit for every arrangement of live cells.
//!
//! The table's length shows the neighbourhood. A number of states may follow it, as in `MAPAAD//w/3`.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use sim_model::transition::Cell::{self, *};
use sim_model::transition::Neighborhood;

use super::window_rule::{WindowBits, WindowRule, parse_states};

/// Golly ignores the bits of the last character that the table has no use for.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

// A character holds 6 bits, and the tables have 512, 128 and 32 bits.
const MOORE_CHARACTERS: usize = 86;
const HEXAGONAL_CHARACTERS: usize = 22;
const VON_NEUMANN_CHARACTERS: usize = 6;

/// Parses a rule string that starts with `MAP`.
pub fn parse(text: &str) -> Option<Result<WindowRule, String>> {
    let (label, rest) = text.split_at_checked("map".len())?;
    // Anything shorter than the shortest table is more likely a name.
    if !label.eq_ignore_ascii_case("map") || rest.len() < VON_NEUMANN_CHARACTERS {
        return None;
    }
    Some(parse_after_label(rest))
}

fn parse_after_label(text: &str) -> Result<WindowRule, String> {
    // Base64 has `/` too, so a number of states follows only if the text is not a whole table as it is.
    let (table, states) = match text.rsplit_once('/') {
        Some((table, states)) if neighborhood_of(text).is_none() && neighborhood_of(table).is_some() => {
            (table, Some(parse_states(states)?))
        }
        _ => (text, None),
    };
    let neighborhood = neighborhood_of(table)
        .ok_or("a MAP rule has 86 characters after `MAP`, or 22 if it is hexagonal, or 6 for 4 neighbours")?;
    let bytes = BASE64
        .decode(table.trim_end_matches('='))
        .map_err(|_| "a MAP rule is in base64, which has letters, digits, `+` and `/`")?;

    let mut name = format!("MAP{}", BASE64.encode(&bytes));
    if let Some(states) = states {
        name += &format!("/{states}");
    }
    let cells = order_of_cells(neighborhood, states);
    let lives = |live_cells: WindowBits| is_bit_set(&bytes, live_cells.as_binary_number(cells));
    Ok(WindowRule::new(name, neighborhood, states.unwrap_or(2), &lives))
}

/// The neighbourhood whose table is as long as this one, not counting any padding.
fn neighborhood_of(table: &str) -> Option<Neighborhood> {
    match table.trim_end_matches('=').len() {
        MOORE_CHARACTERS => Some(Neighborhood::Moore),
        HEXAGONAL_CHARACTERS => Some(Neighborhood::Hexagonal),
        VON_NEUMANN_CHARACTERS => Some(Neighborhood::VonNeumann),
        _ => None,
    }
}

/// The cells that make up the index of a bit in the table, the highest binary digit first.
fn order_of_cells(neighborhood: Neighborhood, states: Option<usize>) -> &'static [Cell] {
    match neighborhood {
        Neighborhood::VonNeumann => &[North, West, Centre, East, South],
        // Golly's algorithms disagree on the order, and giving a number of states picks the algorithm.
        Neighborhood::Hexagonal if states.is_some() => {
            &[NorthWest, North, West, Centre, East, South, SouthEast]
        }
        Neighborhood::Hexagonal => &[South, SouthEast, West, Centre, East, NorthWest, North],
        _ => &[NorthWest, North, NorthEast, West, Centre, East, SouthWest, South, SouthEast],
    }
}

/// Bit 0 is the highest bit of the first byte.
fn is_bit_set(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] & (0x80 >> (index % 8)) != 0
}
