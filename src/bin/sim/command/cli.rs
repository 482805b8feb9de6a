//! The whole command line, and the way from it to one command.

use clap::error::{ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use sim_model::wording::printable;
use sim_model::{Cancel, Error, Result};

use super::{analyze, check, completions, grade, manual, menu, random, rules, run, scale, watch};
use crate::console;
use crate::status::Status;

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
struct Cli {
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
    /// Run a class of programs, and write one table of their results
    Grade(grade::Arguments),
    /// Say what becomes of a pattern
    Analyze(analyze::Arguments),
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

pub fn parse_and_run(cancel: &Cancel) -> Result<Status> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return answer(error),
    };
    let done = |result: Result<()>| result.map(|()| Status::Done);
    match cli.command {
        None => cli.run.run(cancel),
        Some(Command::Watch(arguments)) => done(arguments.run(cancel)),
        Some(Command::Menu(arguments)) => done(arguments.run(cancel)),
        Some(Command::Random(arguments)) => done(arguments.run(cancel)),
        Some(Command::Check(arguments)) => arguments.run(cancel).map_err(Error::failing_on_lack_of_memory),
        Some(Command::Grade(arguments)) => arguments.run(cancel).map_err(Error::failing_on_lack_of_memory),
        Some(Command::Analyze(arguments)) => arguments.run(cancel),
        Some(Command::Scale(arguments)) => arguments.run(cancel),
        Some(Command::Rules(arguments)) => done(arguments.run()),
        Some(Command::Completions(arguments)) => done(arguments.run(Cli::command())),
        Some(Command::Manual(arguments)) => done(arguments.run(Cli::command())),
    }
}

/// Prints the help, the version, or what is wrong with the arguments.
fn answer(mut error: clap::Error) -> Result<Status> {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return console::print(Cli::command().render_help().to_string()).map(|()| Status::Done);
    } else if !error.use_stderr() {
        error.exit();
    }
    let is_main_job =
        std::env::args_os().nth(1).is_none_or(|first| Cli::command().find_subcommand(first).is_none());
    if is_main_job && super::ranks::leaves_refusal_to_first_rank() {
        return Ok(Status::Refused);
    }
    // clap quotes the bad argument as it was typed, in the message and in its tips.
    let context: Vec<_> = error.context().map(|(kind, value)| (kind, value.clone())).collect();
    let is_unsafe =
        |value: &ContextValue| matches!(value, ContextValue::String(text) if printable(text) != *text);
    let has_unsafe_text = context.iter().any(|(_, value)| is_unsafe(value));
    for (kind, value) in context {
        match value {
            ContextValue::String(text) => _ = error.insert(kind, ContextValue::String(printable(&text))),
            ContextValue::StyledStrs(_) if has_unsafe_text => _ = error.remove(kind),
            _ => {}
        }
    }
    error.exit()
}
