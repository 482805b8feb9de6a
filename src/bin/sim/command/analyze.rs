//! `sim analyze FILE...`: what becomes of each pattern?

mod files;
mod pool;
mod verdicts;
mod worker;

use std::io;
use std::path::{Path, PathBuf};

use nix::poll::PollFlags;
use sim_engine::Simulation;
use sim_engine::analyze::{Analyzer, USUAL_GENERATIONS};
use sim_io::format::{Metadata, Notices, ReadOptions, Source, Target};
use sim_io::output::{Finished, Output, Outputs, publish_all};
use sim_io::picture::PictureOptions;
use sim_model::{Cancel, Error, ErrorKind, Result, refuse};
use sim_os::{TICK, is_ready};

use self::pool::Pool;
use self::verdicts::{Verdict, Verdicts};
use self::worker::Report;
pub use self::worker::{ANALYST_COMMAND, analyst_main};
use super::arguments::{self, InputArguments};
use crate::console::{self, Console};
use crate::status::{self, Status};
use crate::{board, no_effect};

#[derive(clap::Args)]
pub struct AnalyzeArguments {
    /// Patterns or grids, folders of them, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Give up at this generation
    #[arg(short, long, value_name = "N", default_value_t = USUAL_GENERATIONS, value_parser = arguments::generations, allow_negative_numbers = true)]
    generations: u64,
    /// Worker processes that share the files, or auto for one a CPU
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = arguments::workers, allow_negative_numbers = true)]
    processes: usize,
    /// With one file: write the grid at the verdict's generation
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the verdicts as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the verdicts as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    console: Console,
    #[command(flatten, next_help_heading = "Rule and formats")]
    read: InputArguments,
}

/// A file that has been read, and is ready to run.
struct OpenPattern {
    source: Source,
    simulation: Simulation,
}

/// What the analysis of one file gives.
struct AnalyzedPattern {
    verdict: Verdict,
    /// The file of `-o`, with the cells at the verdict's generation.
    grid_file: Option<Finished>,
}

/// The files of one command, and where their results go.
struct Batch<'a> {
    files: &'a [PathBuf],
    outputs: &'a Outputs,
    verdicts: &'a mut Verdicts,
    cancel: &'a Cancel,
}

impl AnalyzeArguments {
    /// Analyzes the files. One that fails is reported, and the others go on.
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let mut files = Vec::new();
        let mut status_of_folders = Status::Done;
        for argument in &self.files {
            match files::named_by(argument) {
                Ok(named) => files.extend(named),
                Err(error) => status_of_folders = status::report(&error),
            }
        }
        if self.output.is_some() && files.len() > 1 {
            refuse!("-o writes one grid, and there are {} files", files.len(); help: "analyze them one by one");
        }
        let options = self.read.options(files.first())?;
        let mut outputs = Outputs::new(cancel);
        outputs.protect(&files);
        if let Some(choice) = &options.rule {
            outputs.protect(&choice.rule.file);
        }
        let grid_output = outputs.create_optional(&self.output)?;
        let mut verdicts = Verdicts::open(&mut outputs, &self.csv, &self.json, grid_output.as_ref())?;

