//! `sim analyze FILE...`: what becomes of each pattern?

use std::path::PathBuf;

use serde::Serialize;
use sim_engine::Simulation;
use sim_engine::analyze::{Analyzer, USUAL_GENERATIONS, Verdict};
use sim_io::format::{Source, Target};
use sim_io::output::{Finished, Output, Outputs, publish_all};
use sim_io::picture::PictureOptions;
use sim_lab::table::{Cell, Table};
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, ErrorKind, Result, refuse};

use super::arguments::InputArguments;
use crate::console::{self, Console};
use crate::status::{self, Status};
use crate::{board, no_effect};

#[derive(clap::Args)]
pub struct Arguments {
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

#[derive(Serialize)]
struct Row {
    file: String,
    #[serde(flatten)]
    verdict: Verdict,
}

impl Arguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        if self.output.is_some() && self.files.len() > 1 {
            refuse!("-o writes one grid, and there are {} files", self.files.len(); help: "analyze them one by one");
        }
        let options = self.read.options(self.files.first())?;
        let mut outputs = Outputs::new(cancel);
        outputs.protect(self.files.iter().chain(options.rule.iter().flat_map(|choice| &choice.rule.file)));
        let [mut grid, csv, json] = outputs.create_all([&self.output, &self.csv, &self.json])?;
        let is_stdout_taken = [&grid, &csv, &json].into_iter().flatten().any(Output::is_stdout);

        let has_files = grid.is_some() || csv.is_some() || json.is_some();

        let (mut rows, mut worst) = (Vec::new(), Status::Done);
        let mut finished = Vec::new();
        for path in &self.files {
            let opened = Source::open(path).and_then(|source| {
                board::open(&source, &options, cancel).map(|simulation| (source, simulation))
            });
            if let Ok((_, simulation)) = &opened {
                outputs.spare(&simulation.metadata().rule.file)?;
                // Among several files, another may need the option.
                if self.files.len() == 1 {
                    let metadata = simulation.metadata();
                    let target =
                        self.output.as_ref().map(|path| Target::choose(path, None, None, metadata.format));
                    self.console.warn_all(no_effect::in_reading(&options, metadata, target));
                }
            }
            match opened.and_then(|(source, simulation)| self.analyze(&source, simulation, grid.take())) {
                Ok((verdict, grid)) => {
                    finished.extend(grid);
                    let line = format!("{}: {verdict}\n", path_name(path));
                    if !is_stdout_taken && has_files {
                        console::print_if_read(line)?;
                    } else if !is_stdout_taken {
                        console::print(line)?;
                    } else if !self.console.quiet {
                        console::to_stderr(&line);
                    }
                    rows.push(Row { file: path.to_string_lossy().into(), verdict });
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => {
                    worst = std::cmp::max_by_key(worst, status::report(&error), |&status| status as u8)
                }
            }
        }
        if !rows.is_empty() {
            let table = Table(rows.iter().map(Row::cells).collect());
            finished.extend(csv.map(|file| file.finish_with(|out| table.write_csv(out))).transpose()?);
            finished.extend(json.map(|file| file.finish_with_json(&rows)).transpose()?);
        }
        publish_all(finished)?;
        Ok(worst)
    }

    /// Returns the verdict, and `grid` with the cells at its generation.
    fn analyze(
        &self,
        source: &Source,
        mut simulation: Simulation,
        grid: Option<Output>,
    ) -> Result<(Verdict, Option<Finished>)> {
        let target = grid.as_ref().map(|output| self.target(output, &mut simulation)).transpose()?;
        self.console.tell(&simulation.take_notices());

        let mut progress = self.console.progress(0, self.generations, "generations");
        let about_file = |error: Error| error.about(&source.name);
        let mut analyzer = Analyzer::new(&mut simulation, Some(self.generations)).map_err(about_file)?;
        let verdict = analyzer.run(&mut simulation, &mut |now| progress.set(now)).map_err(about_file)?;
        let Some((mut output, target)) = grid.zip(target) else { return Ok((verdict, None)) };
        if simulation.generation() != verdict.generation {
            simulation = analyzer.replay_to(verdict.generation)?.simulation;
        }
        simulation.write_as(&mut output, target, PictureOptions::default())?;
        self.console.tell(&simulation.take_notices());
        Ok((verdict, Some(output.finish()?)))
    }

    /// The format of `-o`. Refuses one that could only fail after the run.
    fn target(&self, output: &Output, simulation: &mut Simulation) -> Result<Target> {
        let target = Target::choose(&output.path, None, None, simulation.metadata().format);
        if target == Target::Gif {
            refuse!("a GIF shows a whole run, and -o is one generation"; help: "write a PNG, or see `sim -i IN -o OUT.gif`");
        }
        console::spare_terminal(output, target, simulation.metadata())?;
        target.misnamed(&output.path).inspect(|warning| self.console.warn(warning));
        simulation.check_target(target).map(|()| target)
    }
}

impl Row {
    fn cells(&self) -> Vec<(&'static str, Cell)> {
        let Verdict { outcome, generation, period, dx, dy, population, ships, growth, .. } = self.verdict;
        let shift = |cells: Option<i64>| Cell::decimal(cells.map(|cells| cells as f64), 0);
        vec![
            ("file", Cell::text(&self.file)),
            ("outcome", Cell::text(outcome.name())),
            ("generation", Cell::count(generation as usize)),
            ("period", Cell::count(period.map(|period| period as usize))),
            ("dx", shift(dx)),
            ("dy", shift(dy)),
            ("population", Cell::count(population as usize)),
            ("ships", Cell::count(ships)),
            ("growth", Cell::decimal(growth, 3)),
        ]
    }
}
