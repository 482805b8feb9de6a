//! From the lines of a rule table to one decision diagram.

use rustc_hash::FxHashMap;
use sim_model::transition::{Cell, Diagram};

use super::line::{Binding, TableLine};
use super::partial::{Budget, Forest, Node, TooLarge, UNDECIDED};
use super::symmetry::{Symmetry, turned};

/// The level of a whole diagram's first node.
const ROOT: Cell = Cell::ORDER[0];

/// The error is the line at which the budget ran out, if it did at one.
pub fn diagram<'a>(
    states: usize,
    ring: &'static [Cell],
    symmetry: Symmetry,
    lines: &'a [TableLine],
    budget: Budget,
) -> Result<Diagram, Option<&'a TableLine>> {
    let (forest, every_state) = (Forest::new(states, budget), (0..=(states - 1) as u8).collect());
    let mut expansion = Expansion { forest, ring, symmetry, every_state, stretches: Vec::new() };
    for line in lines {
        line.bindings().try_for_each(|binding| expansion.add(binding)).map_err(|TooLarge| line)?;
    }
    let root = expansion.root().map_err(|TooLarge| None)?;
    expansion.forest.complete(root).map_err(|_| None)
}

/// Lays the lines of a table under each other, in order.
struct Expansion {
    forest: Forest,
    ring: &'static [Cell],
    symmetry: Symmetry,
    every_state: Vec<u8>,
    /// Diagrams for stretches of lines, the earliest first, and how many lines each has. Joining those of
    /// equal length, as a merge sort does, spares rebuilding a large diagram for each line.
    stretches: Vec<(Node, usize)>,
}

impl Expansion {
    /// Adds a line in all its symmetries.
    fn add(&mut self, Binding { centre, mut neighbours, next }: Binding) -> Result<(), TooLarge> {
        let last = self.forest.test(Cell::Centre, centre, Forest::result(next))?;
        let mut line = UNDECIDED;
        match self.symmetry {
            Symmetry::Permute => {
                neighbours.sort_unstable();
                let all = (1 << neighbours.len()) - 1;
                line = self.in_any_order(0, &neighbours, all, last, &mut FxHashMap::default())?;
            }
            Symmetry::Turns { rotations, reflects } => {
                for neighbours in turned(&neighbours, rotations, reflects) {
                    let turn = self.in_order(&neighbours, last)?;
                    line = self.forest.overlay(ROOT, line, turn)?;
                }
            }
        }
        let mut len = 1;
        while let Some((earlier, _)) = self.stretches.pop_if(|earlier| earlier.1 == len) {
            (line, len) = (self.forest.overlay(ROOT, earlier, line)?, 2 * len);
        }
        self.stretches.push((line, len));
        Ok(())
    }

    /// The diagram of all the lines.
    fn root(&mut self) -> Result<Node, TooLarge> {
        self.stretches
            .iter()
            .try_rfold(UNDECIDED, |later, &(earlier, _)| self.forest.overlay(ROOT, earlier, later))
    }

    fn in_order(&mut self, neighbours: &[&[u8]], last: Node) -> Result<Node, TooLarge> {
        Cell::ORDER[..8].iter().try_rfold(last, |child, &cell| {
            let place = self.ring.iter().position(|&neighbour| neighbour == cell);
            self.forest.test(cell, place.map_or(&self.every_state, |place| neighbours[place]), child)
        })
    }

    /// The node of `level` that matches the `unused` items of `sorted`, a bit each, to the cells that are
    /// left. Eight items have 40,320 orders, but only 256 subsets.
    fn in_any_order(
        &mut self,
        level: usize,
        sorted: &[&[u8]],
        unused: u32,
        last: Node,
        known: &mut FxHashMap<(usize, u32), Node>,
    ) -> Result<Node, TooLarge> {
        let cell = Cell::ORDER[level];
        if cell == Cell::Centre {
            return Ok(last);
        } else if let Some(&node) = known.get(&(level, unused)) {
            return Ok(node);
        } else if !self.ring.contains(&cell) {
            let child = self.in_any_order(level + 1, sorted, unused, last, known)?;
            return self.forest.test(cell, &self.every_state, child);
        }
        let mut items: Vec<usize> = (0..sorted.len()).filter(|item| unused >> item & 1 == 1).collect();
        items.dedup_by_key(|item| sorted[*item]);
        let mut node = UNDECIDED;
        for item in items {
            let child = self.in_any_order(level + 1, sorted, unused & !(1 << item), last, known)?;
            let choice = self.forest.test(cell, sorted[item], child)?;
            node = self.forest.overlay(cell, node, choice)?;
        }
        known.insert((level, unused), node);
        Ok(node)
    }
}
