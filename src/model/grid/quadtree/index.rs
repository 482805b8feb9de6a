//! A hash table of node numbers, with *open addressing*: an entry lies in the first free slot from where its hash points.

use crate::{Error, Result};

/// Finds a node's number by its hash. The nodes themselves lie elsewhere.
///
/// The high half of a hash chooses the slot. The entry has the node's number in its low bits, and in the others a *tag*
/// from the hash's low half, which tells most other nodes apart without a visit.
#[derive(Clone, Debug)]
pub struct HashIndex {
    /// Their number is a power of two. No node has the number 0, so 0 marks a free slot.
    slots: Vec<u32>,
}

/// What a search has found.
pub enum Found {
    Node(u32),
    FreeSlot(usize),
}

impl HashIndex {
    /// At least half of the slots stay free, which keeps the searches short.
    const SLOTS_A_NODE: usize = 2;
    pub const BYTES_A_NODE: usize = HashIndex::SLOTS_A_NODE * size_of::<u32>();

    /// An index with no room yet.
    pub fn new() -> HashIndex {
        HashIndex { slots: vec![0] }
    }

    /// An empty index with room for so many `nodes`, which must be a power of two.
    pub fn with_capacity(nodes: usize) -> Result<HashIndex> {
        let mut slots = Vec::new();
        reserve(&mut slots, nodes * HashIndex::SLOTS_A_NODE)?;
        slots.resize(nodes * HashIndex::SLOTS_A_NODE, 0);
        Ok(HashIndex { slots })
    }

    /// How many nodes it has room for.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.slots.len() / HashIndex::SLOTS_A_NODE
    }

    /// The bits of an entry that hold its number. They are as many as number the slots.
    #[inline(always)]
    fn number_bits(&self) -> u32 {
        self.slots.len() as u32 - 1
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        ((hash >> u32::BITS) as u32 & self.number_bits()) as usize
    }

    /// The number in `entry`, if that has the tag of `hash`, or else 0.
    #[inline(always)]
    fn number_if_tagged(&self, entry: u32, hash: u64) -> u32 {
        // Equal tags cancel out, and leave no bit above those of the number.
        let has_tag = (entry ^ hash as u32) <= self.number_bits();
        std::hint::select_unpredictable(has_tag, entry & self.number_bits(), 0)
    }

    /// The node that most likely has this `hash`, or else 0. It looks at the first two slots only.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let slot = self.first_slot(hash);
        let first = self.number_if_tagged(self.slots[slot], hash);
        let second = self.number_if_tagged(self.slots[(slot + 1) & self.number_bits() as usize], hash);
        first.max(second)
    }

    /// Looks for a node with this `hash`, of whose number `is_wanted` approves.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Found {
        let mut slot = self.first_slot(hash);
        while self.slots[slot] != 0 {
            let number = self.number_if_tagged(self.slots[slot], hash);
            if number != 0 && is_wanted(number) {
                return Found::Node(number);
            }
            slot = (slot + 1) & self.number_bits() as usize;
        }
        Found::FreeSlot(slot)
    }

    /// Fills the free `slot` that `find` has just given for this `hash`.
    #[inline(always)]
    pub fn fill(&mut self, slot: usize, hash: u64, number: u32) {
        self.slots[slot] = (hash as u32 & !self.number_bits()) | number;
    }

    /// Forgets all nodes, and then takes those with these `hashes`, as number 1, 2, 3 and so on.
    pub fn refill(&mut self, hashes: impl Iterator<Item = u64>) {
        self.slots.fill(0);
        for (number, hash) in (1..).zip(hashes) {
            if let Found::FreeSlot(slot) = self.find(hash, |_| false) {
                self.fill(slot, hash, number);
            }
        }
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
