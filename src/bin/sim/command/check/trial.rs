//! The arguments that `check` and `grade` share, and the trials that they describe.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::{Regex, RegexBuilder};
use sim_io::format::{self, Cells, Format, Input, Metadata, ReadOptions, Source};
use sim_io::rule::builtin;
use sim_lab::check::{AnyGrid, Cases, GridChange, Handover, Trials};
use sim_lab::program::{Placeholder, Template};
use sim_lab::workdir::Workdir;
use sim_model::wording::path_name;
use sim_model::{Result, refuse};

use crate::command::arguments::{self, InputArguments};
use crate::console::Console;
use crate::no_effect;

/// The defaults of `-p` and `--timeout`.
const USUAL_PROCESSES: [usize; 4] = [1, 2, 3, 7];
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct TrialArguments {
    /// The starting grid; with --command, any number of them
    #[arg(short, long, value_name = "IN", num_args = 1..)]
    pub input: Vec<PathBuf>,
    /// How many generations [default: the input's own, else 100]
    #[arg(short, long, value_name = "N")]
    generations: Option<u64>,
    /// The process counts for --command, such as 1-4,8 [default: 1,2,3,7]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = arguments::worker_range)]
    processes: Vec<RangeInclusive<usize>>,
    /// Seconds that --command may take each time [default: 60]
    #[arg(long, value_name = "S", value_parser = arguments::seconds)]
    timeout: Option<Duration>,
    /// What --command must print on its standard output
    #[arg(long, value_name = "REGEX", requires = "command", value_parser = parse_regex)]
    expect_stdout: Option<Regex>,
    #[command(flatten)]
    read: InputArguments,
    #[command(flatten)]
    pub console: Console,
}

/// Parses the value of `--expect-stdout`. In it, `^` and `$` match at the ends of each line.
fn parse_regex(text: &str) -> std::result::Result<Regex, String> {
    match RegexBuilder::new(text).multi_line(true).crlf(true).build() {
        Ok(regex) => Ok(regex),
        Err(error) => {
            // The last line is the cause. Those before it repeat the pattern, unescaped.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            Err(cause.replace("error: ", ""))
        }
    }
}

/// An input that has been read.
pub struct StartingGrid {
    pub metadata: Metadata,
    pub grid: AnyGrid,
}

impl TrialArguments {
    /// How the arguments say that inputs are to be read.
    pub fn options(&self) -> Result<ReadOptions> {
        self.read.options(self.input.first())
    }

    pub fn read(&self, path: &Path, options: &ReadOptions) -> Result<StartingGrid> {
        let input = Source::open(path)?.read_cells(options)?;
        self.accept(path, input, options)
    }

    /// Takes the `input` that was read from `path`. The user hears of its notices, and of any of the `given`
    /// options that had no effect.
    pub fn accept(&self, path: &Path, input: Input<Cells>, given: &ReadOptions) -> Result<StartingGrid> {
        self.console.tell(&input.notices);
        // Among several inputs, another may need the option.
        if self.input.len() <= 1 {
            self.console.warn_all(no_effect::in_reading(given, &input.metadata, None));
        }
        let grid = AnyGrid::of(input.cells).map_err(|error| error.about(path_name(path)))?;
        Ok(StartingGrid { metadata: input.metadata, grid })
    }

    /// Warns of the options that have no effect on a check that runs no program.
    pub fn warn_of_program_options(&self) {
        let reason = "there is no --command to run";
        if !self.processes.is_empty() {
            self.console.warn(no_effect::warning("-p", reason));
        }
        if self.timeout.is_some() {
            self.console.warn(no_effect::warning("--timeout", reason));
        }
    }

    /// The generations to run on an input with this `metadata`.
    pub fn generations(&self, metadata: &Metadata) -> u64 {
        metadata.generations_to_run(self.generations)
    }

