//! `sim check`: compare someone's output with the right one, and explain the difference.

mod steps;
pub mod trial;

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use sim_engine::snapshots;
use sim_io::output::{Output, Outputs, publish_all};
use sim_lab::check::{Finding, Rulebook, Solution, examine_file};
use sim_lab::program::Template;
use sim_lab::table::Table;
use sim_lab::workdir::Workdir;
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, Result, refuse};

use self::trial::TrialArguments;
use crate::console;
use crate::status::Status;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).args(["actual", "steps", "command"])))]
pub struct Arguments {
    /// The output to check; several give one row each
    #[arg(long, value_name = "FILE", num_args = 1..)]
    actual: Vec<PathBuf>,
    /// A folder of time_step_N.dat, in which to find the first wrong generation
    #[arg(long, value_name = "DIR", conflicts_with = "generations")]
    steps: Option<PathBuf>,
    /// A program to try, with {input}, {output}, {p} and {generations}
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// Write one row a file as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one object a file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    trial: TrialArguments,
}

impl Arguments {
    pub fn run(&self, cancel: &Cancel) -> Result<Status> {
        let template = self.command.as_deref().map(Template::parse).transpose()?;
        let mut outputs = Outputs::new(cancel);
        outputs.protect(self.trial.input.iter().chain(&self.actual));
        outputs.protect(template.iter().flat_map(Template::files));
        self.steps.iter().for_each(|folder| outputs.protect_folder(folder, snapshots::has_meaning));
        let step_files = self.steps.as_deref().map(steps::list).transpose()?;
        outputs.protect(step_files.iter().flat_map(|files| &files.steps).map(|(_, path)| path));
        if template.is_none() {
            self.trial.warn_of_program_options();
        }
        let [csv, json] = outputs.create_all([&self.csv, &self.json])?;
        let (findings, text) = match (self.steps.as_ref().zip(step_files), template) {
            (Some((folder, files)), _) => steps::check(folder, &files, &self.trial, &outputs, cancel)?,
            (_, Some(template)) => self.check_command(template, &outputs, cancel)?,
            _ => self.check_files(&outputs, cancel)?,
        };
        let is_stdout_free = !csv.iter().chain(&json).any(Output::is_stdout);
        let table = Table(findings.iter().map(Finding::cells).collect());
        let mut finished = Vec::new();
        finished.extend(csv.map(|csv| csv.finish_with(|out| table.write_csv(out))).transpose()?);
        finished.extend(json.map(|json| json.finish_with_json(&findings)).transpose()?);
        if is_stdout_free {
            console::print_if_read(text)?;
        }
        publish_all(finished)?;
        Ok(if findings.iter().all(Finding::is_right) { Status::Done } else { Status::WrongResult })
    }

    fn check_files(&self, outputs: &Outputs, cancel: &Cancel) -> Result<(Vec<Finding>, String)> {
        let [path] = &self.trial.input[..] else {
            refuse!("--actual needs one starting grid, given with -i")
        };
        let (metadata, cells) = self.trial.read(path, &self.trial.options()?)?;
        outputs.spare(&metadata.rule.file)?;
        let generations = self.trial.generations(&metadata);
        let solution = Solution::solve(&Rulebook::new(metadata), cells, generations, cancel)?;
        let (mut findings, mut progress) =
            (Vec::new(), self.trial.console.progress(0, self.actual.len() as u64, "files"));
        for path in &self.actual {
            findings.push(examine_file(&solution, path)?);
            progress.set(findings.len() as u64);
        }
        let text = match &findings[..] {
            [only] => only.explanation(),
            _ => Table(findings.iter().map(Finding::brief_cells).collect()).aligned(),
        };
        Ok((findings, text))
    }

    fn check_command(
        &self,
        mut template: Template,
        outputs: &Outputs,
        cancel: &Cancel,
    ) -> Result<(Vec<Finding>, String)> {
        let workdir = Workdir::create(None, cancel)?;
        let trials = self.trial.trials(&mut template, &workdir)?;
        trials.rule_files().try_for_each(|file| outputs.spare(file))?;
        let (mut runs, mut progress) = (0, self.trial.console.progress(0, trials.planned() as u64, "runs"));
        let assessment = trials.assess(&template, &mut || {
            runs += 1;
            progress.set(runs);
        })?;
        let own_input = assessment.failing_input().filter(|(_, is_given)| !is_given);
        let text = assessment.report(own_input.map(|(input, _)| keep(input)).transpose()?.as_deref());
        Ok((assessment.runs.into_iter().map(|run| run.finding).collect(), text))
    }
}

/// Copies `input` to a new file in the current folder, and returns its name.
fn keep(input: &Path) -> Result<String> {
    let copy = || {
        let mut builder = tempfile::Builder::new();
        let (mut file, path) = builder
            .prefix("failing-input-")
            .suffix(".txt")
            .make_in(".", |path| File::create_new(path))?
            .keep()?;
        std::io::copy(&mut File::open(input)?, &mut file)?;
        sim_io::output::close(file)?;
        Ok(path_name(path.file_name().unwrap_or_default().as_ref()))
    };
    copy().map_err(|error| Error::writing("the failing input", error))
}
