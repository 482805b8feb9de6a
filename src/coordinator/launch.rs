//! Chooses between workers that we start ourselves and ranks that an MPI launcher has started.

use super::crew::Crew;
use super::plan::{Plan, Settings, Transport};
use super::processes::Processes;
use crate::error::{Result, refuse};
use crate::format::Sharing;
use crate::system::interrupts::Interrupts;

/// The variables in which Open MPI, MPICH and Slurm give a process the number of ranks, and its own.
const RANK_VARIABLES: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
    ["PMI_SIZE", "PMI_RANK"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
];

const GET_MPI: &str = "install an MPI library and its headers, then build with `cargo install --locked --path . --features mpi`";

/// This process as one of several that a launcher started.
pub struct Rank {
    pub number: usize,
    of: usize,
    variable: &'static str,
}

impl Rank {
    pub fn from_environment() -> Option<Rank> {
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
    match (transport, Rank::from_environment()) {
        #[cfg(feature = "mpi")]
        (Transport::Mpi, _) => super::mpi::in_rank_zero(coordinate),
        #[cfg(not(feature = "mpi"))]
        (Transport::Mpi, _) => refuse!("this sim was built without MPI\nhelp: {GET_MPI}"),
        (_, Some(Rank { of, variable, .. })) => {
            let build = if cfg!(feature = "mpi") { String::new() } else { format!(" (first {GET_MPI})") };
            refuse!(
                "sim was started as one of {of} ranks, and each would run the whole job\n\
                 help: share it among them with --transport mpi{build}; if each rank has a job of its own, unset {variable}"
            )
        }
        (_, None) => coordinate(None),
    }
}

impl Settings {
    pub fn sharing(self) -> Sharing {
        if self.transport == Transport::Mpi { Sharing::Cluster } else { Sharing::ThisMachine }
    }

    pub(super) fn launch(self, plan: &Plan, interrupts: &Interrupts) -> Result<Box<dyn Crew>> {
        #[cfg(feature = "mpi")]
        if self.transport == Transport::Mpi {
            return Ok(Box::new(super::mpi::Ranks::enlist(plan.bands.len())));
        }
        Ok(Box::new(Processes::start(plan, self.transport, interrupts)?))
    }
}
