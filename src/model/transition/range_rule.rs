//! Larger than Life and HROT: rules that count the live cells within a range.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The cells that are counted: in each row, a stretch that is centred on the cell's column.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RangeShape {
    half_widths: Vec<usize>,
}

impl RangeShape {
    pub const LARGEST_RANGE: usize = 500;

    /// In each row, the cell in the middle and all out to the last for which `holds(south, east)`.
    /// A circle is `|y, x| x * x + y * y <= r * r + r`, and the Moore neighbourhood is `|_, _| true`.
    ///
    /// `None` unless `range` is from 1 to [`RangeShape::LARGEST_RANGE`].
    pub fn new(range: usize, holds: impl Fn(isize, isize) -> bool) -> Option<RangeShape> {
        let reach = range as isize;
        let half_width = |south| (1..=reach).take_while(|&east| holds(south, east)).count();
        (1..=RangeShape::LARGEST_RANGE)
            .contains(&range)
            .then(|| RangeShape { half_widths: (-reach..=reach).map(half_width).collect() })
    }

    pub fn range(&self) -> usize {
        self.half_widths.len() / 2
    }

    /// For each row from north to south, how many cells it reaches to either side.
    pub fn half_widths(&self) -> &[usize] {
        &self.half_widths
    }

    /// How many cells it has, the centre included.
    pub fn cells(&self) -> u32 {
        self.half_widths.iter().map(|&half_width| 2 * half_width as u32 + 1).sum()
    }
}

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
    /// `born` and `survives` hold counts of live cells, in any order. If it `counts_centre`, a live cell
    /// counts itself. Counts that can't occur are dropped.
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
        assert!((2..=256).contains(&states));
        let neighbours = shape.cells() - 1;
        let born = tidy(born, 0, neighbours);
        RangeRule { shape, states, born, survives: tidy(survives, counts_centre.into(), neighbours) }
    }

    pub fn shape(&self) -> &RangeShape {
        &self.shape
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// The numbers of live neighbours that bring a dead cell to life, in order and apart.
    pub fn born(&self) -> &[RangeInclusive<u32>] {
        &self.born
    }

    /// The numbers of live neighbours, without the cell itself, that keep it alive.
    pub fn survives(&self) -> &[RangeInclusive<u32>] {
        &self.survives
    }

    pub fn next(&self, state: u8, live_neighbours: u32) -> u8 {
        let is_among =
            |counts: &[RangeInclusive<u32>]| counts.iter().any(|run| run.contains(&live_neighbours));
        match state {
            0 => is_among(&self.born).into(),
            1 if is_among(&self.survives) => 1,
            _ => ((usize::from(state) + 1) % self.states) as u8,
        }
    }
}

/// The counts less `own`, cut to `0..=most`, as the fewest runs.
fn tidy(counts: &[RangeInclusive<u32>], own: u32, most: u32) -> Vec<RangeInclusive<u32>> {
    let lowered = |run: &RangeInclusive<u32>| {
        Some(run.start().saturating_sub(own)..=run.end().checked_sub(own)?.min(most))
    };
    let mut runs: Vec<_> = counts.iter().filter(|run| !run.is_empty()).filter_map(lowered).collect();
    runs.retain(|run| !run.is_empty());
    runs.sort_by_key(|run| *run.start());
    runs.dedup_by(|run, kept| {
        let touches = *run.start() <= kept.end() + 1;
        if touches {
            *kept = *kept.start()..=*kept.end().max(run.end());
        }
        touches
    });
    runs
}
