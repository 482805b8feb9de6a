//! A leaf of a quadtree: 32 x 32 cells, in bit planes as a [`tile`] has them.

use crate::grid::tile;

pub const LEAF_LEVEL: u32 = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
/// No state needs more bit planes than this.
pub(super) const MOST_PLANES: usize = u8::BITS as usize;

/// One bit of each cell's state: a word for each row, with the westernmost cell in the lowest bit.
pub type LeafPlane = [u32; LEAF_SIDE];

/// The state of one cell, put together from its bit in each plane.
#[inline]
pub fn leaf_state(planes: &[LeafPlane], row: usize, col: usize) -> u8 {
    planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> col & 1) as u8)
}

/// Counts the live cells, as [`tile::count`] does.
pub fn count_leaf(planes: &[LeafPlane], add: impl FnMut(u8, u64)) {
    // For counting, two rows may share a word.
    const WORDS_A_PLANE: usize = LEAF_SIDE / 2;
    let mut words = [0; MOST_PLANES * WORDS_A_PLANE];
    let words = &mut words[..planes.len() * WORDS_A_PLANE];
    bytemuck::cast_slice_mut(words).copy_from_slice(planes.as_flattened());
    tile::count(words, WORDS_A_PLANE, 0..WORDS_A_PLANE, add);
}
