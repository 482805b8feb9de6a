//! `sim grade`: run a class of programs, and write one table of their results.

use std::fs;
use std::path::{Path, PathBuf};

use sim_io::output::{Output, Outputs, publish_or_salvage};
use sim_lab::check::Mark;
use sim_lab::grade::{Feedback, Row, assess_all};
use sim_lab::program::Template;
use sim_lab::table::Table;
use sim_lab::workdir::Workdir;
use sim_model::wording::{count, path_name};
use sim_model::{Cancel, Error, Result, refuse};

use super::arguments;
use super::check::trial::TrialArguments;
use crate::console;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The programs: a file or a folder each
    #[arg(value_name = "PROGRAM", required = true)]
    programs: Vec<PathBuf>,
    /// How to run one, with {program}, {input}, {output}, {p} and {generations}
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

impl Arguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let mut template = Template::parse(&self.command)?;
        if !template.has("{program}") {
            refuse!("--command doesn't say where the program goes"; help: "write it as 'python3 {{program}} -i {{input}} -o {{output}} -p {{p}}'");
        }
        let paths =
            self.programs.iter().map(|program| absolute(program)).collect::<Result<Vec<PathBuf>>>()?;
        // As long as it lives, a signal leaves time to write what there is.
        let workdir = Workdir::create(None, cancel)?;
        let trials = self.trial.trials(&mut template, &workdir)?;

        let mut outputs = Outputs::new(cancel);
        outputs
            .protect(self.trial.input.iter().chain(trials.rule_files().flatten()).chain(&files_in(&paths)));
        outputs.protect(template.files());
        let exports = outputs.create_all([&self.csv, &self.json, &self.markdown])?;
        let prepare = |folder: &PathBuf| Feedback::prepare(folder, &paths, &mut outputs, cancel);
        let feedback = self.feedback.as_ref().map(prepare).transpose()?.unwrap_or_default();

        let programs = Vec::from_iter(paths.into_iter().map(|path| template.for_program(path)));
        let mut progress = self.trial.console.progress(0, (programs.len() * trials.planned()) as u64, "runs");
        let (assessments, outcome) =
            assess_all(&trials, &programs, self.jobs, &mut |runs| progress.set(runs));
        drop(progress);

        let finished =
            || assessments.iter().enumerate().filter_map(|(number, it)| Some((number, it.as_ref()?)));
        let rows = Vec::from_iter(
            finished().map(|(number, assessment)| Row::new(&self.programs[number], assessment)),
        );
        // One author's feedback must not be lost to another file's failure.
        let mut written = if rows.is_empty() { Ok(()) } else { publish(&rows, exports) };
        for (number, assessment) in finished().filter(|_| !feedback.is_empty()) {
            written = written.and(feedback[number].write(&self.programs[number], assessment));
        }
        if outcome.is_err() {
            let all = count(programs.len(), "program");
            self.trial.console.warn(format_args!("interrupted: {} of {all} were graded", rows.len()));
        }
        outcome.and(written)?;
        Ok(if rows.iter().all(|row| row.result == Mark::Right) { Status::Done } else { Status::WrongResult })
    }
}

/// Links keep their names, which a program's feedback and its interpreter go by.
fn absolute(program: &Path) -> Result<PathBuf> {
    let absolute = fs::symlink_metadata(program).and_then(|_| std::path::absolute(program));
    absolute
        .map(|path| path.components().collect())
        .map_err(|error| Error::reading(path_name(program), error))
}

/// Those of `programs` that are files, and all the files in those that are folders.
fn files_in(programs: &[PathBuf]) -> Vec<PathBuf> {
    let (mut files, mut folders) = (programs.to_vec(), programs.to_vec());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folders } else { &mut files }.push(entry.path());
        }
    }
    files
}

fn publish(rows: &[Row], exports: [Option<Output>; 3]) -> Result<()> {
    let is_stdout_free = !exports.iter().flatten().any(Output::is_stdout);
    let [csv, json, markdown] = exports.map(|export| export.map(Output::despite_cancel));
    let brief = Table(rows.iter().map(Row::brief_cells).collect());
    let right = rows.iter().filter(|row| row.result == Mark::Right).count();
    let table = format!("{}\n{right} of {} right\n", brief.aligned(), count(rows.len(), "program"));
    let finished = [
        csv.map(|csv| csv.finish_with(|out| Table(rows.iter().map(Row::cells).collect()).write_csv(out))),
        json.map(|json| json.finish_with_json(&rows)),
        markdown.map(|markdown| markdown.finish_with(|out| out.write_all(brief.markdown().as_bytes()))),
    ];
    let printed = if is_stdout_free { console::print_if_read(table) } else { Ok(()) };
    publish_or_salvage(finished.into_iter().flatten().collect(), printed)
}
