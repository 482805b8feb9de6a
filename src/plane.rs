//! The infinite plane, run on finite grids.
//!
//! Nothing travels faster than the rule's radius a generation. So for a *stretch* of generations, a
//! grid with that much margin around the live cells behaves as the plane does.

use sim_worker::table::Table;

use crate::error::{Result, refuse};
use crate::grid::{FARTHEST, Grid};

/// Below this, refitting the grid costs more than the smaller grid saves.
pub const SHORTEST_MARGIN: usize = 128;

/// Steps `pattern`, and returns its live cells' bounding box. `step` takes a grid of at least
/// `fewest_rows` rows, with dead edges, through a number of generations.
pub fn advance(
    mut pattern: Grid,
    table: &Table,
    mut generations: u64,
    fewest_rows: usize,
    mut step: impl FnMut(&mut Grid, u64) -> Result<()>,
) -> Result<Grid> {
    let radius = table.window().radius();
    while generations > 0 && !pattern.cells.is_empty() {
        let longest = (pattern.rows.min(pattern.cols) / 8).max(SHORTEST_MARGIN) / radius;
        let stretch = generations.min(longest as u64);
        let margin = stretch as usize * radius;
        let origin = pattern.origin.moved(-(margin as i64), -(margin as i64));
        pattern = pattern.window(
            origin,
            (pattern.rows + 2 * margin).max(fewest_rows),
            pattern.cols + 2 * margin,
        )?;
        step(&mut pattern, stretch)?;
        pattern = pattern.cropped()?;
        generations -= stretch;
        let (near, far) =
            (pattern.origin, pattern.origin.moved(pattern.cols as i64 - 1, pattern.rows as i64 - 1));
        if near.x.min(near.y) < -FARTHEST || far.x.max(far.y) > FARTHEST {
            refuse!("the pattern moves past the limit of 2^61 from the origin");
        }
    }
    Ok(pattern)
}

/// `pattern` in one box that suits a display of so many `generations`, or of no end.
pub fn fixed_box(pattern: &Grid, table: &Table, generations: Option<u64>) -> Result<Grid> {
    const USUAL_MARGIN: usize = 32;
    let reach = generations.unwrap_or(u64::MAX).saturating_mul(table.window().radius() as u64);
    let margin = (pattern.rows.max(pattern.cols) / 4).max(USUAL_MARGIN);
    pattern.grown(reach.clamp(1, margin as u64) as usize)
}
