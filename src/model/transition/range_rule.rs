//! Larger than Life and HROT (higher-range outer-totalistic): rules that count the live cells within a range.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{MOST_STATES, next_with_decay};

/// The cells that are counted. In each row they lie side by side, centred on the cell's own column.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RangeShape {
    half_widths: Vec<usize>,
}

impl RangeShape {
    pub const LARGEST_RANGE: usize = 500;

    /// The shape whose rows reach out from the middle for as long as `holds(south, east)` is true.
    /// A circle is `|y, x| x * x + y * y <= r * r + r`, and the Moore neighbourhood is `|_, _| true`.
    ///
    /// Returns `None` unless `range` is from 1 to [`RangeShape::LARGEST_RANGE`].
    pub fn new(range: usize, holds: impl Fn(isize, isize) -> bool) -> Option<RangeShape> {
        if !(1..=RangeShape::LARGEST_RANGE).contains(&range) {
            return None;
        }
        let range = range as isize;
        let mut half_widths = Vec::new();
        for south in -range..=range {
            half_widths.push((1..=range).take_while(|&east| holds(south, east)).count());
        }
        Some(RangeShape { half_widths })
    }

    /// How many rows the shape reaches to the north and to the south.
    #[inline]
    pub fn range(&self) -> usize {
        self.half_widths.len() / 2
    }

    /// For each row from north to south, how many cells it reaches to either side.
    #[inline]
    pub fn half_widths(&self) -> &[usize] {
        &self.half_widths
    }

    /// How many cells it has, the centre included.
    pub fn cells(&self) -> u32 {
        self.half_widths.iter().map(|&half_width| 2 * half_width as u32 + 1).sum()
    }

    /// How many cells it has, without the centre.
    pub fn neighbour_count(&self) -> u32 {
        self.cells() - 1
    }
}

/// A rule that counts the live cells in a shape.
///
/// Only state 1 is live. State 0 may be born and state 1 may survive. Any other cell goes to the next
/// state, and from the last to 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RangeRule {
    shape: RangeShape,
    states: usize,
    born: Vec<RangeInclusive<u32>>,
    survives: Vec<RangeInclusive<u32>>,
}

impl RangeRule {
    /// `born` and `survives` hold counts of live cells, in any order. If the rule `counts_centre`, a live
    /// cell counts itself. Counts that can't occur are dropped.
    ///
    /// # Panics
    /// If `states` isn't from 2 to 256.
    pub fn new(
        shape: RangeShape,
        states: usize,
        counts_centre: bool,
        born: &[RangeInclusive<u32>],
        survives: &[RangeInclusive<u32>],
    ) -> RangeRule {
        assert!((2..=MOST_STATES).contains(&states));
        // A cell that is to be born is dead, so it adds nothing to its own count.
        let born = neighbour_counts(born, 0, &shape);
        let survives = neighbour_counts(survives, u32::from(counts_centre), &shape);
        RangeRule { shape, states, born, survives }
    }

    #[inline]
    pub fn shape(&self) -> &RangeShape {
        &self.shape
    }

    #[inline]
    pub fn states(&self) -> usize {
        self.states
    }

    /// The numbers of live neighbours that bring a dead cell to life. The intervals are sorted, and no two
    /// of them touch.
    #[inline]
    pub fn born(&self) -> &[RangeInclusive<u32>] {
        &self.born
    }

    /// The numbers of live neighbours, without the cell itself, that keep it alive.
    #[inline]
    pub fn survives(&self) -> &[RangeInclusive<u32>] {
        &self.survives
    }

    /// The next state of a cell in `state`.
    #[inline]
    pub fn next(&self, state: u8, live_neighbours: u32) -> u8 {
        let intervals: &[RangeInclusive<u32>] = match state {
            0 => &self.born,
            1 => &self.survives,
            _ => &[],
        };
        let lives = intervals.iter().any(|interval| interval.contains(&live_neighbours));
        next_with_decay(state, lives, self.states)
    }
}

/// Turns counts to which the centre has added `centre` into counts of the neighbours alone, and drops
/// those that can't occur in `shape`.
fn neighbour_counts(
    counts: &[RangeInclusive<u32>],
    centre: u32,
    shape: &RangeShape,
) -> Vec<RangeInclusive<u32>> {
    let most = shape.neighbour_count();
    let mut intervals = Vec::new();
    for interval in counts {
        if interval.is_empty() || *interval.end() < centre {
            continue;
        }
        let low = interval.start().saturating_sub(centre);
        let high = (interval.end() - centre).min(most);
        if low <= high {
            intervals.push(low..=high);
        }
    }
    merge_intervals(intervals)
}

/// Sorts the intervals, and joins those that overlap or touch: `4..=6` and `2..=3` become `2..=6`.
fn merge_intervals(mut intervals: Vec<RangeInclusive<u32>>) -> Vec<RangeInclusive<u32>> {
    intervals.sort_by_key(|interval| *interval.start());
    let mut merged: Vec<RangeInclusive<u32>> = Vec::new();
    for interval in intervals {
        match merged.last_mut() {
            Some(last) if *interval.start() <= last.end() + 1 => {
                let end = *last.end().max(interval.end());
                *last = *last.start()..=end;
            }
            _ => merged.push(interval),
        }
    }
    merged
}
