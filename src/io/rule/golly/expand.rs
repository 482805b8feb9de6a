//! Turns the lines of a rule table into one decision diagram.

use rustc_hash::FxHashMap;
use sim_model::transition::{Cell, Diagram, NodeId};

use super::line::{Binding, TableLine};
use super::overlay::{DiagramBudget, OverBudget, PartialDiagrams, UNDECIDED};
use super::settings::TableSettings;
use super::symmetry::{Symmetry, rotations_and_reflections};

/// The level of a whole diagram's top node.
const TOP_LEVEL: usize = 0;

/// The table's diagram can't be built within the budget.
pub struct TableTooLarge {
    /// Where the line starts at which the budget ran out, unless that happened after the last line.
    pub line_at: Option<usize>,
}

/// The diagram in which the first line that matches decides, and a cell that none matches stays as it is.
pub fn build_diagram(
    settings: &TableSettings,
    lines: &[TableLine],
    budget: DiagramBudget,
) -> Result<Diagram, TableTooLarge> {
    let mut expansion = Expansion {
        diagrams: PartialDiagrams::new(settings.states, budget),
        ring: settings.neighborhood.ring,
        symmetry: settings.symmetry,
        every_state: settings.each_state().collect(),
        batches: Vec::new(),
    };
    for line in lines {
        for binding in line.bindings() {
            expansion.add(binding).map_err(|OverBudget| TableTooLarge { line_at: Some(line.at) })?;
        }
    }
    let root = expansion.join_batches().map_err(|OverBudget| TableTooLarge { line_at: None })?;
    expansion.diagrams.complete(root).map_err(|_| TableTooLarge { line_at: None })
}

/// Collects the lines of a table, laying each under the earlier ones.
struct Expansion {
    diagrams: PartialDiagrams,
    /// The neighbours, in the order in which a line lists them.
    ring: &'static [Cell],
    symmetry: Symmetry,
    every_state: Vec<u8>,
    /// All lines so far, the earliest first. Only batches of equal size are joined, as in a merge sort,
    /// which spares rebuilding one large diagram for each line.
    batches: Vec<LineBatch>,
}

/// The partial diagram of some consecutive lines.
struct LineBatch {
    root: NodeId,
    lines: usize,
}

impl Expansion {
    /// Adds a line below all earlier ones.
    fn add(&mut self, binding: Binding) -> Result<(), OverBudget> {
        let mut batch = LineBatch { root: self.diagram_of_line(binding)?, lines: 1 };
        while let Some(earlier) = self.batches.pop_if(|earlier| earlier.lines == batch.lines) {
            batch.root = self.diagrams.overlay(TOP_LEVEL, earlier.root, batch.root)?;
            batch.lines += earlier.lines;
        }
        self.batches.push(batch);
        Ok(())
    }

    /// The partial diagram of all the lines.
    fn join_batches(&mut self) -> Result<NodeId, OverBudget> {
        let mut root = UNDECIDED;
        for batch in self.batches.iter().rev() {
            root = self.diagrams.overlay(TOP_LEVEL, batch.root, root)?;
        }
        Ok(root)
    }

    /// The partial diagram of one line in all its symmetries. It is built from the centre, which is the
    /// last level, up to the top.
    fn diagram_of_line(&mut self, binding: Binding) -> Result<NodeId, OverBudget> {
        let Binding { centre, mut neighbours, next } = binding;
        let centre_node = self.diagrams.require(Cell::Centre, centre, PartialDiagrams::result(next))?;
        match self.symmetry {
            Symmetry::Rotate { rotations, reflects } => {
                let mut root = UNDECIDED;
                for order in rotations_and_reflections(&neighbours, rotations, reflects) {
                    let one_order = self.match_in_order(&order, centre_node)?;
                    root = self.diagrams.overlay(TOP_LEVEL, root, one_order)?;
                }
                Ok(root)
            }
            Symmetry::Permute => {
                neighbours.sort_unstable();
                let all_unused = (1 << neighbours.len()) - 1;
                let mut line = PermutedLine { neighbours, centre_node, known_nodes: FxHashMap::default() };
                self.match_in_any_order(&mut line, TOP_LEVEL, all_unused)
            }
        }
    }

    /// The diagram that leads to `centre_node` if each cell of the ring is in the set of states that
    /// `neighbours` has at its place.
    fn match_in_order(&mut self, neighbours: &[&[u8]], centre_node: NodeId) -> Result<NodeId, OverBudget> {
        let mut node = centre_node;
        for cell in Cell::NEIGHBOURS.into_iter().rev() {
            let allowed = match self.ring.iter().position(|&in_ring| in_ring == cell) {
                Some(place) => neighbours[place],
                None => &self.every_state,
            };
            node = self.diagrams.require(cell, allowed, node)?;
        }
        Ok(node)
    }

    /// The node of `level` that matches the remaining cells to the line's unused sets of states, in any
    /// order. Bit `n` of `unused` is 1 if no earlier cell has taken `line.neighbours[n]`.
    ///
    /// This is dynamic programming over subsets: eight sets have 40,320 orders, but only 256 subsets.
    fn match_in_any_order(
        &mut self,
        line: &mut PermutedLine,
        level: usize,
        unused: u32,
    ) -> Result<NodeId, OverBudget> {
        let cell = Cell::ORDER[level];
        if cell == Cell::Centre {
            return Ok(line.centre_node);
        }
        if let Some(&node) = line.known_nodes.get(&(level, unused)) {
            return Ok(node);
        }
        if !self.ring.contains(&cell) {
            let child = self.match_in_any_order(line, level + 1, unused)?;
            return self.diagrams.require(cell, &self.every_state, child);
        }

        let mut choices: Vec<usize> =
            (0..line.neighbours.len()).filter(|choice| unused & (1 << choice) != 0).collect();
        // Of equal sets, it is enough to try one.
        choices.dedup_by_key(|choice| line.neighbours[*choice]);
        let mut node = UNDECIDED;
        for choice in choices {
            let child = self.match_in_any_order(line, level + 1, unused & !(1 << choice))?;
            let with_this_choice = self.diagrams.require(cell, line.neighbours[choice], child)?;
            node = self.diagrams.overlay(level, node, with_this_choice)?;
        }
        line.known_nodes.insert((level, unused), node);
        Ok(node)
    }
}

/// A line whose neighbours may stand in any order, while its diagram is being built.
struct PermutedLine<'a> {
    /// The sets of states for the neighbours, sorted so that equal sets are adjacent.
    neighbours: Vec<&'a [u8]>,
    centre_node: NodeId,
    /// The node for each `(level, unused)` that has been solved.
    known_nodes: FxHashMap<(usize, u32), NodeId>,
}
