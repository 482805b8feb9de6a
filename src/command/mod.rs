//! The command line: one module a command, each with its own arguments.

mod arguments;
mod check;
mod completions;
mod manual;
mod menu;
mod random;
mod rules;
mod run;
mod scale;
mod watch;

use clap::{Parser, Subcommand};

use crate::error::Result;
use crate::system::interrupts::Interrupts;

const EXAMPLES: &str = "\
Examples:
  sim -i in.txt -o out.txt -p 16       100 generations on 16 worker processes
  sim -i gun.rle -o gun.gif -g 120     a Life pattern as an animation
  sim -i in.txt -o out.rle -g 0        convert between formats
  sim scale                            how does it scale on this machine?

Exit codes: 0 done, 1 wrong result, 2 bad usage or input, 3 the run failed.";

/// Run a cellular automaton on many processes: 100 generations of IN, written to OUT.
#[derive(Parser)]
#[command(
    name = "sim",
    version,
    override_usage = "sim -i IN -o OUT [-p N] [OPTIONS]\n       sim COMMAND [ARGUMENTS]",
    after_help = EXAMPLES,
    max_term_width = 110,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Animate a board in the terminal
    Watch(watch::Arguments),
    /// Generate, display, load, advance and save boards from a menu
    Menu(menu::Arguments),
    /// Write a seeded starting grid
    Random(random::Arguments),
    /// Compare an output with the right one, and explain the difference
    Check(check::Arguments),
    /// Run a process-count scaling experiment
    Scale(scale::Arguments),
    /// List the built-in rules, or print one
    Rules(rules::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Write the manual pages into a folder
    #[command(name = "__manual", hide = true)]
    Manual(manual::Arguments),
}

impl Cli {
    pub fn run(self, interrupts: &Interrupts) -> Result<()> {
        match self.command {
            None => self.run.run(interrupts),
            Some(Command::Watch(arguments)) => arguments.run(interrupts),
            Some(Command::Menu(arguments)) => arguments.run(interrupts),
            Some(Command::Random(arguments)) => arguments.run(interrupts),
            Some(Command::Check(arguments)) => arguments.run(interrupts),
            Some(Command::Scale(arguments)) => arguments.run(interrupts),
            Some(Command::Rules(arguments)) => arguments.run(),
            Some(Command::Completions(arguments)) => arguments.run(),
            Some(Command::Manual(arguments)) => arguments.run(),
        }
    }
}
