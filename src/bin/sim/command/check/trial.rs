//! The arguments that `check` and `grade` share, and the test that they describe.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use regex::Regex;
use sim_io::format::{Cells, Input, Metadata, ReadOptions, Source};
use sim_lab::check::{
    AnyGrid, Demand, GivenInput, Handover, OwnGrids, Test, TestInputs, TestSettings, USUAL_SEED,
    USUAL_TIMEOUT, parse_banner,
};
use sim_lab::program::{Placeholder, Template};
use sim_lab::workdir::Workdir;
use sim_model::wording::path_name;
use sim_model::{Result, refuse};

use crate::command::arguments::{self, InputArguments};
use crate::console::Console;
use crate::no_effect;

#[derive(clap::Args)]
pub struct TrialArguments {
    /// The starting grid; with --command, any number of them
    #[arg(short, long, value_name = "IN", num_args = 1..)]
    pub input: Vec<PathBuf>,
    /// How many generations [default: the input's own, else 100]
    #[arg(short, long, value_name = "N", value_parser = arguments::generations)]
    generations: Option<u64>,
    /// The process counts for --command, such as 1-4,8 [default: 1,2,3,7]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = arguments::worker_range)]
    processes: Vec<RangeInclusive<usize>>,
    /// Seconds that --command may take each time [default: 60]
    #[arg(long, value_name = "S", value_parser = arguments::seconds)]
    timeout: Option<Duration>,
    /// What --command must print on its standard output
    #[arg(long, value_name = "REGEX", requires = "command", value_parser = parse_banner)]
    expect_stdout: Option<Regex>,
    #[command(flatten)]
    read: InputArguments,
    #[command(flatten)]
    pub console: Console,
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

    /// The test of `template` that the arguments describe. Its inputs are prepared in `workdir`.
    pub fn test(&self, template: Template, workdir: &Workdir) -> Result<Test> {
        if self.expect_stdout.is_some() && !template.has(Placeholder::Output) {
            refuse!(
                "--expect-stdout needs {{output}} in --command, as otherwise the standard output is the grid"
            );
        }
        let settings = TestSettings {
            name: None,
            generations: self.generations,
            workers: self.process_counts(&template)?,
            timeout: self.timeout.unwrap_or(USUAL_TIMEOUT),
            expected_stdout: self.expect_stdout.clone(),
            demand: Demand::default(),
            points: 1.0,
            is_hidden: false,
            template,
        };
        let test = Test::prepare(settings, self.inputs()?, workdir)?;
        self.vet(slice::from_ref(&test))?;
        Ok(test)
    }

    /// Refuses `tests` that a program would pass by copying its input, and warns if it nearly would.
    pub fn vet(&self, tests: &[Test]) -> Result<()> {
        Test::make_sure_that_a_copy_fails(tests)?;
        self.console.warn_all(tests.iter().filter_map(Test::warning));
        Ok(())
    }

    /// Copies the current folder for the runs of `test`, but for the `secrets`.
    pub fn copy_user_files(&self, test: &mut Test, secrets: &[PathBuf], workdir: &Workdir) -> Result<()> {
        let templates = &mut [&mut test.settings.template];
        if let Some(note) = Template::copy_user_files(templates, &self.input, secrets, workdir)? {
            self.console.note(note);
        }
        Ok(())
    }

    fn inputs(&self) -> Result<TestInputs> {
        let options = self.options()?;
        if self.input.is_empty() {
            return Ok(TestInputs::Own(options.into(), OwnGrids::Random { seed: USUAL_SEED }));
        }
        let has_given_size = options.rows.is_some() || options.cols.is_some();
        let mut inputs = Vec::new();
        for path in &self.input {
            let StartingGrid { metadata, grid } = self.read(path, &options)?;
            // The file's own bytes won't do if they state another size, or came through a pipe.
            let is_resized = has_given_size && metadata.style.unstated_size.is_none();
            let handover =
                if path.is_file() && !is_resized { Handover::Verbatim } else { Handover::Rewritten };
            inputs.push(GivenInput { name: path_name(path), path: path.clone(), handover, metadata, grid });
        }
        Ok(TestInputs::Given(inputs))
    }

    /// The values of `-p` that were given.
    fn process_counts(&self, template: &Template) -> Result<Vec<usize>> {
        let counts = arguments::counts_in(&self.processes);
        template.check_counts(&counts, "for a serial program, leave -p out")?;
        if !template.has(Placeholder::P) && counts.iter().any(|&count| count != 1) {
            self.console.warn(no_effect::warning("-p", "--command has no {p}"));
        }
        Ok(counts)
    }
}
