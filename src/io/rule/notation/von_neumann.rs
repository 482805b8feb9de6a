//! Von Neumann's automaton of 29 states (`JvN29`), and the variants by Nobili and by Hutton. Golly has
//! them built in, so there is no `.rule` file to read. The states are numbered as in Golly.
//!
//! *Arrows* pass pulses on, in ordinary and in special wires. A *confluent* cell joins and splits wires.
//! Pulses into empty space leave a *sensitized* cell, which the following ones turn into a new part.

use sim_model::transition::{Cell, Diagram, Transition};

use crate::rule::definition::Rule;

/// East, north, west or south, from 0 to 3.
type Direction = usize;

const GROUND: u8 = 0;
/// States 1 to 8 are sensitized. In binary they spell the pulses that have arrived.
const LAST_SENSITIZED: u8 = 8;
/// The quiet arrows that point east. Add the direction, and [`EXCITED`].
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
/// Add 1 if it is to fire next, and 2 if it fires now.
const CONFLUENT: u8 = 25;
/// Add 1 for a pulse that crosses along the row, and 2 for one along the column.
const CROSSING: u8 = 28;

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Original,
    Nobili,
    Hutton,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    is_special: bool,
    is_excited: bool,
}

/// What a neighbour is to the cell in the centre.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// An arrow that points at the centre.
    Input(Arrow),
    /// Any other arrow.
    Outlet(Arrow),
    /// A confluent cell that sends a pulse this way.
    Firing,
    /// The ground state or a sensitized one. Only Hutton's arrows look at it.
    Unbuilt(u8),
    Idle,
}

pub fn parse(text: &str) -> Option<Rule> {
    let (name, states, variant) = match &*text.to_ascii_lowercase() {
        "jvn29" | "jvn-29" => ("JvN29", 29, Variant::Original),
        "nobili32" | "jvn-32" => ("Nobili32", 32, Variant::Nobili),
        "hutton32" | "modjvn-32" => ("Hutton32", 32, Variant::Hutton),
        _ => return None,
    };
    let read = |&(mut around, _): &(Around, u8), cell, state| {
        match [Cell::East, Cell::North, Cell::West, Cell::South].iter().position(|&side| side == cell) {
            Some(side) => around.0[side] = role(state, side, variant),
            None if cell == Cell::Centre => return (around, state),
            None => {}
        }
        (around, GROUND)
    };
    let next = |&(around, state): &(Around, u8)| match variant {
        Variant::Hutton => around.next_by_hutton(state),
        _ => around.next(state, variant == Variant::Nobili),
    };
    let diagram = Diagram::from_automaton(states, (Around([Role::Idle; 4]), GROUND), read, next);
    Some(Rule::new(name.into(), Transition::Arrangement(diagram.expect("a neighbour has few roles"))))
}

fn as_arrow(state: u8) -> Option<(Arrow, Direction)> {
    let number = state.checked_sub(ORDINARY).filter(|_| state < CONFLUENT)?;
    Some((Arrow { is_special: state >= SPECIAL, is_excited: number & EXCITED != 0 }, usize::from(number % 4)))
}

fn arrow(kind: u8, heading: Direction) -> u8 {
    kind + (heading % 4) as u8
}

fn role(state: u8, side: Direction, variant: Variant) -> Role {
    match (as_arrow(state), state) {
        (Some((arrow, heading)), _) if heading == (side + 2) % 4 => Role::Input(arrow),
        (Some((arrow, _)), _) => Role::Outlet(arrow),
        (_, GROUND..=LAST_SENSITIZED) if variant == Variant::Hutton => Role::Unbuilt(state),
        (_, 27 | 28) => Role::Firing,
        (_, 29..) if (state - CROSSING) >> (side % 2) & 1 == 1 => Role::Firing,
        _ => Role::Idle,
    }
}

/// The neighbour in each direction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Around([Role; 4]);

const ORDINARY_PULSE: Role = Role::Input(Arrow { is_special: false, is_excited: true });
const ORDINARY_SILENCE: Role = Role::Input(Arrow { is_special: false, is_excited: false });
const SPECIAL_PULSE: Role = Role::Input(Arrow { is_special: true, is_excited: true });

impl Around {
    fn has(self, role: Role) -> bool {
        self.0.contains(&role)
    }

    /// An arrow takes no pulse from the side that it points at.
    fn feeds(self, heading: Direction, role: Role) -> bool {
        (0..4).any(|side| side != heading && self.0[side] == role)
    }

    /// 1 if a neighbour in the row `is` so, plus 2 if one in the column is.
    fn axes(self, is: impl Fn(Role) -> bool) -> u8 {
        (0..4).fold(0, |axes, side| axes | u8::from(is(self.0[side])) << (side % 2))
    }

    fn crossing(self) -> u8 {
        match self.axes(|role| role == ORDINARY_PULSE) {
            0 => CONFLUENT,
            axes => CROSSING + axes,
        }
    }

    /// A confluent cell is an AND gate with a delay.
    fn delayed(self, state: u8) -> u8 {
        let is_pending = matches!(state, 26 | 28);
        CONFLUENT
            + u8::from(self.has(ORDINARY_PULSE) && !self.has(ORDINARY_SILENCE))
            + 2 * u8::from(is_pending)
    }

