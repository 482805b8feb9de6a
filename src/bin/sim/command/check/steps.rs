//! `sim check --steps`: find the first wrong generation in a folder.

use std::path::Path;

use sim_engine::snapshots::RecordedRun;
use sim_lab::check::{Finding, Rulebook, StepFile, StepFiles, examine_steps};
use sim_model::wording::{count, path_name};
use sim_model::{Cancel, Error, Result, refuse};

use super::recorded::read_as_recorded;
use super::trial::{StartingGrid, TrialArguments};

/// The folder that `--steps` names.
pub struct StepFolder<'a> {
    pub path: &'a Path,
    pub files: StepFiles,
}

/// A starting grid, and the steps that should follow from it.
pub struct StepSeries<'a> {
    pub start: StartingGrid,
    start_generation: u64,
    /// There is at least one, and the oldest comes first.
    steps: &'a [StepFile],
    /// Whether the folder also has files that may be meant as steps.
    has_unchecked_files: bool,
}

impl StepFolder<'_> {
    pub fn list(path: &Path) -> Result<StepFolder<'_>> {
        match StepFiles::list(path) {
            Ok(files) => Ok(StepFolder { path, files }),
            Err(error) => Err(Error::refused(format!("can't list {}: {error}", path_name(path)))),
        }
    }

    /// Reads the starting grid, which is the one given with `-i`, or else the folder's first step.
    pub fn read_start(&self, trial: &TrialArguments) -> Result<StepSeries<'_>> {
        let name = path_name(self.path);
        // A folder that `sim` itself filled has a record of that run.
        let record = RecordedRun::read(self.path)?;
        let remark = self.files.remark();
        if let Some(remark) = &remark {
            trial.console.warn(remark);
        }
        let all_steps = &self.files.steps[..];
        if all_steps.iter().all(|step| step.generation == 0) {
            refuse!("{name} has no time_step_N.dat files beyond generation 0");
        }

        let (start_path, start_generation, steps) = match &trial.input[..] {
            [input] => (input, 0, all_steps),
            [] if all_steps.len() > 1 => (&all_steps[0].path, all_steps[0].generation, &all_steps[1..]),
            _ => refuse!(
                "--steps needs one starting grid: give it with -i, or have it as the folder's first step"
            ),
        };
        let is_trusted = start_generation == 0
            || record.as_ref().is_some_and(|record| record.wrote(start_generation, start_path));
        if !is_trusted {
            refuse!("the first step in {name} is generation {start_generation}, which may be wrong itself";
                help: "give the starting grid with -i");
        }
        let start = match &record {
            Some(record) => read_as_recorded(trial, start_path, record, &name)?,
            None => trial.read(start_path, &trial.options()?)?,
        };
        Ok(StepSeries { start, start_generation, steps, has_unchecked_files: remark.is_some() })
    }
}

impl StepSeries<'_> {
    /// A finding for each step, up to the first wrong one.
    pub fn examine(&self, cancel: &Cancel) -> Result<Vec<Finding>> {
        let mut counted_from_start = Vec::new();
        for step in self.steps {
            let generation = step.generation - self.start_generation;
            counted_from_start.push(StepFile { generation, path: step.path.clone() });
        }
        let rulebook = Rulebook::new(self.start.metadata.clone());
        examine_steps(&rulebook, &self.start.grid, &counted_from_start, cancel)
    }

    /// The text to print for the `findings` of [`StepSeries::examine`].
    pub fn describe(&self, findings: &[Finding]) -> String {
        match findings.last() {
            Some(last) if !last.is_right() => self.describe_wrong_step(findings.len() - 1, last),
            _ => self.describe_right_steps(findings),
        }
    }

    fn describe_wrong_step(&self, number: usize, finding: &Finding) -> String {
        let wrong = self.steps[number].generation;
        let last_right = if number == 0 { self.start_generation } else { self.steps[number - 1].generation };
        let mut text = format!("the first wrong generation is {wrong}");
        if wrong > last_right {
            text += &format!(", {} after the last right one", count(wrong - last_right, "step"));
        }
        format!("{text}\n{}", finding.explanation())
    }

    fn describe_right_steps(&self, findings: &[Finding]) -> String {
        let files = count(self.steps.len(), "file");
        let first = self.steps[0].generation;
        let last = self.steps[self.steps.len() - 1].generation;
        let others = if self.has_unchecked_files { "; other files were not checked" } else { "" };
        let mut text = format!("right in {files}, from generation {first} to {last}{others}\n");
        if let Some(finding) = findings.iter().rfind(|finding| finding.has_caveat()) {
            text += &finding.explanation();
        }
        text
    }
}
