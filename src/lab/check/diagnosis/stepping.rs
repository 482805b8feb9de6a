//! A way to go through a grid, right or wrong: which cells are stepped, and what each of them sees.

use std::ops::Range;

use sim_model::Topology;

/// What a program finds at an index off the grid, along one axis.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Boundary {
    #[default]
    Dead,
    Wrap,
    /// As in Python, where -1 is the last index, and the one after the last is an error.
    NegativeIndex,
    Nearest,
}

impl Boundary {
    /// `None` for twisted edges.
    pub fn of(edges: Topology) -> Option<Boundary> {
        (!edges.is_twisted()).then_some(if edges == Topology::Wrap { Boundary::Wrap } else { Boundary::Dead })
    }

    pub fn locate(self, len: usize, index: isize) -> Option<usize> {
        let len = len as isize;
        match self {
            _ if (0..len).contains(&index) => Some(index as usize),
            Boundary::Wrap => Some(index.rem_euclid(len) as usize),
            Boundary::NegativeIndex if (-len..0).contains(&index) => Some((index + len) as usize),
            Boundary::Nearest => Some(index.clamp(0, len - 1) as usize),
            Boundary::Dead | Boundary::NegativeIndex => None,
        }
    }

    pub fn joins_ends(self) -> bool {
        matches!(self, Boundary::Wrap | Boundary::NegativeIndex)
    }
}

/// What a band sees where no halo rows come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Beyond {
    DeadCells,
    StartingRows,
    OwnOtherEnd,
}

/// Whether a torus's first and last rows lose sight of each other too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seam {
    Cut,
    /// A single worker wraps by itself.
    CutBetweenBands,
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LostHalos {
    pub above: bool,
    pub below: bool,
    pub beyond: Beyond,
    pub seam: Seam,
}

/// One entry of a rule's table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub state: u8,
    pub sum: i32,
    pub outer: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stepping {
    pub row_rim: Boundary,
    pub col_rim: Boundary,
    /// Within its band, a cell sees the new states of the cells before it.
    pub in_place: bool,
    pub lost_halos: Option<LostHalos>,
    /// The outermost rows and columns stay as they are.
    pub skips_border: bool,
    /// Rows that are in no band die, where otherwise they stay as they are.
    pub clears_leftovers: bool,
    pub wrong_entry: Option<(Entry, u8)>,
}

/// A row as a cell sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    Dead,
    Starting(usize),
    Old(usize),
    New(usize),
}

impl Stepping {
    /// The right way.
    pub fn with(boundary: Boundary) -> Stepping {
        Stepping { row_rim: boundary, col_rim: boundary, ..Stepping::default() }
    }

    /// What the cells of `row`, which is in `band`, see `south` rows further down.
    pub fn seen(&self, rows: usize, band: &Range<usize>, row: usize, south: isize) -> Seen {
        let index = row as isize + south;
        let source = self.row_rim.locate(rows, index);
        let is_in_band = (band.start as isize..band.end as isize).contains(&index);
        if let Some(lost) = self.lost_halos.filter(|lost| if south < 0 { lost.above } else { lost.below })
            && !is_in_band
        {
            let seam_is_whole =
                lost.seam == Seam::Whole || lost.seam == Seam::CutBetweenBands && band.len() == rows;
            match lost.beyond {
                _ if seam_is_whole && !(0..rows as isize).contains(&index) => {}
                Beyond::DeadCells => return Seen::Dead,
                Beyond::StartingRows => return source.map_or(Seen::Dead, Seen::Starting),
                Beyond::OwnOtherEnd => {
                    let within = (index - band.start as isize).rem_euclid(band.len() as isize);
                    return Seen::Old(band.start + within as usize);
                }
            }
        }
        match source {
            Some(source) if self.in_place && (band.start..=row).contains(&source) => Seen::New(source),
            source => source.map_or(Seen::Dead, Seen::Old),
        }
    }
}

/// A rectangle of a grid.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Region {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}
