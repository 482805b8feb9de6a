//! The next state in Hutton's variant.
//!
//! Here one ordinary wire builds a part, and then withdraws. Its tip stays excited meanwhile, to show the
//! sensitized cell which way it faces, and stands for a 0 by turning special.

use super::neighbours::NeighbourRole::{self, Input, Outlet, Unbuilt};
use super::neighbours::{NeighbourRoles, ORDINARY_PULSE, ORDINARY_SILENCE, SPECIAL_PULSE};
use super::original::{next_of_confluent, next_of_crossing};
use super::states::WireKind::{Ordinary, Special};
use super::states::*;

/// What the ground state and each sensitized state become without a wire that builds them. No working
/// machine leaves a cell half built, and these are simply the states that Golly then gives.
const WHEN_ABANDONED: [u8; 9] = [0, 2, 4, 6, 8, 7, 17, 15, 8];

/// The next state of a cell in `state` that has these `neighbours`.
pub fn next(state: u8, neighbours: NeighbourRoles) -> u8 {
    if let Some(arrow) = Arrow::from_state(state) {
        return match arrow.wire {
            Ordinary => next_of_ordinary_arrow(arrow, neighbours),
            Special => next_of_special_arrow(arrow, neighbours),
        };
    }
    if state <= LAST_SENSITIZED {
        return next_of_unbuilt(state, neighbours);
    }
    if neighbours.has(SPECIAL_PULSE) {
        return GROUND;
    }
    let wires_cross =
        neighbours.count(NeighbourRole::is_input) == 2 && neighbours.count(NeighbourRole::is_outlet) == 2;
    if state >= CROSSING_ALONG_ROW || (state == CONFLUENT && wires_cross) {
        next_of_crossing(neighbours)
    } else {
        next_of_confluent(state, neighbours)
    }
}

fn next_of_ordinary_arrow(arrow: Arrow, neighbours: NeighbourRoles) -> u8 {
    if neighbours.has(SPECIAL_PULSE) {
        return GROUND;
    }
    let Arrow { heading, is_excited, .. } = arrow;
    let ahead = neighbours.on(heading);
    if neighbours.feed(arrow) {
        match ahead {
            // A pulse that completes certain commands makes the tip withdraw. After 0b111, it leaves the first
            // sensitized state behind.
            Unbuilt(0b111) if is_excited => 0b1,
            Unbuilt(0b100) if is_excited => GROUND,
            Unbuilt(0b101) if !is_excited => GROUND,
            Unbuilt(0b1000) => GROUND,
            Input { wire: Special, is_excited: false } | Outlet { wire: Special, is_excited: false } => {
                GROUND
            }
            _ => excited_arrow(Ordinary, heading),
        }
    } else {
        match ahead {
            Unbuilt(0b111) if is_excited => GROUND,
            Unbuilt(GROUND..=0b11) if is_excited => excited_arrow(Special, heading),
            _ => quiet_arrow(Ordinary, heading),
        }
    }
}

fn next_of_special_arrow(arrow: Arrow, neighbours: NeighbourRoles) -> u8 {
    let Arrow { heading, is_excited, .. } = arrow;
    let is_hit = neighbours.has(ORDINARY_PULSE);
    // An excited special arrow at the end of an ordinary wire is that wire's tip, standing for a 0.
    let is_tip = is_excited && (is_hit || neighbours.has(ORDINARY_SILENCE));
    match neighbours.on(heading) {
        Unbuilt(0b1..=0b100) if is_tip && is_hit => excited_arrow(Ordinary, heading),
        Unbuilt(0b1..=0b100) if is_tip => excited_arrow(Special, heading),
        Unbuilt(0b101..) if is_tip && !is_hit => quiet_arrow(Ordinary, heading),
        Unbuilt(GROUND) if is_excited => arrow_state(Special, heading, neighbours.has(SPECIAL_PULSE)),
        _ if is_hit => GROUND,
        _ => arrow_state(Special, heading, neighbours.feed(arrow)),
    }
}

/// As in the original, the pulses choose a part. But here the part turns with the wire that builds it.
fn next_of_unbuilt(state: u8, neighbours: NeighbourRoles) -> u8 {
    let Some(heading) = heading_of_builder(neighbours) else {
        return WHEN_ABANDONED[usize::from(state)];
    };
    let builder = neighbours.on(heading.opposite());
    let pulses = 2 * state + u8::from(neighbours.has(ORDINARY_PULSE));
    match pulses {
        0 | 0b10000 => quiet_arrow(Ordinary, heading),
        0b10001 => quiet_arrow(Ordinary, heading.turned_left(1)),
        0b1001 => quiet_arrow(Ordinary, heading.turned_left(2)),
        0b1010 => quiet_arrow(Ordinary, heading.turned_left(3)),
        // Two wires are building at once. No working machine does that, and this is what Golly gives.
        0b1011 if builder == SPECIAL_PULSE => CONFLUENT + heading as u8,
        0b1011 => quiet_arrow(Special, heading),
        0b1100 => quiet_arrow(Special, heading.turned_left(1)),
        0b1101 => quiet_arrow(Special, heading.turned_left(2)),
        0b1110 => quiet_arrow(Special, heading.turned_left(3)),
        0b1111 => CONFLUENT,
        unfinished => unfinished,
    }
}

/// The heading of the first excited arrow that points at the centre.
fn heading_of_builder(neighbours: NeighbourRoles) -> Option<Heading> {
    Heading::ANTICLOCKWISE.into_iter().find(|heading| {
        let behind = neighbours.on(heading.opposite());
        behind == ORDINARY_PULSE || behind == SPECIAL_PULSE
    })
}