    /// Prepares the inputs in `workdir`, and works out their right results.
    pub fn trials<'a>(&self, template: &mut Template, workdir: &'a Workdir) -> Result<Trials<'a>> {
        if self.expect_stdout.is_some() && !template.has(Placeholder::Output) {
            refuse!(
                "--expect-stdout needs {{output}} in --command, as otherwise the standard output is the grid"
            );
        }
        let process_counts = self.process_counts(template)?;
        let mut cases = Cases::new(workdir);
        if self.input.is_empty() {
            self.add_own_cases(&mut cases, template)?;
        } else {
            self.add_given_cases(&mut cases, template)?;
        }
        self.make_sure_that_a_copy_fails(&cases)?;
        if let Some(note) = Template::copy_user_files(&mut [template], &self.input, workdir)? {
            self.console.note(note);
        }
        let timeout = self.timeout.unwrap_or(USUAL_TIMEOUT);
        Ok(Trials::new(cases, &process_counts, timeout, self.expect_stdout.clone()))
    }

    fn add_given_cases(&self, cases: &mut Cases, template: &Template) -> Result<()> {
        let options = self.options()?;
        let mut inputs = Vec::new();
        for path in &self.input {
            inputs.push((path, self.read(path, &options)?));
        }
        // With the smallest input first, a slow program times out as late as possible.
        inputs.sort_by_key(|(_, start)| start.grid.stored_cells());

        let has_given_size = options.rows.is_some() || options.cols.is_some();
        for (path, StartingGrid { metadata, grid }) in inputs {
            // The file's own bytes won't do if they state another size, or came through a pipe.
            let is_resized = has_given_size && metadata.style.unstated_size.is_none();
            let handover =
                if path.is_file() && !is_resized { Handover::Verbatim } else { Handover::Rewritten };
            let generations = self.generations_to_try(&metadata, template);
            cases.add_given(path, handover, metadata, grid, &generations)?;
        }
        Ok(())
    }

    fn add_own_cases(&self, cases: &mut Cases, template: &Template) -> Result<()> {
        let options = self.options()?;
        let format_holds_ox = matches!(options.format, None | Some(Format::Matrix | Format::Rle));
        let usual_rule = if format_holds_ox { builtin::ox } else { builtin::life };
        let mut metadata = options.new_metadata(usual_rule)?;
        if !metadata.topology.is_bounded() && options.format.is_none() {
            metadata.format = Format::Rle;
        }
        format::check_output(metadata.format, &metadata)?;
        let generations = self.generations_to_try(&metadata, template);
        let [rows, cols] = options.sides();
        cases.add_own(metadata, rows, cols, &generations)
    }

    /// A single step shows which entries of the rule are wrong, so it goes first if the number is ours to choose.
    fn generations_to_try(&self, metadata: &Metadata, template: &Template) -> Vec<u64> {
        let is_stated = self.generations.is_some() || metadata.generations.is_some();
        if !is_stated && template.has(Placeholder::Generations) {
            vec![1, self.generations(metadata)]
        } else {
            vec![self.generations(metadata)]
        }
    }

    /// Refuses cases that a program would pass by copying its input, and warns if it nearly would.
    fn make_sure_that_a_copy_fails(&self, cases: &Cases) -> Result<()> {
        match cases.most_change() {
            Some(GridChange::None) => {
                refuse!("the input comes back unchanged, so a program that only copies it would pass";
                    help: "give another input, or another number of generations with -g");
            }
            Some(GridChange::Position) => self.console.warn(
                "the input only moves, so an output must give its position to be right; \
                 with another -g, the cells alone may do",
            ),
            Some(GridChange::Cells) | None => {}
        }
        Ok(())
    }

    /// The values of `-p` to try.
    fn process_counts(&self, template: &Template) -> Result<Vec<usize>> {
        let counts = arguments::counts_in(&self.processes);
        template.check_counts(&counts, "for a serial program, leave -p out")?;
        if !template.has(Placeholder::P) {
            if counts.iter().any(|&count| count != 1) {
                self.console.warn(no_effect::warning("-p", "--command has no {p}"));
            }
            return Ok(vec![1]);
        }
        Ok(if counts.is_empty() { USUAL_PROCESSES.to_vec() } else { counts })
    }
}
