//! The endings `History` and `Super`, as in `LifeHistory` or `B36/S23Super`.
//!
//! They add states that mark cells and record where life has been. Odd states are live, and the two-state
//! *base rule* before the ending decides which cells are to be live. The states are numbered as in Golly.

use sim_model::transition::{Cell, Diagram, NodeId, Transition};

use super::window_rule::WindowRule;
use crate::palette::Color;
use crate::rule::definition::Rule;

/// A set of states below 32. Bit `n` stands for state `n`, so `|` is the union and `&` the intersection.
type StateBits = u32;

/// The set of these states.
const fn set(states: &[u8]) -> StateBits {
    let mut bits = 0;
    // A `const fn` can't have a `for` loop.
    let mut index = 0;
    while index < states.len() {
        bits |= 1 << states[index];
        index += 1;
    }
    bits
}

/// Whether any of the `states` is in the set `bits`.
fn has_any(bits: StateBits, states: &[u8]) -> bool {
    bits & set(states) != 0
}

const ODD_STATES: StateBits = 0xaaaa_aaaa;

// Both endings have these states.
const EMPTY: u8 = 0;
const LIVE: u8 = 1;
const ONCE_LIVE: u8 = 2;
const MARKED_LIVE: u8 = 3;
const MARKED_DEAD: u8 = 4;
/// This marks a cell that was live at the start. Once it dies, it is marked like any other.
const LIVE_FROM_START: u8 = 5;
/// A boundary cell never changes, and kills the live cells beside it.
const BOUNDARY: u8 = 6;

/// Golly's colours for the states from 1 to 6.
const COLORS: [Color; 6] =
    [[0, 255, 0], [0, 0, 128], [216, 255, 216], [255, 0, 0], [255, 255, 0], [96, 96, 96]];

/// An ending, and what it adds to its base rule.
struct MarkingScheme {
    ending: &'static str,
    states: usize,
    /// Reduces the set of the neighbours' states to what `next` needs to know of it.
    summarize: fn(neighbours: StateBits) -> StateBits,
    /// A cell's next state. `lives` says whether the base rule makes it live.
    next: fn(state: u8, lives: bool, neighbours: StateBits) -> u8,
}

const SCHEMES: [MarkingScheme; 2] = [
    MarkingScheme { ending: "History", states: 7, summarize: summarize_for_history, next: next_in_history },
    MarkingScheme { ending: "Super", states: 26, summarize: summarize_for_super, next: next_in_super },
];

/// Parses a rule string with one of the endings. `parse_base` parses what comes before the ending.
pub fn parse(
    text: &str,
    parse_base: fn(&str) -> Option<Result<WindowRule, String>>,
) -> Option<Result<Rule, String>> {
    if let Some(base) = strip_ending(text, "Investigator")
        && (base.eq_ignore_ascii_case("State") || parse_base(base).is_some())
    {
        return Some(Err("Investigator rules are not supported".into()));
    }
    for scheme in &SCHEMES {
        if let Some(base) = strip_ending(text, scheme.ending) {
            return Some(parse_base(base)?.and_then(|base| scheme.apply_to(&base)));
        }
    }
    None
}

/// What comes before `ending`, if `text` ends with it in any letter case.
fn strip_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let base_len = text.len().checked_sub(ending.len())?;
    let (base, end) = text.split_at_checked(base_len)?;
    if end.eq_ignore_ascii_case(ending) { Some(base) } else { None }
}

/// What the automaton of a rule with an ending remembers of the cells that it has read.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct MarkingMemory {
    /// The node that the base rule's diagram has reached. After the centre, it is that rule's result.
    base_node: NodeId,
    /// The summary of the neighbours' states.
    neighbours: StateBits,
    centre: u8,
}

impl MarkingScheme {
    fn apply_to(&self, base: &WindowRule) -> Result<Rule, String> {
        if base.states != 2 {
            return Err(format!("`{}` goes after a rule with two states", self.ending));
        }
        let base_diagram = base.diagram();
        let read = |memory: &MarkingMemory, cell: Cell, state: u8| {
            let mut memory = *memory;
            memory.base_node = base_diagram.children(cell, memory.base_node)[usize::from(is_live(state))];
            if cell == Cell::Centre {
                memory.centre = state;
            } else if base.neighborhood.includes(cell) {
                memory.neighbours = (self.summarize)(memory.neighbours | set(&[state]));
            }
            memory
        };
        let result = |memory: &MarkingMemory| {
            let lives = memory.base_node == 1;
            (self.next)(memory.centre, lives, memory.neighbours)
        };
        let diagram = Diagram::from_automaton(self.states, MarkingMemory::default(), read, result)
            .map_err(|error| error.to_string())?;

        let base_name = if base.name == "B3/S23" { "Life" } else { &base.name };
        let mut rule = Rule::new(format!("{base_name}{}", self.ending), Transition::Arrangement(diagram));
        rule.colors[1..=COLORS.len()].copy_from_slice(&COLORS.map(Some));
        Ok(rule)
    }
}

