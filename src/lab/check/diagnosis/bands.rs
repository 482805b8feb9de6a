//! The ways in which programs share rows among their workers.

use std::ops::Range;

use sim_engine::bands::even_bands;

/// Where the rows go that are left over from `rows / workers`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Split {
    /// One each to the first bands.
    ToTheFirst,
    ToTheLast,
    /// Band `i` starts at `i * rows / workers`.
    Spread,
    /// The height is rounded up, and the last bands go short.
    RoundedUp,
    ToNobody,
}

impl Split {
    pub const COMPLETE: [Split; 4] = [Split::ToTheFirst, Split::ToTheLast, Split::Spread, Split::RoundedUp];
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sharing {
    pub split: Split,
    /// For runs whose number of workers isn't known.
    pub assumed_workers: usize,
    /// Whether the program starts no more workers than there are rows.
    pub is_capped: bool,
}

impl Sharing {
    /// The bands that have rows, from the top down.
    pub fn bands(self, rows: usize, workers: Option<usize>) -> Vec<Range<usize>> {
        let workers =
            workers.unwrap_or(self.assumed_workers).min(if self.is_capped { rows } else { usize::MAX });
        let start = |band: usize| match self.split {
            Split::ToTheLast if band == workers => rows,
            Split::Spread => band * rows / workers,
            Split::RoundedUp => rows.min(band * rows.div_ceil(workers)),
            _ => band * (rows / workers),
        };
        let mut bands: Vec<Range<usize>> = match self.split {
            Split::ToTheFirst => even_bands(rows, workers).collect(),
            _ => (0..workers).map(|band| start(band)..start(band + 1)).collect(),
        };
        bands.retain(|band| !band.is_empty());
        bands
    }
}