        let batch = Batch { files: &files, outputs: &outputs, verdicts: &mut verdicts, cancel };
        let mut finished = Vec::new();
        match self.workers_for(&files, &options) {
            0 | 1 => finished.extend(self.analyze_in_turn(batch, &options, grid_output)?),
            workers => self.share_among(workers, batch)?,
        }
        let status = verdicts.status.max(status_of_folders);
        finished.extend(verdicts.finish()?);
        publish_all(finished)?;
        Ok(status)
    }

    /// How many processes are to analyze the `files`.
    fn workers_for(&self, files: &[PathBuf], options: &ReadOptions) -> usize {
        let workers = self.processes.min(files.len());
        // Each worker reads the rule for itself.
        if workers > 1
            && let Some(choice) = &options.rule
            && let Some(path) = &choice.rule.file
            && (files::is_private(path) || !path.is_file())
        {
            self.console.warn(no_effect::warning(
                "-p",
                "the rule comes from a stream, which only one process can read",
            ));
            return 1;
        }
        workers
    }

    /// Analyzes one file after another in this process. Returns the file of `-o`.
    fn analyze_in_turn(
        &self,
        batch: Batch,
        options: &ReadOptions,
        mut grid_output: Option<Output>,
    ) -> Result<Option<Finished>> {
        let mut finished = None;
        for path in batch.files {
            let analyzed = match Source::open(path)
                .and_then(|source| OpenPattern::read(source, options, batch.cancel))
            {
                Ok(pattern) => {
                    batch.outputs.spare(&pattern.simulation.metadata().rule.file)?;
                    // Among several files, another may need an option that this one doesn't.
                    if batch.files.len() == 1 {
                        self.warn_of_unused_options(options, pattern.simulation.metadata());
                    }
                    self.analyze(pattern, grid_output.take())
                }
                Err(error) => Err(error),
            };
            match analyzed {
                Ok(AnalyzedPattern { verdict, grid_file }) => {
                    finished = grid_file;
                    batch.verdicts.add(path, verdict, self.console)?;
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => batch.verdicts.add_failure(status::report(&error)),
            }
        }
        Ok(finished)
    }

    /// Has so many `workers` analyze the files, and prints what `analyze_in_turn` would.
    fn share_among(&self, workers: usize, mut batch: Batch) -> Result<()> {
        let mut pool = Pool::start(workers, batch.files, batch.cancel)?;
        let mut progress = self.console.progress(0, batch.files.len() as u64, "files");
        for (number, path) in batch.files.iter().enumerate() {
            let report = pool.wait_for(number)?;
            // Printing into a full pipe would leave us deaf to Ctrl-C.
            while batch.verdicts.prints_to_stdout()
                && matches!(is_ready(io::stdout(), PollFlags::POLLOUT, TICK), Ok(false))
            {
                pool.check_health()?;
            }
            progress.while_hidden(|| self.pass_on(report, path, &mut batch))?;
            progress.set(number as u64 + 1);
        }
        Ok(())
    }

    /// Tells the user of a worker's `report` on the file at `path`.
    fn pass_on(&self, report: Report, path: &Path, batch: &mut Batch) -> Result<()> {
        batch.outputs.spare(&report.rule_file.map(PathBuf::from))?;
        self.console.tell(&Notices { notes: report.notes, warnings: report.warnings });
        match report.result {
            Ok(verdict) => batch.verdicts.add(path, verdict, self.console)?,
            Err(failure) => {
                console::to_stderr(&failure.text);
                batch.verdicts.add_failure(failure.status);
            }
        }
        Ok(())
    }

    fn warn_of_unused_options(&self, options: &ReadOptions, metadata: &Metadata) {
        let target = self.output.as_ref().map(|path| Target::choose(path, None, None, metadata.format));
        self.console.warn_all(no_effect::in_reading(options, metadata, target));
    }

    /// Runs `pattern` until there is a verdict, and writes the cells of that generation to `grid_output`.
    fn analyze(&self, mut pattern: OpenPattern, grid_output: Option<Output>) -> Result<AnalyzedPattern> {
        let destination = match grid_output {
            Some(output) => Some((self.choose_target(&output, &mut pattern.simulation)?, output)),
            None => None,
        };
        self.console.tell(&pattern.simulation.take_notices());

        let mut progress = self.console.progress(0, self.generations, "generations");
        let (verdict, analyzer) =
            pattern.find_verdict(self.generations, &mut |generation| progress.set(generation))?;
        let Some((target, mut output)) = destination else {
            return Ok(AnalyzedPattern { verdict, grid_file: None });
        };

        // A verdict may be about an earlier or a later generation than the one at which it became certain.
        let mut simulation = pattern.simulation;
        let generation = verdict.fate.generation;
        match generation.checked_sub(simulation.generation()) {
            Some(remaining) => simulation.advance(remaining, &mut |generation| progress.set(generation))?,
            None => simulation = analyzer.replay_to(generation)?.simulation,
        }
        simulation.write_as(&mut output, target, PictureOptions::default())?;
        self.console.tell(&simulation.take_notices());
        Ok(AnalyzedPattern { verdict, grid_file: Some(output.finish()?) })
    }

    /// Chooses the format of `-o`. Refuses one that could only fail after the run.
    fn choose_target(&self, output: &Output, simulation: &mut Simulation) -> Result<Target> {
        let target = Target::choose(&output.path, None, None, simulation.metadata().format);
        if target == Target::Gif {
            refuse!("a GIF shows a whole run, and -o is one generation";
                help: "write a PNG, or see `sim -i IN -o OUT.gif`");
        }
        console::spare_terminal(output, target, simulation.metadata())?;
        if let Some(warning) = target.misnamed(&output.path) {
            self.console.warn(warning);
        }
        simulation.check_target(target)?;
        Ok(target)
    }
}

impl OpenPattern {
    fn read(source: Source, options: &ReadOptions, cancel: &Cancel) -> Result<OpenPattern> {
        let simulation = board::open(&source, options, cancel)?;
        Ok(OpenPattern { source, simulation })
    }

    /// Runs for at most so many `generations`. Also returns the analyzer, which can go back to an earlier one.
    fn find_verdict(
        &mut self,
        generations: u64,
        progress: &mut dyn FnMut(u64),
    ) -> Result<(Verdict, Analyzer)> {
        let about_file = |error: Error| error.about(&self.source.name);
        let mut analyzer = Analyzer::new(&mut self.simulation, Some(generations)).map_err(about_file)?;
        let fate = analyzer.run(&mut self.simulation, progress).map_err(about_file)?;
        Ok((Verdict::new(fate, self.simulation.metadata()), analyzer))
    }
}
