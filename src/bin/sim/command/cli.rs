//! The whole command line, and the way from it to one command.
//!
//! The doc comments of `Cli` and of the commands are their texts in `--help`.

use std::mem::ManuallyDrop;

use clap::FromArgMatches;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use sim_model::wording::printable;
use sim_model::{Cancel, Error, Result};

use super::{analyze, check, completions, grade, manual, menu, random, ranks, rules, run, scale, watch};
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
    // Without a command, `sim` runs its main job.
    #[command(flatten)]
    main_job: run::RunArguments,
}

// A command's options are described only when it is named, so that the main job doesn't pay for them. A doc comment
// on a struct of arguments would then replace the command's line below, so those have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Animate a board in the terminal
    Watch(watch::WatchArguments),
    /// Generate, display, load, advance and save boards from a menu
    Menu(menu::MenuArguments),
    /// Write a seeded starting grid
    Random(random::RandomArguments),
    /// Compare an output with the right one, and explain the difference
    Check(check::CheckArguments),
    /// Run a class of programs, and write one table of their results
    Grade(grade::GradeArguments),
    /// Say what becomes of a pattern
    Analyze(analyze::AnalyzeArguments),
    /// Run a process-count scaling experiment
    Scale(Box<scale::ScaleArguments>),
    /// List the built-in rules, or print one
    Rules(rules::RulesArguments),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArguments),
    /// Write the manual pages into a folder
    #[command(name = "__manual", hide = true)]
    Manual(manual::ManualArguments),
}

/// Parses the command line, and runs the command that it names.
pub fn parse_and_run(cancel: &Cancel) -> Result<Status> {
    let cli = match parse() {
        Ok(cli) => cli,
        Err(error) => return print_help_or_refusal(error),
    };
    match cli.command {
        Some(command) => command.run(cancel),
        None => cli.main_job.run(cancel),
    }
}

/// Does what `Cli::try_parse` does, but never frees the description of the options. That is thousands of small blocks,
/// and a forked worker that allocates in the holes between them has to copy page after page.
fn parse() -> std::result::Result<Cli, clap::Error> {
    let mut description = ManuallyDrop::new(Cli::command());
    let matches = description.try_get_matches_from_mut(std::env::args_os())?;
    Cli::from_arg_matches(&matches).map_err(|error| error.format(&mut description))
}

impl Command {
    fn run(self, cancel: &Cancel) -> Result<Status> {
        match self {
            // These commands judge results or go on after a bad file, and so choose their own status.
            Command::Check(arguments) => {
                return arguments.run(cancel).map_err(Error::failing_on_lack_of_memory);
            }
            Command::Grade(arguments) => {
                return arguments.run(cancel).map_err(Error::failing_on_lack_of_memory);
            }
            Command::Analyze(arguments) => return arguments.run(cancel),
            Command::Scale(arguments) => return arguments.run(cancel),

            Command::Watch(arguments) => arguments.run(cancel)?,
            Command::Menu(arguments) => arguments.run(cancel)?,
            Command::Random(arguments) => arguments.run(cancel)?,
            Command::Rules(arguments) => arguments.run()?,
            Command::Completions(arguments) => arguments.run(Cli::command())?,
            Command::Manual(arguments) => arguments.run(Cli::command())?,
        }
        Ok(Status::Done)
    }
}

/// Prints the help, the version, or what is wrong with the arguments. To clap, all of these are errors.
fn print_help_or_refusal(mut error: clap::Error) -> Result<Status> {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        // A bare `sim` is taken as a question, where clap would treat it as a mistake.
        console::print(Cli::command().render_help().to_string())?;
        return Ok(Status::Done);
    }
    let is_mistake = error.use_stderr();
    if is_mistake {
        // Under `mpirun`, every rank has the same bad arguments, and one message is enough.
        if is_main_job() && ranks::leaves_refusal_to_first_rank() {
            return Ok(Status::Refused);
        }
        escape_quoted_arguments(&mut error);
    }
    error.exit()
}

/// Whether the command line names no command.
fn is_main_job() -> bool {
    match std::env::args_os().nth(1) {
        Some(first_argument) => Cli::command().find_subcommand(first_argument).is_none(),
        None => true,
    }
}

/// clap quotes a bad argument as it was typed, with any control characters that would act on a terminal. This
/// escapes them in the message, and drops the tips that would repeat them.
fn escape_quoted_arguments(error: &mut clap::Error) {
    let context: Vec<(ContextKind, ContextValue)> =
        error.context().map(|(kind, value)| (kind, value.clone())).collect();
    let needs_escaping = context.iter().any(|(_, value)| has_control_characters(value));
    if !needs_escaping {
        return;
    }
    for (kind, value) in context {
        match value {
            ContextValue::String(text) => {
                error.insert(kind, ContextValue::String(printable(&text)));
            }
            ContextValue::StyledStrs(_) => {
                error.remove(kind);
            }
            _ => {}
        }
    }
}

fn has_control_characters(value: &ContextValue) -> bool {
    matches!(value, ContextValue::String(text) if printable(text) != *text)
}
