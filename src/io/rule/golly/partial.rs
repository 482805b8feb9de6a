//! Decision diagrams that may leave a cell undecided, and how to lay one over another.
//!
//! Each line of a rule table is such a diagram, and the table is the first line laid over all the later
//! ones. Nothing ever lists the arrangements, of which 64 states have 10^16.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sim_model::transition::{Cell, Diagram, DiagramTooLarge};

/// The level below the last cell, which holds the results.
const RESULTS: usize = Cell::ORDER.len();

/// A node of some level. Among the results, it is the next state plus 1.
pub type Node = u32;
/// In every level, the node that decides nothing.
pub const UNDECIDED: Node = 0;

/// What building may take. A step is a look at one child of one node.
#[derive(Clone, Copy)]
pub struct Budget {
    pub steps: usize,
    pub mib: usize,
}

/// Building would pass the budget.
pub struct TooLarge;

#[derive(Default)]
struct Level {
    children: Vec<Rc<[Node]>>,
    /// Whether a node decides every case.
    is_total: Vec<bool>,
    numbers: FxHashMap<Rc<[Node]>, Node>,
    overlays: FxHashMap<(Node, Node), Node>,
}

/// Holds the nodes of many diagrams, each distinct node once.
pub struct Forest {
    states: usize,
    levels: [Level; RESULTS],
    budget: Budget,
    steps: usize,
    bytes: usize,
}

impl Forest {
    pub fn new(states: usize, budget: Budget) -> Forest {
        let nothing: Rc<[Node]> = vec![UNDECIDED; states].into();
        let level = |_| Level {
            children: vec![nothing.clone()],
            is_total: vec![false],
            numbers: FxHashMap::from_iter([(nothing.clone(), UNDECIDED)]),
            overlays: FxHashMap::default(),
        };
        Forest { states, levels: std::array::from_fn(level), budget, steps: 0, bytes: 0 }
    }

    pub fn result(next: u8) -> Node {
        Node::from(next) + 1
    }

    /// The node that goes on to `child` if `cell` is in one of `states`, and otherwise decides nothing.
    pub fn test(&mut self, cell: Cell, states: &[u8], child: Node) -> Result<Node, TooLarge> {
        let mut children = vec![UNDECIDED; self.states];
        states.iter().for_each(|&state| children[usize::from(state)] = child);
        self.node(cell as usize, &children)
    }

    /// The node for `cell` that decides as `upper` does, and where that is undecided, as `lower` does.
    pub fn overlay(&mut self, cell: Cell, upper: Node, lower: Node) -> Result<Node, TooLarge> {
        self.overlay_in(cell as usize, upper, lower)
    }

    fn overlay_in(&mut self, level: usize, upper: Node, lower: Node) -> Result<Node, TooLarge> {
        if upper == UNDECIDED {
            return Ok(lower);
        } else if lower == UNDECIDED || upper == lower || self.is_total(level, upper) {
            return Ok(upper);
        } else if let Some(&known) = self.levels[level].overlays.get(&(upper, lower)) {
            return Ok(known);
        }
        let [above, below] = [upper, lower].map(|node| self.levels[level].children[node as usize].clone());
        let mut children = Vec::with_capacity(self.states);
        for (&upper, &lower) in above.iter().zip(below.iter()) {
            children.push(self.overlay_in(level + 1, upper, lower)?);
        }
        let node = self.node(level, &children)?;
        self.levels[level].overlays.insert((upper, lower), node);
        self.bytes += 2 * size_of::<[Node; 3]>();
        Ok(node)
    }

    fn is_total(&self, level: usize, node: Node) -> bool {
        if level == RESULTS { node != UNDECIDED } else { self.levels[level].is_total[node as usize] }
    }

    fn node(&mut self, level: usize, children: &[Node]) -> Result<Node, TooLarge> {
        /// What finding a node costs apart from its children, and what keeping one does.
        const OVERHEAD: (usize, usize) = (16, 96);
        self.steps += self.states + OVERHEAD.0;
        if self.steps > self.budget.steps || self.bytes > self.budget.mib << 20 {
            return Err(TooLarge);
        }
        if let Some(&known) = self.levels[level].numbers.get(children) {
            return Ok(known);
        }
        self.bytes += size_of_val(children) + OVERHEAD.1;
        let is_total = children.iter().all(|&child| self.is_total(level + 1, child));
        let (level, children) = (&mut self.levels[level], Rc::<[Node]>::from(children));
        let node = level.children.len() as Node;
        level.numbers.insert(children.clone(), node);
        level.children.push(children);
        level.is_total.push(is_total);
        Ok(node)
    }

    /// The diagram in which a cell that `root` leaves undecided stays as it is.
    pub fn complete(&self, root: Node) -> Result<Diagram, DiagramTooLarge> {
        let read = |&node: &Node, cell: Cell, state: u8| match self.levels[cell as usize].children
            [node as usize][usize::from(state)]
        {
            UNDECIDED if cell == Cell::Centre => Forest::result(state),
            child => child,
        };
        Diagram::from_automaton(self.states, root, read, |&result| (result - 1) as u8)
    }
}
