//! The arguments that `check` and `grade` share, and the trials that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::{Regex, RegexBuilder};
use sim::internal::error::{Result, refuse};
use sim::internal::format::{self, Format, Input, Metadata, ReadOptions, Source};
use sim::internal::grid::Grid;
use sim::internal::rule::builtin;
use sim::internal::study::check::{Cases, Trials};
use sim::internal::study::program::Template;
use sim::internal::study::workdir::Workdir;

use crate::command::arguments::{self, InputArguments};
use crate::console::Console;

#[derive(clap::Args)]
pub struct TrialArguments {
    /// The starting grid; with --command, any number of them
    #[arg(short, long, value_name = "IN", num_args = 1..)]
    pub input: Vec<PathBuf>,
    /// How many generations [default: the input's own, else 100]
    #[arg(short, long, value_name = "N")]
    generations: Option<u64>,
    /// The process counts for --command
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', default_value = "1,2,3,7", value_parser = arguments::workers)]
    processes: Vec<usize>,
    /// Seconds that --command may take each time
    #[arg(long, value_name = "S", default_value = "60", value_parser = arguments::seconds)]
    timeout: Duration,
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

    pub fn read(&self, path: &Path, options: &ReadOptions) -> Result<Input<Grid>> {
        let input = Source::open(path)?.read(options)?;
        self.console.tell(&input.remarks);
        Ok(input)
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
        inputs.sort_by_key(|(_, input)| input.cells.cells().len());
        for (path, Input { metadata, cells, .. }) in inputs {
            let is_reshaped =
                options.rows.or(options.cols).is_some() && metadata.style.unstated_size.is_none();
            let (is_verbatim, generations) = (path.is_file() && !is_reshaped, generations(&metadata));
            cases.add_given(path, is_verbatim, metadata, cells, &generations)?;
        }
        if self.input.is_empty() {
            let holds_ox = matches!(options.format, None | Some(Format::Matrix | Format::Rle));
            let mut metadata = options.new_metadata(if holds_ox { builtin::ox } else { builtin::life });
            if !metadata.topology.is_bounded() && options.format.is_none() {
                metadata.format = Format::Rle;
            }
            format::check_output(metadata.format, &metadata)?;
            let generations = generations(&metadata);
            cases.add_own(metadata, options.sides(), &generations)?;
        }
        if let Some(note) = template.copy_user_files(&self.input, workdir)? {
            self.console.note(note);
        }
        let workers = if template.has("{p}") { &self.processes[..] } else { &[1] };
        Ok(Trials::new(cases, workers, self.timeout, self.expect_stdout.clone()))
    }
}
