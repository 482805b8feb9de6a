//! Steps a rule by taking each cell down its decision diagram, with a level for each cell of the window that matters.
//!
//! A node has an entry for each *class* of states, and is named by where its entries start. So going down a level is
//! one addition and one look-up. If every level fits in registers, a whole vector of cells goes down together. If not,
//! the look-ups are in memory, and levels are merged so that there are fewer.

use std::slice;

use sim_model::transition::{Cell, Diagram, NeighbourClasses};

use crate::simd::{ByteTable, Bytewise, DetectedIsa, Isa, LoadedTable, Routine, SizedTable, byte_table};
use crate::sweep::block::RowBlock;
use crate::sweep::walk::{Stencil, walk};

/// Levels are merged while they have at most so many entries together, which mostly stay in the cache.
const MOST_MERGED_ENTRIES: usize = 1 << 16;

/// A diagram, in the form that the instruction set can look up.
pub enum DiagramMethod {
    InRegisters(Box<SmallLevels>),
    InMemory(Box<MergedLevels>),
}

impl DiagramMethod {
    pub fn new(diagram: &Diagram, isa: Isa) -> DiagramMethod {
        let classes = NeighbourClasses::of(diagram);
        let levels = levels(diagram, &classes);
        if fits_in_registers(&entries_by_level(diagram, &classes), isa) {
            DiagramMethod::InRegisters(Box::new(SmallLevels::new(&levels, &classes)))
        } else {
            DiagramMethod::InMemory(Box::new(MergedLevels::new(levels, &classes)))
        }
    }

    /// # Safety
    /// The block must be sound.
    pub unsafe fn step_block(&self, isa: DetectedIsa, block: &RowBlock) {
        match self {
            DiagramMethod::InRegisters(levels) => isa.run(StepInRegisters { levels, block }),
            // SAFETY: this is the caller's promise.
            DiagramMethod::InMemory(levels) => unsafe { levels.step_block(block) },
        }
    }
}

/// How many entries each level has that a cell goes through. The centre's is the last.
pub fn entries_by_level(diagram: &Diagram, classes: &NeighbourClasses) -> Vec<usize> {
    let entries = |&cell: &Cell| diagram.level(cell).len() / diagram.states() * classes.examples.len();
    classes.cells.iter().map(entries).chain([diagram.level(Cell::Centre).len()]).collect()
}

pub fn fits_in_registers(entries_by_level: &[usize], isa: Isa) -> bool {
    isa != Isa::Scalar && entries_by_level.iter().all(|&entries| entries <= SizedTable::MOST_ENTRIES)
}

/// One level of a diagram, or several that have been merged.
struct Level {
    /// The cells that it asks for, each with how many entries apart its classes lie in a node.
    cells: Vec<(Cell, u16)>,
    entries_a_node: usize,
    /// The numbers of nodes of the next level. In the last level, they are next states.
    children: Vec<u32>,
}

/// The levels of the neighbours that matter, which go by class, and then the centre's, which goes by state.
fn levels(diagram: &Diagram, classes: &NeighbourClasses) -> Vec<Level> {
    let mut levels = Vec::new();
    for &cell in &classes.cells {
        let mut children = Vec::new();
        for by_state in diagram.level(cell).chunks(diagram.states()) {
            children.extend(classes.examples.iter().map(|&state| by_state[usize::from(state)]));
        }
        levels.push(Level { cells: vec![(cell, 1)], entries_a_node: classes.examples.len(), children });
    }
    let children = diagram.level(Cell::Centre).to_vec();
    levels.push(Level { cells: vec![(Cell::Centre, 1)], entries_a_node: diagram.states(), children });
    levels
}

impl Level {
    /// Takes in the `next` level: each entry becomes all those of its child.
    fn merge(&mut self, next: &Level) {
        let entries_of =
            |&child: &u32| &next.children[child as usize * next.entries_a_node..][..next.entries_a_node];
        self.children = self.children.iter().flat_map(entries_of).copied().collect();
        self.entries_a_node *= next.entries_a_node;
        for (_, spacing) in &mut self.cells {
            *spacing *= next.entries_a_node as u16;
        }
        self.cells.extend(&next.cells);
    }
}

