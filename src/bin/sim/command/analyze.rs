//! `sim analyze FILE...`: what becomes of each pattern?

use std::path::{Path, PathBuf};

use serde::Serialize;
use sim_engine::Simulation;
use sim_engine::analyze::{Analyzer, Fate, USUAL_GENERATIONS};
use sim_io::format::{Metadata, ReadOptions, Source, Target};
use sim_io::output::{Finished, Output, Outputs, publish_all};
use sim_io::picture::PictureOptions;
use sim_lab::export::{Exports, write_json};
use sim_lab::table::{Table, TableCell, TableRow};
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, ErrorKind, Result, refuse};

use super::arguments::InputArguments;
use crate::console::{self, Console};
use crate::status::{self, Status};
use crate::{board, no_effect};

#[derive(clap::Args)]
pub struct AnalyzeArguments {
    /// Patterns or grids, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Give up at this generation
    #[arg(short, long, value_name = "N", default_value_t = USUAL_GENERATIONS, allow_negative_numbers = true)]
    generations: u64,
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

/// The verdict on one file. The fields are those of `--json`.
#[derive(Serialize)]
struct VerdictRow {
    file: String,
    #[serde(flatten)]
    verdict: Fate,
}

/// A file that has been read, and is ready to run.
struct OpenPattern {
    source: Source,
    simulation: Simulation,
}

/// What the analysis of one file gives.
struct AnalyzedPattern {
    verdict: Fate,
    /// The file of `-o`, with the cells at the verdict's generation.
    grid_file: Option<Finished>,
}

/// Where the line with each verdict is printed.
#[derive(Clone, Copy)]
enum VerdictStream {
    /// The lines are the only result, so the command ends when their reader stops.
    Stdout,
    /// Files are written too, so the command goes on when the reader stops.
    StdoutIfRead,
    /// A file goes to standard output, so the lines make way for it.
    Stderr,
}

impl AnalyzeArguments {
    /// Analyzes the files in turn. One that fails is reported, and the others go on.
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        if self.output.is_some() && self.files.len() > 1 {
            refuse!("-o writes one grid, and there are {} files", self.files.len();
                help: "analyze them one by one");
        }
        let options = self.read.options(self.files.first())?;
        let mut outputs = Outputs::new(cancel);
        outputs.protect(&self.files);
        if let Some(choice) = &options.rule {
            outputs.protect(&choice.rule.file);
        }
        let mut grid_output = outputs.create_optional(&self.output)?;
        let exports = self.open_exports(&mut outputs)?;
        let stream = VerdictStream::beside(grid_output.as_ref(), &exports);

        let mut rows = Vec::new();
        let mut finished = Vec::new();
        let mut worst_status = Status::Done;
        for path in &self.files {
            let analyzed = match OpenPattern::open(path, &options, cancel) {
                Ok(pattern) => {
                    outputs.spare(&pattern.simulation.metadata().rule.file)?;
                    self.warn_of_unused_options(&options, pattern.simulation.metadata());
                    self.analyze(pattern, grid_output.take())
                }
                Err(error) => Err(error),
            };
            match analyzed {
                Ok(AnalyzedPattern { verdict, grid_file }) => {
                    finished.extend(grid_file);
                    self.print_verdict(stream, path, &verdict)?;
                    rows.push(VerdictRow { file: path.to_string_lossy().into(), verdict });
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => worst_status = worst_status.max(status::report(&error)),
            }
        }
        if !rows.is_empty() {
            finished.extend(exports.finish(&rows)?);
        }
        publish_all(finished)?;
        Ok(worst_status)
    }

    fn open_exports(&self, outputs: &mut Outputs) -> Result<Exports<[VerdictRow]>> {
        let mut exports = Exports::<[VerdictRow]>::default();
        exports.open(outputs, &self.csv, |rows, out| Table::of(rows, VerdictRow::cells).write_csv(out))?;
        exports.open(outputs, &self.json, write_json)?;
        Ok(exports)
    }

    fn warn_of_unused_options(&self, options: &ReadOptions, metadata: &Metadata) {
        // Among several files, another may need the option.
        if self.files.len() == 1 {
            let target = self.output.as_ref().map(|path| Target::choose(path, None, None, metadata.format));
            self.console.warn_all(no_effect::in_reading(options, metadata, target));
        }
    }

    /// Runs `pattern` until there is a verdict, and writes the cells of that generation to `grid_output`.
    fn analyze(&self, pattern: OpenPattern, grid_output: Option<Output>) -> Result<AnalyzedPattern> {
        let OpenPattern { source, mut simulation } = pattern;
        let destination = match grid_output {
            Some(output) => Some((self.choose_target(&output, &mut simulation)?, output)),
            None => None,
        };
        self.console.tell(&simulation.take_notices());

        let mut progress = self.console.progress(0, self.generations, "generations");
        let about_file = |error: Error| error.about(&source.name);
        let mut analyzer = Analyzer::new(&mut simulation, Some(self.generations)).map_err(about_file)?;
        let verdict =
            analyzer.run(&mut simulation, &mut |generation| progress.set(generation)).map_err(about_file)?;
        let Some((target, mut output)) = destination else {
            return Ok(AnalyzedPattern { verdict, grid_file: None });
        };

        // A verdict may be about an earlier generation than the one at which it became certain.
        if simulation.generation() != verdict.generation {
            simulation = analyzer.replay_to(verdict.generation)?.simulation;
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

    fn print_verdict(&self, stream: VerdictStream, path: &Path, verdict: &Fate) -> Result<()> {
        let line = format!("{}: {verdict}\n", path_name(path));
        match stream {
            VerdictStream::Stdout => console::print(line)?,
            VerdictStream::StdoutIfRead => console::print_if_read(line)?,
            VerdictStream::Stderr if self.console.quiet => {}
            VerdictStream::Stderr => console::to_stderr(&line),
        }
        Ok(())
    }
}

impl OpenPattern {
    fn open(path: &Path, options: &ReadOptions, cancel: &Cancel) -> Result<OpenPattern> {
        let source = Source::open(path)?;
        let simulation = board::open(&source, options, cancel)?;
        Ok(OpenPattern { source, simulation })
    }
}

impl VerdictStream {
    /// Chooses the stream that suits the files that the command writes.
    fn beside(grid_output: Option<&Output>, exports: &Exports<[VerdictRow]>) -> VerdictStream {
        if grid_output.is_some_and(Output::is_stdout) || exports.takes_stdout() {
            VerdictStream::Stderr
        } else if grid_output.is_some() || !exports.is_empty() {
            VerdictStream::StdoutIfRead
        } else {
            VerdictStream::Stdout
        }
    }
}

impl VerdictRow {
    /// The row of `--csv`.
    fn cells(&self) -> TableRow {
        let Fate { outcome, generation, period, dx, dy, population, ships, growth, .. } = self.verdict;
        vec![
            ("file", TableCell::text(&self.file)),
            ("outcome", TableCell::text(outcome.name())),
            ("generation", TableCell::count(generation as usize)),
            ("period", TableCell::count(period.map(|period| period as usize))),
            ("dx", TableCell::decimal(dx.map(|cells| cells as f64), 0)),
            ("dy", TableCell::decimal(dy.map(|cells| cells as f64), 0)),
            ("population", TableCell::count(population as usize)),
            ("ships", TableCell::count(ships)),
            ("growth", TableCell::decimal(growth, 3)),
        ]
    }
}
