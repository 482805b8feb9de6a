//! The grids that someone wrote, and how much they can tell.

use std::collections::HashMap;

use sim_model::grid::Grid;

use super::problem::{Problem, fingerprint};
use crate::check::any_grid::dense_difference;

/// With fewer cells outside its commonest state, a grid is what many mistakes end in: nothing, or a block.
const FEWEST_MARKED_CELLS: usize = 10;

/// One grid that was written, right or wrong.
pub struct Observation<'a> {
    pub problem: &'a Problem,
    pub actual: &'a Grid,
    /// The `-p` that it ran with, if that is known.
    pub workers: Option<usize>,
    pub(super) fingerprint: u64,
    pub(super) is_wrong: bool,
    /// Its row and column, in a grid of the right size.
    pub(super) first_difference: Option<(usize, usize)>,
    /// Roughly how many tosses of a coin it would take to get this wrong grid by chance.
    pub(super) bits: f64,
}

impl<'a> Observation<'a> {
    pub fn new(problem: &'a Problem, actual: &'a Grid, workers: Option<usize>) -> Observation<'a> {
        let (expected, cells) = (&problem.expected, actual.cells.len());
        let mut counts = [0; 256];
        actual.cells.iter().for_each(|&state| counts[usize::from(state)] += 1);
        let marked = cells - counts.into_iter().max().unwrap_or(0);
        // Only half counts, as small grids fall into the same few cycles.
        let mut bits = if marked < FEWEST_MARKED_CELLS { 0.0 } else { information(&counts) / 2.0 };
        let has_right_size = (actual.rows, actual.cols) == (expected.rows, expected.cols);
        let mut first_difference = None;
        if has_right_size {
            let difference = dense_difference(actual, expected);
            first_difference = difference.as_ref().map(|difference| (difference.row, difference.col));
            let differing = difference.map_or(0, |difference| difference.cells).min(cells / 2);
            bits = bits.min(information(&[differing, cells - differing]));
        }
        let is_wrong = !has_right_size || first_difference.is_some();
        Observation {
            problem,
            actual,
            workers,
            fingerprint: fingerprint(actual),
            is_wrong,
            first_difference,
            bits,
        }
    }
}

/// The bits that it takes to write down a series in which each symbol has its count.
fn information(counts: &[usize]) -> f64 {
    let total = counts.iter().sum::<usize>() as f64;
    counts.iter().filter(|&&count| count > 0).map(|&count| count as f64 * (total / count as f64).log2()).sum()
}

/// The bits of all the observations. The same grid twice tells no more than once.
pub fn total_bits(evidence: &[&Observation]) -> f64 {
    HashMap::<u64, f64>::from_iter(
        evidence.iter().filter(|seen| seen.is_wrong).map(|seen| (seen.fingerprint, seen.bits)),
    )
    .into_values()
    .sum()
}
