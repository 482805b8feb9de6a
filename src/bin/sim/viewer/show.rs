//! How the user wants to watch, and the plain way to show it.

use std::time::{Duration, Instant};

use sim_engine::{EngineChoice, Simulation};
use sim_model::Result;

use crate::board::{Board, LONGEST_FRAME};
use crate::console::{self, Console};

/// How the user wants to watch a pattern.
pub struct Show {
    pub engine: EngineChoice,
    /// How many generations a step has.
    pub step: u64,
    /// The time between two steps.
    pub delay: Duration,
    pub last_generation: Option<u64>,
    /// A note or a warning about the file, which stays on the screen.
    pub notice: Option<String>,
    /// Reads a number of generations as the command line does.
    pub parse_generations: fn(&str) -> std::result::Result<u64, &'static str>,
}

impl Show {
    /// No step goes beyond this generation.
    pub fn end(&self) -> u64 {
        self.last_generation.unwrap_or(u64::MAX)
    }

    /// The generation that a step from this one leads to.
    pub fn after(&self, generation: u64) -> u64 {
        generation.saturating_add(self.step).min(self.end())
    }
}

/// Prints whole frames one after another, with a blank line between them.
pub fn print_frames(simulation: Simulation, show: &Show, console: Console) -> Result<()> {
    let mut board = Board::new(simulation, show.last_generation)?;
    let symbols = board.setup.symbols();
    let mut has_noted_cut = false;
    // A bounded board is all there to see, but a frame of the plane hides that ships fly and leave.
    let mut must_note_fate = board.setup.area.is_none();
    loop {
        let next_frame_due = Instant::now() + show.delay;
        let generation = board.generation();
        let gap = if generation == 0 { "" } else { "\n" };
        console::print(format!("{gap}{}", board.frame_text(&symbols)?))?;
        if board.is_cut() && !has_noted_cut {
            console.note(format!("only the first {LONGEST_FRAME} rows and columns are shown"));
            has_noted_cut = true;
        }
        if must_note_fate && let Some(fate) = board.fate() {
            console.note(fate);
            must_note_fate = false;
        }
        if generation == show.end() {
            return Ok(());
        }
        board.advance(show.after(generation) - generation)?;
        std::thread::sleep(next_frame_due.saturating_duration_since(Instant::now()));
    }
}
