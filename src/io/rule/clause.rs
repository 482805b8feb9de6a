//! The clauses of a rule file, and how they fill a table of sums.
//!
//! Conditions are evaluated here, once for every sum, and never while a grid is stepped.

use sim_model::transition::{Neighborhood, SumTable};

use super::condition::{ArithmeticError, Condition};

/// How many entries a table may have.
const MOST_ENTRIES: usize = 1 << 24;
/// How many values may be evaluated to fill one table. It is some seconds' work.
const MOST_WORK: usize = 1 << 29;

/// One `{ when = "sum >= 8", to = "O" }` of a rule file. Of a state's clauses, the first whose condition
/// holds gives the next state. If none holds, the cell stays as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub when: Condition,
    pub to: u8,
}

/// A filled table, and what was learned about the clauses on the way.
pub struct Tabulation {
    pub table: SumTable,
    /// For each state and each of its clauses, whether the clause ever decides a cell's next state.
    pub decides: Vec<Vec<bool>>,
}

/// Why a table could not be filled.
pub enum TabulationError {
    /// The table would have this many entries, which is over 2^24.
    TooManyEntries(usize),
    /// This many values would have to be evaluated, which is over 2^29.
    TooMuchWork(usize),
    /// The condition of `clauses[state][index]` has no value at these sums, though they can occur.
    Arithmetic { state: usize, index: usize, sum: i32, outer: i32, error: ArithmeticError },
}

/// Fills the table of the rule whose states have these `weights` and these `clauses`.
pub fn tabulate(
    neighborhood: Neighborhood,
    weights: Vec<i8>,
    clauses: &[Vec<Clause>],
) -> Result<Tabulation, TabulationError> {
    check_limits(neighborhood, &weights, clauses)?;
    // The table also has entries for sums that no neighbours add up to. What happens there doesn't count.
    let possible_sums = SumTable::possible_totals(&weights, neighborhood.inner_cells());
    let possible_outers = SumTable::possible_totals(&weights, neighborhood.outer_cells());
    let can_occur = |sum, outer| possible_sums.contains(&sum) && possible_outers.contains(&outer);

    let mut decides: Vec<Vec<bool>> = clauses.iter().map(|of_state| vec![false; of_state.len()]).collect();
    let table = SumTable::build(neighborhood, weights, |current, sum, outer| {
        let state = usize::from(current);
        for (index, clause) in clauses[state].iter().enumerate() {
            match clause.when.holds(sum, outer) {
                Ok(true) => {
                    if !decides[state][index] && can_occur(sum, outer) {
                        decides[state][index] = true;
                    }
                    return Ok(clause.to);
                }
                Err(error) if can_occur(sum, outer) => {
                    return Err(TabulationError::Arithmetic { state, index, sum, outer, error });
                }
                Ok(false) | Err(_) => {}
            }
        }
        Ok(current)
    })?;
    Ok(Tabulation { table, decides })
}

fn check_limits(
    neighborhood: Neighborhood,
    weights: &[i8],
    clauses: &[Vec<Clause>],
) -> Result<(), TabulationError> {
    let entries = SumTable::entries(neighborhood, weights);
    if entries > MOST_ENTRIES {
        return Err(TabulationError::TooManyEntries(entries));
    }
    let entries_per_state = entries / weights.len();
    let values: usize = clauses.iter().flatten().map(|clause| clause.when.tree.size()).sum();
    let work = entries_per_state * values;
    if work > MOST_WORK {
        return Err(TabulationError::TooMuchWork(work));
    }
    Ok(())
}
