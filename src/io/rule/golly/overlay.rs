//! Decision diagrams that may leave a cell undecided, and how to lay one over another.
//!
//! Each line of a rule table is such a *partial* diagram, and the table is the first line laid over all the
//! later ones. Nothing ever lists the arrangements, of which 64 states have 10^16.

use rustc_hash::FxHashMap;
use sim_model::transition::{Cell, Diagram, DiagramBuilder, DiagramTooLarge, NodeId};

/// There is a level of nodes for each cell. Below the last level come the results.
const LEVELS: usize = Cell::ORDER.len();

/// In every level, and among the results, this is the node that decides nothing.
pub const UNDECIDED: NodeId = 0;

/// The steps that it takes to look a node up, besides one for each of its children.
const STEPS_PER_LOOKUP: usize = 16;
/// The bytes that it takes to keep a node, besides its children.
const BYTES_PER_NODE: usize = 96;
/// The bytes that it takes to remember an overlay: three nodes, in a map that may be half empty.
const BYTES_PER_OVERLAY: usize = 2 * 3 * size_of::<NodeId>();

/// How much time and memory the diagram of a table may take. A step is a look at one child of one node.
#[derive(Clone, Copy)]
pub struct DiagramBudget {
    pub steps: usize,
    pub mib: usize,
}

/// The [`DiagramBudget`] has run out.
pub struct OverBudget;

/// Many partial diagrams that share their nodes. Each diagram is known by its top node.
pub struct PartialDiagrams {
    states: usize,
    builder: DiagramBuilder,
    /// For each level and node, whether the node leaves nothing undecided.
    decides_all: [Vec<bool>; LEVELS],
    /// For each level, the result of every `(upper, lower)` overlay so far.
    known_overlays: [FxHashMap<(NodeId, NodeId), NodeId>; LEVELS],
    budget: DiagramBudget,
    steps_used: usize,
    bytes_used: usize,
}

impl PartialDiagrams {
    pub fn new(states: usize, budget: DiagramBudget) -> PartialDiagrams {
        let mut builder = DiagramBuilder::default();
        let mut decides_all: [Vec<bool>; LEVELS] = Default::default();
        // The first node of each level gets the number 0, which is `UNDECIDED`.
        for (level, decides_all) in decides_all.iter_mut().enumerate() {
            builder.node(level, &vec![UNDECIDED; states]);
            decides_all.push(false);
        }
        let known_overlays = Default::default();
        PartialDiagrams { states, builder, decides_all, known_overlays, budget, steps_used: 0, bytes_used: 0 }
    }

    /// The result that makes the centre's next state `next`. It is one higher, as 0 is [`UNDECIDED`].
    pub fn result(next: u8) -> NodeId {
        NodeId::from(next) + 1
    }

    /// The node that goes on to `child` if `cell` is in one of `states`, and otherwise decides nothing.
    pub fn require(&mut self, cell: Cell, states: &[u8], child: NodeId) -> Result<NodeId, OverBudget> {
        let mut children = vec![UNDECIDED; self.states];
        for &state in states {
            children[usize::from(state)] = child;
        }
        self.node(cell as usize, &children)
    }

    /// The node of `level` that decides as `upper` does, and where that is undecided, as `lower` does.
    pub fn overlay(&mut self, level: usize, upper: NodeId, lower: NodeId) -> Result<NodeId, OverBudget> {
        if upper == UNDECIDED {
            return Ok(lower);
        }
        if lower == UNDECIDED || upper == lower || self.leaves_nothing_undecided(level, upper) {
            return Ok(upper);
        }
        if let Some(&node) = self.known_overlays[level].get(&(upper, lower)) {
            return Ok(node);
        }
        let upper_children = self.builder.children(level, upper).clone();
        let lower_children = self.builder.children(level, lower).clone();
        let mut children = Vec::with_capacity(self.states);
        for (&upper_child, &lower_child) in upper_children.iter().zip(lower_children.iter()) {
            children.push(self.overlay(level + 1, upper_child, lower_child)?);
        }
        let node = self.node(level, &children)?;
        self.known_overlays[level].insert((upper, lower), node);
        self.bytes_used += BYTES_PER_OVERLAY;
        Ok(node)
    }

    /// The finished diagram that starts at `root`. A cell that is left undecided stays as it is.
    pub fn complete(&self, root: NodeId) -> Result<Diagram, DiagramTooLarge> {
        let follow = |&node: &NodeId, cell: Cell, state: u8| {
            let child = self.builder.children(cell as usize, node)[usize::from(state)];
            if cell == Cell::Centre && child == UNDECIDED { PartialDiagrams::result(state) } else { child }
        };
        Diagram::from_automaton(self.states, root, follow, |&result| (result - 1) as u8)
    }

    fn leaves_nothing_undecided(&self, level: usize, node: NodeId) -> bool {
        if level == LEVELS { node != UNDECIDED } else { self.decides_all[level][node as usize] }
    }

    /// Asks the builder for the node with these children, and charges that to the budget.
    fn node(&mut self, level: usize, children: &[NodeId]) -> Result<NodeId, OverBudget> {
        self.steps_used += self.states + STEPS_PER_LOOKUP;
        if self.steps_used > self.budget.steps || self.bytes_used > self.budget.mib << 20 {
            return Err(OverBudget);
        }
        let node = self.builder.node(level, children);
        let is_new = node as usize == self.decides_all[level].len();
        if is_new {
            self.bytes_used += size_of_val(children) + BYTES_PER_NODE;
            let decides_all = children.iter().all(|&child| self.leaves_nothing_undecided(level + 1, child));
            self.decides_all[level].push(decides_all);
        }
        Ok(node)
    }
}
