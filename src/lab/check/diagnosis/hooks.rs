//! The places where a program can go through a grid wrongly: which cells it steps, and what each of them sees.

use std::ops::Range;

use sim_model::transition::SumTable;
use sim_model::{EdgePair, Topology};

use crate::cover::TableEntry;

/// How a program differs from the reference. Each field but the first is one mistake.
#[derive(Clone, Copy, Default, Hash)]
pub struct Hooks {
    /// The true edges, which are dead or wrap.
    pub topology: Topology,
    pub wrong_edges: Option<WrongEdges>,
    /// There is no second grid, so a cell sees the new states of the cells before it in its band.
    pub in_place: bool,
    pub lost_halos: Option<LostHalos>,
    /// The outermost rows and columns stay as they are.
    pub skips_border: bool,
    /// Rows that are in no band die. Otherwise they stay as they are.
    pub clears_leftovers: bool,
    pub wrong_entry: Option<WrongEntry>,
}

/// A way to treat an index off the grid that no [`Topology`] has.
#[derive(Clone, Copy, Hash)]
pub enum WrongEdges {
    /// As in Python, index -1 is the last one, while there is nothing after the last.
    NegativeIndex,
    /// The same at one pair of edges. The other pair is right.
    NegativeIndexAt(EdgePair),
    /// One pair of edges wraps, and the other is dead.
    WrapsOnly(EdgePair),
    /// The nearest cell on the grid stands in for a neighbour off it.
    NearestCell,
}

/// Halo rows that never arrive.
#[derive(Clone, Copy, Hash)]
pub struct LostHalos {
    pub sides: LostSides,
    pub substitute: HaloSubstitute,
    pub seam: TorusSeam,
}

/// Which of its two halos a band lacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LostSides {
    Both,
    Above,
    Below,
}

/// What a band sees in place of a lost halo.
#[derive(Clone, Copy, Hash)]
pub enum HaloSubstitute {
    DeadCells,
    /// The halo is filled once, and never refreshed.
    StartingRows,
    /// The band wraps, as if it were a torus of its own.
    OwnOtherEnd,
}

/// Whether the first and the last row of a torus lose sight of each other too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TorusSeam {
    Cut,
    /// It is cut only if there are several bands, as a single worker wraps by itself.
    CutBetweenBands,
    Whole,
}

/// An entry of the rule's table that leads to a wrong state.
#[derive(Clone, Copy, Hash)]
pub struct WrongEntry {
    pub entry: TableEntry,
    pub next_state: u8,
}

/// A row of the grid, as it was at some time.
#[derive(Clone, Copy)]
pub struct SeenRow {
    pub row: usize,
    pub age: Age,
}

/// The generation that a row is taken from.
#[derive(Clone, Copy)]
pub enum Age {
    /// Generation 0.
    Starting,
    /// The one that is being read, which is the only right one.
    Old,
    /// The one that is being written.
    New,
}

impl Hooks {
    /// The hooks of a program that makes no mistake. Only a bounded grid with dead or wrapping edges has any.
    pub fn faultless(topology: Topology) -> Option<Hooks> {
        match topology {
            Topology::Dead | Topology::Wrap => Some(Hooks { topology, ..Hooks::default() }),
            _ => None,
        }
    }

    /// Which of `len` rows or columns are stepped.
    pub fn stepped(&self, len: usize) -> Range<usize> {
        if self.skips_border { 1..len - 1 } else { 0..len }
    }

    /// The row or column that is found at `index`, where `len` of them lie between the two `edges`.
    /// `None` stands for dead cells.
    pub fn locate(&self, edges: EdgePair, len: usize, index: isize) -> Option<usize> {
        let topology = match self.wrong_edges {
            Some(WrongEdges::NearestCell) => return Some(index.clamp(0, len as isize - 1) as usize),
            Some(WrongEdges::NegativeIndex) => return python_index(len, index),
            Some(WrongEdges::NegativeIndexAt(pair)) if pair == edges => return python_index(len, index),
            Some(WrongEdges::WrapsOnly(pair)) if pair == edges => Topology::Wrap,
            Some(WrongEdges::WrapsOnly(_)) => Topology::Dead,
            Some(WrongEdges::NegativeIndexAt(_)) | None => self.topology,
        };
        // These topologies treat rows and columns alike, so a grid of one column stands for both.
        let (found, _) = topology.locate(len, 1, index, 0)?;
        Some(found)
    }

    /// Whether a cell at one of the two `edges` sees the cells at the other.
    pub fn joins(&self, edges: EdgePair) -> bool {
        // That is so if, of two rows or columns, the one before the first is the last.
        self.locate(edges, 2, -1) == Some(1)
    }

    /// What the cells of `row`, which is in `band`, see `south` rows further down in a grid of so many `rows`.
    /// `None` stands for dead cells.
    pub fn seen_row(&self, rows: usize, band: &Range<usize>, row: usize, south: isize) -> Option<SeenRow> {
        let index = row as isize + south;
        let found = self.locate(EdgePair::TopAndBottom, rows, index);
        if let Some(lost) = self.lost_halos
            && lost.hides(rows, band, index)
        {
            return match lost.substitute {
                HaloSubstitute::DeadCells => None,
                HaloSubstitute::StartingRows => Some(SeenRow { row: found?, age: Age::Starting }),
                HaloSubstitute::OwnOtherEnd => {
                    let within_band = (index - band.start as isize).rem_euclid(band.len() as isize);
                    Some(SeenRow { row: band.start + within_band as usize, age: Age::Old })
                }
            };
        }
        let found = found?;
        let is_overwritten = self.in_place && (band.start..=row).contains(&found);
        Some(SeenRow { row: found, age: if is_overwritten { Age::New } else { Age::Old } })
    }

    /// The state that the program has for `entry` of the rule's `table`.
    #[inline]
    pub fn look_up(&self, table: &SumTable, entry: TableEntry) -> u8 {
        match self.wrong_entry {
            Some(wrong) if wrong.entry == entry => wrong.next_state,
            _ => entry.next_state(table),
        }
    }
}

impl LostHalos {
    /// Whether `band` lacks the row at `index`, which may lie off a grid of so many `rows`.
    fn hides(self, rows: usize, band: &Range<usize>, index: isize) -> bool {
        let is_above = index < band.start as isize;
        let is_below = index >= band.end as isize;
        let is_in_lost_halo = match self.sides {
            LostSides::Both => is_above || is_below,
            LostSides::Above => is_above,
            LostSides::Below => is_below,
        };
        let is_seam_whole = match self.seam {
            TorusSeam::Cut => false,
            TorusSeam::CutBetweenBands => band.len() == rows,
            TorusSeam::Whole => true,
        };
        let is_across_seam = index < 0 || index >= rows as isize;
        is_in_lost_halo && !(is_across_seam && is_seam_whole)
    }
}

/// The item that Python finds at `index` of a list of `len`. It is `None` where Python raises an error.
fn python_index(len: usize, index: isize) -> Option<usize> {
    let len = len as isize;
    let from_start = if index < 0 { index + len } else { index };
    if (0..len).contains(&from_start) { Some(from_start as usize) } else { None }
}
