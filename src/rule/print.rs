//! A rule on paper: as a rule file, or as a table of state by sum.

use sim_worker::table::Window;

use super::Rule;
use super::notation::Notation;
use crate::error::{Result, refuse};

impl Rule {
    /// A rule file that reads back as this rule.
    pub fn to_file(&self) -> Result<String> {
        let (notation, symbols) = match (&self.source, Notation::of(&self.table), &self.symbols) {
            (Some(source), ..) => return Ok(format!("{}\n", source.trim_end())),
            (None, Some(notation), Some(symbols)) => (notation, symbols),
            _ => refuse!(
                "{} has more states than a rule file has symbols; pass the rule string to --rule as it is",
                self.name
            ),
        };
        let symbol = |state: u8| format!("{:?}", char::from(symbols[usize::from(state)]).to_string());
        let mut file = format!("name = \"{}\"\nedges = \"{}\"\n", self.name, self.edges.name());
        file += match notation.window {
            Window::VonNeumann => "neighbors = \"von-neumann\"\n",
            Window::Hexagonal => "neighbors = \"hexagonal\"\n",
            Window::Moore | Window::FiveByFive => "",
        };
        for state in self.table.each_state() {
            let changes: Vec<i32> =
                self.table.sums().filter(|&sum| notation.next(state, sum) != state).collect();
            let when = if changes.iter().copied().eq(self.table.sums()) {
                "true".to_owned()
            } else {
                changes.iter().map(|sum| format!("sum == {sum}")).collect::<Vec<_>>().join(" || ")
            };
            let next = changes
                .first()
                .map(|&sum| format!("{{ when = \"{when}\", to = {} }}", symbol(notation.next(state, sum))));
            let (weight, next) = (self.table.weight(state), next.unwrap_or_default());
            file +=
                &format!("\n[[states]]\nsymbol = {}\nweight = {weight}\nnext = [{next}]\n", symbol(state));
        }
        Ok(file)
    }

    /// The next state for each state and each sum that can occur.
    pub fn to_table(&self) -> Result<String> {
        if self.table.window() == Window::FiveByFive {
            refuse!(
                "--table is for 3x3 rules, and {} has a 5x5 window; without --table you get its rule file",
                self.name
            );
        }
        let sums = self.reachable_sums();
        let labels = self.table.each_state().map(|state| self.state_label(state));
        let width =
            1 + sums.iter().map(i32::to_string).chain(labels).map(|text| text.len()).max().unwrap_or(0);
        let line = |head: String, cells: Vec<String>| {
            cells.iter().fold(format!("{head:<3}"), |line, cell| format!("{line}{cell:>width$}")) + "\n"
        };
        let mut table = line("sum".into(), sums.iter().map(i32::to_string).collect());
        for state in self.table.each_state() {
            table += &line(
                self.state_label(state),
                sums.iter().map(|&sum| self.state_label(self.table.next(state, sum, 0))).collect(),
            );
        }
        Ok(table)
    }
}
