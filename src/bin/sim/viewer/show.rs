//! What is to be shown, and the plain way to show it.

use std::time::{Duration, Instant};

use sim_model::Result;

use crate::board::{Board, LONGEST_FRAME};
use crate::console::{self, Console};

pub struct Show {
    pub board: Board,
    pub delay: Duration,
    pub last_generation: Option<u64>,
    /// Something that the viewer should know.
    pub notice: Option<String>,
}

impl Show {
    pub fn is_over(&self) -> bool {
        self.last_generation == Some(self.board.generation())
    }
}

/// Prints whole frames, with a blank line between them.
pub fn plainly(mut show: Show, console: Console) -> Result<()> {
    let (symbols, mut was_cut) = (show.board.symbols(), false);
    // A bounded board is all there to see, while a frame of the plane hides that ships fly and leave.
    let mut owes_verdict = show.board.area.is_none();
    loop {
        let (due, board) = (Instant::now() + show.delay, &show.board);
        let gap = if board.generation() == 0 { "" } else { "\n" };
        console::print(gap.to_owned() + &board.spelled(&symbols)?)?;
        if board.is_cut() && !std::mem::replace(&mut was_cut, true) {
            console.note(format_args!("only the first {LONGEST_FRAME} rows and columns are shown"));
        }
        if let Some(verdict) = board.verdict().filter(|_| std::mem::take(&mut owes_verdict)) {
            console.note(verdict);
        }
        if show.is_over() {
            return Ok(());
        }
        show.board.advance()?;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
