//! A grid whose first step uses every entry of a 3x3 rule's table that any grid can use.

use std::collections::BTreeMap;

use sim_worker::table::Window;

use crate::error::{Result, refuse};
use crate::grid::Grid;
use crate::rule::Rule;

/// Returns the grid, and how many (state, sum) pairs it meets. Each pair has a 3x3 block to itself,
/// so the edges don't matter.
pub fn covering_grid(rule: &Rule) -> Result<(Grid, usize)> {
    let table = &rule.table;
    // Places in a block, counted row by row.
    let neighbours: &[usize] = match table.window() {
        Window::Moore => &[0, 1, 2, 3, 5, 6, 7, 8],
        Window::VonNeumann => &[1, 3, 5, 7],
        Window::Hexagonal => &[0, 1, 3, 5, 7, 8],
        Window::FiveByFive => refuse!("--cover is for 3x3 rules, and {} has a 5x5 window", rule.name),
    };
    let mut block_for_sum = BTreeMap::from([(0, [0u8; 9])]);
    for &place in neighbours {
        for (sum, mut block) in block_for_sum.clone() {
            for state in table.each_state() {
                block[place] = state;
                block_for_sum.entry(sum + table.weight(state)).or_insert(block);
            }
        }
    }
    let pairs = table.states() * block_for_sum.len();
    let across = (pairs - 1).isqrt() + 1;
    let mut grid = Grid::new(3 * pairs.div_ceil(across), 3 * across)?;
    let blocks =
        table.each_state().flat_map(|state| block_for_sum.values().map(move |&block| (state, block)));
    for (number, (state, mut block)) in blocks.enumerate() {
        block[4] = state;
        for (row, cells) in block.chunks(3).enumerate() {
            grid.row_mut(number / across * 3 + row)[number % across * 3..][..3].copy_from_slice(cells);
        }
    }
    Ok((grid, pairs))
}
