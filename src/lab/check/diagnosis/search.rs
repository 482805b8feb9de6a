//! Tries the mistakes, the cheap and likely ones first, and names only what the evidence bears out.

use sim_model::{Result, memory};

use super::catalogue;
use super::evidence::{Observation, total_bits};
use super::mistake::{CauseId, Mistake};
use super::replay::{Budget, KERNEL_GAIN, reproduces, suspect_entries};

/// With less evidence, one of some thousand mistakes may well fit by chance.
const FEWEST_BITS: f64 = 20.0;
/// With this much, the first kind of mistake that fits ends the search.
const AMPLE_BITS: f64 = 400.0;
/// Some seconds' work, and so many runs of a job that takes longer.
const BUDGET: u128 = 4_000_000_000;
const BUDGET_IN_RUNS: u128 = 32;
/// For wrong entries, of which a 5x5 rule has tens of thousands.
const ENTRY_BUDGET: u128 = 1_000_000_000;
/// No mistake holds more copies of the grid at a time.
const COPIES: u128 = 8;

#[derive(Default)]
pub struct Diagnosis {
    /// The kind of all the `causes`.
    pub id: Option<CauseId>,
    /// Each reproduces every grid. There are several if the grids can't tell their details apart.
    pub causes: Vec<String>,
    /// Why there is none.
    pub doubt: &'static str,
    /// Whether a larger grid might tell more.
    pub wants_more: bool,
}

/// The mistake that reproduces all of `evidence`, if just one kind does, and not by chance.
pub fn diagnose(evidence: &[Observation]) -> Result<Diagnosis> {
    let most_telling = evidence.iter().filter(|seen| seen.is_wrong).max_by(|a, b| a.bits.total_cmp(&b.bits));
    let Some(lead) = most_telling else {
        return Ok(Diagnosis {
            doubt: "no cause was looked for, as the pattern spans too many cells",
            ..Diagnosis::default()
        });
    };
    let needed = COPIES * lead.problem.start.cells.len().max(lead.actual.cells.len()) as u128;
    if memory::check("the search", needed, needed).is_err() {
        return Ok(Diagnosis {
            doubt: "no cause was looked for, as there is too little memory",
            ..Diagnosis::default()
        });
    }
    let (rulebook, right) = (&lead.problem.rulebook, lead.problem.metadata());
    let mut evidence: Vec<&Observation> = evidence.iter().collect();
    evidence.retain(|seen| {
        let own = seen.problem.metadata();
        own.topology == right.topology && own.rule.transition == right.rule.transition
    });
    // A small wrong grid is the cheapest way to rule a mistake out.
    evidence.sort_by_key(|seen| (!seen.is_wrong, seen.problem.work()));
    let bits = total_bits(&evidence);
    let undecided = |doubt| Diagnosis { doubt, wants_more: bits < AMPLE_BITS, ..Diagnosis::default() };
    if bits < FEWEST_BITS {
        return Ok(undecided("no known mistake can be confirmed: too few cells show it; try a larger grid"));
    }
    let left = BUDGET + BUDGET_IN_RUNS * lead.problem.work() / KERNEL_GAIN;
    let mut search =
        Search { evidence: &evidence, budget: Budget { left, has_refused: false }, found: Vec::new() };
    let is_open = |search: &Search| search.found.is_empty() || bits < AMPLE_BITS;
    // What is wrong only at -p 1 can't be blamed on the bands.
    let has_bands = evidence.iter().any(|seen| seen.is_wrong && seen.workers != Some(1));
    search.try_all(&catalogue::edges(lead))?;
    search.try_all(&catalogue::swapped_sides(lead))?;
    search.try_all(rulebook.other_rules())?;
    if is_open(&search) {
        search.try_all(&catalogue::generations(lead)?)?;
    }
    if is_open(&search) && has_bands {
        search.try_all(&catalogue::leftover_rows(lead))?;
    }
    if is_open(&search) {
        search.try_all(rulebook.near_misses())?;
    }
    if is_open(&search) && has_bands {
        search.try_all(&catalogue::lost_halos(lead))?;
    }
    if is_open(&search) {
        search.try_all(&catalogue::in_place(lead))?;
    }
    if search.found.is_empty() {
        search.budget.left = search.budget.left.min(ENTRY_BUDGET);
        for entry in suspect_entries(evidence[0], &mut search.budget)? {
            search.try_all(&catalogue::wrong_entry(rulebook, entry))?;
        }
    }
    Ok(match search.found.first().map(|(id, _)| *id) {
        Some(id) if search.found.iter().all(|(other, _)| *other == id) => {
            let causes = search.found.into_iter().map(|(_, words)| words).collect();
            Diagnosis { id: Some(id), causes, ..undecided("") }
        }
        Some(_) => undecided("several known mistakes reproduce it; a larger grid may tell them apart"),
        None if search.budget.has_refused => {
            undecided("no known mistake reproduces it, of those that there was time to try on so large a job")
        }
        None => undecided("no known mistake reproduces it"),
    })
}

struct Search<'a> {
    evidence: &'a [&'a Observation<'a>],
    budget: Budget,
    found: Vec<(CauseId, String)>,
}

impl Search<'_> {
    fn try_all(&mut self, mistakes: &[Mistake]) -> Result<()> {
        for mistake in mistakes {
            if self.found.iter().all(|(_, words)| *words != mistake.words) && self.fits(mistake)? {
                self.found.push((mistake.id, mistake.words.clone()));
            }
        }
        Ok(())
    }

    fn fits(&mut self, mistake: &Mistake) -> Result<bool> {
        for seen in self.evidence {
            seen.problem.cancel.check()?;
            if !reproduces(&mistake.model, seen, &mut self.budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
