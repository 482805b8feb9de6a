//! A rule, evaluated once for every state and every sum that can occur.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The cells whose weights a rule adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Neighborhood {
    /// The 8 cells around.
    Moore,
    /// North, south, east and west.
    VonNeumann,
    /// The 8 without north-east and south-west.
    Hexagonal,
    /// The 8 cells around as `sum`, and the 16 around those as `outer`.
    FiveByFive,
}

impl Neighborhood {
    /// How many rows or columns away a neighbour can be.
    pub fn radius(self) -> usize {
        if self == Neighborhood::FiveByFive { 2 } else { 1 }
    }

    /// Row by row, each neighbour's row and column in the square around a cell, and its ring:
    /// 0 if it counts towards `sum`, and 1 if towards `outer`.
    pub fn neighbours(self) -> impl Iterator<Item = (usize, usize, usize)> {
        let radius = self.radius();
        let square = (0..=2 * radius).flat_map(move |row| (0..=2 * radius).map(move |col| (row, col)));
        square.filter_map(move |(row, col)| match (self, row, col) {
            _ if (row, col) == (radius, radius) => None,
            (Neighborhood::VonNeumann, 0 | 2, 0 | 2) => None,
            (Neighborhood::Hexagonal, 0, 2) | (Neighborhood::Hexagonal, 2, 0) => None,
            _ => Some((row, col, row.abs_diff(radius).max(col.abs_diff(radius)) - 1)),
        })
    }

    /// How many cells count towards `sum`.
    pub fn inner_cells(self) -> i32 {
        match self {
            Neighborhood::VonNeumann => 4,
            Neighborhood::Hexagonal => 6,
            Neighborhood::Moore | Neighborhood::FiveByFive => 8,
        }
    }

    pub fn outer_cells(self) -> i32 {
        if self == Neighborhood::FiveByFive { 16 } else { 0 }
    }
}

/// The next state for each state, `sum` and `outer`. State 0 is the background and weighs 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SumTable {
    neighborhood: Neighborhood,
    weights: Vec<i8>,
    sums: RangeInclusive<i32>,
    outers: RangeInclusive<i32>,
    next: Vec<u8>,
}

/// How many integers a range holds.
pub fn span(range: &RangeInclusive<i32>) -> usize {
    (range.end() - range.start() + 1) as usize
}

fn totals(weights: &[i8], cells: i32) -> RangeInclusive<i32> {
    let lightest = weights.iter().copied().min().unwrap_or(0);
    let heaviest = weights.iter().copied().max().unwrap_or(0);
    cells * i32::from(lightest)..=cells * i32::from(heaviest)
}

impl SumTable {
    /// How many entries [`SumTable::build`] would fill.
    pub fn entries(neighborhood: Neighborhood, weights: &[i8]) -> usize {
        weights.len()
            * span(&totals(weights, neighborhood.inner_cells()))
            * span(&totals(weights, neighborhood.outer_cells()))
    }

    /// Asks `decide(state, sum, outer)` for every entry.
    pub fn build<E>(
        neighborhood: Neighborhood,
        weights: Vec<i8>,
        mut decide: impl FnMut(u8, i32, i32) -> Result<u8, E>,
    ) -> Result<SumTable, E> {
        let sums = totals(&weights, neighborhood.inner_cells());
        let outers = totals(&weights, neighborhood.outer_cells());
        let mut next = Vec::with_capacity(SumTable::entries(neighborhood, &weights));
        for state in 0..weights.len() {
            for sum in sums.clone() {
                for outer in outers.clone() {
                    next.push(decide(state as u8, sum, outer)?);
                }
            }
        }
        Ok(SumTable { neighborhood, weights, sums, outers, next })
    }

    pub fn neighborhood(&self) -> Neighborhood {
        self.neighborhood
    }

    pub fn states(&self) -> usize {
        self.weights.len()
    }

    /// Every state, background first.
    pub fn each_state(&self) -> RangeInclusive<u8> {
        0..=(self.states() - 1) as u8
    }

    pub fn weights(&self) -> &[i8] {
        &self.weights
    }

    #[inline]
    pub fn weight(&self, state: u8) -> i32 {
        i32::from(self.weights[usize::from(state)])
    }

    pub fn sums(&self) -> RangeInclusive<i32> {
        self.sums.clone()
    }

    /// Only 0 unless the neighbourhood is 5x5.
    pub fn outers(&self) -> RangeInclusive<i32> {
        self.outers.clone()
    }

    #[inline]
    pub fn next(&self, state: u8, sum: i32, outer: i32) -> u8 {
        let line = usize::from(state) * span(&self.sums) + (sum - self.sums.start()) as usize;
        self.next[line * span(&self.outers) + (outer - self.outers.start()) as usize]
    }
}
