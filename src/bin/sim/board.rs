//! A simulation that is looked at after every generation, as `watch` and `menu` do.

use sim_engine::Simulation;
use sim_engine::analyze::objects::{Moment, ShipSpotter, Universe};
use sim_engine::analyze::{Analyzer, Outcome, Verdict};
use sim_engine::bands::Settings;
use sim_io::format::{Metadata, ReadOptions, Source};
use sim_model::grid::{Grid, Point, Rect};
use sim_model::{Cancel, Result};

/// The dead cells around a pattern in a printed frame, when the frame is chosen.
const MARGIN: usize = 4;
/// The most rows or columns of the plane in a printed frame.
pub const LONGEST_FRAME: usize = 2000;

pub struct Board {
    pub metadata: Metadata,
    pub now: Moment,
    /// Where a bounded grid lies.
    pub area: Option<Rect>,
    /// What should be in view: a bounded grid, a spaceship, or all that a pattern has done less its ships.
    pub subject: Rect,
    /// What is printed. It stays put for as long as the subject is inside.
    pub frame: Rect,
    simulation: Simulation,
    analyzer: Analyzer,
    spotter: ShipSpotter,
}

pub fn open(source: &Source, options: &ReadOptions, cancel: &Cancel) -> Result<Simulation> {
    Simulation::read(source, options, Settings::in_process(cancel), &mut |_| Ok(()))
}

pub fn middle(rect: Rect) -> Point {
    rect.origin.moved((rect.cols / 2) as i64, (rect.rows / 2) as i64)
}

/// A rectangle of this size around `middle`.
pub fn around(middle: Point, rows: usize, cols: usize) -> Rect {
    Rect { origin: middle.moved(-((cols / 2) as i64), -((rows / 2) as i64)), rows, cols }
}

impl Board {
    /// For a run of so many `generations`, or of no end.
    pub fn new(mut simulation: Simulation, generations: Option<u64>) -> Result<Board> {
        let (universe, now) = (Universe::of(&simulation), Moment::of(&mut simulation)?);
        let subject = universe.area.unwrap_or_else(|| now.cells.bounds());
        Ok(Board {
            metadata: simulation.metadata().clone(),
            now,
            area: universe.area,
            subject,
            frame: universe.area.unwrap_or(subject.grown(MARGIN)),
            analyzer: Analyzer::new(&mut simulation, generations)?,
            spotter: ShipSpotter::new(universe),
            simulation,
        })
    }

    pub fn generation(&self) -> u64 {
        self.now.generation
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.analyzer.verdict()
    }

    pub fn advance(&mut self) -> Result<()> {
        self.simulation.step(1)?;
        self.now = Moment::of(&mut self.simulation)?;
        let was_known = self.verdict().is_some();
        self.analyzer.observe(&mut self.simulation)?;
        if self.area.is_some() {
            return Ok(());
        }
        self.subject = match self.verdict().map(|verdict| verdict.outcome) {
            Some(Outcome::Spaceship) => {
                // It keeps the size of the ship's largest phase, or the zoom might flicker.
                let bounds = self.now.cells.bounds();
                let least = if was_known { self.subject } else { bounds };
                around(middle(bounds), bounds.rows.max(least.rows), bounds.cols.max(least.cols))
            }
            _ => self.spotter.widen(self.subject, &self.now)?,
        };
        if self.frame.union(self.subject) != self.frame {
            let Rect { rows, cols, .. } = self.subject.grown(MARGIN);
            self.frame = around(middle(self.subject), rows.max(self.frame.rows), cols.max(self.frame.cols));
        }
        Ok(())
    }

    /// The simulation itself, to save it.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Whether the frame is too large to print whole.
    pub fn is_cut(&self) -> bool {
        self.area.is_none() && self.frame.rows.max(self.frame.cols) > LONGEST_FRAME
    }

    /// The frame, a line a row.
    pub fn spelled(&self, symbols: &[char]) -> Result<String> {
        let Rect { origin, rows, cols } = self.frame;
        let longest = if self.is_cut() { LONGEST_FRAME } else { usize::MAX };
        Ok(self.now.cells.window(origin, rows.min(longest), cols.min(longest))?.spelled(symbols))
    }

    /// The frame, and any live cells outside it.
    pub fn whole(&self) -> Result<Grid> {
        let Rect { origin, rows, cols } = self.frame.union(self.now.cells.bounds());
        self.now.cells.window(origin, rows, cols)
    }

    /// `.` and `*` for Life, and otherwise the symbols of the file or the rule.
    pub fn symbols(&self) -> Vec<char> {
        match self.metadata.symbols.characters() {
            Some(symbols) if symbols != ['0', '1'] && !self.metadata.rule.is_life() => symbols,
            _ => ['.', '*']
                .into_iter()
                .chain(std::iter::repeat('+'))
                .take(self.metadata.rule.transition.states())
                .collect(),
        }
    }
}
