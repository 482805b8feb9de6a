//! Tells beforehand how large the file of a pattern will be, from the different leaves of its quadtree.

use sim_model::grid::quadtree::{LEAF_SIDE, LeafCount, LeafPlane};
use sim_model::grid::{Quadtree, Rect};

use super::catalog::Format;

/// About how many bytes `pattern` takes in `format`, without compression.
pub fn estimated_bytes(pattern: &Quadtree, format: Format) -> u128 {
    /// Each different leaf adds a few lines to a macrocell file.
    const MACROCELL_BYTES_A_LEAF: u128 = 32;
    let bounds = pattern.bounds();
    match format.written() {
        Format::Macrocell => pattern.leaf_counts().count() as u128 * MACROCELL_BYTES_A_LEAF,
        Format::Rle => bytes_of_rle(pattern, bounds),
        Format::Life106 | Format::Coords => {
            let longest = |first: i64, end: i64| first.to_string().len().max(end.to_string().len()) as u128;
            let line =
                longest(bounds.origin.x, bounds.end().x) + longest(bounds.origin.y, bounds.end().y) + 2;
            pattern.population().saturating_mul(line)
        }
        Format::Pbm => bounds.area() / u128::from(u8::BITS),
        _ => bounds.area(),
    }
}

/// This figure errs on the high side. Where the leaves lie is unknown, so they are taken to be spread evenly.
fn bytes_of_rle(pattern: &Quadtree, bounds: Rect) -> u128 {
    let mut bytes_within_leaves = 0;
    // A piece is one row of one leaf.
    let mut pieces_with_gaps = 0;
    for LeafCount { planes, times } in pattern.leaf_counts() {
        for row in 0..LEAF_SIDE {
            let bytes = bytes_of_runs(planes, row);
            bytes_within_leaves += times * u128::from(bytes);
            if bytes > 0 {
                pieces_with_gaps += times;
            }
        }
    }
    if pieces_with_gaps == 0 {
        return 0;
    }
    let count_and_tag = |count: u128| u128::from(count.max(1).ilog10()) + 2;
    let live_rows = pieces_with_gaps.min(bounds.rows as u128);
    let gaps = pieces_with_gaps * count_and_tag(bounds.cols as u128 * live_rows / pieces_with_gaps);
    let row_ends = live_rows * count_and_tag(bounds.rows as u128 / live_rows);
    bytes_within_leaves + gaps + row_ends
}

/// What the runs take that end within one `row` of a leaf: a letter for each, and a digit for each of several cells.
fn bytes_of_runs(planes: &[LeafPlane], row: usize) -> u32 {
    // A cell ends a run if it differs from its east neighbour, which is the next higher bit.
    let mut last_cells = 0;
    for plane in planes {
        last_cells |= plane[row] ^ (plane[row] >> 1);
    }
    // The last cell's neighbour lies in another leaf.
    last_cells &= u32::MAX >> 1;
    // A run has one cell if another run ends just before its last.
    let single_cells = last_cells & (last_cells << 1);
    2 * last_cells.count_ones() - single_cells.count_ones()
}
