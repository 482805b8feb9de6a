//! The nodes of a quadtree. Equal squares are stored only once, which is called *hash consing*.

use super::index::{Found, HashIndex, reserve};
use super::leaf::{LEAF_SIDE, LeafPlane};
use crate::wording::bytes;
use crate::{Error, Result, memory};

/// North-west, north-east, south-west and south-east.
pub type Quarters = [NodeId; 4];

/// Names a node of one [`NodeStore`]. Two nodes of one level have the same cells only if they have the same id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// A square of any size without live cells.
    pub const EMPTY: NodeId = NodeId(0);
    /// This stands for a future that nobody has computed.
    const UNKNOWN: NodeId = NodeId(u32::MAX);
    /// Leaves and branches are numbered apart, and this bit tells which is meant.
    const LEAF_BIT: u32 = 1 << 31;

    fn of_leaf(number: usize) -> NodeId {
        NodeId(number as u32 | NodeId::LEAF_BIT)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == NodeId::EMPTY
    }

    fn is_leaf(self) -> bool {
        self.0 & NodeId::LEAF_BIT != 0
    }

    #[inline]
    fn number(self) -> usize {
        (self.0 & !NodeId::LEAF_BIT) as usize
    }
}

/// A node that is larger than a leaf.
#[derive(Clone, Copy, Debug)]
struct Branch {
    quarters: Quarters,
    /// HashLife keeps its result here, where finding the node brings it into the cache.
    future: NodeId,
}

/// No store has more branches than this, or more leaves, so that their numbers fit in an id.
const MOST_NODES: usize = 1 << 30;
const FEWEST_NODES: usize = 64;

/// All nodes that have been made since garbage was last collected.
#[derive(Clone, Debug)]
pub struct NodeStore {
    /// How many bit planes a leaf has.
    depth: usize,
    /// A branch comes after its quarters. The first branch and the first leaf are empty.
    branches: Vec<Branch>,
    leaves: Vec<LeafPlane>,
    branch_index: HashIndex,
    leaf_index: HashIndex,
    /// It doesn't grow past this, even if more memory is free.
    pub most_bytes: usize,
}

// Reading.
impl NodeStore {
    /// A store for cells whose states need `depth` bit planes, which is at least 1.
    pub fn new(depth: usize) -> NodeStore {
        NodeStore {
            depth,
            branches: vec![Branch { quarters: [NodeId::EMPTY; 4], future: NodeId::EMPTY }],
            leaves: vec![[0; LEAF_SIDE]; depth],
            branch_index: HashIndex::new(),
            leaf_index: HashIndex::new(),
            most_bytes: usize::MAX,
        }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    #[inline]
    pub fn quarters(&self, branch: NodeId) -> Quarters {
        self.branches[branch.number()].quarters
    }

    #[inline]
    pub fn planes(&self, leaf: NodeId) -> &[LeafPlane] {
        &self.leaves[leaf.number() * self.depth..][..self.depth]
    }

    /// What `set_future` has noted of this `branch`, if anything. Empty space stays empty.
    #[inline]
    pub fn future(&self, branch: NodeId) -> Option<NodeId> {
        let future = self.branches[branch.number()].future;
        if future == NodeId::UNKNOWN { None } else { Some(future) }
    }

    /// How much memory its nodes take, without the room for more.
    pub fn bytes(&self) -> usize {
        self.bytes_of(self.branches.len(), self.leaf_count())
    }

    fn bytes_of(&self, branches: usize, leaves: usize) -> usize {
        branches * (size_of::<Branch>() + HashIndex::BYTES_A_NODE)
            + leaves * (self.depth * size_of::<LeafPlane>() + HashIndex::BYTES_A_NODE)
    }

    fn leaf_count(&self) -> usize {
        self.leaves.len() / self.depth
    }
}

// Making nodes. These fail if memory runs out, and then leave the store as it was.
impl NodeStore {
    /// The node with these `quarters`.
    #[inline(always)]
    pub fn branch(&mut self, quarters: Quarters) -> Result<NodeId> {
        self.find_or_add_branch(quarters, hash_of_branch(quarters))
    }

