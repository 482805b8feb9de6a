//! The arguments that `check` and `grade` share, and the trials that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::{Regex, RegexBuilder};
use sim_io::format::{self, Cells, Format, Input, Metadata, ReadOptions, Source};
use sim_io::rule::builtin;
use sim_lab::check::{AnyGrid, Cases, Change, Trials};
use sim_lab::program::Template;
use sim_lab::workdir::Workdir;
use sim_model::wording::path_name;
use sim_model::{Result, refuse};

use crate::command::arguments::{self, InputArguments};
use crate::console::Console;
use crate::no_effect;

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
    /// The process counts for --command [default: 1,2,3,7]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = arguments::workers)]
    processes: Vec<usize>,
    /// Seconds that --command may take each time [default: 60]
    #[arg(long, value_name = "S", value_parser = arguments::seconds)]
    timeout: Option<Duration>,
    /// What --command must print on its standard output
    #[arg(long, value_name = "REGEX", requires = "command", value_parser = pattern)]
    expect_stdout: Option<Regex>,
    #[command(flatten)]
    read: InputArguments,
    #[command(flatten)]
    pub console: Console,
}

fn pattern(text: &str) -> std::result::Result<Regex, String> {
    // The last line is the cause. Those before it repeat the pattern, unescaped.
    let cause =
        |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
    RegexBuilder::new(text).multi_line(true).crlf(true).build().map_err(cause)
}

impl TrialArguments {
    pub fn options(&self) -> Result<ReadOptions> {
        self.read.options(self.input.first())
    }

    pub fn read(&self, path: &Path, options: &ReadOptions) -> Result<(Metadata, AnyGrid)> {
        self.accept(path, Source::open(path)?.read_cells(options)?, options)
    }

    /// Says what there is to say of the `input` that was read from `path`, and of the `given` options.
    pub fn accept(
        &self,
        path: &Path,
        input: Input<Cells>,
        given: &ReadOptions,
    ) -> Result<(Metadata, AnyGrid)> {
        self.console.tell(&input.notices);
        // Among several inputs, another may need the option.
        if self.input.len() <= 1 {
            self.console.warn_all(no_effect::in_reading(given, &input.metadata, None));
        }
        Ok((input.metadata, AnyGrid::of(input.cells).map_err(|error| error.about(path_name(path)))?))
    }

    /// For a check that runs no program.
    pub fn warn_of_program_options(&self) {
        for (option, is_given) in [("-p", !self.processes.is_empty()), ("--timeout", self.timeout.is_some())]
        {
            if is_given {
                self.console.warn(no_effect::warning(option, "there is no --command to run"));
            }
        }
    }

    pub fn generations(&self, metadata: &Metadata) -> u64 {
        metadata.generations_to_run(self.generations)
    }

    pub fn trials<'a>(&self, template: &mut Template, workdir: &'a Workdir) -> Result<Trials<'a>> {
        if self.expect_stdout.is_some() && !template.has("{output}") {
            refuse!(
                "--expect-stdout needs {{output}} in --command, as otherwise the standard output is the grid"
            );
        }
        // A single step shows which entries of the rule are wrong, so it goes first if it can.
        let generations = |metadata: &Metadata| match self.generations.or(metadata.generations) {
            None if template.has("{generations}") => vec![1, self.generations(metadata)],
            _ => vec![self.generations(metadata)],
        };
        let (options, mut cases) = (self.options()?, Cases::new(workdir));
        let mut inputs = Vec::new();
        for path in &self.input {
            inputs.push((path, self.read(path, &options)?));
        }
        // A slow program then times out as late as possible.
        inputs.sort_by_key(|(_, (_, cells))| cells.stored_cells());
        for (path, (metadata, cells)) in inputs {
            let is_reshaped =
                options.rows.or(options.cols).is_some() && metadata.style.unstated_size.is_none();
            let (is_verbatim, generations) = (path.is_file() && !is_reshaped, generations(&metadata));
            cases.add_given(path, is_verbatim, metadata, cells, &generations)?;
        }
        if self.input.is_empty() {
            let holds_ox = matches!(options.format, None | Some(Format::Matrix | Format::Rle));
            let mut metadata = options.new_metadata(if holds_ox { builtin::ox } else { builtin::life })?;
            if !metadata.topology.is_bounded() && options.format.is_none() {
                metadata.format = Format::Rle;
            }
            format::check_output(metadata.format, &metadata)?;
            let generations = generations(&metadata);
            cases.add_own(metadata, options.sides(), &generations)?;
        }
        match cases.change() {
            Some(Change::None) => {
                refuse!("the input comes back unchanged, so a program that only copies it would pass";
                    help: "give another input, or another number of generations with -g");
            }
            Some(Change::Position) => self.console.warn(
                "the input only moves, so an output must give its position to be right; \
                 with another -g, the cells alone may do",
            ),
            _ => {}
        }
        if let Some(note) = template.copy_user_files(&self.input, workdir)? {
            self.console.note(note);
        }
        let workers = match (template.has("{p}"), &self.processes[..]) {
            (true, []) => &USUAL_PROCESSES[..],
            (true, given) => given,
            (false, [] | [1]) => &[1],
            (false, _) => {
                self.console.warn(no_effect::warning("-p", "--command has no {p}"));
                &[1]
            }
        };
        Ok(Trials::new(cases, workers, self.timeout.unwrap_or(USUAL_TIMEOUT), self.expect_stdout.clone()))
    }
}
