//! `sim check`: compare someone's output with the right one, and explain the difference.

pub mod trial;

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use sim::Edges;
use sim::internal::cancel::Cancel;
use sim::internal::error::{Error, Result, refuse};
use sim::internal::format::{Input, ReadOptions};
use sim::internal::os::{self, Output, Outputs, publish_all};
use sim::internal::rule::{Lookup, RuleChoice};
use sim::internal::simulation::snapshots::{self, RecordedRun, recorded_run, steps_in};
use sim::internal::study::check::{Finding, Problem, Rulebook, examine_file, examine_steps};
use sim::internal::study::program::Template;
use sim::internal::study::table::Table;
use sim::internal::study::workdir::Workdir;
use sim::internal::wording::{count, path_name, printable};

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
        let [csv, json] = outputs.create_all([&self.csv, &self.json])?;
        let (findings, text) = match (&self.steps, template) {
            (Some(folder), _) => self.check_steps(folder, &outputs, cancel)?,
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
        let Input { metadata, cells, .. } = self.trial.read(path, &self.trial.options()?)?;
        outputs.spare(&metadata.rule.file)?;
        let generations = self.trial.generations(&metadata);
        let problem = Problem::solve(&Rulebook::new(metadata), cells, generations, cancel)?;
        let (mut findings, mut progress) =
            (Vec::new(), self.trial.console.progress(0, self.actual.len() as u64, "files"));
        for path in &self.actual {
            findings.push(examine_file(&problem, path)?);
            progress.set(findings.len() as u64);
        }
        let text = match &findings[..] {
            [only] => only.explanation(),
            _ => Table(findings.iter().map(Finding::brief_cells).collect()).aligned(),
        };
        Ok((findings, text))
    }

    fn check_steps(
        &self,
        folder: &Path,
        outputs: &Outputs,
        cancel: &Cancel,
    ) -> Result<(Vec<Finding>, String)> {
        let name = path_name(folder);
        let found =
            steps_in(folder).map_err(|error| Error::refused(format!("can't list {name}: {error}")))?;
        let (start, generation, later) = match (&self.trial.input[..], &found[..]) {
            (_, [] | [(0, _)]) => refuse!("{name} has no time_step_N.dat files beyond generation 0"),
            ([input], all) => (input, 0, all),
            ([], [(generation, first), later @ ..]) if !later.is_empty() => (first, *generation, later),
            _ => refuse!(
                "--steps needs one starting grid: give it with -i, or have it as the folder's first step"
            ),
        };
        let Input { metadata, cells, .. } = match recorded_run(folder)? {
            Some(record) => self.read_as_recorded(start, &record, &name)?,
            None => self.trial.read(start, &self.trial.options()?)?,
        };
        outputs.spare(&metadata.rule.file)?;
        let steps = Vec::from_iter(later.iter().map(|(step, path)| (step - generation, path.clone())));
        let findings = examine_steps(&Rulebook::new(metadata), &cells, &steps, cancel)?;
        let text = match findings.last().filter(|last| !last.is_right()) {
            Some(wrong) => {
                let step = later[findings.len() - 1].0;
                let since =
                    match step - findings.len().checked_sub(2).map_or(generation, |right| later[right].0) {
                        0 => String::new(),
                        gap => format!(", {} after the last right one", count(gap, "step")),
                    };
                format!("the first wrong generation is {step}{since}\n{}", wrong.explanation())
            }
            None => {
                let (files, first, last) = (count(later.len(), "file"), later[0].0, later[later.len() - 1].0);
                let caveat = findings.iter().find(|finding| finding.summary != finding.result.name());
                let caveat = caveat.map(Finding::explanation).unwrap_or_default();
                format!("right in {files}, from generation {first} to {last}\n{caveat}")
            }
        };
        Ok((findings, text))
    }

    /// With the rule and the edges of the run that filled the folder, where the arguments give none.
    fn read_as_recorded(&self, start: &Path, record: &RecordedRun, folder: &str) -> Result<Input<sim::Grid>> {
        let given = self.trial.options()?;
        let lookup = Lookup { rules_dir: given.rules_dir.as_deref(), ..Lookup::default() };
        let named = || lookup.find(&record.rule_name).ok().filter(|rule| record.ran(rule));
        let edges =
            Edges::ALL.into_iter().find(|edges| edges.name() == record.edges && given.bound().is_none());
        let options = ReadOptions {
            rule: given.rule.clone().or_else(|| named().map(|rule| RuleChoice { rule, bound: None })),
            topology: given.topology.or(edges.map(Edges::topology)),
            ..given.clone()
        };
        let (input, rule) = (self.trial.read(start, &options), printable(&record.rule_name));
        let is_as_recorded = input.as_ref().is_ok_and(|input| record.ran(&input.metadata.rule));
        if options.rule.is_none() && !is_as_recorded && start.is_file() {
            refuse!("{folder} was filled under the rule {rule}, which its record only names"; help: "give its file with --rule");
        } else if input.is_ok() && !is_as_recorded {
            self.trial.console.note(format_args!("{folder} was filled under another rule, called {rule}"));
        }
        input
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
        os::close(file)?;
        Ok(path_name(path.file_name().unwrap_or_default().as_ref()))
    };
    copy().map_err(|error| Error::writing("the failing input", error))
}