    /// Does the same as `branch` for several nodes.
    ///
    /// Each search waits for memory twice: for a slot, and for the node that it names. So all first guesses are read before
    /// any is judged, which lets the CPU wait for them together.
    #[inline(always)]
    pub fn branches<const N: usize>(&mut self, wanted: [Quarters; N]) -> Result<[NodeId; N]> {
        let mut hashes = [0; N];
        let mut nodes = [NodeId::EMPTY; N];
        let mut differences = [0; N];
        for index in 0..N {
            hashes[index] = hash_of_branch(wanted[index]);
            nodes[index] = NodeId(self.branch_index.guess(hashes[index]));
        }
        for index in 0..N {
            // `==` would stop at the first difference, and the CPU can't run ahead of a jump that it guesses wrongly.
            for (found, wanted) in self.quarters(nodes[index]).into_iter().zip(wanted[index]) {
                differences[index] |= found.0 ^ wanted.0;
            }
        }
        // This keeps the compiler from putting the reads off until they are needed.
        let differences = std::hint::black_box(differences);
        for index in 0..N {
            if differences[index] != 0 {
                nodes[index] = self.find_or_add_branch(wanted[index], hashes[index])?;
            }
        }
        Ok(nodes)
    }

    #[inline(always)]
    fn find_or_add_branch(&mut self, quarters: Quarters, hash: u64) -> Result<NodeId> {
        if quarters == [NodeId::EMPTY; 4] {
            return Ok(NodeId::EMPTY);
        }
        if self.branches.len() > self.branch_index.capacity() {
            self.make_room_for_branches()?;
        }
        match self.branch_index.find(hash, |number| self.branches[number as usize].quarters == quarters) {
            Found::Node(number) => Ok(NodeId(number)),
            Found::FreeSlot(slot) => {
                let number = self.branches.len() as u32;
                self.branch_index.fill(slot, hash, number);
                self.branches.push(Branch { quarters, future: NodeId::UNKNOWN });
                Ok(NodeId(number))
            }
        }
    }

    /// The leaf with these `planes`, of which there must be as many as the store's depth.
    pub fn leaf(&mut self, planes: &[LeafPlane]) -> Result<NodeId> {
        if planes == self.planes(NodeId::EMPTY) {
            return Ok(NodeId::EMPTY);
        }
        let count = self.leaf_count();
        if count > self.leaf_index.capacity() {
            self.make_room_for_leaves()?;
        }
        let hash = hash_of_leaf(planes);
        match self.leaf_index.find(hash, |number| self.planes(NodeId(number)) == planes) {
            Found::Node(number) => Ok(NodeId::of_leaf(number as usize)),
            Found::FreeSlot(slot) => {
                self.leaf_index.fill(slot, hash, count as u32);
                self.leaves.extend_from_slice(planes);
                Ok(NodeId::of_leaf(count))
            }
        }
    }

    #[inline]
    pub fn set_future(&mut self, branch: NodeId, future: NodeId) {
        self.branches[branch.number()].future = future;
    }

    #[cold]
    fn make_room_for_branches(&mut self) -> Result<()> {
        let branches = (2 * self.branch_index.capacity()).max(FEWEST_NODES);
        self.check_room(branches, self.leaf_index.capacity())?;
        reserve(&mut self.branches, 1 + branches)?;
        self.branch_index = HashIndex::with_capacity(branches)?;
        self.index_branches();
        Ok(())
    }

    #[cold]
    fn make_room_for_leaves(&mut self) -> Result<()> {
        let leaves = (2 * self.leaf_index.capacity()).max(FEWEST_NODES);
        self.check_room(self.branch_index.capacity(), leaves)?;
        reserve(&mut self.leaves, (1 + leaves) * self.depth)?;
        self.leaf_index = HashIndex::with_capacity(leaves)?;
        self.index_leaves();
        Ok(())
    }

    fn index_branches(&mut self) {
        self.branch_index.refill(self.branches[1..].iter().map(|branch| hash_of_branch(branch.quarters)));
    }

    fn index_leaves(&mut self) {
        self.leaf_index.refill(self.leaves.chunks(self.depth).skip(1).map(hash_of_leaf));
    }

