//! Searches at length for the circuits of the built-in rules, and prints the file in which they are stored.
//! `scripts/find-circuits` runs it.

use sim_circuit::{CodeChoice, Effort, GateKind, Search, TallyTable};
use sim_engine::pool;
use sim_io::rule::{Rule, RuleChoice, WELL_KNOWN, builtin};
use sim_model::{Cancel, Error, Result};

fn main() -> Result<()> {
    let mut rules: Vec<Rule> = builtin::all().collect();
    for (name, rule_string, _title) in WELL_KNOWN {
        let mut rule = RuleChoice::from_argument(rule_string)?.rule;
        rule.name = name.into();
        rules.push(rule);
    }

    let wanted = itertools::iproduct!(&rules, [GateKind::ThreeInputs, GateKind::TwoInputs]);
    let mut paragraphs = vec![String::new(); 2 * rules.len()];
    let jobs = wanted.zip(&mut paragraphs).collect();
    pool::run_jobs(jobs, &mut vec![(); sim_os::cpus()], |((rule, kind), paragraph), ()| {
        *paragraph = search(rule, kind)?;
        Ok(())
    })?;
    print!("{}", paragraphs.join("\n"));
    Ok(())
}

/// The best circuit that a long search finds, as a paragraph of the file.
fn search(rule: &Rule, kind: GateKind) -> Result<String> {
    const SMALL_TABLE: usize = 40;
    let no_circuit = || Error::failed(format!("{} has no circuit", rule.name));
    let table = TallyTable::of(&rule.transition, usize::MAX).ok_or_else(no_circuit)?;
    let search = Search::start(&table, kind, CodeChoice::Any, usize::MAX, Effort::UNLIMITED);
    let mut search = search.ok_or_else(no_circuit)?;
    search.ignore_stored_circuits();

    // A small table gains most from many short tournaments, and a large one from a single long one.
    let (tournaments, seconds_each) = if table.entry_count() <= SMALL_TABLE { (8, 0.75) } else { (1, 180.0) };
    for _ in 0..tournaments {
        search.improve(Effort::from_seconds(seconds_each), &Cancel::new())?;
    }
    search.finish()?;
    eprintln!("{}, {kind:?}: {} gates", rule.name, search.program().gates());
    Ok(search.to_stored_text(&rule.name))
}
