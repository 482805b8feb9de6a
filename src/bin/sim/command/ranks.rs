//! The main job as one of the ranks that an MPI launcher has started.

use sim_engine::bands::MOST_WORKERS;
use sim_engine::bands::ranks::{Rank, World};
use sim_model::wording::count;
use sim_model::{Result, refuse};

/// Under a launcher every rank meets the same bad usage, and only the first should say so. The others give
/// it a moment, as the launcher ends all ranks when one fails.
pub fn leaves_refusal_to_first_rank() -> bool {
    let is_other_rank = Rank::from_environment().is_some_and(|rank| rank.can_leave_refusal_to_first());
    if is_other_rank {
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    is_other_rank
}

/// Refuses a number of ranks that can't be the workers.
pub fn as_workers((launcher, ranks): World, processes: Option<usize>) -> Result<World> {
    match processes {
        Some(asked) if asked != ranks => {
            refuse!("-p {asked} disagrees with {} of MPI", count(ranks, "rank"); help: "leave -p out")
        }
        _ if ranks > MOST_WORKERS => {
            refuse!("{ranks} ranks are past the limit of {MOST_WORKERS} workers")
        }
        _ => Ok((launcher, ranks)),
    }
}
