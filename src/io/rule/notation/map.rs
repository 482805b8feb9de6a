//! MAP rules: a bit for every arrangement, in base64.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use sim_model::transition::Cell::{self, *};
use sim_model::transition::Neighborhood;

use super::window_rule::{Arrangement, WindowRule, index, parse_states};

/// Golly ignores the bits of the last character that the table has no use for.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

pub fn parse(text: &str) -> Option<Result<WindowRule, String>> {
    let (label, rest) = text.split_at_checked(3)?;
    // Anything shorter than the shortest table is more likely a name.
    (label.eq_ignore_ascii_case("map") && rest.len() >= 6).then(|| rule(rest))
}

fn window_of(table: &str) -> Option<Neighborhood> {
    match table.trim_end_matches('=').len() {
        86 => Some(Neighborhood::Moore),
        22 => Some(Neighborhood::Hexagonal),
        6 => Some(Neighborhood::VonNeumann),
        _ => None,
    }
}

fn rule(text: &str) -> Result<WindowRule, String> {
    // Base64 has `/` too, so a number of states follows only if the text is not a whole table as it is.
    let (table, states) = match text.rsplit_once('/') {
        Some((table, states)) if window_of(text).is_none() && window_of(table).is_some() => {
            (table, Some(parse_states(states)?))
        }
        _ => (text, None),
    };
    let window = window_of(table)
        .ok_or("a MAP rule has 86 characters after `MAP`, or 22 if it is hexagonal, or 6 for 4 neighbours")?;
    let bits = BASE64
        .decode(table.trim_end_matches('='))
        .map_err(|_| "a MAP rule is in base64, which has letters, digits, `+` and `/`")?;
    let cells: &[Cell] = match window {
        Neighborhood::VonNeumann => &[North, West, Centre, East, South],
        // Golly's algorithms disagree on the order, and a number of states picks the algorithm.
        Neighborhood::Hexagonal if states.is_some() => {
            &[NorthWest, North, West, Centre, East, South, SouthEast]
        }
        Neighborhood::Hexagonal => &[South, SouthEast, West, Centre, East, NorthWest, North],
        _ => &[NorthWest, North, NorthEast, West, Centre, East, SouthWest, South, SouthEast],
    };
    let lives = std::array::from_fn(|live| {
        let at = index(live as Arrangement, cells);
        bits[at / 8] << (at % 8) & 0x80 != 0
    });
    let ending = states.map(|states| format!("/{states}")).unwrap_or_default();
    let name = format!("MAP{}{ending}", BASE64.encode(bits));
    Ok(WindowRule { name, window, states: states.unwrap_or(2), lives })
}
