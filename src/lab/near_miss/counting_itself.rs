//! The mistake of adding up all nine cells of the window, so that a cell counts as its own neighbour.

use sim_io::rule::condition::Expression;
use sim_io::rule::{self, Rule, tabulate};
use sim_io::text::Text;
use sim_model::transition::SumTable;

/// The table of `rule` with each cell's own weight added to `sum`. Returns `None` if that changes nothing,
/// or if the rule can't be written with conditions.
///
/// Nine cells can add up to more than the right table holds, so only the conditions can say what follows.
pub fn counting_itself(rule: &Rule) -> Option<SumTable> {
    let right_table = rule.transition.as_sum()?;
    // A rule string such as B3/S23 has no conditions until it is written as a rule file.
    let file = rule.to_file().ok()?;
    let mut clauses = rule::compile(Text { name: "", bytes: file.as_bytes() }, "").ok()?.clauses()?;

    for (clauses_of_state, weight) in clauses.iter_mut().zip(right_table.weights()) {
        let sum_with_itself = Expression::parse(&format!("(sum + ({weight}))")).ok()?;
        for clause in clauses_of_state {
            clause.when.tree = clause.when.tree.with_sum_replaced_by(&sum_with_itself);
        }
    }
    let table = tabulate(right_table.neighborhood(), right_table.weights().to_vec(), &clauses).ok()?.table;
    if table == *right_table { None } else { Some(table) }
}
