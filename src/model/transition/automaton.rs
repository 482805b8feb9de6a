//! Unfolds an automaton that reads the nine cells into a decision diagram, within limits of time and memory.
//!
//! This is a depth-first search over all that the automaton could read. It is *memoised*: where two ways
//! leave the automaton with the same memory, the rest is explored only once.

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{Cell, DiagramBuilder, NodeId};

/// How many entries all levels may have together. It keeps a diagram within one message to a worker.
const MOST_ENTRIES: usize = 1 << 23;
/// How often the automaton may read a cell.
const MOST_READS: usize = 1 << 26;
/// How much space the automaton's memories may take together.
const MOST_BYTES: usize = 256 << 20;

/// The rule tells too many arrangements apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiagramTooLarge;

impl fmt::Display for DiagramTooLarge {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "the rule is too intricate: its decision diagram may have {MOST_ENTRIES} entries, \
             and take {MOST_READS} steps and {} MiB to build",
            MOST_BYTES >> 20
        )
    }
}

impl std::error::Error for DiagramTooLarge {}

/// The levels of the automaton's diagram. `Diagram::from_automaton` explains the arguments.
pub(super) fn unfold<Memory: Eq + Hash>(
    states: usize,
    start: Memory,
    read: impl FnMut(&Memory, Cell, u8) -> Memory,
    result: impl FnMut(&Memory) -> u8,
) -> Result<Vec<Vec<NodeId>>, DiagramTooLarge> {
    let mut unfolding = Unfolding {
        states,
        read,
        result,
        builder: DiagramBuilder::default(),
        node_by_memory: Default::default(),
        reads: 0,
        bytes: 0,
    };
    unfolding.visit(0, start)?;
    Ok(unfolding.builder.into_levels())
}

/// A search that is under way.
struct Unfolding<Memory, ReadFn, ResultFn> {
    states: usize,
    read: ReadFn,
    result: ResultFn,
    builder: DiagramBuilder,
    /// For each level, the node that each memory has led to.
    node_by_memory: [FxHashMap<Memory, NodeId>; Cell::ORDER.len()],
    /// How often the automaton has read a cell so far.
    reads: usize,
    /// About how much space `node_by_memory` takes.
    bytes: usize,
}

impl<Memory, ReadFn, ResultFn> Unfolding<Memory, ReadFn, ResultFn>
where
    Memory: Eq + Hash,
    ReadFn: FnMut(&Memory, Cell, u8) -> Memory,
    ResultFn: FnMut(&Memory) -> u8,
{
    /// The node of `level` that acts as the automaton does from `memory` on. Below the last level, this is
    /// the centre's next state.
    fn visit(&mut self, level: usize, memory: Memory) -> Result<NodeId, DiagramTooLarge> {
        if level == Cell::ORDER.len() {
            let next = (self.result)(&memory);
            assert!(usize::from(next) < self.states, "the automaton's result is not a state");
            return Ok(next.into());
        }
        if let Some(&node) = self.node_by_memory[level].get(&memory) {
            return Ok(node);
        }

        self.reads += self.states;
        self.bytes += bytes_in_map(&memory);
        let mut children = Vec::with_capacity(self.states);
        for state in 0..self.states {
            let next_memory = (self.read)(&memory, Cell::ORDER[level], state as u8);
            children.push(self.visit(level + 1, next_memory)?);
        }
        let node = self.builder.node(level, &children);
        self.node_by_memory[level].insert(memory, node);

        let entries = self.builder.node_count() * self.states;
        if entries > MOST_ENTRIES || self.reads > MOST_READS || self.bytes > MOST_BYTES {
            return Err(DiagramTooLarge);
        }
        Ok(node)
    }
}

/// About how many bytes it takes to keep `memory` in a map.
fn bytes_in_map<Memory: Hash>(memory: &Memory) -> usize {
    // A map has up to twice as many slots as it uses.
    let slot_bytes = 2 * size_of::<(Memory, NodeId)>();
    // `size_of` misses what a value holds on the heap, but hashing visits all of that.
    let mut counter = ByteCounter { bytes: 0 };
    memory.hash(&mut counter);
    slot_bytes + counter.bytes
}

/// A hasher that only counts the bytes that it is given.
struct ByteCounter {
    bytes: usize,
}

impl Hasher for ByteCounter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.bytes as u64
    }
}
