//! What is to be shown, and the plain way to show it.

use std::time::{Duration, Instant};

use sim_model::Result;

use crate::board::{Board, LONGEST_FRAME};
use crate::console::{self, Console};

/// A board, and how the user wants to watch it.
pub struct Show {
    pub board: Board,
    /// The time between two generations.
    pub delay: Duration,
    pub last_generation: Option<u64>,
    /// A note or a warning about the file, which stays on the screen.
    pub notice: Option<String>,
}

impl Show {
    pub fn is_over(&self) -> bool {
        self.last_generation == Some(self.board.generation())
    }
}

/// Prints whole frames one after another, with a blank line between them.
pub fn print_frames(mut show: Show, console: Console) -> Result<()> {
    let symbols = show.board.symbols();
    let mut has_noted_cut = false;
    // A bounded board is all there to see, but a frame of the plane hides that ships fly and leave.
    let mut must_note_fate = show.board.area.is_none();
    loop {
        let next_frame_due = Instant::now() + show.delay;
        let board = &show.board;
        let gap = if board.generation() == 0 { "" } else { "\n" };
        console::print(format!("{gap}{}", board.frame_text(&symbols)?))?;
        if board.is_cut() && !has_noted_cut {
            console.note(format!("only the first {LONGEST_FRAME} rows and columns are shown"));
            has_noted_cut = true;
        }
        if must_note_fate && let Some(fate) = board.fate() {
            console.note(fate);
            must_note_fate = false;
        }
        if show.is_over() {
            return Ok(());
        }
        show.board.advance()?;
        std::thread::sleep(next_frame_due.saturating_duration_since(Instant::now()));
    }
}
