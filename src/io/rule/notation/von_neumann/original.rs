//! The next state in von Neumann's own automaton, and in Nobili's, which differs only in confluent cells.

use super::Inventor;
use super::neighbours::{NeighbourRole, NeighbourRoles, ORDINARY_PULSE, ORDINARY_SILENCE, SPECIAL_PULSE};
use super::states::WireKind::{Ordinary, Special};
use super::states::*;

/// The next state of a cell in `state` that has these `neighbours`.
pub fn next(state: u8, neighbours: NeighbourRoles, inventor: Inventor) -> u8 {
    if let Some(arrow) = Arrow::from_state(state) {
        next_of_arrow(arrow, neighbours)
    } else if state <= LAST_SENSITIZED {
        next_of_unbuilt(state, neighbours)
    } else if neighbours.has(SPECIAL_PULSE) {
        GROUND
    } else if inventor == Inventor::Nobili {
        next_of_nobili_confluent(state, neighbours)
    } else {
        next_of_confluent(state, neighbours)
    }
}

fn next_of_arrow(arrow: Arrow, neighbours: NeighbourRoles) -> u8 {
    let destroying_pulse = match arrow.wire {
        Ordinary => SPECIAL_PULSE,
        Special => ORDINARY_PULSE,
    };
    if neighbours.has(destroying_pulse) {
        return GROUND;
    }
    arrow_state(arrow.wire, arrow.heading, neighbours.feed(arrow))
}

/// The ground state and the sensitized ones append a binary digit to their number, which is 1 for a pulse.
/// The finished number chooses the part that is built.
fn next_of_unbuilt(state: u8, neighbours: NeighbourRoles) -> u8 {
    let has_pulse = neighbours.has(ORDINARY_PULSE) || neighbours.has(SPECIAL_PULSE);
    let pulses = 2 * state + u8::from(has_pulse);
    match pulses {
        0b10000 => quiet_arrow(Ordinary, Heading::East),
        0b10001 => quiet_arrow(Ordinary, Heading::North),
        0b1001 => quiet_arrow(Ordinary, Heading::West),
        0b1010 => quiet_arrow(Ordinary, Heading::South),
        0b1011 => quiet_arrow(Special, Heading::East),
        0b1100 => quiet_arrow(Special, Heading::North),
        0b1101 => quiet_arrow(Special, Heading::West),
        0b1110 => quiet_arrow(Special, Heading::South),
        0b1111 => CONFLUENT,
        unfinished => unfinished,
    }
}

/// A confluent cell is an AND gate with a delay of one generation.
pub fn next_of_confluent(state: u8, neighbours: NeighbourRoles) -> u8 {
    let fires_now = state == CONFLUENT_FIRING_NEXT || state == CONFLUENT_FIRING_NOW_AND_NEXT;
    let fires_next = all_inputs_pulse(neighbours);
    match (fires_now, fires_next) {
        (false, false) => CONFLUENT,
        (false, true) => CONFLUENT_FIRING_NEXT,
        (true, false) => CONFLUENT_FIRING_NOW,
        (true, true) => CONFLUENT_FIRING_NOW_AND_NEXT,
    }
}

/// Whether there are ordinary inputs, and each of them has a pulse.
fn all_inputs_pulse(neighbours: NeighbourRoles) -> bool {
    neighbours.has(ORDINARY_PULSE) && !neighbours.has(ORDINARY_SILENCE)
}

fn next_of_nobili_confluent(state: u8, neighbours: NeighbourRoles) -> u8 {
    let is_ordinary_input = |role| role == ORDINARY_PULSE || role == ORDINARY_SILENCE;
    let is_crossing = neighbours.any_in_row(is_ordinary_input)
        && neighbours.any_in_column(is_ordinary_input)
        && neighbours.any_in_row(NeighbourRole::is_outlet)
        && neighbours.any_in_column(NeighbourRole::is_outlet);
    if is_crossing {
        return next_of_crossing(neighbours);
    }
    // With nowhere to send a pulse, the cell keeps it, and so acts as a memory.
    let has_no_outlet = neighbours.count(NeighbourRole::is_outlet) == 0;
    if state < CROSSING_ALONG_ROW && has_no_outlet && !all_inputs_pulse(neighbours) {
        return state;
    }
    next_of_confluent(state, neighbours)
}

/// A crossing passes the pulses of the row and of the column on separately.
pub fn next_of_crossing(neighbours: NeighbourRoles) -> u8 {
    let along_row = neighbours.any_in_row(|role| role == ORDINARY_PULSE);
    let along_column = neighbours.any_in_column(|role| role == ORDINARY_PULSE);
    match (along_row, along_column) {
        (false, false) => CONFLUENT,
        (true, false) => CROSSING_ALONG_ROW,
        (false, true) => CROSSING_ALONG_COLUMN,
        (true, true) => CROSSING_BOTH_WAYS,
    }
}
