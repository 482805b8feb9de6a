//! What an experiment is to measure, and the preparation of its inputs and their right results.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use sim_model::{Result, refuse};

use super::experiment::{Experiment, ScaleSeries, ScaleSetting};
use super::input::InputGrid;
use super::measure::PreparedPlan;
use super::runner::{Runner, Workload};
use crate::program::Template;
use crate::workdir::Workdir;

/// What is to be measured: every series, on every grid, at every number of workers.
pub struct Plan {
    /// There is one grid for each size. They all have the same metadata.
    pub grids: Vec<InputGrid>,
    /// The options that `sim` needs to read the input as we did, apart from its format and its rule's folder.
    pub read_arguments: Vec<OsString>,
    /// `None` takes the input's own number of generations, or else the usual one.
    pub generations: Option<u64>,
    /// If this is given, the generations are multiplied until the baseline steps for about so long.
    pub wanted_stepping_time: Option<Duration>,
    /// The series have no sizes yet, since each is run at every size.
    pub series: Vec<ScaleSeries>,
    /// The numbers of workers. The baseline is measured too, even if it is not among them.
    pub worker_counts: Vec<usize>,
    /// The number of workers that speed-ups are measured from.
    pub baseline: usize,
    /// Whether the rows grow with the workers.
    pub weak: bool,
    /// Whether each of our workers is kept on a core of its own.
    pub pin: bool,
    /// The user's own program.
    pub template: Option<Template>,
    /// How many timed runs each setting gets.
    pub runs: usize,
    /// How many untimed runs come before those.
    pub warmup: usize,
    /// How long one run may take.
    pub timeout: Duration,
}

impl Plan {
    /// Writes the inputs into `workdir`, and runs each of them once to learn its right result.
    pub fn prepare<'a>(&'a self, workdir: &'a Workdir) -> Result<PreparedPlan<'a>> {
        let runner = self.runner(workdir)?;
        let mut experiment = self.empty_experiment(runner.generations);
        let mut workloads = Vec::new();

        let mut worker_counts: BTreeSet<usize> = self.worker_counts.iter().copied().collect();
        worker_counts.insert(self.baseline);
        for grid in &self.grids {
            let grid_workloads = self.workloads(&runner, grid, &worker_counts)?;
            for series in &self.series {
                for (&processes, workload) in worker_counts.iter().zip(&grid_workloads) {
                    experiment.settings.push(ScaleSetting {
                        series: ScaleSeries { size: Some(grid.size), ..series.clone() },
                        processes,
                        rows: workload.rows,
                        cols: workload.cols,
                        runs: Vec::new(),
                        failure: None,
                    });
                    workloads.push(workload.clone());
                }
            }
        }
        Ok(PreparedPlan { experiment, runner, workloads, rounds: self.warmup + self.runs })
    }

    /// Makes the runner, and decides how many generations its runs have. That may take a trial run.
    fn runner<'a>(&'a self, workdir: &'a Workdir) -> Result<Runner<'a>> {
        let grid = &self.grids[0];
        let mut runner = Runner {
            metadata: &grid.metadata,
            read_arguments: self.all_read_arguments(),
            generations: grid.metadata.generations_to_run(self.generations),
            baseline: self.baseline,
            pin: self.pin,
            template: self.template.as_ref(),
            timeout: self.timeout,
            workdir,
        };
        if runner.generations == 0 {
            refuse!("{} asks for 0 generations, which leaves nothing to measure", grid.name; help: "give -g");
        }
        if let Some(wanted_time) = self.wanted_stepping_time {
            let trial = runner.prepare_workload(grid, self.row_factor(self.baseline))?;
            let multiple = (wanted_time.as_secs_f64() / trial.stepping_seconds).round() as u64;
            runner.generations *= multiple.max(1);
        }
        Ok(runner)
    }

    /// Adds the rule's folder and the format to `read_arguments`. The folder must be named, because the rule
    /// may lie beside the user's input, and a copy of the input in the workdir no longer does.
    fn all_read_arguments(&self) -> Vec<OsString> {
        let metadata = &self.grids[0].metadata;
        let mut arguments = self.read_arguments.clone();
        if let Some(rule_file) = &metadata.rule.file
            && let Some(folder) = rule_file.parent()
        {
            let mut argument = OsString::from("--rules-dir=");
            // The parent of a bare file name is the empty path, which this turns into `./`.
            argument.push(Path::new(".").join(folder));
            arguments.push(argument);
        }
        arguments.push(format!("--from={}", metadata.format.name()).into());
        arguments
    }

    /// The description of the experiment, with no settings yet.
    fn empty_experiment(&self, generations: u64) -> Experiment {
        let InputGrid { name, metadata, .. } = &self.grids[0];
        Experiment {
            input: name.clone(),
            rule: metadata.rule.name.clone(),
            edges: metadata.topology.name().into(),
            generations,
            weak: self.weak,
            warmup: self.warmup,
            command: self.template.as_ref().map(|template| template.text.clone()),
            baseline: self.baseline,
            pin: self.pin,
            ..Experiment::on_this_machine()
        }
    }

    /// Prepares a workload of `grid` for each of `worker_counts`. Under strong scaling, they share one.
    fn workloads(
        &self,
        runner: &Runner,
        grid: &InputGrid,
        worker_counts: &BTreeSet<usize>,
    ) -> Result<Vec<Workload>> {
        if self.weak {
            worker_counts
                .iter()
                .map(|&workers| runner.prepare_workload(grid, self.row_factor(workers)))
                .collect()
        } else {
            Ok(vec![runner.prepare_workload(grid, 1)?; worker_counts.len()])
        }
    }

    /// How many times the grid's rows a run on so many `workers` gets.
    fn row_factor(&self, workers: usize) -> usize {
        if self.weak { workers } else { 1 }
    }
}