/// The entries of level `index`, in which each child is named by where its own entries start.
fn entries(levels: &[Level], index: usize) -> impl Iterator<Item = u32> {
    let entries_a_child = levels.get(index + 1).map_or(1, |next| next.entries_a_node as u32);
    levels[index].children.iter().map(move |child| child * entries_a_child)
}

/// A diagram that stays in memory.
pub struct MergedLevels {
    class_of_state: ByteTable,
    /// If so, each state is its own class.
    has_a_class_for_each_state: bool,
    levels: Vec<MergedLevel>,
}

struct MergedLevel {
    /// These are as in [`Level`].
    cells: Vec<(Cell, u16)>,
    entries: Vec<u32>,
}

impl MergedLevels {
    fn new(levels: Vec<Level>, classes: &NeighbourClasses) -> MergedLevels {
        let mut merged: Vec<Level> = Vec::new();
        for level in levels {
            match merged.last_mut() {
                Some(last) if last.children.len() * level.entries_a_node <= MOST_MERGED_ENTRIES => {
                    last.merge(&level)
                }
                _ => merged.push(level),
            }
        }
        let finished = |index: usize| MergedLevel {
            cells: merged[index].cells.clone(),
            entries: entries(&merged, index).collect(),
        };
        MergedLevels {
            class_of_state: byte_table(classes.class_of_state.iter().copied()),
            has_a_class_for_each_state: classes.examples.len() == classes.class_of_state.len(),
            levels: (0..merged.len()).map(finished).collect(),
        }
    }
}

/// One cell's look-ups in memory wait for each other. So a whole stretch of a row goes down one level at a time.
const STRETCH: usize = 256;
/// A loop with a fixed number of turns spends nothing on counting them.
const UNROLLED: usize = 8;

impl MergedLevels {
    /// # Safety
    /// The block must be sound.
    unsafe fn step_block(&self, block: &RowBlock) {
        let size = block.layout.size();
        for (run, tile) in block.tiles() {
            let end = tile.end.min(size.used());
            for start in (tile.start..end).step_by(STRETCH) {
                let mask = &block.layout.mask()[start..end.min(start + STRETCH)];
                // SAFETY: the stretch and a cell on each side lie in the rows that the run reads, and in none that it writes.
                let read =
                    |row: *mut u8| unsafe { slice::from_raw_parts(row.add(start).sub(1), mask.len() + 2) };
                let mut classes = [[0; STRETCH + 2]; 3];
                let mut level_row = read(run.leading_rows[1]);
                self.classify(read(run.leading_rows[0]), &mut classes[0]);
                self.classify(level_row, &mut classes[1]);
                for row in 0..run.rows {
                    let row_below = read(run.from.wrapping_add(row * size.stride()));
                    self.classify(row_below, &mut classes[(row + 2) % 3]);
                    // SAFETY: the stretch lies in a row that the run writes.
                    let next = unsafe {
                        slice::from_raw_parts_mut(run.to.add(row * size.stride() + start), mask.len())
                    };
                    self.step_stretch([0, 1, 2].map(|y| &classes[(row + y) % 3][..]), level_row, mask, next);
                    level_row = row_below;
                }
            }
        }
    }

    fn classify(&self, states: &[u8], classes: &mut [u8]) {
        if self.has_a_class_for_each_state {
            return classes[..states.len()].copy_from_slice(states);
        }
        for (class, &state) in classes.iter_mut().zip(states) {
            *class = self.class_of_state[usize::from(state)];
        }
    }

