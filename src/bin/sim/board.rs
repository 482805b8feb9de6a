//! A simulation that is looked at after every step, as `watch` and `menu` do.

mod analysis;
mod scene;
mod setup;

pub use analysis::{Analysis, MOST_TURNS, Verdict};
pub use scene::Scene;
pub use setup::Setup;

use sim_engine::analyze::{Automaton, Fate, ShipSpotter};
use sim_engine::{Settings, Simulation};
use sim_io::format::{ReadOptions, Source};
use sim_model::grid::{Grid, Point, Rect};
use sim_model::{Cancel, Result};

/// How many dead cells a printed frame has around the pattern, at the time when the frame is chosen.
const MARGIN: usize = 4;
/// The most rows or columns of the plane that a printed frame shows.
pub const LONGEST_FRAME: usize = 2000;

/// A simulation, a copy of its cells, and the choice of which of them to print.
pub struct Board {
    pub setup: Setup,
    now: Scene,
    /// What is printed. It stays put for as long as the subject is inside.
    frame: Rect,
    simulation: Simulation,
    analysis: Analysis,
    spotter: ShipSpotter,
}

/// Starts a simulation of a file in this thread.
pub fn open(source: &Source, options: &ReadOptions, cancel: &Cancel) -> Result<Simulation> {
    Simulation::open(source, options, Settings::in_process(cancel))
}

/// The cell in the middle of `rect`.
pub fn middle(rect: Rect) -> Point {
    rect.origin.moved((rect.cols / 2) as i64, (rect.rows / 2) as i64)
}

/// A rectangle of this size around `middle`.
fn around(middle: Point, rows: usize, cols: usize) -> Rect {
    Rect { origin: middle.moved(-((cols / 2) as i64), -((rows / 2) as i64)), rows, cols }
}

impl Board {
    /// Starts to follow a run up to its `last_generation`, or one without an end.
    pub fn new(mut simulation: Simulation, last_generation: Option<u64>) -> Result<Board> {
        let setup = Setup::of(&simulation);
        let now = Scene::first(&mut simulation)?;
        let mut analysis = Analysis::new(&setup, &now, last_generation, simulation.cancel());
        analysis.follow(now.generation());
        Ok(Board {
            frame: setup.area.unwrap_or(now.subject.grown(MARGIN)),
            spotter: ShipSpotter::new(Automaton::of(&simulation)),
            setup,
            now,
            simulation,
            analysis,
        })
    }

    pub fn generation(&self) -> u64 {
        self.now.generation()
    }

    /// What has become of the pattern, once that is known.
    pub fn fate(&self) -> Option<&Fate> {
        self.analysis.fate_at(self.generation())
    }

    /// Steps by so many `generations`.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.simulation.step(generations)?;
        let generation = self.simulation.generation();
        self.analysis.follow(generation);
        self.now =
            self.now.later(&mut self.simulation, self.analysis.fate_at(generation), &mut self.spotter)?;

        let subject = self.now.subject;
        if self.frame.union(subject) != self.frame {
            let Rect { rows, cols, .. } = subject.grown(MARGIN);
            self.frame = around(middle(subject), rows.max(self.frame.rows), cols.max(self.frame.cols));
        }
        Ok(())
    }

    /// The simulation itself, so that it can be saved.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Whether the frame is too large to print whole.
    pub fn is_cut(&self) -> bool {
        self.setup.area.is_none() && self.frame.rows.max(self.frame.cols) > LONGEST_FRAME
    }

    /// The frame as text, with a line for each row.
    pub fn frame_text(&self, symbols: &[char]) -> Result<String> {
        let mut frame = self.frame;
        if self.is_cut() {
            frame.rows = frame.rows.min(LONGEST_FRAME);
            frame.cols = frame.cols.min(LONGEST_FRAME);
        }
        Ok(self.now.checkpoint.cells.window(frame)?.to_text(symbols))
    }

    /// The frame, widened to hold any live cells outside it.
    pub fn whole(&self) -> Result<Grid> {
        let cells = &self.now.checkpoint.cells;
        cells.window(self.frame.union(cells.bounds()))
    }
}
