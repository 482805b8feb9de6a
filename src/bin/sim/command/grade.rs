//! `sim grade`: run a class of programs, and write one table of their results.

use std::path::PathBuf;

use sim_io::output::Outputs;
use sim_lab::check::{Assessment, Trials};
use sim_lab::export::{Exports, write_json};
use sim_lab::grade::{ClassResults, Feedback, GradeRow, absolute_path, assess_all, files_in};
use sim_lab::program::Template;
use sim_lab::table::Table;
use sim_lab::workdir::Workdir;
use sim_model::wording::count;
use sim_model::{Cancel, Result};

use super::arguments;
use super::check::trial::TrialArguments;
use crate::console;
use crate::status::Status;

#[derive(clap::Args)]
pub struct GradeArguments {
    /// The programs: a file or a folder each
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<PathBuf>,
    /// How to run one, with {program}, {input}, {output}, {p}, {generations}, {rows} and {cols}
    #[arg(long, value_name = "CMD")]
    command: String,
    /// How many programs to run at a time; a timed run always runs alone
    #[arg(short, long, value_name = "N", default_value = "auto", value_parser = arguments::workers)]
    jobs: usize,
    /// Write one row a program as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one object a program as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the table as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a text file for each program's author, with the smallest failing input beside it
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    trial: TrialArguments,
}

impl GradeArguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let mut template = Template::parse_for_class(&self.command)?;
        let mut paths = Vec::new();
        for program in &self.programs {
            paths.push(absolute_path(program)?);
        }
        // As long as the workdir lives, a signal leaves time to write what has been graded.
        let workdir = Workdir::create(None, cancel)?;
        let trials = self.trial.trials(&mut template, &workdir)?;

        let mut outputs = Outputs::new(cancel);
        outputs.protect(&self.trial.input);
        outputs.protect(trials.rule_files().flatten());
        outputs.protect(files_in(&paths));
        outputs.protect(template.files());
        let exports = self.open_exports(&mut outputs)?;
        let feedback = match &self.feedback {
            Some(folder) => Feedback::prepare(folder, &paths, &mut outputs, cancel)?,
            None => Vec::new(),
        };

        let ClassResults { assessments, outcome } = self.assess(&trials, &template, paths);
        let rows = self.rows(&assessments);
        let published = publish(exports, &rows);
        let feedback_written = self.write_feedback(&feedback, &assessments);
        if outcome.is_err() {
            let all = count(self.programs.len(), "program");
            self.trial.console.warn(format_args!("interrupted: {} of {all} were graded", rows.len()));
        }
        // Failures are reported only now, so that none of them keeps the other results from being written.
        outcome?;
        published?;
        feedback_written?;
        Ok(if rows.iter().all(GradeRow::is_right) { Status::Done } else { Status::WrongResult })
    }

    fn open_exports(&self, outputs: &mut Outputs) -> Result<Exports<[GradeRow]>> {
        let mut exports = Exports::<[GradeRow]>::default();
        exports.open(outputs, &self.csv, |rows, out| Table::of(rows, GradeRow::cells).write_csv(out))?;
        exports.open(outputs, &self.json, write_json)?;
        exports.open(outputs, &self.markdown, |rows, out| {
            out.write_all(Table::of(rows, GradeRow::brief_cells).markdown().as_bytes())
        })?;
        Ok(exports)
    }

    /// Tries each of the programs at `paths`, with a progress bar.
    fn assess<'a>(&self, trials: &'a Trials, template: &Template, paths: Vec<PathBuf>) -> ClassResults<'a> {
        let programs: Vec<Template> = paths.into_iter().map(|path| template.for_program(path)).collect();
        let total_runs = programs.len() * trials.planned();
        let mut progress = self.trial.console.progress(0, total_runs as u64, "runs");
        let mut runs_done = 0;
        assess_all(trials, &programs, self.jobs, || {
            runs_done += 1;
            progress.set(runs_done);
        })
    }

    /// A row for each program whose assessment was finished.
    fn rows(&self, assessments: &[Option<Assessment>]) -> Vec<GradeRow> {
        let mut rows = Vec::new();
        for (program, assessment) in self.programs.iter().zip(assessments) {
            if let Some(assessment) = assessment {
                rows.push(GradeRow::new(program, assessment));
            }
        }
        rows
    }

    /// Writes each author's feedback, even after another's has failed. Returns the first failure.
    fn write_feedback(&self, feedback: &[Feedback], assessments: &[Option<Assessment>]) -> Result<()> {
        let mut outcome = Ok(());
        for (index, files) in feedback.iter().enumerate() {
            let Some(assessment) = &assessments[index] else { continue };
            let written = files.write(&self.programs[index], assessment);
            if outcome.is_ok() {
                outcome = written;
            }
        }
        outcome
    }
}

/// Writes the exports and prints the table, unless no program was graded.
fn publish(exports: Exports<[GradeRow]>, rows: &[GradeRow]) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    exports.publish_or_salvage(rows, || print_table(rows))
}

fn print_table(rows: &[GradeRow]) -> Result<()> {
    let table = Table::of(rows, GradeRow::brief_cells).aligned();
    let right = rows.iter().filter(|row| row.is_right()).count();
    console::print_if_read(format!("{table}\n{right} of {} right\n", count(rows.len(), "program")))
}
