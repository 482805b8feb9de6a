//! `sim scale`: what an experiment is, and what it has measured.

pub mod grids;
pub mod runner;
pub mod statistics;
pub mod summary;
pub mod tables;

use serde::Serialize;

use crate::coordinator::report::Report;

/// The fields of these types are those of `--json`: add to them, and never change one.
#[derive(Clone, Serialize)]
pub struct Experiment {
    pub version: &'static str,
    pub cpu: String,
    /// Those that this process may use.
    pub cores: usize,
    /// The input's name, or how it was generated.
    pub input: String,
    pub rule: String,
    pub edges: &'static str,
    pub generations: u64,
    /// Whether the rows grow with the workers.
    pub weak: bool,
    pub warmup: usize,
    pub command: Option<String>,
    /// False if it was interrupted.
    pub complete: bool,
    #[serde(skip)]
    pub settings: Vec<Setting>,
}

/// Settings that differ only in their number of workers, and so share a baseline.
#[derive(Clone, PartialEq, Serialize)]
pub struct Series {
    /// `sim`, or `command` for the user's program, which has none of the other fields.
    pub program: &'static str,
    pub transport: Option<&'static str>,
    pub halo_depth: Option<usize>,
    pub kernel: Option<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct Setting {
    #[serde(flatten)]
    pub series: Series,
    /// As asked for.
    pub processes: usize,
    pub rows: usize,
    pub cols: usize,
    /// Only runs with the right result are here.
    pub runs: Vec<Run>,
    /// Why it was given up.
    pub failure: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Run {
    /// Of the whole process.
    pub seconds: f64,
    /// The user's program has none.
    pub report: Option<Report>,
}

impl Experiment {
    pub fn series(&self) -> Vec<&Series> {
        let mut series: Vec<&Series> = self.settings.iter().map(|setting| &setting.series).collect();
        series.dedup();
        series
    }

    /// What sets `series` apart from the others.
    pub fn label(&self, series: &Series) -> String {
        let own: Vec<&Series> =
            self.series().into_iter().filter(|other| other.program == series.program).collect();
        let varies = |differs: &dyn Fn(&Series) -> bool| own.iter().any(|other| differs(other));
        let parts = [
            Some(series.program.to_owned()).filter(|_| self.command.is_some()),
            series
                .transport
                .filter(|_| varies(&|other| other.transport != series.transport))
                .map(String::from),
            series
                .halo_depth
                .filter(|_| varies(&|other| other.halo_depth != series.halo_depth))
                .map(|depth| format!("depth {depth}")),
            series.kernel.filter(|_| varies(&|other| other.kernel != series.kernel)).map(String::from),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn title(&self) -> String {
        let (kind, each) = if self.weak { ("Weak", " a worker") } else { ("Strong", "") };
        let (rows, cols) = self.settings.first().map_or((0, 0), |setting| (setting.rows, setting.cols));
        format!(
            "{kind} scaling: {rows} x {cols}{each}, rule {}, {}",
            self.rule,
            crate::wording::count(self.generations, "generation")
        )
    }

    pub fn machine(&self) -> String {
        format!("{}, {}, sim {}", self.cpu, crate::wording::count(self.cores, "CPU"), self.version)
    }
}
