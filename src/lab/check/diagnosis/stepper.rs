//! Steps a grid in any [`Stepping`]. The kernels can't, as they know only the right way.
//!
//! It works out one window, and so steps only the window's light cone: the cells that can affect it.

use std::collections::VecDeque;
use std::ops::Range;

use sim_model::grid::Grid;
use sim_model::transition::Transition;
use sim_model::{Cancel, Result};

use super::lines::{Lines, Summer, step_by_reference};
use super::stepping::{Entry, Region, Seen, Stepping};

pub struct Stepper<'a> {
    transition: &'a Transition,
    stepping: &'a Stepping,
    bands: &'a [Range<usize>],
    start: &'a Grid,
    generations: u64,
    window: Region,
    /// The rows of the cone, from the top down, and how many generations each needs to affect the window.
    cone: Vec<(usize, u64)>,
    cols: Range<usize>,
    /// Whether fewer columns matter with each generation.
    narrows: bool,
}

impl<'a> Stepper<'a> {
    pub fn new(
        transition: &'a Transition,
        stepping: &'a Stepping,
        bands: &'a [Range<usize>],
        (start, generations): (&'a Grid, u64),
        window: Region,
    ) -> Stepper<'a> {
        let (cone, cols, narrows) = (Vec::new(), 0..start.cols, false);
        let mut stepper =
            Stepper { transition, stepping, bands, start, generations, window, cone, cols, narrows };
        let (reach, wanted) = (stepper.reach(generations), stepper.window.cols.clone());
        if stepping.in_place {
            // News from above and from the left arrives within one generation.
            let wraps = stepping.row_rim.joins_ends() || stepping.col_rim.joins_ends();
            let rows = if wraps { start.rows } else { start.rows.min(stepper.window.rows.end + reach) };
            stepper.cone = (0..rows).map(|row| (row, 0)).collect();
            if !wraps {
                stepper.cols.end = start.cols.min(wanted.end + reach + rows * transition.radius());
            }
            return stepper;
        }
        stepper.cone = stepper.rows_within_reach();
        if !stepping.col_rim.joins_ends() || wanted.start >= reach && wanted.end + reach <= start.cols {
            (stepper.cols, stepper.narrows) = (stepper.cols_within(generations), true);
        }
        stepper
    }

    fn reach(&self, generations: u64) -> usize {
        generations.min(u32::MAX.into()) as usize * self.transition.radius()
    }

    fn cols_within(&self, generations: u64) -> Range<usize> {
        let (reach, cols) = (self.reach(generations), &self.window.cols);
        cols.start.saturating_sub(reach)..self.start.cols.min(cols.end + reach)
    }

    /// What `row` sees, from north to south. Nothing if it isn't stepped.
    fn view(&self, row: usize) -> Vec<Seen> {
        let (rows, radius) = (self.start.rows, self.transition.radius() as isize);
        let band = self.bands.get(self.bands.partition_point(|band| band.end <= row));
        let band = band.filter(|_| !self.stepping.skips_border || (1..rows - 1).contains(&row));
        let view =
            |band| (-radius..=radius).map(|south| self.stepping.seen(rows, band, row, south)).collect();
        band.map(view).unwrap_or_default()
    }

    fn rows_within_reach(&self) -> Vec<(usize, u64)> {
        let mut distances = vec![None; self.start.rows];
        distances[self.window.rows.clone()].fill(Some(0));
        let (mut queue, mut frozen) =
            (VecDeque::from_iter(self.window.rows.clone().map(|row| (row, 0))), Vec::new());
        while let Some((row, distance)) = queue.pop_front().filter(|next| next.1 < self.generations) {
            for seen in self.view(row) {
                match seen {
                    Seen::Old(source) if distances[source].is_none() => {
                        distances[source] = Some(distance + 1);
                        queue.push_back((source, distance + 1));
                    }
                    Seen::Starting(source) => frozen.push(source),
                    _ => {}
                }
            }
        }
        frozen.into_iter().for_each(|row| _ = distances[row].get_or_insert(self.generations));
        distances.into_iter().enumerate().filter_map(|(row, distance)| Some((row, distance?))).collect()
    }

    /// Roughly, in updates of one cell by a 3x3 sum.
    pub fn cost(&self) -> u128 {
        const ROW: usize = 24;
        let radius = self.transition.radius();
        let each = if self.transition.as_sum().is_some() { radius } else { 2 * (2 * radius + 1).pow(2) };
        let width =
            if self.narrows { self.cols_within(self.generations * 2 / 3).len() } else { self.cols.len() };
        let rows: u128 = self.cone.iter().map(|&(_, distance)| u128::from(self.generations - distance)).sum();
        rows * ((width + ROW) * each) as u128
    }

