//! Turns the arguments of `sim scale` into the plan of an experiment, and fills in what the user left open.

use std::ffi::OsString;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use sim_engine::MOST_WORKERS;
use sim_io::format::ReadOptions;
use sim_lab::program::Template;
use sim_lab::scale::{InputGrid, InputSize, Plan, ScaleSeries};
use sim_model::{Result, refuse};
use sim_os::machine;

use super::ScaleArguments;
use crate::command::arguments::TransportChoice;
use crate::no_effect;

/// The side of the random grid, if the user gives no size.
const USUAL_SIDE: usize = 6000;
/// The side with a `--command`, whose program may be a thousand times slower.
const USUAL_SIDE_FOR_COMMAND: usize = 200;
/// How long the baseline should step, if the user gives no grid, no generations and no command.
const USUAL_STEPPING_TIME: Duration = Duration::from_secs(2);

impl ScaleArguments {
    pub(super) fn plan(&self) -> Result<Plan> {
        if self.pin && machine::pinning_order().is_none() {
            refuse!("this system can't keep a process on one CPU"; help: "leave --pin out");
        }
        let series = self.series()?;
        let template = match &self.command {
            Some(command) => Some(Template::parse("--command", command)?),
            None => None,
        };
        let has_grid = self.input.is_some() || self.rows.is_some() || !self.sizes.is_empty();
        let has_job = has_grid || self.generations.is_some() || self.command.is_some();
        let baseline = self.baseline.unwrap_or(1);
        Ok(Plan {
            series,
            template,
            grids: self.grids()?,
            read_arguments: self.read_arguments(),
            generations: self.generations,
            wanted_stepping_time: if has_job { None } else { Some(USUAL_STEPPING_TIME) },
            worker_counts: self.worker_counts(baseline),
            baseline,
            weak: self.weak,
            pin: self.pin,
            runs: self.runs,
            warmup: self.warmup as usize,
            timeout: self.timeout,
        })
    }

    /// The counts of `-p`, or else the baseline, doubled again and again as far as there are CPUs.
    fn worker_counts(&self, baseline: usize) -> Vec<usize> {
        if !self.processes.is_empty() {
            return self.processes.clone();
        }
        let most = sim_os::cpus().min(MOST_WORKERS);
        let mut counts = Vec::new();
        let mut workers = baseline;
        while workers <= most {
            counts.push(workers);
            workers *= 2;
        }
        counts
    }

    /// The user's program, and then a series of `sim` for each combination of the options to compare.
    fn series(&self) -> Result<Vec<ScaleSeries>> {
        if self.transport.contains(&TransportChoice::Mpi) {
            refuse!("MPI ranks are started by mpirun";
                help: "use --command 'mpirun -n {{p}} sim -i {{input}} -o {{output}} -g {{generations}} --transport mpi'");
        }
        // This refuses a kernel that the CPU can't run.
        for kernel in &self.kernel {
            kernel.isa()?;
        }
        let mut all = Vec::new();
        if self.command.is_some() {
            all.push(ScaleSeries { program: ScaleSeries::COMMAND.into(), ..ScaleSeries::default() });
        }
        for (schedule, transport, &halo_depth, kernel) in
            iproduct!(&self.schedule, &self.transport, &self.halo_depth, &self.kernel)
        {
            all.push(ScaleSeries {
                program: ScaleSeries::SIM.into(),
                transport: Some(transport.to_string()),
                halo_depth: Some(halo_depth),
                kernel: Some(kernel.to_string()),
                schedule: Some(schedule.name().into()),
                size: None,
            });
        }
        Ok(all.into_iter().unique().collect())
    }

    /// The user's grid, or else a random one of each size.
    fn grids(&self) -> Result<Vec<InputGrid>> {
        let options = ReadOptions {
            format: self.from,
            rows: self.rows,
            cols: self.cols,
            ..self.rule.options(self.input.as_ref())?
        };
        if let Some(path) = &self.input {
            let (grid, notices) = InputGrid::from_file(path, &options)?;
            self.console.tell(&notices);
            self.console.warn_all(no_effect::in_reading(&options, &grid.metadata, None));
            return Ok(vec![grid]);
        }
        self.random_sizes().into_iter().map(|size| InputGrid::random(&options, size, self.seed)).collect()
    }

    fn random_sizes(&self) -> Vec<InputSize> {
        if !self.sizes.is_empty() {
            return self.sizes.iter().copied().unique().collect();
        }
        if let (Some(rows), Some(cols)) = (self.rows, self.cols) {
            return vec![InputSize { rows, cols }];
        }
        let side = if self.command.is_some() { USUAL_SIDE_FOR_COMMAND } else { USUAL_SIDE };
        vec![InputSize { rows: side, cols: side }]
    }

    /// The options that are passed on to each run of `sim`, so that it reads the grid as we did.
    fn read_arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        if let Some(rule) = &self.rule.rule {
            arguments.push(format!("--rule={rule}"));
        } else if self.input.is_none() && self.rule.symbols.is_none() {
            // A generated grid is ox, even if by chance it has only the symbols of another rule.
            arguments.push("--rule=ox".to_owned());
        }
        if let Some(edges) = self.rule.edges {
            arguments.push(format!("--edges={}", edges.name()));
        }
        if let Some(symbols) = &self.rule.symbols
            && let Some(characters) = symbols.characters()
        {
            arguments.push(format!("--symbols={}", String::from_iter(characters)));
        }
        arguments.into_iter().map(OsString::from).collect()
    }
}
