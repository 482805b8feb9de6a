//! Tells ships from the rest of a pattern, so that a picture can let them go.
//!
//! This only chooses what is shown, so it may miss a ship that is large or slow.

use rustc_hash::FxHashMap;
use sim_model::Result;
use sim_model::grid::{Rect, Run, Sparse};

use super::clusters::Envelope;
use super::universe::{Moment, Shift, Universe};

/// The largest cluster, in runs, and the longest period that are tried.
const LARGEST_SHIP: usize = 256;
const LONGEST_PERIOD: u64 = 64;
const MOST_SHAPES: usize = 1 << 16;

/// A ship's move in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub period: u64,
    pub shift: Shift,
}

impl Motion {
    /// That of a pattern which is a spaceship, with a period of `longest` at most.
    pub fn of(universe: &Universe, start: &Moment, longest: u64) -> Result<Option<Motion>> {
        let (mut replay, population) = (universe.replay(start)?, start.cells.population());
        for period in 1..=longest {
            let generation = start.generation + period;
            match replay.population_at(generation)? {
                now if now == 0 || now > 8 * population + 64 => break,
                now if now != population => continue,
                _ => {}
            }
            if let Some(shift) = universe.repeat(start, &replay.moment_at(generation)?) {
                return Ok((shift != (0, 0)).then_some(Motion { period, shift }));
            }
        }
        Ok(None)
    }

    /// How far it gets in so many generations, to the nearest cell.
    pub fn after(self, generations: u64) -> Shift {
        let (time, period) = (i128::from(generations), i128::from(self.period));
        let along = |cells: i64| (2 * i128::from(cells) * time + period).div_euclid(2 * period) as i64;
        (along(self.shift.0), along(self.shift.1))
    }
}

pub struct ShipSpotter {
    universe: Universe,
    /// Whether the cluster with this fingerprint is a ship.
    known: FxHashMap<u64, bool>,
}

impl ShipSpotter {
    pub fn new(universe: Universe) -> ShipSpotter {
        ShipSpotter { universe, known: FxHashMap::default() }
    }

    /// `frame`, widened to hold all of `now` but its ships. A ship that doesn't escape flies from one
    /// event to another, so a frame around all the events holds its path too.
    pub fn widen(&mut self, mut frame: Rect, now: &Moment) -> Result<Rect> {
        if frame.union(now.cells.bounds()) == frame {
            return Ok(frame);
        }
        let mut envelope = Envelope::new(&self.universe);
        envelope.add(&now.cells);
        for runs in envelope.clusters().split(&now.cells) {
            let wider = runs.iter().map(|run| Rect { origin: run.start, rows: 1, cols: run.len });
            let wider = wider.fold(frame, Rect::union);
            if wider != frame && !self.is_ship(now.generation, &runs)? {
                frame = wider;
            }
        }
        Ok(frame)
    }

    fn is_ship(&mut self, generation: u64, runs: &[Run]) -> Result<bool> {
        if runs.len() > LARGEST_SHIP {
            return Ok(false);
        }
        let shape = self.universe.fingerprint(generation, runs.iter().copied());
        if let Some(&is_ship) = self.known.get(&shape) {
            return Ok(is_ship);
        }
        let mut cells = Sparse::new();
        runs.iter().try_for_each(|run| cells.set_run(run.start, run.len, run.state))?;
        let is_ship = Motion::of(&self.universe, &Moment { generation, cells }, LONGEST_PERIOD)?.is_some();
        if self.known.len() == MOST_SHAPES {
            self.known.clear();
        }
        self.known.insert(shape, is_ship);
        Ok(is_ship)
    }
}
