//! Von Neumann's automaton of 29 states (`JvN29`), and the variants by Nobili and by Hutton. Golly has
//! them built in, so there is no `.rule` file to read.
//!
//! *Arrows* pass pulses on, in ordinary and in special wires. A *confluent* cell joins and splits wires.
//! Pulses into empty space leave a *sensitized* cell, which the following pulses turn into a new part.

mod hutton;
mod neighbours;
mod original;
mod states;

use sim_model::transition::{Cell, Diagram, Transition};

use crate::rule::definition::Rule;
use neighbours::{NeighbourRole, NeighbourRoles};
use states::{GROUND, Heading};

/// Whose version of the automaton it is.
#[derive(Clone, Copy, PartialEq)]
enum Inventor {
    VonNeumann,
    /// Nobili lets wires cross, and lets a confluent cell keep a pulse.
    Nobili,
    /// Hutton lets wires cross too, and builds in a simpler way.
    Hutton,
}

/// What the automaton remembers of the cells that it has read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct VonNeumannMemory {
    neighbours: NeighbourRoles,
    centre: u8,
}

/// The rule with this name, in any letter case.
pub fn parse(text: &str) -> Option<Rule> {
    match text.to_ascii_lowercase().as_str() {
        "jvn29" | "jvn-29" => Some(build_rule("JvN29", 29, Inventor::VonNeumann)),
        "nobili32" | "jvn-32" => Some(build_rule("Nobili32", 32, Inventor::Nobili)),
        "hutton32" | "modjvn-32" => Some(build_rule("Hutton32", 32, Inventor::Hutton)),
        _ => None,
    }
}

fn build_rule(name: &str, states: usize, inventor: Inventor) -> Rule {
    let start = VonNeumannMemory { neighbours: NeighbourRoles::IDLE, centre: GROUND };
    let read = |memory: &VonNeumannMemory, cell: Cell, state: u8| {
        let mut memory = *memory;
        if cell == Cell::Centre {
            memory.centre = state;
        } else if let Some(side) = Heading::towards(cell) {
            memory.neighbours.set(side, NeighbourRole::of(state, side, inventor));
        }
        memory
    };
    let result = |memory: &VonNeumannMemory| match inventor {
        Inventor::VonNeumann | Inventor::Nobili => original::next(memory.centre, memory.neighbours, inventor),
        Inventor::Hutton => hutton::next(memory.centre, memory.neighbours),
    };
    let diagram = Diagram::from_automaton(states, start, read, result).expect("a neighbour has few roles");
    Rule::new(name.into(), Transition::Arrangement(diagram))
}
