//! Builds the levels of a decision diagram, within limits of time and memory.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};

/// Entries of four bytes, in all levels together. It keeps a diagram within one message to a worker.
const MOST_ENTRIES: usize = 1 << 23;
/// How often the automaton may read a cell.
const MOST_READS: usize = 1 << 26;
/// What the automaton's memories may take together.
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

/// The levels for an automaton that reads `depth` cells. See `Diagram::from_automaton`.
pub fn build<M: Eq + Hash>(
    states: usize,
    depth: usize,
    start: M,
    read: impl FnMut(&M, usize, u8) -> M,
    result: impl FnMut(&M) -> u8,
) -> Result<Vec<Vec<u32>>, DiagramTooLarge> {
    let levels = (0..depth).map(|_| Level { nodes: HashMap::new(), visited: HashMap::new() }).collect();
    let mut builder = Builder { states, read, result, levels, entries: 0, reads: 0, bytes: 0 };
    builder.node(0, start)?;
    Ok(builder.levels.into_iter().map(Level::into_entries).collect())
}

struct Level<M> {
    /// Each node's number, by its children. Looking a node up before adding it is *hash consing*.
    nodes: HashMap<Vec<u32>, u32>,
    /// The node that each memory has led to.
    visited: HashMap<M, u32>,
}

impl<M> Level<M> {
    fn into_entries(self) -> Vec<u32> {
        let mut nodes: Vec<_> = self.nodes.into_iter().collect();
        nodes.sort_unstable_by_key(|&(_, number)| number);
        nodes.into_iter().flat_map(|(children, _)| children).collect()
    }
}

struct Builder<M, Read, Outcome> {
    states: usize,
    read: Read,
    result: Outcome,
    levels: Vec<Level<M>>,
    entries: usize,
    reads: usize,
    bytes: usize,
}

impl<M: Eq + Hash, Read: FnMut(&M, usize, u8) -> M, Outcome: FnMut(&M) -> u8> Builder<M, Read, Outcome> {
    /// The node of `level` that acts as the automaton does from `memory` on. Past the last, the result.
    fn node(&mut self, level: usize, memory: M) -> Result<u32, DiagramTooLarge> {
        if level == self.levels.len() {
            let next = (self.result)(&memory);
            assert!(usize::from(next) < self.states, "the automaton's result is not a state");
            return Ok(next.into());
        }
        if let Some(&node) = self.levels[level].visited.get(&memory) {
            return Ok(node);
        }
        self.reads += self.states;
        self.bytes += footprint(&memory);
        let mut children = Vec::with_capacity(self.states);
        for state in 0..self.states {
            let after = (self.read)(&memory, level, state as u8);
            children.push(self.node(level + 1, after)?);
        }
        let Level { nodes, visited } = &mut self.levels[level];
        let fresh = nodes.len() as u32;
        let node = *nodes.entry(children).or_insert(fresh);
        visited.insert(memory, node);
        self.entries += if node == fresh { self.states } else { 0 };
        let fits = self.entries <= MOST_ENTRIES && self.reads <= MOST_READS && self.bytes <= MOST_BYTES;
        if fits { Ok(node) } else { Err(DiagramTooLarge) }
    }
}

/// About how many bytes it takes to keep `memory` in a map. Hashing visits all that it holds on the heap.
fn footprint<M: Hash>(memory: &M) -> usize {
    struct ByteCount(usize);

    impl Hasher for ByteCount {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }

    // A map has up to twice the places that it uses.
    let mut count = ByteCount(2 * size_of::<(M, u32)>());
    memory.hash(&mut count);
    count.0
}
