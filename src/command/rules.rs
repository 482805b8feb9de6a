//! `sim rules`: list the built-in rules, or print one.

use crate::console::{self, Console};
use crate::error::Result;
use crate::rule::{RuleChoice, builtin};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in name, a rule string or a .toml file, to print as a rule file
    rule: Option<String>,
    /// Print the next state for each state and sum instead
    #[arg(long, requires = "rule")]
    table: bool,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let Some(rule) = &self.rule else { return console::print(list()) };
        let RuleChoice { mut rule, bound } = RuleChoice::from_argument(rule)?;
        if let Some(bound) = bound {
            rule.edges = bound.edges;
            Console::default().warn(format_args!("a rule file has no size, so {bound} is not kept in full"));
        }
        console::print(if self.table { rule.to_table()? } else { rule.to_file()? })?;
        rule.warnings.iter().for_each(|warning| Console::default().warn(warning));
        Ok(())
    }
}

fn list() -> String {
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
    list
}