fn is_live(state: u8) -> bool {
    state % 2 == 1
}

fn summarize_for_history(neighbours: StateBits) -> StateBits {
    neighbours & set(&[BOUNDARY])
}

fn next_in_history(state: u8, lives: bool, neighbours: StateBits) -> u8 {
    let survives = lives && !has_any(neighbours, &[BOUNDARY]);
    match state {
        LIVE if !survives => ONCE_LIVE,
        MARKED_LIVE | LIVE_FROM_START if !survives => MARKED_DEAD,
        EMPTY | ONCE_LIVE if lives => LIVE,
        MARKED_DEAD if lives => MARKED_LIVE,
        _ => state,
    }
}

// `Super` adds the states 7 to 25, which are known only by their numbers:
//
// - 7 and 8 are a second mark, live and dead.
// - 9 and 11 are live cells that hand their state on to their children, and leave 10 and 12 when they die.
// - The odd states from 13 on are handed on too, but leave no trail.
// - The even states from 14 on are labels, which change when certain states are beside them.

/// Sets of live neighbours that give the same child become one set, which keeps the diagram quick to build.
fn summarize_for_super(neighbours: StateBits) -> StateBits {
    let dead_states = neighbours & set(&[BOUNDARY, 14, 18, 20, 22]);
    let marks = neighbours & set(&[MARKED_LIVE, 7]);
    let inherited = neighbours & ODD_STATES & !set(&[LIVE, MARKED_LIVE, LIVE_FROM_START, 7]);
    let is_mixed = inherited.count_ones() > 1;

    let child_is_plain =
        has_any(neighbours, &[LIVE, LIVE_FROM_START]) || (is_mixed && has_any(inherited, &[9, 11]));
    if child_is_plain {
        dead_states | set(&[LIVE])
    } else if is_mixed {
        // Any two of the states from 13 on act like 13 and 15.
        dead_states | marks | set(&[13, 15])
    } else {
        dead_states | marks | inherited
    }
}

fn next_in_super(state: u8, lives: bool, neighbours: StateBits) -> u8 {
    let is_at_boundary = has_any(neighbours, &[BOUNDARY]);
    if state == BOUNDARY {
        BOUNDARY
    } else if is_at_boundary && matches!(state, 7 | 8 | 13..) {
        EMPTY
    } else if is_live(state) {
        if lives && !is_at_boundary { state } else { after_death_in_super(state) }
    } else if lives {
        after_birth_in_super(state, neighbours & ODD_STATES)
    } else {
        staying_dead_in_super(state, neighbours)
    }
}

fn after_death_in_super(state: u8) -> u8 {
    match state {
        LIVE_FROM_START => MARKED_DEAD,
        13.. => EMPTY,
        _ => state + 1,
    }
}

/// The state in which a cell is born. A marked cell keeps its mark, and any other takes after its `parents`,
/// which are its live neighbours.
fn after_birth_in_super(state: u8, parents: StateBits) -> u8 {
    if state == MARKED_DEAD || state == 8 {
        return state - 1;
    }
    if parents == 0 {
        return LIVE;
    }
    let highest = parents.ilog2() as u8;
    let others = parents & !set(&[highest]);
    match highest {
        9 | 11 if others == 0 || others == set(&[7]) => highest,
        13.. if others == 0 || others == set(&[MARKED_LIVE]) => highest,
        _ if has_any(parents, &[LIVE, MARKED_LIVE, LIVE_FROM_START, 9, 11]) => LIVE,
        _ => 13,
    }
}

/// The next state of a dead cell that is not born. Only the labels change.
fn staying_dead_in_super(state: u8, neighbours: StateBits) -> u8 {
    let has_live_neighbour = neighbours & ODD_STATES != 0;
    match state {
        14 => EMPTY,
        16 if has_live_neighbour || has_any(neighbours, &[14]) => 14,
        18 if has_any(neighbours, &[22]) => 22,
        20 if has_any(neighbours, &[18]) => 18,
        22 if has_any(neighbours, &[20]) => 20,
        24 if has_live_neighbour || has_any(neighbours, &[14, 18]) => 18,
        _ => state,
    }
}
