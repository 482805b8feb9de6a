//! Arguments that several commands take.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use sim_engine::bands::MOST_WORKERS;
use sim_io::format::{Format, ReadOptions, Separator, Symbols, Target};
use sim_io::rule::{Lookup, RuleChoice};
use sim_kernel::Isa;
use sim_model::grid::LONGEST_SIDE;
use sim_model::wording::either;
use sim_model::{Result, Topology, refuse};

/// Which rule runs, and what lies beyond the grid.
#[derive(Clone, clap::Args)]
pub struct RuleArguments {
    /// A built-in name, a rule string such as B36/S23, a Golly rule's name, or a .toml or .rule file
    #[arg(long, value_name = "R")]
    pub rule: Option<String>,
    /// Override the rule's or the file's edges
    #[arg(long, value_name = "E", value_parser = named(Topology::CHOICES, Topology::name))]
    pub edges: Option<Topology>,
    /// Where to look for named Golly rules, before Golly's own folders
    #[arg(long, value_name = "DIR")]
    pub rules_dir: Option<PathBuf>,
    /// A matrix's symbols in the order of the states, dead first, as in '.X'
    #[arg(long, value_name = "TEXT", value_parser = Symbols::parse, allow_hyphen_values = true)]
    pub symbols: Option<Symbols>,
}

impl RuleArguments {
    /// A rule that `--rule` names may lie beside the `input`.
    pub fn options(&self, input: Option<&PathBuf>) -> Result<ReadOptions> {
        let pattern_dir = input.filter(|&path| path != Path::new("-")).and_then(|path| path.parent());
        let lookup = Lookup { pattern_dir, ..lookup(self.rules_dir.as_deref()) };
        Ok(ReadOptions {
            rule: self.rule.as_deref().map(|rule| RuleChoice::find(rule, &lookup)).transpose()?,
            topology: self.edges,
            rules_dir: self.rules_dir.clone(),
            symbols: self.symbols.clone(),
            ..ReadOptions::default()
        })
    }
}

/// For a rule that is named on the command line. Without `--rules-dir`, it may be in the current folder.
pub fn lookup(rules_dir: Option<&Path>) -> Lookup<'_> {
    Lookup { rules_dir: rules_dir.or(Some(Path::new("."))), ..Lookup::default() }
}

/// How a grid file is read.
#[derive(Clone, clap::Args)]
pub struct InputArguments {
    #[command(flatten)]
    pub rule: RuleArguments,
    /// Centre the input in a grid of so many rows
    #[arg(long, value_name = "N", value_parser = side())]
    pub rows: Option<usize>,
    /// Centre the input in a grid of so many columns
    #[arg(long, value_name = "N", value_parser = side())]
    pub cols: Option<usize>,
    /// Fill short or missing rows with dead cells
    #[arg(long)]
    pub pad: bool,
    /// The input's format
    #[arg(long, value_name = "F", ignore_case = true, value_parser = format())]
    pub from: Option<Format>,
}

impl InputArguments {
    pub fn options(&self, input: Option<&PathBuf>) -> Result<ReadOptions> {
        Ok(ReadOptions {
            format: self.from,
            rows: self.rows,
            cols: self.cols,
            pad: self.pad,
            ..self.rule.options(input)?
        })
    }
}

/// One of `choices`, by its name.
pub fn named<T: Copy + Send + Sync + 'static>(
    choices: impl Into<Vec<T>>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let choices = choices.into();
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(move |given| {
        choices
            .iter()
            .copied()
            .find(|&choice| name(choice).eq_ignore_ascii_case(&given))
            .ok_or("unknown name")
    })
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    named(Format::ALL, Format::name)
}

pub fn separator() -> impl TypedValueParser<Value = Separator> {
    named(Separator::OFFERED, Separator::name)
}

pub fn target() -> impl TypedValueParser<Value = Target> {
    named(Target::all(), Target::name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Transport {
    Shm,
    Pipe,
    Mpi,
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Transport::Shm => "shm",
            Transport::Pipe => "pipe",
            Transport::Mpi => "mpi",
        }
    }
}

/// A number of rows or columns, or any other count from 1 on.
pub fn side() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=LONGEST_SIDE as u64)
}

/// A number of workers, or `auto`.
pub fn workers(text: &str) -> std::result::Result<usize, String> {
    match text.parse() {
        Ok(workers @ 1..=MOST_WORKERS) => Ok(workers),
        _ if text == "auto" => Ok(sim_os::cpus().min(MOST_WORKERS)),
        _ => Err(format!("give a number from 1 to {MOST_WORKERS}, or auto")),
    }
}

pub fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 2.5")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum KernelChoice {
    Auto,
    Scalar,
    Avx2,
    Avx512,
    Neon,
}

impl KernelChoice {
    /// `None` for `auto`. Refuses an instruction set that this CPU lacks.
    pub fn isa(self) -> Result<Option<Isa>> {
        let isa = match self {
            KernelChoice::Auto => return Ok(None),
            KernelChoice::Scalar => Isa::Scalar,
            KernelChoice::Avx2 => Isa::Avx2,
            KernelChoice::Avx512 => Isa::Avx512,
            KernelChoice::Neon => Isa::Neon,
        };
        if !Isa::available().any(|available| available == isa) {
            let others = either(Isa::available().map(Isa::name));
            refuse!("this CPU can't run the {} kernel", isa.name(); help: "use --kernel auto, {others}");
        }
        Ok(Some(isa))
    }
}
