//! What an experiment has measured. The fields are those of `--json`: add to them, and never change one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sim_engine::report::Report;
use sim_model::wording::{count, printable};
use sim_os::{machine, system};

/// The programs that start MPI ranks.
const LAUNCHERS: [&str; 6] = ["mpirun", "mpiexec", "srun", "aprun", "ibrun", "jsrun"];
/// The options with which a launcher may put several ranks on one CPU.
const CPU_SHARING_OPTIONS: [&str; 2] = ["oversubscribe", "overcommit"];

/// One job, the machine that it ran on, and the times of all its runs.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an experiment")]
pub struct Experiment {
    /// The version of `sim` that measured it.
    pub version: String,
    /// The name of the processor.
    pub cpu: String,
    /// How many CPUs the process could keep busy, whether or not they share physical cores.
    pub cores: usize,
    /// The input's name, or how it was generated.
    pub input: String,
    pub rule: String,
    pub edges: String,
    pub generations: u64,
    /// Whether the rows grow with the workers (weak scaling), or the grid stays the same (strong scaling).
    pub weak: bool,
    /// How many untimed runs of each setting came first.
    pub warmup: usize,
    /// The user's `--command`.
    pub command: Option<String>,
    /// This is false if the experiment was interrupted.
    pub complete: bool,
    pub physical_cores: Option<usize>,
    /// How many hardware threads the process could run on. Under a CPU quota, that is more than `cores`.
    pub hardware_threads: Option<usize>,
    /// The number of workers that speed-ups are measured from.
    #[serde(default = "usual_baseline")]
    pub baseline: usize,
    /// Whether each of our workers was kept on a core of its own.
    #[serde(default)]
    pub pin: bool,
    /// The name that tells it from the other experiments of a comparison.
    pub name: Option<String>,
    /// The settings, series by series. The summary writes them, together with their figures.
    #[serde(skip_serializing)]
    pub settings: Vec<ScaleSetting>,
}

/// The baseline of the saved experiments that name none.
fn usual_baseline() -> usize {
    1
}

/// What the settings of one series have in common: everything but the number of workers.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScaleSeries {
    /// This is `sim`, or `command` for the user's program, whose series has only a size.
    pub program: String,
    pub transport: Option<String>,
    pub halo_depth: Option<usize>,
    pub kernel: Option<String>,
    pub schedule: Option<String>,
    /// The size of the grid. In a weak experiment, it is the size of one worker's share.
    pub size: Option<InputSize>,
}

/// The size of an experiment's grid. JSON has it as `[rows, cols]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(usize, usize)", into = "(usize, usize)")]
pub struct InputSize {
    pub rows: usize,
    pub cols: usize,
}

/// One series at one number of workers, and its runs.
#[derive(Serialize, Deserialize)]
// `expecting` is the name that the error about a damaged file gives it.
#[serde(expecting = "struct Setting")]
pub struct ScaleSetting {
    #[serde(flatten)]
    pub series: ScaleSeries,
    /// The number of workers that `-p` asked for.
    pub processes: usize,
    pub rows: usize,
    pub cols: usize,
    /// Only runs with the right result are here.
    pub runs: Vec<TimedRun>,
    /// Why the setting was given up, if it was.
    pub failure: Option<String>,
}

/// One run of one setting.
#[derive(Serialize, Deserialize)]
// `expecting` is the name that the error about a damaged file gives it.
#[serde(expecting = "struct Run")]
pub struct TimedRun {
    /// The wall-clock time of the whole process.
    pub seconds: f64,
    /// What `sim --report` wrote. The user's program has no report.
    pub report: Option<Report>,
    /// How many CPUs other work kept busy meanwhile.
    pub other_cpus: Option<f64>,
}

impl From<(usize, usize)> for InputSize {
    fn from((rows, cols): (usize, usize)) -> InputSize {
        InputSize { rows, cols }
    }
}

impl From<InputSize> for (usize, usize) {
    fn from(size: InputSize) -> (usize, usize) {
        (size.rows, size.cols)
    }
}

impl ScaleSeries {
    /// The `program` of our own series.
    pub const SIM: &str = "sim";
    /// The `program` of the series that runs the user's `--command`.
    pub const COMMAND: &str = "command";

    pub fn is_command(&self) -> bool {
        self.program == ScaleSeries::COMMAND
    }