    /// The three rows of `classes`, and the middle row's `states`, start one cell further west than `next`.
    fn step_stretch(&self, classes: [&[u8]; 3], states: &[u8], mask: &[u8], next: &mut [u8]) {
        let mut nodes = [0_u32; STRETCH];
        let nodes = &mut nodes[..next.len().next_multiple_of(UNROLLED)];
        for level in &self.levels {
            let mut within_node = [0_u16; STRETCH];
            for &(cell, spacing) in &level.cells {
                let (south, east) = cell.offset();
                let row = if cell == Cell::Centre { states } else { classes[(1 + south) as usize] };
                for (offset, &class) in within_node[..next.len()].iter_mut().zip(&row[(1 + east) as usize..])
                {
                    *offset = offset.wrapping_add(u16::from(class).wrapping_mul(spacing));
                }
            }
            for (node, &offset) in nodes.iter_mut().zip(&within_node) {
                *node = node.wrapping_add(offset.into());
            }
            look_up_each(&level.entries, nodes);
        }
        for ((next, &state), &bits) in next.iter_mut().zip(&*nodes).zip(mask) {
            *next = state as u8 & bits;
        }
    }
}

/// Replaces each of `indices` by its entry. There must be a multiple of [`UNROLLED`].
fn look_up_each(entries: &[u32], indices: &mut [u32]) {
    let (groups, _) = indices.as_chunks_mut::<UNROLLED>();
    for group in groups {
        for index in group {
            *index = entries[*index as usize];
        }
    }
}

/// Levels that each fit in registers.
pub struct SmallLevels {
    class_of_state: SizedTable,
    levels: Vec<(Cell, SizedTable)>,
}

impl SmallLevels {
    fn new(large: &[Level], classes: &NeighbourClasses) -> SmallLevels {
        let mut levels = Vec::new();
        for (index, level) in large.iter().enumerate() {
            let (cell, _) = level.cells[0];
            let bytes: Vec<u8> = entries(large, index).map(|entry| entry as u8).collect();
            levels.push((cell, SizedTable::new(&bytes)));
        }
        SmallLevels { class_of_state: SizedTable::new(&classes.class_of_state), levels }
    }
}

/// Only [`DiagramMethod::step_block`] makes one, so its block is sound.
struct StepInRegisters<'a> {
    levels: &'a SmallLevels,
    block: &'a RowBlock<'a>,
}

impl Routine for StepInRegisters<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) {
        let mut levels = Vec::with_capacity(self.levels.levels.len());
        for (cell, table) in &self.levels.levels {
            levels.push((*cell, table.load(lanes)));
        }
        let stencil = LoadedLevels { class_of_state: self.levels.class_of_state.load(lanes), levels };
        // SAFETY: the block is sound.
        unsafe { walk(lanes, stencil, self.block) };
    }

    fn on_scalars(self) {
        unreachable!("without vectors, a diagram stays in memory");
    }
}

struct LoadedLevels<L: Bytewise> {
    class_of_state: LoadedTable<L>,
    levels: Vec<(Cell, LoadedTable<L>)>,
}

#[derive(Clone, Copy)]
struct DiagramRow<V> {
    state: V,
    /// The classes of the west neighbour, the cell itself and the east neighbour.
    classes: [V; 3],
}

/// What each level of a diagram goes by, in [`Cell::ORDER`].
#[inline(always)]
fn in_order<V: Copy>(rows: &[DiagramRow<V>; 3]) -> [V; 9] {
    let mut window = [rows[1].state; 9];
    for (class, cell) in window.iter_mut().zip(Cell::NEIGHBOURS) {
        let (south, east) = cell.offset();
        *class = rows[(1 + south) as usize].classes[(1 + east) as usize];
    }
    window
}

impl<L: Bytewise> Stencil<L, 3> for LoadedLevels<L> {
    type Row = DiagramRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, state, east] = unsafe { lanes.load_three(at) };
        let class = &self.class_of_state;
        DiagramRow {
            state,
            classes: [class.look_up(lanes, west), class.look_up(lanes, state), class.look_up(lanes, east)],
        }
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let window = in_order(rows);
        let mut node = lanes.splat(0);
        for (cell, level) in &self.levels {
            node = level.look_up(lanes, lanes.add(node, window[*cell as usize]));
        }
        node
    }
}
