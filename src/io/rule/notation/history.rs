//! The endings `History` and `Super`. They add states that mark cells and record where life has been.
//! Odd states are live, and the two-state rule before the ending decides which cells are to be.

use sim_model::transition::{Cell, Diagram, Transition};

use super::window_rule::WindowRule;
use crate::rule::definition::Rule;
use crate::rule::simplify::is_neighbour;

/// A set of states, a bit each.
type States = u32;

const fn set<const N: usize>(states: [u8; N]) -> States {
    let (mut set, mut at) = (0, 0);
    while at < N {
        set |= 1 << states[at];
        at += 1;
    }
    set
}

/// It never changes, and kills the live cells beside it.
const BOUNDARY: u8 = 6;
const LIVE: States = 0xaaaa_aaaa;

/// Golly's, for the states from 1 on.
const COLORS: [[u8; 3]; 6] =
    [[0, 255, 0], [0, 0, 128], [216, 255, 216], [255, 0, 0], [255, 255, 0], [96, 96, 96]];

struct Ending {
    name: &'static str,
    states: usize,
    /// Reduces the states that the neighbours have to what `next` needs of them.
    summarize: fn(States) -> States,
    /// From a cell's state, whether the base rule makes it live, and the states beside it.
    next: fn(u8, bool, States) -> u8,
}

const ENDINGS: [Ending; 2] = [
    Ending {
        name: "History",
        states: 7,
        summarize: |beside| beside & set([BOUNDARY]),
        next: next_in_history,
    },
    Ending { name: "Super", states: 26, summarize: summarize_for_super, next: next_in_super },
];

/// `parse_base` reads what comes before the ending.
pub fn parse(
    text: &str,
    parse_base: impl Fn(&str) -> Option<Result<WindowRule, String>>,
) -> Option<Result<Rule, String>> {
    let base_before = |ending: &str| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then(|| parse_base(base))?
    };
    if base_before("Investigator").is_some() || text.eq_ignore_ascii_case("StateInvestigator") {
        return Some(Err("Investigator rules are not supported".into()));
    }
    ENDINGS.iter().find_map(|ending| Some(base_before(ending.name)?.and_then(|base| ending.extend(&base))))
}

impl Ending {
    fn extend(&self, base: &WindowRule) -> Result<Rule, String> {
        if base.states != 2 {
            return Err(format!("`{}` goes after a rule with two states", self.name));
        }
        let two_states = base.diagram();
        // The memory is a node of the base rule's diagram and the states seen, and at last the result.
        let read = |&(node, beside): &(u32, States), cell: Cell, state: u8| {
            let node = two_states.level(cell)[2 * node as usize + usize::from(state % 2)];
            match cell {
                Cell::Centre => ((self.next)(state, node == 1, beside).into(), 0),
                _ if is_neighbour(base.window, cell) => (node, (self.summarize)(beside | set([state]))),
                _ => (node, beside),
            }
        };
        let diagram = Diagram::from_automaton(self.states, (0, 0), read, |&(next, _)| next as u8)
            .map_err(|error| error.to_string())?;
        let base_name = if base.name == "B3/S23" { "Life" } else { &base.name };
        let mut rule = Rule::new(format!("{base_name}{}", self.name), Transition::Arrangement(diagram));
        rule.colors[1..=COLORS.len()].copy_from_slice(&COLORS.map(Some));
        Ok(rule)
    }
}

fn next_in_history(state: u8, lives: bool, beside: States) -> u8 {
    let survives = lives && beside & set([BOUNDARY]) == 0;
    match state {
        1 if !survives => 2,
        3 | 5 if !survives => 4,
        0 | 2 if lives => 1,
        4 if lives => 3,
        _ => state,
    }
}

/// Sets of live neighbours that give the same child become one set, which keeps the diagram quick to build.
fn summarize_for_super(beside: States) -> States {
    let (marks, high) = (beside & set([BOUNDARY, 14, 18, 20, 22]), beside & LIVE & !set([1, 3, 5, 7]));
    let is_mixed = high.count_ones() > 1;
    if beside & set([1, 5]) != 0 || is_mixed && high & set([9, 11]) != 0 {
        return marks | set([1]);
    }
    marks | beside & set([3, 7]) | if is_mixed { set([13, 15]) } else { high }
}

fn next_in_super(state: u8, lives: bool, beside: States) -> u8 {
    let is_beside = |states: States| beside & states != 0;
    let is_at_boundary = is_beside(set([BOUNDARY]));
    match state {
        BOUNDARY => BOUNDARY,
        7 | 8 | 13.. if is_at_boundary => 0,
        _ if state % 2 == 1 => match state {
            _ if lives && !is_at_boundary => state,
            5 => 4,
            13.. => 0,
            _ => state + 1,
        },
        4 | 8 if lives => state - 1,
        _ if lives => child_in_super(beside & LIVE),
        14 => 0,
        16 if is_beside(LIVE | set([14])) => 14,
        24 if is_beside(LIVE | set([14, 18])) => 18,
        18 if is_beside(set([22])) => 22,
        20 if is_beside(set([18])) => 18,
        22 if is_beside(set([20])) => 20,
        _ => state,
    }
}

/// The state in which a cell is born, given those of its live neighbours.
fn child_in_super(parents: States) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    let others = parents & !set([highest]);
    match highest {
        9 | 11 if others & !set([7]) == 0 => highest,
        13.. if others & !set([3]) == 0 => highest,
        _ if parents != 0 && parents & set([1, 3, 5, 9, 11]) == 0 => 13,
        _ => 1,
    }
}
