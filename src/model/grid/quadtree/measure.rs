//! Measures a quadtree level by level, and visits each different node only once.

use rustc_hash::FxHashMap;

use super::{CENTRE, LEAF_LEVEL, LEAF_SIDE, LeafPlane, NodeId, Quadtree, Root, count_leaf};
use crate::grid::{Point, Rect};

/// One side of a square.
#[derive(Clone, Copy)]
enum Side {
    North,
    South,
    West,
    East,
}

impl Side {
    /// The indexes of the two quarters along this side, and of the two others.
    fn near_and_far_quarters(self) -> [[usize; 2]; 2] {
        match self {
            Side::North => [[0, 1], [2, 3]],
            Side::South => [[2, 3], [0, 1]],
            Side::West => [[0, 2], [1, 3]],
            Side::East => [[1, 3], [0, 2]],
        }
    }

    /// How many dead rows or columns lie along this side of a leaf.
    fn dead_lines_of(self, planes: &[LeafPlane]) -> u32 {
        let mut live_rows: u32 = 0;
        let mut live_cols: u32 = 0;
        for (index, &row) in planes.as_flattened().iter().enumerate() {
            live_rows |= u32::from(row != 0) << (index % LEAF_SIDE);
            live_cols |= row;
        }
        match self {
            Side::North => live_rows.trailing_zeros(),
            Side::South => live_rows.leading_zeros(),
            Side::West => live_cols.trailing_zeros(),
            Side::East => live_cols.leading_zeros(),
        }
    }
}

/// A leaf, and how many times it occurs in a pattern.
pub struct LeafCount<'a> {
    pub planes: &'a [LeafPlane],
    pub times: u128,
}

impl Quadtree {
    /// The live cells' bounding box. That is 0 x 0 at the origin if there are none.
    pub fn bounds(&self) -> Rect {
        if self.is_empty() {
            return Rect::default();
        }
        let (origin, end) = self.corners_of(self.root);
        Rect::between(origin, end)
    }

    /// The first live row and column of `root`, and the first beyond its last live ones.
    pub(super) fn corners_of(&self, root: Root) -> (Point, Point) {
        let half: i64 = 1 << (root.level - 1);
        let from_centre = |side| half - self.dead_lines(root, side) as i64;
        let origin = CENTRE.moved(-from_centre(Side::West), -from_centre(Side::North));
        let end = CENTRE.moved(from_centre(Side::East), from_centre(Side::South));
        (origin, end)
    }

    /// How many dead rows or columns lie along one `side` of `root`, which must have live cells.
    fn dead_lines(&self, root: Root, side: Side) -> u64 {
        let [near, far] = side.near_and_far_quarters();
        let mut dead_lines = 0;
        // These are the live nodes of one level that lie nearest to the side.
        let mut nearest = vec![root.node];
        for level in (LEAF_LEVEL..root.level).rev() {
            let mut quarters = self.live_quarters(&nearest, near);
            if quarters.is_empty() {
                dead_lines += 1 << level;
                quarters = self.live_quarters(&nearest, far);
            }
            nearest = quarters;
        }
        let in_leaves = nearest.into_iter().map(|leaf| side.dead_lines_of(self.nodes.planes(leaf))).min();
        dead_lines + u64::from(in_leaves.unwrap_or(0))
    }

    /// The different live quarters of `branches` that have one of these `indexes`.
    fn live_quarters(&self, branches: &[NodeId], indexes: [usize; 2]) -> Vec<NodeId> {
        let mut quarters = Vec::new();
        for &branch in branches {
            quarters.extend(indexes.map(|index| self.nodes.quarters(branch)[index]));
        }
        quarters.retain(|quarter| !quarter.is_empty());
        quarters.sort_unstable();
        quarters.dedup();
        quarters
    }

    /// Each different leaf that has live cells.
    pub fn leaf_counts(&self) -> impl Iterator<Item = LeafCount<'_>> {
        let mut counts = FxHashMap::from_iter([(self.root.node, 1)]);
        for _ in LEAF_LEVEL..self.root.level {
            let mut counts_below: FxHashMap<NodeId, u128> = FxHashMap::default();
            for (branch, times) in counts {
                for quarter in self.nodes.quarters(branch) {
                    if !quarter.is_empty() {
                        *counts_below.entry(quarter).or_default() += times;
                    }
                }
            }
            counts = counts_below;
        }
        counts.into_iter().map(|(leaf, times)| LeafCount { planes: self.nodes.planes(leaf), times })
    }

    /// How many squares of 32 x 32 cells have live ones.
    pub fn live_leaves(&self) -> u128 {
        self.leaf_counts().map(|leaf| leaf.times).sum()
    }

    /// How many cells are in each of a rule's `states`. The endless dead cells count as 0.
    ///
    /// The plane has fewer than 2^125 cells, so no count overflows.
    pub fn populations(&self, states: usize) -> Vec<u128> {
        let mut populations = vec![0; states];
        for LeafCount { planes, times } in self.leaf_counts() {
            count_leaf(planes, |state, cells| populations[usize::from(state)] += times * u128::from(cells));
        }
        populations
    }

    /// How many cells are alive.
    pub fn population(&self) -> u128 {
        self.populations(1 << self.nodes.depth()).iter().sum()
    }
}