    /// Each property as a label would give it, in the order of a label.
    fn properties(&self) -> Vec<Option<String>> {
        vec![
            Some(self.program.clone()),
            self.size.map(|size| format!("{}x{}", size.rows, size.cols)),
            self.schedule.clone(),
            self.transport.clone(),
            self.halo_depth.map(|depth| format!("depth {depth}")),
            self.kernel.clone(),
        ]
    }
}

impl ScaleSetting {
    /// How many workers really ran. A small grid may get fewer than `-p` asked for.
    pub fn workers(&self) -> usize {
        match self.reports().next() {
            Some(report) => report.workers.len(),
            None => self.processes,
        }
    }

    /// The reports of those runs that have one.
    pub fn reports(&self) -> impl Iterator<Item = &Report> {
        self.runs.iter().filter_map(|run| run.report.as_ref())
    }

    /// Records why the setting failed, and drops the times that it had so far.
    pub fn give_up(&mut self, reason: String) {
        self.failure = Some(reason);
        self.runs.clear();
    }

    /// The time of all its runs together.
    pub fn total_seconds(&self) -> f64 {
        self.runs.iter().map(|run| run.seconds).sum()
    }
}

impl Experiment {
    /// An experiment that describes this program and this machine, and no job yet.
    pub(super) fn on_this_machine() -> Experiment {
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
            baseline: usual_baseline(),
            pin: false,
            name: None,
            settings: Vec::new(),
        }
    }

    /// The setting that the speed-ups of `series` are measured from.
    pub(super) fn baseline_of(&self, series: &ScaleSeries) -> Option<&ScaleSetting> {
        self.settings.iter().find(|setting| setting.series == *series && setting.processes == self.baseline)
    }

    /// Whether a launcher finds each process of `series` a CPU, perhaps on another node. Then this
    /// machine's CPUs and load say nothing about it.
    pub(super) fn is_placed_by_launcher(&self, series: &ScaleSeries) -> bool {
        let command = self.command.as_deref().unwrap_or_default().to_ascii_lowercase();
        let words: Vec<&str> = command.split(|letter: char| !letter.is_alphanumeric()).collect();
        let has_launcher = words.iter().any(|word| LAUNCHERS.contains(word));
        let may_share_cpus = words.iter().any(|word| CPU_SHARING_OPTIONS.contains(word));
        series.is_command() && has_launcher && !may_share_cpus
    }

    /// A name for `series` that gives only what sets it apart from the others, such as `pipe depth 2`.
    pub(super) fn label(&self, series: &ScaleSeries) -> String {
        let all_series: Vec<_> = self.settings.iter().map(|setting| setting.series.properties()).collect();
        let mut words = Vec::new();
        if let Some(name) = &self.name {
            words.push(name.clone());
        }
        for (index, property) in series.properties().into_iter().enumerate() {
            let Some(value) = property else { continue };
            let mut all_values = all_series.iter().filter_map(|properties| properties[index].as_ref());
            if all_values.any(|other| *other != value) {
                words.push(value);
            }
        }
        printable(&words.join(" "))
    }

    /// A heading such as "Strong scaling: 6000 x 6000, rule ox, 100 generations".
    pub(super) fn title(&self) -> String {
        let kind = if self.weak { "Weak" } else { "Strong" };
        let sizes: BTreeSet<InputSize> =
            self.settings.iter().filter_map(|setting| setting.series.size).collect();
        let size = match Vec::from_iter(&sizes)[..] {
            [InputSize { rows, cols }] if self.weak => format!("{rows} x {cols} a worker"),
            [InputSize { rows, cols }] => format!("{rows} x {cols}"),
            _ => count(sizes.len(), "size"),
        };
        let generations = count(self.generations, "generation");
        format!("{kind} scaling: {size}, rule {}, {generations}", printable(&self.rule))
    }

    /// One line on the machine, such as "Apple M2, 8 cores, sim 0.1.0".
    pub(super) fn machine(&self) -> String {
        let pinned = if self.pin { ", pinned" } else { "" };
        printable(&format!("{}, {}, sim {}{pinned}", self.cpu, self.describe_cpus(), self.version))
    }

    /// The CPUs in words, such as "4 cores with 8 hardware threads, limited to 2 CPUs".
    fn describe_cpus(&self) -> String {
        let usable_cpus = count(self.cores, "CPU");
        let (Some(cores), Some(threads)) = (self.physical_cores, self.hardware_threads) else {
            return usable_cpus;
        };
        let mut text = count(cores, "core");
        if threads > cores {
            text += &format!(" with {threads} hardware threads");
        }
        if self.cores < threads {
            text += &format!(", limited to {usable_cpus}");
        }
        text
    }
}
