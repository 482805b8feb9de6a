//! Puts cells into a quadtree: from a sparse pattern, from another tree, or from a dense window.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    CENTRE, LEAF_LEVEL, LEAF_SIDE, MOST_PLANES, NodeId, NodeStore, Quadtree, Quarters, Root, Square,
};
use crate::Result;
use crate::grid::tile::{BitPlane, SIDE, TileAt};
use crate::grid::{Rect, Sparse};

/// A branch of four leaves is as large as a tile.
const TILE_LEVEL: u32 = LEAF_LEVEL + 1;

impl Quadtree {
    pub fn from_sparse(pattern: &Sparse) -> Result<Quadtree> {
        let mut tree = Quadtree::new(pattern.depth());
        tree.set_sparse(pattern)?;
        Ok(tree)
    }

    /// Replaces all cells by `pattern`, whose states must fit in the leaves. The tree is built from the bottom up.
    pub fn set_sparse(&mut self, pattern: &Sparse) -> Result<()> {
        // The tree's squares lie one row south of the tiles, so a tile reaches into two.
        let mut places = FxHashSet::default();
        for (at, _) in pattern.tiles() {
            places.extend([at, TileAt { y: at.y - 1, ..at }]);
        }
        // These are the nodes of one level, with their places counted in nodes from the centre.
        let mut nodes = Vec::with_capacity(places.len());
        let mut planes = vec![[0; SIDE]; self.nodes.depth()];
        for at in places {
            pattern.read_words(at.origin().moved(CENTRE.x, CENTRE.y), SIDE, planes.as_flattened_mut());
            nodes.push((at, self.branch_of_leaves(&planes)?));
        }

        let mut level = TILE_LEVEL;
        let touches_the_centre = |at: TileAt| (-1..=0).contains(&at.x) && (-1..=0).contains(&at.y);
        while !nodes.iter().all(|&(at, _)| touches_the_centre(at)) {
            let mut parents: FxHashMap<TileAt, Quarters> = FxHashMap::default();
            for (at, node) in nodes.drain(..) {
                let parent = parents.entry(TileAt { y: at.y >> 1, x: at.x >> 1 }).or_default();
                parent[(2 * (at.y & 1) + (at.x & 1)) as usize] = node;
            }
            for (at, quarters) in parents {
                nodes.push((at, self.nodes.branch(quarters)?));
            }
            level += 1;
        }
        let mut quarters = [NodeId::EMPTY; 4];
        for (at, node) in nodes {
            quarters[(2 * (at.y + 1) + (at.x + 1)) as usize] = node;
        }
        let node = self.nodes.branch(quarters)?;
        self.set_root(Root { node, level: level + 1 })
    }

    /// The node for a square of 64 x 64 cells.
    fn branch_of_leaves(&mut self, planes: &[BitPlane]) -> Result<NodeId> {
        let mut quarters = [NodeId::EMPTY; 4];
        let mut leaf = [[0; LEAF_SIDE]; MOST_PLANES];
        for (index, quarter) in quarters.iter_mut().enumerate() {
            for (leaf_plane, plane) in leaf.iter_mut().zip(planes) {
                for (row, word) in leaf_plane.iter_mut().zip(&plane[index / 2 * LEAF_SIDE..]) {
                    *row = (word >> (index % 2 * LEAF_SIDE)) as u32;
                }
            }
            *quarter = self.nodes.leaf(&leaf[..planes.len()])?;
        }
        self.nodes.branch(quarters)
    }

    /// Puts the cells of `branch`, which must be four leaves, into `planes`. This undoes `branch_of_leaves`.
    #[inline]
    pub fn join_leaves(&self, branch: NodeId, planes: &mut [BitPlane]) {
        let quarters = self.nodes.quarters(branch);
        for (plane, words) in planes.iter_mut().enumerate() {
            let [north_west, north_east, south_west, south_east] =
                quarters.map(|leaf| &self.nodes.planes(leaf)[plane]);
            for row in 0..LEAF_SIDE {
                words[row] = u64::from(north_west[row]) | u64::from(north_east[row]) << LEAF_SIDE;
                words[LEAF_SIDE + row] = u64::from(south_west[row]) | u64::from(south_east[row]) << LEAF_SIDE;
            }
        }
    }

