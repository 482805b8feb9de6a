//! A pattern as a *quadtree*: a square that is cut into four quarters, and each of those again, down to small *leaves*.
//!
//! A node of *level* k has a side of 2^k cells. Equal nodes are stored once, so a regular pattern of trillions of
//! cells may take a few kilobytes. HashLife steps this form, the macrocell format stores it, and pictures of the plane
//! are drawn from it.
//!
//! | file | job |
//! | --- | --- |
//! | `leaf.rs`, `store.rs`, `index.rs` | the nodes, and the hash tables that find equal ones |
//! | `build.rs` | putting cells in |
//! | `expand.rs` | taking cells out |
//! | `measure.rs` | the bounding box and the populations, without visiting every cell |

mod build;
mod expand;
mod index;
mod leaf;
mod measure;
mod store;

pub use leaf::{LEAF_LEVEL, LEAF_SIDE, LeafPlane, count_leaf, leaf_state};
pub use measure::LeafCount;
pub use store::{NodeId, NodeStore, Quarters};

use self::leaf::MOST_PLANES;
use super::geometry::{FARTHEST, Point, Rect, check_corners, past_the_limit};
use crate::Result;

/// The quarters of a root are branches too.
const LOWEST_ROOT_LEVEL: u32 = LEAF_LEVEL + 2;
/// A root of this level holds all that lies within the limit of the plane.
const HIGHEST_ROOT_LEVEL: u32 = FARTHEST.ilog2() + 2;
/// As in Golly, the four quarters of a root meet at the top-left corner of this cell.
pub const CENTRE: Point = Point { x: 0, y: 1 };

/// Live cells anywhere on the plane. Memory follows the number of *different* squares.
#[derive(Clone, Debug)]
pub struct Quadtree {
    pub nodes: NodeStore,
    /// It is the smallest one that holds all live cells.
    root: Root,
}

/// A node that is centred on [`CENTRE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub node: NodeId,
    pub level: u32,
}

/// A node at one of its places on the plane.
#[derive(Clone, Copy)]
pub struct Square {
    pub node: NodeId,
    pub level: u32,
    /// Its top-left cell.
    pub origin: Point,
}

impl Square {
    pub fn rect(self) -> Rect {
        Rect { origin: self.origin, rows: 1 << self.level, cols: 1 << self.level }
    }

    /// Whether it has live cells, and shares any cell with `rect`.
    pub fn shows_in(self, rect: Rect) -> bool {
        !self.node.is_empty() && !self.rect().intersection(rect).is_empty()
    }
}

impl Quadtree {
    /// Empty space, for cells whose states need `depth` bit planes.
    pub fn new(depth: usize) -> Quadtree {
        Quadtree {
            nodes: NodeStore::new(depth.max(1)),
            root: Root { node: NodeId::EMPTY, level: LOWEST_ROOT_LEVEL },
        }
    }

    pub fn root(&self) -> Root {
        self.root
    }

    pub fn is_empty(&self) -> bool {
        self.root.node.is_empty()
    }

    /// Makes `root` the whole pattern. Refuses one that has cells beyond the limit of the plane.
    pub fn set_root(&mut self, mut root: Root) -> Result<()> {
        while root.level < LOWEST_ROOT_LEVEL {
            root = self.with_margin(root)?;
        }
        while root.level > LOWEST_ROOT_LEVEL && self.has_empty_margin(root.node) {
            root = Root { node: self.centre(root.node, root.level)?, level: root.level - 1 };
        }
        if root.level > HIGHEST_ROOT_LEVEL {
            return Err(past_the_limit());
        }
        if root.level == HIGHEST_ROOT_LEVEL {
            let (origin, end) = self.corners_of(root);
            check_corners(origin, end)?;
        }
        self.root = root;
        Ok(())
    }

    /// The same cells as `root`, which must be a branch, in the middle of a node of twice the side.
    pub fn with_margin(&mut self, root: Root) -> Result<Root> {
        let mut larger = [NodeId::EMPTY; 4];
        for (index, quarter) in self.nodes.quarters(root.node).into_iter().enumerate() {
            let mut in_a_corner = [NodeId::EMPTY; 4];
            in_a_corner[opposite(index)] = quarter;
            larger[index] = self.nodes.branch(in_a_corner)?;
        }
        Ok(Root { node: self.nodes.branch(larger)?, level: root.level + 1 })
    }

    /// Whether all live cells of `branch` lie in its centre.
    fn has_empty_margin(&self, branch: NodeId) -> bool {
        self.nodes.quarters(branch).into_iter().enumerate().all(|(index, quarter)| {
            let mut outer_parts = self.nodes.quarters(quarter);
            outer_parts[opposite(index)] = NodeId::EMPTY;
            outer_parts == [NodeId::EMPTY; 4]
        })
    }

    /// The square of half the side in the middle of `branch`, which has this `level`.
    pub fn centre(&mut self, branch: NodeId, level: u32) -> Result<NodeId> {
        const HALF: usize = LEAF_SIDE / 2;
        let quarters = self.nodes.quarters(branch);
        if level > LEAF_LEVEL + 1 {
            let inner_parts =
                std::array::from_fn(|index| self.nodes.quarters(quarters[index])[opposite(index)]);
            return self.nodes.branch(inner_parts);
        }
        let depth = self.nodes.depth();
        let mut planes = [[0; LEAF_SIDE]; MOST_PLANES];
        for (plane, rows) in planes[..depth].iter_mut().enumerate() {
            let [north_west, north_east, south_west, south_east] =
                quarters.map(|leaf| &self.nodes.planes(leaf)[plane]);
            for row in 0..HALF {
                rows[row] = north_west[HALF + row] >> HALF | north_east[HALF + row] << HALF;
                rows[HALF + row] = south_west[row] >> HALF | south_east[row] << HALF;
            }
        }
        self.nodes.leaf(&planes[..depth])
    }

    /// The four quarters of the root, at their places. The side of the root itself may not fit in a coordinate.
    pub fn top_squares(&self) -> [Square; 4] {
        self.split_root(self.root)
    }

    fn split_root(&self, Root { node, level }: Root) -> [Square; 4] {
        let half = 1 << (level - 1);
        self.split(Square { node, level, origin: CENTRE.moved(-half, -half) })
    }

    /// The four quarters of `square`, which must be a branch.
    #[inline]
    pub fn split(&self, square: Square) -> [Square; 4] {
        let level = square.level - 1;
        let quarters = self.nodes.quarters(square.node);
        std::array::from_fn(|index| {
            let origin = square.origin.moved((index as i64 % 2) << level, (index as i64 / 2) << level);
            Square { node: quarters[index], level, origin }
        })
    }

    /// Frees the memory of all nodes that the pattern doesn't use, and forgets all futures.
    pub fn collect_garbage(&mut self) {
        self.root.node = self.nodes.keep_only(self.root.node);
    }
}

/// The index of the quarter that lies diagonally across from the one with this `index`.
fn opposite(index: usize) -> usize {
    3 - index
}
