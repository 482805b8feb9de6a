//! The two sides on which a band can have a neighbour.

use std::ops::{Index, IndexMut};

/// One end of a band. North is towards row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    North,
    South,
}

impl Side {
    pub const BOTH: BySide<Side> = [Side::North, Side::South];

    /// The side on which the neighbour at this end sees us.
    pub fn opposite(self) -> Side {
        match self {
            Side::North => Side::South,
            Side::South => Side::North,
        }
    }
}

/// One value for the north, and then one for the south. A side is its index: `links[Side::North]`.
pub type BySide<T> = [T; 2];

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
