//! Copies of a generation, which can be compared, and stepped without disturbing the simulation.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;
use sim_io::format::{Cells, Metadata};
use sim_model::grid::{Point, Rect, Run, Sparse};
use sim_model::{Cancel, Result, Topology};

use crate::bands::Settings;
use crate::simulation::Simulation;

/// Cells to the east, and to the south.
pub type Shift = (i64, i64);

/// The live cells of one generation.
#[derive(Clone)]
pub struct Moment {
    pub generation: u64,
    pub cells: Sparse,
}

impl Moment {
    pub fn of(simulation: &mut Simulation) -> Result<Moment> {
        let cells = match simulation.plane() {
            Some(plane) => plane.pattern()?.clone(),
            None => Sparse::from_grid(&simulation.cells()?)?,
        };
        Ok(Moment { generation: simulation.generation(), cells })
    }
}

/// How many cells aren't dead.
pub fn population(simulation: &mut Simulation) -> Result<u64> {
    Ok(simulation.populations()?[1..].iter().sum())
}

/// A simulation's rule and space, without its cells.
#[derive(Clone)]
pub struct Universe {
    metadata: Metadata,
    /// Where a bounded grid lies.
    pub area: Option<Rect>,
    pub cancel: Cancel,
}

impl Universe {
    pub fn of(simulation: &Simulation) -> Universe {
        Universe {
            metadata: simulation.metadata().clone(),
            area: simulation.size().map(|(rows, cols)| Rect {
                origin: Point::centring(rows, cols),
                rows,
                cols,
            }),
            cancel: simulation.settings.cancel.clone(),
        }
    }

    /// Cells that are farther apart than this have no neighbour in common.
    pub fn reach(&self) -> usize {
        2 * self.metadata.rule.transition.radius()
    }

    /// Whether space has no end along x, and along y. Only there is a moved pattern the same pattern.
    pub fn endless(&self) -> [bool; 2] {
        match self.metadata.topology {
            Topology::Plane => [true; 2],
            Topology::Strip { rows, cols, .. } => [cols == 0, rows == 0],
            _ => [false; 2],
        }
    }

    /// Whether a generation without live cells is the end.
    pub fn stays_empty(&self) -> bool {
        self.area.is_none() || self.metadata.rule.keeps_background()
    }

    /// Under B0 an infinite background may flash, and its cells are then stored inverted at odd
    /// generations. Only generations of one phase can be compared.
    pub fn phase(&self, generation: u64) -> u64 {
        if self.metadata.rule.flashes() && self.area.is_none() { generation % 2 } else { 0 }
    }

    /// The move that makes one list of runs into the other, if this space allows it.
    pub fn shift(&self, from: impl Iterator<Item = Run>, to: impl Iterator<Item = Run>) -> Option<Shift> {
        let (mut from, mut to) = (from.peekable(), to.peekable());
        let (old, new) = (self.anchor(from.peek()), self.anchor(to.peek()));
        let (east, south) = (new.x - old.x, new.y - old.y);
        from.map(|run| Run { start: run.start.moved(east, south), ..run }).eq(to).then_some((east, south))
    }

    /// How far the pattern has moved, if `later` repeats `earlier` cell for cell.
    pub fn repeat(&self, earlier: &Moment, later: &Moment) -> Option<Shift> {
        let is_in_phase = self.phase(earlier.generation) == self.phase(later.generation);
        is_in_phase.then(|| self.shift(earlier.cells.runs(), later.cells.runs()))?
    }

    /// A hash that is equal wherever [`shift`](Universe::shift) finds a move, in generations of one phase.
    pub fn fingerprint(&self, generation: u64, runs: impl Iterator<Item = Run>) -> u64 {
        let (mut runs, mut hasher) = (runs.peekable(), FxBuildHasher.build_hasher());
        let anchor = self.anchor(runs.peek());
        self.phase(generation).hash(&mut hasher);
        for Run { start, len, state } in runs {
            // The hasher is linear, and without this, moves of two objects could cancel out.
            (start.x - anchor.x, start.y - anchor.y, len, state, hasher.finish()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The point from which positions count: the first live cell, along the axes that have no end.
    fn anchor(&self, first: Option<&Run>) -> Point {
        let (start, [along_x, along_y]) = (first.map(|run| run.start).unwrap_or_default(), self.endless());
        Point { x: if along_x { start.x } else { 0 }, y: if along_y { start.y } else { 0 } }
    }

    /// Starts a second simulation at `moment`, in this thread.
    pub fn replay(&self, moment: &Moment) -> Result<Replay> {
        let cells = match self.area {
            Some(Rect { origin, rows, cols }) => Cells::Grid(moment.cells.window(origin, rows, cols)?),
            None => Cells::Sparse(moment.cells.clone()),
        };
        let generation = self.metadata.generation + moment.generation;
        let metadata = Metadata { generation, ..self.metadata.clone() };
        let simulation = Simulation::start(metadata, cells, Settings::in_process(&self.cancel))?;
        Ok(Replay { simulation, start: moment.generation })
    }
}

/// A copy of a simulation. It numbers the generations as the original does.
pub struct Replay {
    pub simulation: Simulation,
    start: u64,
}

impl Replay {
    pub fn step_to(&mut self, generation: u64) -> Result<()> {
        self.simulation.step(generation - self.start - self.simulation.generation())
    }

    /// Steps on to `generation`.
    pub fn moment_at(&mut self, generation: u64) -> Result<Moment> {
        self.step_to(generation)?;
        Ok(Moment { generation, ..Moment::of(&mut self.simulation)? })
    }

    /// Steps on to `generation`.
    pub fn population_at(&mut self, generation: u64) -> Result<u64> {
        self.step_to(generation)?;
        population(&mut self.simulation)
    }
}
