//! Arguments that several commands take.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use sim_worker::kernel::Isa;
use sim_worker::table::Edges;

use crate::coordinator::MOST_WORKERS;
use crate::error::{Result, refuse};
use crate::format::{Format, ReadOptions};
use crate::grid::LONGEST_SIDE;
use crate::rule::RuleChoice;
use crate::system;
use crate::wording::either;

/// Which rule runs, and what lies beyond the grid.
#[derive(Clone, clap::Args)]
pub struct RuleArguments {
    /// A built-in name, a rule string such as B36/S23, or a .toml file
    #[arg(long, value_name = "R")]
    pub rule: Option<String>,
    /// Override the rule's or the file's edges
    #[arg(long, value_name = "E", value_parser = edges())]
    pub edges: Option<Edges>,
}

impl RuleArguments {
    /// The rule file, if there is one: no output may replace it.
    pub fn file(&self) -> Option<PathBuf> {
        self.rule.as_deref().filter(|rule| RuleChoice::names_a_file(rule)).map(PathBuf::from)
    }

    pub fn options(&self) -> Result<ReadOptions> {
        let rule = self.rule.as_deref().map(RuleChoice::from_argument).transpose()?;
        Ok(ReadOptions { rule, edges: self.edges, ..ReadOptions::default() })
    }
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
    #[arg(long, value_name = "F", ignore_case = true)]
    pub from: Option<Format>,
}

impl InputArguments {
    pub fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            format: self.from,
            rows: self.rows,
            cols: self.cols,
            pad: self.pad,
            ..self.rule.options()?
        })
    }
}

fn edges() -> impl TypedValueParser<Value = Edges> {
    PossibleValuesParser::new(["dead", "wrap"])
        .map(|name| if name == "wrap" { Edges::Wrap } else { Edges::Dead })
}

/// A number of rows or columns, or any other count from 1 on.
pub fn side() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=LONGEST_SIDE as u64)
}

/// A number of workers, or `auto`.
pub fn workers(text: &str) -> std::result::Result<usize, String> {
    match text.parse() {
        Ok(workers @ 1..=MOST_WORKERS) => Ok(workers),
        _ if text == "auto" => Ok(system::cpus().min(MOST_WORKERS)),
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
            refuse!(
                "this CPU can't run the {} kernel\nhelp: use --kernel auto, {}",
                isa.name(),
                either(Isa::available().map(Isa::name))
            );
        }
        Ok(Some(isa))
    }
}
