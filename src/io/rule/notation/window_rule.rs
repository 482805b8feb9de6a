//! What the Life-like, Hensel, MAP and Wolfram notations have in common: they say, for each arrangement of
//! live cells in the 3x3 window, whether the centre lives.

use sim_model::transition::{Cell, Diagram, MOST_STATES, Neighborhood, Transition, next_with_decay};

use crate::rule::definition::Rule;
use crate::rule::simplify::{as_sum, weights_counting_live_cells};

/// Nine cells, each live or not, can be arranged in 2^9 ways.
const ARRANGEMENTS: usize = 512;

/// Which cells of the 3x3 window are live. Bit `n` stands for `Cell::ORDER[n]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct WindowBits(u16);

impl WindowBits {
    pub fn contains(self, cell: Cell) -> bool {
        self.0 & (1 << cell as usize) != 0
    }

    fn insert(&mut self, cell: Cell) {
        self.0 |= 1 << cell as usize;
    }

    /// Only those of the live cells that are neighbours in `neighborhood`.
    pub fn within(self, neighborhood: Neighborhood) -> WindowBits {
        let mut neighbours = WindowBits::default();
        for cell in Cell::NEIGHBOURS {
            if self.contains(cell) && neighborhood.includes(cell) {
                neighbours.insert(cell);
            }
        }
        neighbours
    }

    /// Reads `cells` as the digits of a binary number, with 1 for live. The first is the highest digit.
    pub fn as_binary_number(self, cells: &[Cell]) -> usize {
        let mut number = 0;
        for &cell in cells {
            number = 2 * number + usize::from(self.contains(cell));
        }
        number
    }
}

/// A rule in which only state 1 is live. With more than two states, a cell that dies passes through
/// the others.
pub struct WindowRule {
    pub name: String,
    pub neighborhood: Neighborhood,
    pub states: usize,
    /// For each value of [`WindowBits`], whether the centre is born or survives.
    lives: [bool; ARRANGEMENTS],
}

/// What the automaton of a [`WindowRule`] remembers of the cells that it has read.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct WindowMemory {
    live_cells: WindowBits,
    centre: u8,
}

impl WindowRule {
    /// The rule in which a cell is born or survives wherever `lives` is true.
    pub fn new(
        name: String,
        neighborhood: Neighborhood,
        states: usize,
        lives: &dyn Fn(WindowBits) -> bool,
    ) -> WindowRule {
        let lives = std::array::from_fn(|bits| lives(WindowBits(bits as u16)));
        WindowRule { name, neighborhood, states, lives }
    }

    /// The rule as a decision diagram, even if it only counts.
    pub fn diagram(&self) -> Diagram {
        let read = |memory: &WindowMemory, cell: Cell, state: u8| {
            let mut memory = *memory;
            if state == 1 {
                memory.live_cells.insert(cell);
            }
            if cell == Cell::Centre {
                memory.centre = state;
            }
            memory
        };
        let result = |memory: &WindowMemory| {
            let lives = self.lives[usize::from(memory.live_cells.0)];
            next_with_decay(memory.centre, lives, self.states)
        };
        Diagram::from_automaton(self.states, WindowMemory::default(), read, result)
            .expect("512 arrangements are few")
    }

    /// The rule as a table of sums if it only counts, and else as a diagram.
    pub fn compile(&self) -> Rule {
        let diagram = self.diagram();
        // Older snapshot folders know a rule by its table. So the neighbourhood and the weights are those of
        // the rule string, even where they make no difference, as in `B/S`.
        let transition = match as_sum(&diagram, self.neighborhood, weights_counting_live_cells(self.states)) {
            Some(table) => Transition::Sum(table),
            None => Transition::Arrangement(diagram),
        };
        Rule::new(self.name.clone(), transition)
    }
}

/// Parses the number of states of a Generations rule.
pub fn parse_states(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(states @ 2..=MOST_STATES) => Ok(states),
        _ => Err("a Generations rule has from 2 to 256 states".into()),
    }
}
