//! A hash table of node numbers, with *open addressing*: an entry lies in the first free slot from where its hash points.

use crate::{Error, Result};

/// Finds a node's number by its hash. The nodes themselves lie elsewhere.
#[derive(Clone, Debug)]
pub struct HashIndex {
    /// Each is a hash in the high half, and a node's number in the low half. No node has the number 0, so 0 is free.
    slots: Vec<u64>,
}

/// What a search has found.
pub enum Found {
    Node(u32),
    FreeSlot(usize),
}

impl HashIndex {
    /// At least half of the slots stay free, which keeps the searches short.
    const SLOTS_A_NODE: usize = 2;
    pub const BYTES_A_NODE: usize = HashIndex::SLOTS_A_NODE * size_of::<u64>();

    /// An index with no room yet.
    pub fn new() -> HashIndex {
        HashIndex { slots: vec![0] }
    }

    /// How many nodes it has room for.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.slots.len() / HashIndex::SLOTS_A_NODE
    }

    /// Looks for a node with this `hash`, of whose number `is_wanted` approves.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Found {
        // This scales the hash down to a slot. The entries so keep their order when the table grows.
        let mut slot = ((u64::from(hash) * self.slots.len() as u64) >> u32::BITS) as usize;
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Found::FreeSlot(slot);
            }
            if (entry >> u32::BITS) as u32 == hash && is_wanted(entry as u32) {
                return Found::Node(entry as u32);
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }

    /// Fills the free `slot` that `find` has just given for this `hash`.
    #[inline(always)]
    pub fn fill(&mut self, slot: usize, hash: u32, number: u32) {
        self.slots[slot] = u64::from(hash) << u32::BITS | u64::from(number);
    }

    /// Adds a node that it doesn't have yet.
    #[inline]
    pub fn add(&mut self, hash: u32, number: u32) {
        if let Found::FreeSlot(slot) = self.find(hash, |_| false) {
            self.fill(slot, hash, number);
        }
    }

    /// Makes room for so many `nodes` in all.
    pub fn grow_to(&mut self, nodes: usize) -> Result<()> {
        let mut slots = Vec::new();
        reserve(&mut slots, nodes * HashIndex::SLOTS_A_NODE)?;
        slots.resize(nodes * HashIndex::SLOTS_A_NODE, 0);
        for entry in std::mem::replace(&mut self.slots, slots) {
            if entry != 0 {
                self.add((entry >> u32::BITS) as u32, entry as u32);
            }
        }
        Ok(())
    }

    /// Forgets all nodes, and keeps its room.
    pub fn clear(&mut self) {
        self.slots.fill(0);
    }
}

/// Makes room in `list` for `len` elements in all.
pub fn reserve<T>(list: &mut Vec<T>, len: usize) -> Result<()> {
    list.try_reserve_exact(len - list.len())
        .map_err(|_| Error::lack_of_memory("out of memory for the pattern's quadtree"))?;
    // The nodes are visited in no order, so with small pages most visits would miss the CPU's address cache.
    sim_os::system::prefer_huge_pages(list);
    Ok(())
}
