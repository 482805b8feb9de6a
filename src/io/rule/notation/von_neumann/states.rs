//! The states of von Neumann's automaton, numbered as in Golly.
//!
//! | states | meaning |
//! | --- | --- |
//! | 0 | the ground state, which is empty space |
//! | 1 to 8 | sensitized; in binary, the number is the pulses that have arrived |
//! | 9 to 16 | ordinary arrows: four quiet ones, and four excited ones |
//! | 17 to 24 | special arrows, likewise |
//! | 25 to 28 | confluent |
//! | 29 to 31 | crossings, which only the variants have |

use sim_model::transition::Cell;

pub const GROUND: u8 = 0;
pub const LAST_SENSITIZED: u8 = 8;

const FIRST_ORDINARY_ARROW: u8 = 9;
const FIRST_SPECIAL_ARROW: u8 = 17;
/// An excited arrow's state is this much higher than the quiet one's.
const EXCITED: u8 = 4;

/// A confluent cell that holds no pulse.
pub const CONFLUENT: u8 = 25;
pub const CONFLUENT_FIRING_NEXT: u8 = 26;
pub const CONFLUENT_FIRING_NOW: u8 = 27;
pub const CONFLUENT_FIRING_NOW_AND_NEXT: u8 = 28;

/// A crossing of two wires, with a pulse that passes along the row.
pub const CROSSING_ALONG_ROW: u8 = 29;
pub const CROSSING_ALONG_COLUMN: u8 = 30;
pub const CROSSING_BOTH_WAYS: u8 = 31;

/// Where an arrow points, or on which side a neighbour lies. The arrows' states are in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    East,
    North,
    West,
    South,
}

impl Heading {
    pub const ANTICLOCKWISE: [Heading; 4] = [Heading::East, Heading::North, Heading::West, Heading::South];

    /// The side of the centre on which `cell` lies, unless it is a corner or the centre itself.
    pub fn towards(cell: Cell) -> Option<Heading> {
        match cell {
            Cell::East => Some(Heading::East),
            Cell::North => Some(Heading::North),
            Cell::West => Some(Heading::West),
            Cell::South => Some(Heading::South),
            _ => None,
        }
    }

    pub fn turned_left(self, quarter_turns: u8) -> Heading {
        Heading::ANTICLOCKWISE[(self as usize + usize::from(quarter_turns)) % 4]
    }

    pub fn opposite(self) -> Heading {
        self.turned_left(2)
    }

    pub fn is_along_row(self) -> bool {
        self == Heading::East || self == Heading::West
    }
}

/// The two kinds of wire. A pulse in either kind destroys an arrow of the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WireKind {
    Ordinary,
    Special,
}

/// A cell of a wire.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub wire: WireKind,
    pub heading: Heading,
    /// Whether it carries a pulse.
    pub is_excited: bool,
}

impl Arrow {
    /// The arrow that `state` stands for, if it is one.
    pub fn from_state(state: u8) -> Option<Arrow> {
        let (wire, offset) = match state {
            FIRST_ORDINARY_ARROW..FIRST_SPECIAL_ARROW => (WireKind::Ordinary, state - FIRST_ORDINARY_ARROW),
            FIRST_SPECIAL_ARROW..CONFLUENT => (WireKind::Special, state - FIRST_SPECIAL_ARROW),
            _ => return None,
        };
        Some(Arrow { wire, heading: Heading::East.turned_left(offset), is_excited: offset >= EXCITED })
    }
}

/// The state of an arrow without a pulse.
pub fn quiet_arrow(wire: WireKind, heading: Heading) -> u8 {
    let first = match wire {
        WireKind::Ordinary => FIRST_ORDINARY_ARROW,
        WireKind::Special => FIRST_SPECIAL_ARROW,
    };
    first + heading as u8
}

/// The state of an arrow with a pulse.
pub fn excited_arrow(wire: WireKind, heading: Heading) -> u8 {
    quiet_arrow(wire, heading) + EXCITED
}

/// The state of an arrow that has a pulse only if it `is_excited`.
pub fn arrow_state(wire: WireKind, heading: Heading, is_excited: bool) -> u8 {
    if is_excited { excited_arrow(wire, heading) } else { quiet_arrow(wire, heading) }
}
