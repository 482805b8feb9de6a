//! Moves a band's boundaries: it compares loads with the neighbours, and hands rows over. `balance.rs` decides.

use std::io;
use std::ops::Range;
use std::time::Duration;

use sim_kernel::{CompiledRule, RowBuffer};

use super::balance::{Boundary, Load, LoadBytes};
use super::shape::BandShape;
use crate::halo::Side::{self, North, South};
use crate::halo::{BySide, Neighbours};

/// Moving rows takes as long as stepping a band once or twice, so there must be this many generations between moves.
const GENERATIONS_A_MOVE: u64 = 8;
/// A folded band has to be folded anew, which takes as long as some hundreds of generations.
const GENERATIONS_A_MOVE_WHEN_FOLDED: u64 = 2048;

/// One worker's part in balancing the load.
pub struct Balancer {
    /// This is `None` on a side where the boundary can't move.
    boundaries: BySide<Option<Boundary>>,
    rows_to_keep: usize,
    /// The most generations that the next sweep may take.
    longest_sweep: u64,
}

impl Balancer {
    pub fn new(rule: &CompiledRule, shape: BandShape) -> Balancer {
        let generations =
            if shape.blocking.is_folded { GENERATIONS_A_MOVE_WHEN_FOLDED } else { GENERATIONS_A_MOVE };
        // A whole sweep of a large band can be a quarter of the run. So the first is short, to tell the speeds early.
        let first_sweep = GENERATIONS_A_MOVE.next_multiple_of(shape.blocking.halo_depth as u64);
        Balancer {
            longest_sweep: if shape.movable.contains(&true) { first_sweep } else { u64::MAX },
            boundaries: shape.movable.map(|is_movable| is_movable.then(|| Boundary::new(generations))),
            rows_to_keep: shape.blocking.rows_to_keep(rule),
        }
    }

    /// How many of the `remaining` generations may be stepped at once. That is the same for all workers.
    pub fn allowed_generations(&self, remaining: u64) -> u64 {
        remaining.min(self.longest_sweep)
    }

    /// Notes that this worker took so much `time` to step so many `rows` by so many `generations`.
    pub fn add_work(&mut self, rows: usize, generations: u64, time: Duration) {
        self.longest_sweep = u64::MAX;
        for boundary in self.boundaries.iter_mut().flatten() {
            boundary.add_work(rows, generations, time);
        }
    }

    /// Compares loads on each side where that is due, and returns the rows of the grid that the band should have.
    pub fn wanted_rows(&mut self, shape: BandShape, neighbours: &mut Neighbours) -> io::Result<Range<usize>> {
        let mut rows = shape.rows_of_grid();
        let own_loads = Side::BOTH.map(|side| self.load_if_due(shape, side));
        if own_loads == [None, None] {
            return Ok(rows);
        }
        let their_loads = exchange_loads(own_loads, neighbours)?;
        if let (Some(boundary), Some(own_load)) = (&mut self.boundaries[North], own_loads[North]) {
            rows.start = rows.start.wrapping_add_signed(boundary.compare(their_loads[North], own_load));
        }
        if let (Some(boundary), Some(own_load)) = (&mut self.boundaries[South], own_loads[South]) {
            rows.end = rows.end.wrapping_add_signed(boundary.compare(own_load, their_loads[South]));
        }
        Ok(rows)
    }

    fn load_if_due(&self, shape: BandShape, side: Side) -> Option<Load> {
        let boundary = self.boundaries[side].as_ref().filter(|boundary| boundary.is_due())?;
        // Both boundaries may move at once, so each is offered only its share of what the band can give or take.
        let movable_boundaries = self.boundaries.iter().flatten().count();
        Some(Load {
            rows: shape.rows as u64,
            can_give: (shape.rows.saturating_sub(self.rows_to_keep) / movable_boundaries) as u64,
            can_take: ((shape.most_rows - shape.rows) / movable_boundaries) as u64,
            movable_boundaries: movable_boundaries as u64,
            ..boundary.work_done()
        })
    }
}

/// Sends each of `loads` to its side, and returns the answers. Where there is no load, the answer is all zeros.
fn exchange_loads(loads: BySide<Option<Load>>, neighbours: &mut Neighbours) -> io::Result<BySide<Load>> {
    let [north_len, south_len] = loads.map(|load| if load.is_some() { size_of::<LoadBytes>() } else { 0 });
    let [to_north, to_south] = loads.map(|load| load.unwrap_or_default().to_bytes());
    let mut from_north = LoadBytes::default();
    let mut from_south = LoadBytes::default();
    neighbours.meter.start_waiting();
    neighbours.transfer(
        [&to_north.as_flattened()[..north_len], &to_south.as_flattened()[..south_len]],
        [&mut from_north.as_flattened_mut()[..north_len], &mut from_south.as_flattened_mut()[..south_len]],
    )?;
    neighbours.meter.stop_waiting()?;
    Ok([Load::from_bytes(from_north), Load::from_bytes(from_south)])
}

/// How many rows cross each end of a band in one move. At each end, they go one way or not at all.
#[derive(Clone, Copy)]
pub struct Handover {
    pub given: BySide<usize>,
    pub taken: BySide<usize>,
}

impl Handover {
    /// The handover that turns a band of the grid's rows `old` into one of the rows `new`. The two must overlap.
    pub fn between(old: &Range<usize>, new: &Range<usize>) -> Handover {
        assert!(old.start.max(new.start) < old.end.min(new.end));
        Handover {
            given: [new.start.saturating_sub(old.start), old.end.saturating_sub(new.end)],
            taken: [old.start.saturating_sub(new.start), new.end.saturating_sub(old.end)],
        }
    }

    /// Carries it out on `cells`, in which the band has the `band_rows`, and returns where the band is then.
    ///
    /// The buffer first grows by the rows to be taken, and afterwards shrinks by those that were given. So rows
    /// travel from and to where they lie. Its halos keep their size, but not their cells.
    pub fn apply(
        self,
        cells: &mut RowBuffer,
        band_rows: Range<usize>,
        neighbours: &mut Neighbours,
    ) -> io::Result<Range<usize>> {
        let Handover { given, taken } = self;
        let south_halo = cells.rows() - band_rows.end;
        cells.resize(cells.rows() + taken[North] + taken[South]);
        let old_rows = band_rows.start + taken[North]..band_rows.end + taken[North];
        if taken[North] > 0 {
            cells.copy_rows(band_rows.clone(), old_rows.start);
        }

        let stride = cells.size().stride();
        let parts = cells.split(old_rows.clone());
        let to_north = &parts.middle[..given[North] * stride];
        let to_south = &parts.middle[(old_rows.len() - given[South]) * stride..];
        let from_north = &mut parts.above[band_rows.start * stride..];
        let from_south = &mut parts.below[..taken[South] * stride];
        neighbours.transfer([to_north, to_south], [from_north, from_south])?;

        let new_rows = band_rows.start + given[North]..old_rows.end + taken[South] - given[South];
        if given[North] > 0 {
            cells.copy_rows(new_rows.clone(), band_rows.start);
        }
        let end = band_rows.start + new_rows.len();
        cells.resize(end + south_halo);
        Ok(band_rows.start..end)
    }
}
