//! `sim watch FILE`: animate a board in the terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::arguments::InputArguments;
use crate::console::Console;
use crate::error::Result;
use crate::format::{ReadOptions, Source};
use crate::game::Game;
use crate::system::interrupts::Interrupts;
use crate::view::watch::{self, Show};

#[derive(clap::Args)]
pub struct Arguments {
    /// The board to watch, or - for standard input
    file: PathBuf,
    /// Milliseconds between generations
    #[arg(long, value_name = "MS", default_value_t = 300)]
    delay: u32,
    /// Stop at this generation [default: go on until Ctrl-C]
    #[arg(short, long, value_name = "N")]
    generations: Option<u64>,
    /// Print whole frames one after another, as into a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    read: InputArguments,
    #[command(flatten)]
    console: Console,
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        // Nothing is written, so a board that lacks cells may as well be shown.
        let input = Source::open(&self.file)?.read(&ReadOptions { pad: true, ..self.read.options()? })?;
        input.remarks.tell(self.console);
        let show = Show {
            game: Game::new(input.scene, input.cells, self.generations)?,
            delay: Duration::from_millis(self.delay.into()),
            last_generation: self.generations,
            notice: input.remarks.warnings.into_iter().chain(input.remarks.notes).next_back(),
        };
        let can_redraw =
            io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
        if can_redraw && !self.plain {
            watch::on_terminal(show, self.console, interrupts)
        } else {
            watch::plainly(show, self.console)
        }
    }
}
