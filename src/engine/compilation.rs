//! Keeps a rule compiled to suit the work that is asked of it.
//!
//! A command knows its generations from the start, and compiles once. The viewer and the libraries don't, and on
//! the plane nobody knows how many cells there will be. So the rule is compiled again whenever the work so far has
//! outgrown what it was compiled for. Each compilation takes a small share of its work, and so do all together.

use sim_kernel::{CompiledRule, LINE, Workload};
use sim_model::Result;
use sim_model::transition::Transition;

use crate::settings::Settings;

/// The work must grow by this factor before the rule is compiled again.
const GROWTH: f64 = 4.0;
/// No circuit pays for fewer cell updates than this, so the rule isn't even looked at.
const LEAST_CELL_UPDATES: f64 = 250_000.0;

/// The account of the work that a rule has been asked to do.
#[derive(Clone)]
pub struct Compilation {
    /// The work that the rule was last compiled for.
    workload: Workload,
    asked_row_updates: f64,
}

impl Compilation {
    /// Compiles `transition` for the work that is expected.
    pub fn start(
        transition: &Transition,
        workload: Workload,
        settings: &Settings,
    ) -> Result<(Compilation, CompiledRule)> {
        let rule = CompiledRule::new(transition, settings.isa_here(), workload, &settings.cancel)?;
        Ok((Compilation { workload, asked_row_updates: 0.0 }, rule))
    }

    /// Notes that so many more rows are to be stepped. Returns a faster form of `rule`, if the work now pays for one.
    pub fn add_work(
        &mut self,
        row_updates: f64,
        rule: &CompiledRule,
        settings: &Settings,
    ) -> Result<Option<CompiledRule>> {
        self.asked_row_updates += row_updates;
        let is_little = self.asked_row_updates * (self.workload.cols.max(LINE) as f64) < LEAST_CELL_UPDATES;
        if is_little || self.asked_row_updates <= GROWTH * self.workload.row_updates {
            return Ok(None);
        }
        self.workload.row_updates = self.asked_row_updates;
        let new_rule =
            CompiledRule::new(rule.transition(), settings.isa_here(), self.workload, &settings.cancel)?;
        Ok(new_rule.is_clearly_faster_than(rule).then_some(new_rule))
    }
}