    fn next(self, state: u8, has_crossings: bool) -> u8 {
        if let Some((own, heading)) = as_arrow(state) {
            let (kind, pulse, killer) = match own.is_special {
                true => (SPECIAL, SPECIAL_PULSE, ORDINARY_PULSE),
                false => (ORDINARY, ORDINARY_PULSE, SPECIAL_PULSE),
            };
            let is_fed = self.feeds(heading, pulse) || self.feeds(heading, Role::Firing);
            return if self.has(killer) { GROUND } else { arrow(kind, heading) + EXCITED * u8::from(is_fed) };
        }
        if state <= LAST_SENSITIZED {
            return match 2 * state + u8::from(self.has(ORDINARY_PULSE) || self.has(SPECIAL_PULSE)) {
                pulses @ 0..=LAST_SENSITIZED => pulses,
                pulses @ (0b1001 | 0b1010) => arrow(ORDINARY, usize::from(pulses - 0b1001) + 2),
                pulses @ 0b1011..=0b1110 => arrow(SPECIAL, usize::from(pulses - 0b1011)),
                0b1111 => CONFLUENT,
                pulses => arrow(ORDINARY, usize::from(pulses - 0b10000)),
            };
        }
        let inputs = self.axes(|role| role == ORDINARY_PULSE || role == ORDINARY_SILENCE);
        let outlets = self.axes(|role| matches!(role, Role::Outlet(_)));
        let is_triggered = self.delayed(CONFLUENT) != CONFLUENT;
        match state {
            _ if self.has(SPECIAL_PULSE) => GROUND,
            _ if has_crossings && (inputs, outlets) == (3, 3) => self.crossing(),
            // Nobili's memory: with nowhere to send a pulse, it keeps it.
            ..=CROSSING if has_crossings && outlets == 0 && !is_triggered => state,
            _ => self.delayed(state),
        }
    }

    /// Here one ordinary wire builds, and then withdraws. Its tip stays excited meanwhile, to show the
    /// sensitized cell which way it faces, and stands for a 0 by turning special.
    fn next_by_hutton(self, state: u8) -> u8 {
        let count = |is: fn(&Role) -> bool| self.0.into_iter().filter(is).count();
        let is_crossing = || {
            count(|role| matches!(role, Role::Input(_))) == 2
                && count(|role| matches!(role, Role::Outlet(_))) == 2
        };
        match (as_arrow(state), state) {
            (Some((own, heading)), _) if own.is_special => self.special_by_hutton(own.is_excited, heading),
            (Some((own, heading)), _) => self.ordinary_by_hutton(own.is_excited, heading),
            (_, GROUND..=LAST_SENSITIZED) => self.built_by_hutton(state),
            _ if self.has(SPECIAL_PULSE) => GROUND,
            (_, CONFLUENT) if is_crossing() => self.crossing(),
            (_, ..=CROSSING) => self.delayed(state),
            _ => self.crossing(),
        }
    }

    fn ordinary_by_hutton(self, is_excited: bool, heading: Direction) -> u8 {
        let is_fed = self.feeds(heading, ORDINARY_PULSE) || self.feeds(heading, Role::Firing);
        let quiet_special = Arrow { is_special: true, is_excited: false };
        match (self.0[heading], is_excited, is_fed) {
            _ if self.has(SPECIAL_PULSE) => GROUND,
            (Role::Unbuilt(7), true, _) => is_fed.into(),
            (Role::Unbuilt(8), _, true)
            | (Role::Unbuilt(4), true, true)
            | (Role::Unbuilt(5), false, true) => GROUND,
            (Role::Input(ahead) | Role::Outlet(ahead), _, true) if ahead == quiet_special => GROUND,
            (_, _, true) => arrow(ORDINARY, heading) + EXCITED,
            (Role::Unbuilt(0..=3), true, false) => arrow(SPECIAL, heading) + EXCITED,
            _ => arrow(ORDINARY, heading),
        }
    }

    fn special_by_hutton(self, is_excited: bool, heading: Direction) -> u8 {
        let is_hit = self.has(ORDINARY_PULSE);
        let is_tip = is_excited && (is_hit || self.has(ORDINARY_SILENCE));
        let special = |is_excited: bool| arrow(SPECIAL, heading) + EXCITED * u8::from(is_excited);
        match self.0[heading] {
            Role::Unbuilt(1..=4) if is_tip && is_hit => arrow(ORDINARY, heading) + EXCITED,
            Role::Unbuilt(1..=4) if is_tip => special(true),
            Role::Unbuilt(5..) if is_tip && !is_hit => arrow(ORDINARY, heading),
            Role::Unbuilt(GROUND) if is_excited => special(self.has(SPECIAL_PULSE)),
            _ if is_hit => GROUND,
            _ => special(self.feeds(heading, SPECIAL_PULSE) || self.feeds(heading, Role::Firing)),
        }
    }

    /// What is built turns with the wire that builds it.
    fn built_by_hutton(self, state: u8) -> u8 {
        let input = |heading: Direction| self.0[(heading + 2) % 4];
        let Some(heading) = (0..4).find(|&heading| [ORDINARY_PULSE, SPECIAL_PULSE].contains(&input(heading)))
        else {
            // No working machine leaves a cell half built. These are the states that Golly then gives.
            return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(state)];
        };
        match 2 * state + u8::from(self.has(ORDINARY_PULSE)) {
            0 | 0b10000 => arrow(ORDINARY, heading),
            pulses @ 1..=LAST_SENSITIZED => pulses,
            0b10001 => arrow(ORDINARY, heading + 1),
            0b1001 => arrow(ORDINARY, heading + 2),
            0b1010 => arrow(ORDINARY, heading + 3),
            // Likewise where two wires build at once.
            0b1011 if input(heading) == SPECIAL_PULSE => arrow(CONFLUENT, heading),
            pulses @ 0b1011..=0b1110 => arrow(SPECIAL, heading + usize::from(pulses - 0b1011)),
            _ => CONFLUENT,
        }
    }
}
