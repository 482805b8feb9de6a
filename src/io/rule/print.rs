//! A rule on paper: as a rule file of either kind, or as a table of state by sum.

use sim_model::transition::{Neighborhood, SumTable, Transition};
use sim_model::wording::printable_line;
use sim_model::{Result, refuse};

use super::definition::{Origin, Rule};
use super::golly;
use super::notation::{self, Counts};

impl Rule {
    fn sum_table(&self) -> Result<&SumTable> {
        match self.transition.as_sum() {
            Some(table) => Ok(table),
            None => {
                refuse!("{} has no table of sums: it goes by more than the sum of 8 neighbours", self.name;
                help: "without --table you get its definition")
            }
        }
    }

    /// What `sim rules` shows: a `.toml` or `.rule` file where one can hold the rule, and else a description.
    pub fn to_text(&self) -> Result<String> {
        match (&self.origin, &self.transition) {
            (Origin::Golly { text, .. }, _) => {
                Ok(text.lines().map(|line| printable_line(line.as_bytes()) + "\n").collect())
            }
            (_, Transition::Sum(_) | Transition::Cases(_)) => self.to_file(),
            (_, Transition::Arrangement(diagram)) => Ok(golly::write(&self.name, diagram, &self.colors)),
            (_, Transition::Range(rule)) => Ok(notation::describe_range(&self.name, rule)),
        }
    }

    /// A `.toml` file that reads back as this rule.
    pub fn to_file(&self) -> Result<String> {
        let table = self.sum_table()?;
        let (counts, symbols) = match (&self.origin, Counts::of(table), &self.symbols) {
            (Origin::Toml(source), ..) => return Ok(format!("{}\n", source.trim_end())),
            (_, Some(counts), Some(symbols)) => (counts, symbols),
            _ => refuse!(
                "{} has more states than a rule file has symbols; pass the rule string to --rule as it is",
                self.name
            ),
        };
        let symbol = |state: u8| format!("{:?}", char::from(symbols[usize::from(state)]).to_string());
        let mut file = format!("name = \"{}\"\nedges = \"{}\"\n", self.name, self.edges.name());
        file += match counts.window {
            Neighborhood::VonNeumann => "neighbors = \"von-neumann\"\n",
            Neighborhood::Hexagonal => "neighbors = \"hexagonal\"\n",
            Neighborhood::Moore | Neighborhood::FiveByFive => "",
        };
        for state in table.each_state() {
            let changes: Vec<i32> = table.sums().filter(|&sum| counts.next(state, sum) != state).collect();
            let when = if changes.iter().copied().eq(table.sums()) {
                "true".to_owned()
            } else {
                changes.iter().map(|sum| format!("sum == {sum}")).collect::<Vec<_>>().join(" || ")
            };
            let next = changes
                .first()
                .map(|&sum| format!("{{ when = \"{when}\", to = {} }}", symbol(counts.next(state, sum))));
            let (weight, next) = (table.weight(state), next.unwrap_or_default());
            file +=
                &format!("\n[[states]]\nsymbol = {}\nweight = {weight}\nnext = [{next}]\n", symbol(state));
        }
        Ok(file)
    }

    /// The next state for each state and each sum that can occur.
    pub fn to_table(&self) -> Result<String> {
        let table = self.sum_table()?;
        if table.neighborhood() == Neighborhood::FiveByFive {
            refuse!(
                "--table is for 3x3 rules, and {} has a 5x5 window; without --table you get its rule file",
                self.name
            );
        }
        let sums = self.reachable_sums();
        let labels = table.each_state().map(|state| self.state_label(state));
        let width =
            1 + sums.iter().map(i32::to_string).chain(labels).map(|text| text.len()).max().unwrap_or(0);
        let line = |head: String, cells: Vec<String>| {
            cells.iter().fold(format!("{head:<3}"), |line, cell| format!("{line}{cell:>width$}")) + "\n"
        };
        let mut text = line("sum".into(), sums.iter().map(i32::to_string).collect());
        for state in table.each_state() {
            text += &line(
                self.state_label(state),
                sums.iter().map(|&sum| self.state_label(table.next(state, sum, 0))).collect(),
            );
        }
        Ok(text)
    }
}
