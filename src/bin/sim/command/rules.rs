//! `sim rules`: list the built-in rules, or print one.

use std::path::PathBuf;

use sim_io::rule::{RuleChoice, WELL_KNOWN, builtin};
use sim_model::Result;

use super::arguments::lookup;
use crate::console::{self, Console};

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, a rule string, or a .toml or .rule file, to print as a rule file
    rule: Option<String>,
    /// Print the next state for each state and sum instead
    #[arg(long, requires = "rule")]
    table: bool,
    /// Where to look for named Golly rules, before Golly's own folders
    #[arg(long, value_name = "DIR", requires = "rule")]
    rules_dir: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let Some(rule) = &self.rule else { return console::print(list()?) };
        let RuleChoice { mut rule, bound } = RuleChoice::find(rule, &lookup(self.rules_dir.as_deref()))?;
        if let Some(bound) = bound {
            rule.edges = if bound.edges.is_twisted() { rule.edges } else { bound.edges };
            Console::default().warn(format_args!("a rule file has no size, so {bound} is not kept in full"));
        }
        console::print(if self.table { rule.to_table()? } else { rule.to_text()? })?;
        rule.warnings.iter().for_each(|warning| Console::default().warn(warning));
        Ok(())
    }
}

fn list() -> Result<String> {
    let line = |name: &str, symbols: &str, edges: &str, description: &str| {
        format!("{name:<19}{symbols:<9}{edges:<7}{description}\n")
    };
    let mut list = line("name", "symbols", "edges", "description");
    for rule in builtin::all() {
        let symbols = String::from_utf8_lossy(rule.symbols.as_deref().unwrap_or_default());
        list += &line(&rule.name, &symbols, rule.edges.name(), &rule.description);
        for (alias, _) in builtin::ALIASES.iter().filter(|alias| alias.1 == rule.name) {
            list += &line(alias, &symbols, rule.edges.name(), &format!("Another name for {}", rule.name));
        }
    }
    for (name, string, title) in WELL_KNOWN {
        let rule = RuleChoice::from_argument(string)?.rule;
        let symbols = String::from_utf8_lossy(rule.symbols.as_deref().unwrap_or_default());
        list += &line(name, &symbols, rule.edges.name(), &format!("{title}, {string}"));
    }
    Ok(list)
}
