//! A simulation that is looked at after every generation, as `watch` and `menu` do.

use sim_engine::analyze::{Analyzer, Automaton, Fate, Generation, Outcome, ShipSpotter};
use sim_engine::{Settings, Simulation};
use sim_io::format::{Metadata, ReadOptions, Source};
use sim_model::grid::{Grid, Point, Rect};
use sim_model::{Cancel, Result};

/// How many dead cells a printed frame has around the pattern, at the time when the frame is chosen.
const MARGIN: usize = 4;
/// The most rows or columns of the plane that a printed frame shows.
pub const LONGEST_FRAME: usize = 2000;

/// A simulation, a copy of its cells, and the choice of which of them to show.
pub struct Board {
    pub metadata: Metadata,
    pub now: Generation,
    /// Where the grid lies, if it is bounded.
    pub area: Option<Rect>,
    /// What should be in view: a bounded grid, a spaceship, or all that a pattern has done apart from its ships.
    pub subject: Rect,
    /// What is printed. It stays put for as long as the subject is inside.
    frame: Rect,
    simulation: Simulation,
    analyzer: Analyzer,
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
pub fn around(middle: Point, rows: usize, cols: usize) -> Rect {
    Rect { origin: middle.moved(-((cols / 2) as i64), -((rows / 2) as i64)), rows, cols }
}

impl Board {
    /// Starts to follow a run of so many `generations`, or one without an end.
    pub fn new(mut simulation: Simulation, generations: Option<u64>) -> Result<Board> {
        let area = simulation.area();
        let subject = simulation.bounds()?;
        Ok(Board {
            metadata: simulation.metadata().clone(),
            now: Generation::of(&mut simulation)?,
            area,
            subject,
            frame: area.unwrap_or(subject.grown(MARGIN)),
            analyzer: Analyzer::new(&mut simulation, generations)?,
            spotter: ShipSpotter::new(Automaton::of(&simulation)),
            simulation,
        })
    }

    pub fn generation(&self) -> u64 {
        self.now.number
    }

    /// What has become of the pattern, once that is known.
    pub fn fate(&self) -> Option<&Fate> {
        self.analyzer.fate()
    }

    /// Steps by one generation.
    pub fn advance(&mut self) -> Result<()> {
        let was_spaceship = self.is_spaceship();
        self.simulation.step(1)?;
        self.now = Generation::of(&mut self.simulation)?;
        self.analyzer.observe(&mut self.simulation)?;
        if self.area.is_some() {
            return Ok(());
        }

        if self.is_spaceship() {
            // The subject keeps the size of the ship's largest phase, or the zoom might flicker.
            let bounds = self.now.cells.bounds();
            let so_far = if was_spaceship { self.subject } else { bounds };
            self.subject = around(middle(bounds), bounds.rows.max(so_far.rows), bounds.cols.max(so_far.cols));
        } else {
            self.subject = self.spotter.widen(self.subject, &self.now)?;
        }
        if self.frame.union(self.subject) != self.frame {
            let Rect { rows, cols, .. } = self.subject.grown(MARGIN);
            self.frame = around(middle(self.subject), rows.max(self.frame.rows), cols.max(self.frame.cols));
        }
        Ok(())
    }

    fn is_spaceship(&self) -> bool {
        self.fate().is_some_and(|fate| fate.outcome == Outcome::Spaceship)
    }

    /// The simulation itself, so that it can be saved.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Whether the frame is too large to print whole.
    pub fn is_cut(&self) -> bool {
        self.area.is_none() && self.frame.rows.max(self.frame.cols) > LONGEST_FRAME
    }

    /// The frame as text, with a line for each row.
    pub fn frame_text(&self, symbols: &[char]) -> Result<String> {
        let Rect { origin, mut rows, mut cols } = self.frame;
        if self.is_cut() {
            rows = rows.min(LONGEST_FRAME);
            cols = cols.min(LONGEST_FRAME);
        }
        Ok(self.now.cells.window(origin, rows, cols)?.to_text(symbols))
    }

    /// The frame, widened to hold any live cells outside it.
    pub fn whole(&self) -> Result<Grid> {
        let Rect { origin, rows, cols } = self.frame.union(self.now.cells.bounds());
        self.now.cells.window(origin, rows, cols)
    }

    /// The symbol of each state. Those of the file or the rule are used, unless they are only 0 and 1 or the
    /// rule is Life.
    pub fn symbols(&self) -> Vec<char> {
        if let Some(symbols) = self.metadata.symbols.characters()
            && symbols != ['0', '1']
            && !self.metadata.rule.is_life()
        {
            return symbols;
        }
        let mut symbols = vec!['.', '*'];
        symbols.resize(self.metadata.rule.transition.states(), '+');
        symbols
    }
}
