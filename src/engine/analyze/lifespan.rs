//! The lifespan of a pattern that has settled: the first generation from which there are only its final objects.
//!
//! The proof of `settled` comes some time after that. So the debris and the ships are each taken back in time, as if
//! they had always been there, and compared with the real run. Counting cells is not enough: the last reaction may
//! have the final population a generation before it has the final shape.

use sim_model::Result;
use sim_model::grid::Sparse;

use super::automaton::{Automaton, Generation, Rerun};
use super::history::PopulationHistory;
use super::separation::{Remains, SeparationProof};

/// The lifespan of the run from `start`, in which `proof` has found these `remains`.
pub fn find(
    automaton: &Automaton,
    start: &Generation,
    history: &PopulationHistory,
    proof: &SeparationProof,
    remains: &Remains,
) -> Result<u64> {
    // The history narrows the search down, and a rerun then looks at every generation that is left.
    let earliest = match history.last_unexpected(|generation| proof.population_at(generation)) {
        Some(generation) => generation + 1,
        None => start.number,
    };
    let mut rerun = automaton.rerun_from(start)?;
    let mut parts = take_back(automaton, proof, remains, earliest)?;
    let mut lifespan = earliest;
    for generation in earliest..proof.start.number {
        let mut is_final = rerun.population_at(generation)? == proof.population_at(generation);
        // Comparing the cells costs much more than counting them. Once they have matched, the count is enough.
        if is_final && generation == lifespan {
            is_final = *rerun.simulation.live_cells()? == overlay(&mut parts, generation)?;
        }
        if !is_final {
            lifespan = generation + 1;
        }
    }
    Ok(lifespan)
}

/// A run for each part of the `remains`, alone, from an earlier `generation` on.
fn take_back(
    automaton: &Automaton,
    proof: &SeparationProof,
    remains: &Remains,
    generation: u64,
) -> Result<Vec<Rerun>> {
    let in_same_phase = proof.start.number + proof.phase_of(generation);
    let periods_back = ((in_same_phase - generation) / proof.period()) as i64;
    let mut parts = Vec::new();
    for (shift, cells) in &remains.by_shift {
        let part = Generation { number: proof.start.number, cells: cells.clone() };
        let part = automaton.rerun_from(&part)?.generation_at(in_same_phase)?;
        let cells = part.cells.moved(-periods_back * shift.east, -periods_back * shift.south)?;
        parts.push(automaton.rerun_from(&Generation { number: generation, cells })?);
    }
    Ok(parts)
}

/// The cells of all `parts` at `generation`.
fn overlay(parts: &mut [Rerun], generation: u64) -> Result<Sparse> {
    let mut all = Sparse::new();
    for part in parts {
        part.step_to(generation)?;
        all.add_pattern(part.simulation.live_cells()?.as_ref(), 0, 0)?;
    }
    Ok(all)
}
