//! Adds up the cells of a tally, with adders that neighbouring rows share.
//!
//! Each row of a square is added across once, and then serves every window that it lies in. Rows are also stepped in
//! pairs, and the windows of a pair have all their rows but one in common. Those are added only once:
//!
//! ```text
//! a a a     only the upper cell's window
//! b U b  \
//! c L c  /  both windows: upper = (b + c) + a, and lower = (b + c) + d
//! d d d     only the lower cell's window
//! ```

use itertools::Itertools;

use super::blueprint::Drafter;
use super::number::{Number, combination_count, total_width};
use crate::tallies::{Offset, Tally};

/// One adder takes as many numbers as keep its table within these limits, and at least two.
const MOST_ROWS_AN_ADDER: usize = 2048;
const MOST_INPUTS_AN_ADDER: usize = 32;

/// One row of a tally's cells.
struct TallyRow {
    south: isize,
    easts: Vec<isize>,
}

impl TallyRow {
    /// How far the row reaches to either side, if it is one run of cells with its middle in the centre's column.
    fn half_width(&self) -> Option<isize> {
        let half_width = self.easts.len() as isize / 2;
        let is_centred_run = self.easts.iter().copied().eq(-half_width..=half_width);
        is_centred_run.then_some(half_width)
    }
}

fn rows_of(tally: &Tally) -> Vec<TallyRow> {
    let to_row = |cells: &[Offset]| TallyRow {
        south: cells[0].south,
        easts: cells.iter().map(|cell| cell.east).collect(),
    };
    tally.cells.chunk_by(|a, b| a.south == b.south).map(to_row).collect()
}

impl Drafter<'_> {
    /// Adds up `tally` so far that one more adder can finish it, and returns the numbers for that adder.
    pub(super) fn last_addends(&mut self, tally: &Tally) -> Option<Vec<Number>> {
        let mut addends = Vec::new();
        let rows = rows_of(tally);
        for block in rows.chunk_by(|a, b| a.easts == b.easts && a.south + 1 == b.south) {
            if let Some(half_width) = block[0].half_width() {
                let row_sum = self.sum_across(tally.weighting, half_width)?;
                addends.extend(self.rectangle(&row_sum, block[0].south, block.len())?);
            } else {
                let weight = self.weight(tally.weighting);
                for row in block {
                    addends.extend(row.easts.iter().map(|&east| weight.moved([row.south; 2], east)));
                }
            }
        }
        self.reduce(addends)
    }

    /// The sum of the cells in one row, up to `half_width` from the centre. It starts from a narrower sum, if the
    /// rule needs one anyway.
    fn sum_across(&mut self, weighting: usize, half_width: isize) -> Option<Number> {
        let tallies = self.table.tallies.iter().filter(|tally| tally.weighting == weighting);
        let half_widths = tallies.flat_map(rows_of).filter_map(|row| row.half_width());
        let narrower = half_widths.filter(|&other| other < half_width).max();

        let mut addends = Vec::new();
        if let Some(narrower) = narrower {
            addends.push(self.sum_across(weighting, narrower)?);
        }
        let weight = self.weight(weighting);
        for east in -half_width..=half_width {
            if narrower.is_none_or(|narrower| east.abs() > narrower) {
                addends.push(weight.moved([0; 2], east));
            }
        }
        let addends = self.reduce(addends)?;
        self.sum(&addends)
    }

    /// The addends for so many rows from `top` on: those that both cells of a pair see, and the one that is left.
    fn rectangle(&mut self, row_sum: &Number, top: isize, height: usize) -> Option<Vec<Number>> {
        if height == 1 {
            return Some(vec![row_sum.moved([top; 2], 0)]);
        }
        let bottom = top + height as isize - 1;
        let shared = self.sum_down(row_sum, height - 1)?;
        Some(vec![shared.moved([top + 1, top], 0), row_sum.moved([top, bottom], 0)])
    }

    /// The sum of so many rows. It is cut at powers of two, so that the next pair of rows finds its parts done.
    fn sum_down(&mut self, row_sum: &Number, height: usize) -> Option<Number> {
        if height == 1 {
            return Some(row_sum.clone());
        }
        let upper_height = height.next_power_of_two() / 2;
        let upper = self.sum_down(row_sum, upper_height)?;
        let lower = self.sum_down(row_sum, height - upper_height)?;
        self.sum(&[upper, lower.moved([upper_height as isize; 2], 0)])
    }

    /// Adds some of `addends` up, until one adder can take all that are left.
    fn reduce(&mut self, mut addends: Vec<Number>) -> Option<Vec<Number>> {
        let fit_one_adder = |numbers: &[Number]| {
            combination_count(numbers) <= MOST_ROWS_AN_ADDER && total_width(numbers) <= MOST_INPUTS_AN_ADDER
        };
        while addends.len() > 2 && !fit_one_adder(&addends) {
            // Small numbers go first, as adding them to a long one would take a carry all the way up.
            addends.sort_by_key(|addend| addend.totals.len());
            let count = (3..addends.len()).take_while(|&count| fit_one_adder(&addends[..count])).last();
            let taken = addends.drain(..count.unwrap_or(2)).collect_vec();
            addends.push(self.sum(&taken)?);
        }
        Some(addends)
    }
}