    /// Checks that the store may grow to hold so many `branches` and `leaves`.
    fn check_room(&self, branches: usize, leaves: usize) -> Result<()> {
        let new_bytes = self.bytes_of(branches, leaves);
        if new_bytes > self.most_bytes || branches.max(leaves) > MOST_NODES {
            let now = bytes(self.bytes() as u128);
            return Err(Error::lack_of_memory(format!("the pattern's quadtree can't grow past {now}")));
        }
        /// Counting the cells takes a hash map of the leaves, which has spare slots and is copied when it grows.
        const BYTES_TO_COUNT_A_LEAF: usize = 100;
        let growth = new_bytes.saturating_sub(self.bytes());
        // The old lists need room while they move, and so does collecting garbage.
        let working_room = (growth / 2).max(leaves * BYTES_TO_COUNT_A_LEAF);
        let needed = (growth + working_room) as u128;
        memory::check("the pattern is too large: the next part of its quadtree", needed, needed)
    }
}

// Collecting garbage.
impl NodeStore {
    /// Drops all futures, and all nodes that aren't part of `root`. The others get new ids, and that of the root is returned.
    ///
    /// This is *mark and compact*. The nodes keep their order, so each can move down over the garbage before it.
    pub fn keep_only(&mut self, root: NodeId) -> NodeId {
        // A node's new id is `EMPTY` while it counts as garbage, and `UNKNOWN` once it is marked.
        let mut new_ids = NewIds {
            of_branches: vec![NodeId::EMPTY; self.branches.len()],
            of_leaves: vec![NodeId::EMPTY; self.leaf_count()],
        };
        new_ids.mark(root);
        for number in (1..self.branches.len()).rev() {
            if !new_ids.of_branches[number].is_empty() {
                self.branches[number].quarters.into_iter().for_each(|quarter| new_ids.mark(quarter));
            }
        }
        self.compact_leaves(&mut new_ids);
        self.compact_branches(&mut new_ids);
        *new_ids.of(root)
    }

    fn compact_leaves(&mut self, new_ids: &mut NewIds) {
        let mut kept = 1;
        for (number, new_id) in new_ids.of_leaves.iter_mut().enumerate() {
            if !new_id.is_empty() {
                *new_id = NodeId::of_leaf(kept);
                self.leaves.copy_within(number * self.depth..(number + 1) * self.depth, kept * self.depth);
                kept += 1;
            }
        }
        self.leaves.truncate(kept * self.depth);
        self.index_leaves();
    }

    fn compact_branches(&mut self, new_ids: &mut NewIds) {
        let mut kept = 1;
        for number in 1..self.branches.len() {
            if !new_ids.of_branches[number].is_empty() {
                new_ids.of_branches[number] = NodeId(kept as u32);
                let quarters = self.branches[number].quarters.map(|quarter| *new_ids.of(quarter));
                self.branches[kept] = Branch { quarters, future: NodeId::UNKNOWN };
                kept += 1;
            }
        }
        self.branches.truncate(kept);
        self.index_branches();
    }
}

/// What each node is called after garbage has been collected, by its old number.
struct NewIds {
    of_branches: Vec<NodeId>,
    of_leaves: Vec<NodeId>,
}

impl NewIds {
    fn of(&mut self, node: NodeId) -> &mut NodeId {
        let ids = if node.is_leaf() { &mut self.of_leaves } else { &mut self.of_branches };
        &mut ids[node.number()]
    }

    fn mark(&mut self, node: NodeId) {
        if !node.is_empty() {
            *self.of(node) = NodeId::UNKNOWN;
        }
    }
}

#[inline(always)]
fn hash_of_branch([north_west, north_east, south_west, south_east]: Quarters) -> u64 {
    /// These keep empty quarters from making a factor 0. Any numbers with well mixed bits would do.
    const MASKS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
    let north = u64::from(north_west.0) << u32::BITS | u64::from(north_east.0);
    let south = u64::from(south_west.0) << u32::BITS | u64::from(south_east.0);
    // The middle bits of a product depend on nearly all bits of its factors. Folding its halves together spreads them.
    let product = u128::from(north ^ MASKS[0]) * u128::from(south ^ MASKS[1]);
    (product >> u64::BITS) as u64 ^ product as u64
}

fn hash_of_leaf(planes: &[LeafPlane]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(planes))
}
