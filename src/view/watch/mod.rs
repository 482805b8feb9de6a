//! The animation of `sim watch`.

mod census;
mod frame;
mod player;
mod screen;

use std::time::{Duration, Instant};

pub use player::on_terminal;

use crate::console::{self, Console};
use crate::error::Result;
use crate::game::Game;

const TOUCHES_BOX: &str = "the pattern touches the edge of its box; --rows and --cols give a larger one";

pub struct Show {
    pub game: Game,
    pub delay: Duration,
    pub last_generation: Option<u64>,
    /// Something that the viewer should know.
    pub notice: Option<String>,
}

impl Show {
    fn is_over(&self) -> bool {
        self.last_generation == Some(self.game.generation)
    }
}

/// Prints whole frames, with a blank line between them.
pub fn plainly(mut show: Show, console: Console) -> Result<()> {
    let (symbols, mut has_touched) = (show.game.symbols(), false);
    loop {
        let due = Instant::now() + show.delay;
        let gap = if show.game.generation == 0 { "" } else { "\n" };
        console::print(gap.to_owned() + &show.game.grid.spelled(&symbols))?;
        if show.is_over() {
            return Ok(());
        }
        if !has_touched && show.game.touches_its_box() {
            has_touched = true;
            console.note(format_args!("generation {}: {TOUCHES_BOX}", show.game.generation));
        }
        show.game.advance()?;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}