    /// The window at the end. `meets` hears of each entry of a sum's table that is used on the way.
    pub fn run(&self, cancel: &Cancel, mut meets: impl FnMut(Entry)) -> Result<Grid> {
        let radius = self.transition.radius();
        let width = self.cols.len() + 2 * radius;
        let [starting, mut old, mut new, dead] = [0, 1, 2, 3].map(|plane| plane * self.cone.len() * width);
        let place =
            |row: usize| self.cone.binary_search_by_key(&row, |&(row, _)| row).ok().map(|at| at * width);
        let mut lines = self.lines(width)?;
        // For each row seen: which of the planes it is in, and where.
        let locate = |seen: Seen| match seen {
            Seen::Starting(row) => place(row).map(|at| (0, at)),
            Seen::Old(row) => place(row).map(|at| (1, at)),
            Seen::New(row) => place(row).map(|at| (2, at)),
            Seen::Dead => None,
        };
        let views: Vec<Vec<(usize, usize)>> = (self.cone.iter())
            .map(|&(row, _)| self.view(row).into_iter().map(|seen| locate(seen).unwrap_or((3, 0))).collect())
            .collect();
        let (mut summer, mut seen) =
            (self.transition.as_sum().map(|table| Summer::new(table, width)), Vec::new());
        for remaining in (0..self.generations).rev() {
            cancel.check()?;
            let cols = if self.narrows { self.cols_within(remaining) } else { self.cols.clone() };
            let border = usize::from(self.stepping.skips_border);
            let (first, end) = (cols.start.max(border), cols.end.min(self.start.cols - border));
            let cells = first - self.cols.start + radius..end.max(first) - self.cols.start + radius;
            for (number, view) in
                views.iter().enumerate().filter(|(number, _)| self.cone[*number].1 <= remaining)
            {
                let (before, line) = (old + number * width, new + number * width);
                if view.is_empty() {
                    if self.stepping.clears_leftovers {
                        lines.states[line..][..width].fill(0);
                        lines.weights[line..][..width].fill(0);
                    }
                    continue;
                } else if self.stepping.in_place {
                    lines.states.copy_within(before..before + width, line);
                    lines.weights.copy_within(before..before + width, line);
                }
                seen.clear();
                seen.extend(view.iter().map(|&(plane, at)| [starting, old, new, dead][plane] + at));
                match &mut summer {
                    Some(summer) => {
                        summer.step(&mut lines, &seen, line, cells.clone(), self.stepping, &mut meets)
                    }
                    None => step_by_reference(
                        self.transition,
                        &mut lines,
                        &seen,
                        line,
                        cells.clone(),
                        self.stepping,
                    ),
                }
                lines.fill_margins(line);
            }
            (old, new) = (new, old);
        }
        let mut result = Grid::new(self.window.rows.len(), self.window.cols.len())?;
        for (number, at) in self.window.rows.clone().filter_map(place).enumerate() {
            let first = old + at + radius + self.window.cols.start - self.cols.start;
            result.row_mut(number).copy_from_slice(&lines.states[first..][..self.window.cols.len()]);
        }
        Ok(result)
    }

    fn lines(&self, width: usize) -> Result<Lines> {
        let (radius, cols) = (self.transition.radius(), &self.cols);
        let repeated = |at: usize| {
            let col = self
                .stepping
                .col_rim
                .locate(self.start.cols, (cols.start + at) as isize - radius as isize)?;
            cols.contains(&col).then(|| (at, col - cols.start + radius))
        };
        let margins = (0..radius).chain(width - radius..width).filter_map(repeated).collect();
        let mut states = Grid::new(3 * self.cone.len() + 1, width)?.cells;
        for (line, &(row, _)) in states.chunks_mut(width).zip([&self.cone; 3].into_iter().flatten()) {
            line[radius..width - radius].copy_from_slice(&self.start.row(row)[cols.clone()]);
        }
        let weigh =
            |&state: &u8| self.transition.as_sum().map_or(0, |table| table.weights()[usize::from(state)]);
        let mut lines = Lines { weights: states.iter().map(weigh).collect(), states, margins };
        (0..3 * self.cone.len()).for_each(|line| lines.fill_margins(line * width));
        Ok(lines)
    }
}