    /// Replaces all cells by those of `other`, whose states must fit in the leaves.
    pub fn set_tree(&mut self, other: &Quadtree) -> Result<()> {
        let Root { node, level } = other.root;
        let node = self.copy_node(&other.nodes, node, level, &mut FxHashMap::default())?;
        self.root = Root { node, level };
        Ok(())
    }

    /// A copy of the pattern alone. Unlike `clone`, it leaves out the garbage and the futures.
    pub fn compact_copy(&self) -> Result<Quadtree> {
        let mut copy = Quadtree::new(self.nodes.depth());
        copy.set_tree(self)?;
        Ok(copy)
    }

    /// Our id for a `node` of the store `from`. `copies` has the ids of those that have been copied already.
    fn copy_node(
        &mut self,
        from: &NodeStore,
        node: NodeId,
        level: u32,
        copies: &mut FxHashMap<NodeId, NodeId>,
    ) -> Result<NodeId> {
        if node.is_empty() {
            return Ok(node);
        }
        if let Some(&copy) = copies.get(&node) {
            return Ok(copy);
        }
        let copy = if level == LEAF_LEVEL {
            let mut planes = [[0; LEAF_SIDE]; MOST_PLANES];
            planes[..from.depth()].copy_from_slice(from.planes(node));
            self.nodes.leaf(&planes[..self.nodes.depth()])?
        } else {
            let mut quarters = from.quarters(node);
            for quarter in &mut quarters {
                *quarter = self.copy_node(from, *quarter, level - 1, copies)?;
            }
            self.nodes.branch(quarters)?
        };
        copies.insert(node, copy);
        Ok(copy)
    }

    /// Replaces the cells in `window` by `cells`, which are given row after row.
    pub fn set_window(&mut self, window: Rect, cells: &[u8]) -> Result<()> {
        window.check_within_limit()?;
        let mut root = self.root;
        let end = window.end();
        let reach = [window.origin.x, window.origin.y - CENTRE.y, end.x - 1, end.y - 1 - CENTRE.y];
        while !reach.iter().all(|&distance| matches!(distance >> (root.level - 1), -1 | 0)) {
            root = self.with_margin(root)?;
        }
        let mut quarters = [NodeId::EMPTY; 4];
        for (quarter, square) in quarters.iter_mut().zip(self.split_root(root)) {
            *quarter = self.overwritten(square, window, cells)?;
        }
        root.node = self.nodes.branch(quarters)?;
        self.set_root(root)
    }

    /// The node that `square` becomes when the `cells` of `window` are written over it.
    fn overwritten(&mut self, square: Square, window: Rect, cells: &[u8]) -> Result<NodeId> {
        let shared = square.rect().intersection(window);
        if shared.is_empty() {
            return Ok(square.node);
        }
        if square.level > LEAF_LEVEL {
            let mut quarters = [NodeId::EMPTY; 4];
            for (quarter, part) in quarters.iter_mut().zip(self.split(square)) {
                *quarter = self.overwritten(part, window, cells)?;
            }
            return self.nodes.branch(quarters);
        }
        let mut planes = self.nodes.planes(square.node).to_vec();
        for y in shared.origin.y..shared.end().y {
            let states = &cells[(y - window.origin.y) as usize * window.cols..];
            for x in shared.origin.x..shared.end().x {
                let state = states[(x - window.origin.x) as usize];
                let col = x - square.origin.x;
                for (bit, plane) in planes.iter_mut().enumerate() {
                    let row = &mut plane[(y - square.origin.y) as usize];
                    *row = *row & !(1 << col) | u32::from(state >> bit & 1) << col;
                }
            }
        }
        self.nodes.leaf(&planes)
    }
}
