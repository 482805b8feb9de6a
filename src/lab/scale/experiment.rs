//! What an experiment has measured. The fields are those of `--json`: add to them, and never change one.

use serde::{Deserialize, Serialize};
use sim_engine::report::Report;
use sim_model::wording::{count, printable};
use sim_os::{machine, system};

#[derive(Clone, Serialize, Deserialize)]
#[serde(expecting = "an experiment")]
pub struct Experiment {
    pub version: String,
    pub cpu: String,
    /// The CPUs that the process could fill, whether or not they share cores.
    pub cores: usize,
    /// The input's name, or how it was generated.
    pub input: String,
    pub rule: String,
    pub edges: String,
    pub generations: u64,
    /// Whether the rows grow with the workers.
    pub weak: bool,
    pub warmup: usize,
    pub command: Option<String>,
    /// False if it was interrupted.
    pub complete: bool,
    pub physical_cores: Option<usize>,
    /// Those that the process could run on: more than `cores` under a quota.
    pub hardware_threads: Option<usize>,
    /// The count that speed-ups are measured from.
    #[serde(default = "one")]
    pub baseline: usize,
    #[serde(default)]
    pub pin: bool,
    /// What tells it from the other experiments of a comparison.
    pub name: Option<String>,
    /// Series by series. The summary writes them, with their figures.
    #[serde(skip_serializing)]
    pub settings: Vec<Setting>,
}

fn one() -> usize {
    1
}

/// Settings that differ only in their number of workers, and so share a baseline.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// `sim`, or `command` for the user's program, which has only a size.
    pub program: String,
    pub transport: Option<String>,
    pub halo_depth: Option<usize>,
    pub kernel: Option<String>,
    pub schedule: Option<String>,
    /// Rows and columns; in a weak experiment, of one worker.
    pub size: Option<(usize, usize)>,
}

#[derive(Clone, Serialize, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    /// Of the whole process.
    pub seconds: f64,
    /// The user's program has none.
    pub report: Option<Report>,
    /// How many CPUs other work kept busy meanwhile.
    pub other_cpus: Option<f64>,
}

impl Series {
    pub const SIM: &str = "sim";
    pub const COMMAND: &str = "command";

    pub fn is_command(&self) -> bool {
        self.program == Series::COMMAND
    }
}

impl Setting {
    /// Those that really ran.
    pub fn workers(&self) -> usize {
        let report = self.runs.iter().find_map(|run| run.report.as_ref());
        report.map_or(self.processes, |report| report.workers.len())
    }
}

impl Experiment {
    /// Describes this program and this machine, and no job yet.
    pub fn here() -> Experiment {
        Experiment {
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: system::cpu_name(),
            cores: sim_os::cpus(),
            physical_cores: machine::cores(),
            hardware_threads: Some(machine::hardware_threads()),
            input: String::new(),
            rule: String::new(),
            edges: String::new(),
            generations: 0,
            weak: false,
            warmup: 0,
            command: None,
            complete: false,
            baseline: 1,
            pin: false,
            name: None,
            settings: Vec::new(),
        }
    }

    /// The setting that the speed-ups of `series` are measured from.
    pub fn baseline_of(&self, series: &Series) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.series == *series && setting.processes == self.baseline)
    }

    /// Whether a launcher finds each process of `series` a CPU, perhaps on another node. Then this
    /// machine's CPUs and load say nothing about it.
    pub fn is_placed_by_launcher(&self, series: &Series) -> bool {
        const LAUNCHERS: [&str; 6] = ["mpirun", "mpiexec", "srun", "aprun", "ibrun", "jsrun"];
        let command = self.command.as_deref().unwrap_or_default().to_ascii_lowercase();
        let has = |names: &[&str]| {
            command.split(|letter: char| !letter.is_alphanumeric()).any(|word| names.contains(&word))
        };
        series.is_command() && has(&LAUNCHERS) && !has(&["oversubscribe", "overcommit"])
    }

    /// What sets `series` apart from the others.
    pub fn label(&self, series: &Series) -> String {
        let parts = |series: &Series| {
            [
                Some(series.program.clone()),
                series.size.map(|(rows, cols)| format!("{rows}x{cols}")),
                series.schedule.clone(),
                series.transport.clone(),
                series.halo_depth.map(|depth| format!("depth {depth}")),
                series.kernel.clone(),
            ]
        };
        let all: Vec<_> = self.settings.iter().map(|setting| parts(&setting.series)).collect();
        let telling = parts(series).into_iter().enumerate().filter_map(|(at, own)| {
            own.filter(|own| all.iter().filter_map(|other| other[at].as_ref()).any(|other| other != own))
        });
        printable(&self.name.iter().cloned().chain(telling).collect::<Vec<_>>().join(" "))
    }

    pub fn title(&self) -> String {
        let (kind, each) = if self.weak { ("Weak", " a worker") } else { ("Strong", "") };
        let mut sizes: Vec<_> = self.settings.iter().filter_map(|setting| setting.series.size).collect();
        sizes.sort();
        sizes.dedup();
        let size = match sizes[..] {
            [(rows, cols)] => format!("{rows} x {cols}{each}"),
            _ => count(sizes.len(), "size"),
        };
        let generations = count(self.generations, "generation");
        format!("{kind} scaling: {size}, rule {}, {generations}", printable(&self.rule))
    }

    pub fn machine(&self) -> String {
        let cpus = match self.physical_cores.zip(self.hardware_threads) {
            Some((cores, threads)) => {
                let shared = (threads > cores).then(|| format!(" with {threads} hardware threads"));
                let quota =
                    (self.cores < threads).then(|| format!(", limited to {}", count(self.cores, "CPU")));
                count(cores, "core") + &shared.unwrap_or_default() + &quota.unwrap_or_default()
            }
            None => count(self.cores, "CPU"),
        };
        let pinned = if self.pin { ", pinned" } else { "" };
        printable(&format!("{}, {cpus}, sim {}{pinned}", self.cpu, self.version))
    }
}
