//! A workload: an input file, how far to step it, and the right result.

use std::fs::File;
use std::path::{Path, PathBuf};

use sim_io::format::{Metadata, ReadOptions, Source};
use sim_model::wording::path_name;
use sim_model::{Error, Result, Topology};

use super::input::InputGrid;
use super::runner::Runner;
use crate::check::{AnyGrid, Verdict};

/// An input file, and the result that `sim` gets from it on the baseline's workers.
#[derive(Clone)]
pub struct Workload {
    pub input: PathBuf,
    pub rows: usize,
    pub cols: usize,
    pub generations: u64,
    /// The edges that overrule those of the input and the rule.
    pub edges: Option<Topology>,
    /// Whether we wrote the input. Then `sim` is told its size, since not every format states it.
    pub is_written_by_us: bool,
    /// How long the run that wrote the right result stepped.
    pub stepping_seconds: f64,
    /// The file that holds the right result.
    reference: PathBuf,
    reference_checksum: u128,
}

/// How a workload differs from the experiment's job. Only a prediction needs such workloads.
#[derive(Clone, Copy, Default)]
pub struct WorkloadChange {
    pub edges: Option<Topology>,
    pub generations: Option<u64>,
}

impl Workload {
    /// Provides an input with so many `rows` of `grid`, and runs it once to get the right result.
    pub fn prepare(
        runner: &Runner,
        grid: &InputGrid,
        rows: usize,
        change: WorkloadChange,
    ) -> Result<Workload> {
        let users_file = grid.users_file(rows);
        let input = match users_file {
            Some(path) => path.to_owned(),
            None => grid.write(rows, runner.workdir)?,
        };
        let cols = grid.size.cols;
        let generations = change.generations.unwrap_or(runner.generations);
        let edges_name = change.edges.unwrap_or(grid.metadata.topology).name();
        let mut workload = Workload {
            input,
            rows,
            cols,
            generations,
            edges: change.edges.or(runner.edges),
            is_written_by_us: users_file.is_none(),
            stepping_seconds: 0.0,
            reference: runner.workdir.vacant(&format!("right-{rows}x{cols}-{edges_name}-{generations}.txt")),
            reference_checksum: 0,
        };

        workload.stepping_seconds = runner.solve(&workload, &workload.reference)?.seconds.step;
        let Some(checksum) = checksum_of(&workload.reference) else {
            return Err(Error::failed(format!("can't read {}", path_name(&workload.reference))));
        };
        workload.reference_checksum = checksum;
        Ok(workload)
    }

    /// Whether the file at `path` is the right result, byte for byte.
    pub fn has_right_bytes(&self, path: &Path) -> bool {
        checksum_of(path) == Some(self.reference_checksum)
    }

    /// Compares the cells in the file at `path` with the right ones, as `sim check` would.
    pub fn judge_cells(&self, path: &Path, metadata: &Metadata) -> Result<Verdict> {
        let options = ReadOptions {
            rows: Some(self.rows),
            cols: Some(self.cols),
            ..ReadOptions::like(metadata, Some(metadata.format))
        };
        let reference = Source::open(&self.reference)?.read(&options)?;
        Verdict::of_output(metadata, &AnyGrid::Dense(reference.cells.into()), path)
    }
}

/// The checksum of a file's bytes, or `None` if it can't be read.
fn checksum_of(path: &Path) -> Option<u128> {
    let file = File::open(path).ok()?;
    sim_io::output::checksum(&file).ok()
}
