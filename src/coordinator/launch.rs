//! Chooses between workers that we start ourselves and ranks that an MPI launcher has started.

use super::crew::Crew;
use super::plan::{Plan, Transport};
use super::processes::Processes;
use crate::error::{Error, Result, refuse};
use crate::system::interrupts::Interrupts;

/// The variables in which Open MPI, MPICH and Slurm give a process the number of ranks, and its own.
const RANK_VARIABLES: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
    ["PMI_SIZE", "PMI_RANK"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
];

const GET_MPI: &str = "install an MPI library and its headers, then build with `cargo install --locked --path . --features mpi`";

/// This process as one of several that a launcher started.
struct Rank {
    number: usize,
    of: usize,
    variable: &'static str,
}

impl Rank {
    fn from_environment() -> Option<Rank> {
        let number = |variable| std::env::var(variable).ok()?.parse::<usize>().ok();
        let (variable, of, own) =
            RANK_VARIABLES.iter().find_map(|&[size, rank]| Some((size, number(size)?, rank)))?;
        (of > 1).then(|| Rank { number: number(own).unwrap_or(0), of, variable })
    }
}

/// Calls `coordinate` in the one process that coordinates, with the number of MPI ranks if those
/// are the workers. In the other ranks, it serves until the coordinator is done.
pub fn in_coordinator(
    transport: Transport,
    coordinate: impl FnOnce(Option<usize>) -> Result<()>,
) -> Result<()> {
    #[cfg(feature = "mpi")]
    if transport == Transport::Mpi {
        return super::mpi::in_rank_zero(coordinate);
    }
    leave_refusal_to_first_rank()?;
    if transport == Transport::Mpi {
        refuse!("this sim was built without MPI\nhelp: {GET_MPI}");
    } else if let Some(Rank { of, variable, .. }) = Rank::from_environment() {
        let build = if cfg!(feature = "mpi") { String::new() } else { format!(" (first {GET_MPI})") };
        refuse!(
            "sim was started as one of {of} ranks, and each would run the whole job\n\
             help: share it among them with --transport mpi{build}; \
             if each rank has a job of its own, unset {variable}"
        );
    }
    coordinate(None)
}

/// Every rank meets the same bad usage, and only the first should say so. The others give it a
/// moment, as the launcher ends all ranks when one fails.
pub fn leave_refusal_to_first_rank() -> Result<()> {
    if Rank::from_environment().is_some_and(|rank| rank.number > 0) {
        std::thread::sleep(std::time::Duration::from_secs(2));
        return Err(Error::RefusedByFirstRank);
    }
    Ok(())
}

/// Gets a worker for each band of `plan`.
pub(super) fn crew(plan: &Plan, transport: Transport, interrupts: &Interrupts) -> Result<Box<dyn Crew>> {
    #[cfg(feature = "mpi")]
    if transport == Transport::Mpi {
        return Ok(Box::new(super::mpi::Ranks::enlist(plan.bands.len())));
    }
    Ok(Box::new(Processes::start(plan, transport, interrupts)?))
}
