//! The main job as one of the ranks that an MPI launcher has started.

use std::time::Duration;

use sim_engine::MOST_WORKERS;
use sim_engine::bands::ranks::Rank;
use sim_model::wording::count;
use sim_model::{Result, refuse};

/// How long the other ranks give the first to print a refusal.
const WAIT_FOR_FIRST_RANK: Duration = Duration::from_secs(2);

/// Whether this rank should keep a refusal to itself. Under a launcher every rank meets the same bad usage,
/// and only the first should say so. The others wait here, because the launcher ends all ranks when one fails.
pub fn leaves_refusal_to_first_rank() -> bool {
    let is_other_rank = Rank::from_environment().is_some_and(|rank| rank.can_leave_refusal_to_first());
    if is_other_rank {
        std::thread::sleep(WAIT_FOR_FIRST_RANK);
    }
    is_other_rank
}

/// Refuses a number of `ranks` that can't be the workers. `processes` is the value of `-p`, if it was given.
pub fn check_ranks(ranks: usize, processes: Option<usize>) -> Result<()> {
    if let Some(processes) = processes
        && processes != ranks
    {
        refuse!("-p {processes} disagrees with {} of MPI", count(ranks, "rank"); help: "leave -p out");
    }
    if ranks > MOST_WORKERS {
        refuse!("{ranks} ranks are past the limit of {MOST_WORKERS} workers");
    }
    Ok(())
}
