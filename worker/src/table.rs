//! A rule, evaluated once for every state and every sum that can occur.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// What lies beyond the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// A neighbour off the grid adds nothing to a sum.
    #[default]
    Dead,
    /// The grid is a torus.
    Wrap,
}

impl Edges {
    pub fn name(self) -> &'static str {
        match self {
            Edges::Dead => "dead",
            Edges::Wrap => "wrap",
        }
    }
}

/// The cells whose weights a rule adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    /// The 8 cells around.
    Moore,
    /// North, south, east and west.
    VonNeumann,
    /// The 8 without north-east and south-west.
    Hexagonal,
    /// The 8 cells around as `sum`, and the 16 around those as `outer`.
    FiveByFive,
}

impl Window {
    /// How many rows or columns away a neighbour can be.
    pub fn radius(self) -> usize {
        if self == Window::FiveByFive { 2 } else { 1 }
    }

    /// How many cells count towards `sum`.
    pub fn inner_cells(self) -> i32 {
        match self {
            Window::VonNeumann => 4,
            Window::Hexagonal => 6,
            Window::Moore | Window::FiveByFive => 8,
        }
    }

    pub fn outer_cells(self) -> i32 {
        if self == Window::FiveByFive { 16 } else { 0 }
    }
}

/// The next state for each state, `sum` and `outer`. State 0 is the background and weighs 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    window: Window,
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

impl Table {
    /// How many entries [`Table::build`] would fill.
    pub fn entries(window: Window, weights: &[i8]) -> usize {
        weights.len()
            * span(&totals(weights, window.inner_cells()))
            * span(&totals(weights, window.outer_cells()))
    }

    /// Asks `decide(state, sum, outer)` for every entry.
    pub fn build<E>(
        window: Window,
        weights: Vec<i8>,
        mut decide: impl FnMut(u8, i32, i32) -> Result<u8, E>,
    ) -> Result<Table, E> {
        let sums = totals(&weights, window.inner_cells());
        let outers = totals(&weights, window.outer_cells());
        let mut next = Vec::with_capacity(Table::entries(window, &weights));
        for state in 0..weights.len() {
            for sum in sums.clone() {
                for outer in outers.clone() {
                    next.push(decide(state as u8, sum, outer)?);
                }
            }
        }
        Ok(Table { window, weights, sums, outers, next })
    }

    pub fn window(&self) -> Window {
        self.window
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

    /// Only 0 unless the window is 5x5.
    pub fn outers(&self) -> RangeInclusive<i32> {
        self.outers.clone()
    }

    #[inline]
    pub fn next(&self, state: u8, sum: i32, outer: i32) -> u8 {
        let line = usize::from(state) * span(&self.sums) + (sum - self.sums.start()) as usize;
        self.next[line * span(&self.outers) + (outer - self.outers.start()) as usize]
    }
}
