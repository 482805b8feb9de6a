//! Rules as people write them, each compiled to the table that the workers run.

pub mod builtin;
mod condition;
mod file;
mod notation;
mod print;
mod suffix;

use std::collections::BTreeSet;
use std::path::Path;

pub use file::compile;
use sim_worker::table::{Edges, Table};
pub use suffix::Bound;

use crate::error::{Error, Result};
use crate::wording::quoted;

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub description: String,
    pub edges: Edges,
    pub table: Table,
    /// The author's, for each state.
    pub colors: Vec<Option<[u8; 3]>>,
    /// One for each state. A Generations rule may have more states than there are symbols.
    pub symbols: Option<Vec<u8>>,
    /// The rule file, if it came from one.
    source: Option<String>,
    /// Of conditions that can never decide.
    pub warnings: Vec<String>,
}

/// A rule, and the grid that its suffix gave.
#[derive(Clone, Debug)]
pub struct RuleChoice {
    pub rule: Rule,
    pub bound: Option<Bound>,
}

impl RuleChoice {
    pub fn names_a_file(argument: &str) -> bool {
        argument.to_ascii_lowercase().ends_with(".toml")
    }

    /// Reads the value of `--rule`: a `.toml` file, or a name or rule string with an optional suffix.
    pub fn from_argument(argument: &str) -> Result<RuleChoice> {
        if RuleChoice::names_a_file(argument) {
            return Ok(RuleChoice { rule: file::load(Path::new(argument))?, bound: None });
        }
        let refused = |cause| Error::Refused(format!("the rule {}: {cause}", quoted(argument.as_bytes())));
        let (name, bound) = Bound::split(argument).map_err(refused)?;
        Ok(RuleChoice { rule: Rule::named(name).map_err(refused)?, bound })
    }
}

impl Rule {
    /// A built-in rule or a rule string. The error is the cause alone.
    pub fn named(name: &str) -> std::result::Result<Rule, String> {
        match builtin::find(name.trim()) {
            Some(rule) => Ok(rule),
            None => notation::Notation::parse(name).map(|notation| notation.rule()),
        }
    }

    /// The name under which a pattern file gives this rule, if there is one that reads back as it.
    pub fn portable_name(&self) -> Option<String> {
        let built_in = || builtin::all().find(|rule| rule.table == self.table).map(|rule| rule.name);
        notation::Notation::of(&self.table).map(|notation| notation.to_string()).or_else(built_in)
    }

    pub fn is_life(&self) -> bool {
        self.table.states() == 2 && self.table == builtin::life().table
    }

    /// Whether empty space stays empty, as the infinite plane needs.
    pub fn keeps_background(&self) -> bool {
        self.table.next(0, 0, 0) == 0
    }

    /// Every `sum` that some neighbourhood has.
    pub fn reachable_sums(&self) -> BTreeSet<i32> {
        reachable(self.table.weights(), self.table.window().inner_cells())
    }

    /// A state as a message names it: its symbol, or else its number.
    pub fn state_label(&self, state: u8) -> String {
        self.symbols
            .as_ref()
            .map_or(state.to_string(), |symbols| char::from(symbols[usize::from(state)]).to_string())
    }
}

/// The totals of `cells` cells.
fn reachable(weights: &[i8], cells: i32) -> BTreeSet<i32> {
    let weights: BTreeSet<i32> = weights.iter().map(|&weight| i32::from(weight)).collect();
    let add_a_cell = |totals: BTreeSet<i32>, _| {
        totals.iter().flat_map(|total| weights.iter().map(move |weight| total + weight)).collect()
    };
    (0..cells).fold(BTreeSet::from([0]), add_a_cell)
}
