//! This process as one of several that an MPI launcher, such as `mpirun` or `srun`, has started.

use std::sync::Arc;

use sim_model::{Cancel, Error, Result};

use super::channel::Launcher;

/// The environment variables in which a launcher gives a process the number of ranks, and its own rank.
struct RankVariables {
    size: &'static str,
    rank: &'static str,
}

const OPEN_MPI: RankVariables = RankVariables { size: "OMPI_COMM_WORLD_SIZE", rank: "OMPI_COMM_WORLD_RANK" };
const MPICH: RankVariables = RankVariables { size: "PMI_SIZE", rank: "PMI_RANK" };
const SLURM: RankVariables = RankVariables { size: "SLURM_STEP_NUM_TASKS", rank: "SLURM_PROCID" };
const LAUNCHERS: [RankVariables; 3] = [OPEN_MPI, MPICH, SLURM];

const GET_MPI: &str = "install an MPI library and its headers, then build with `cargo install --locked --path . --features mpi`";

fn number_in(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

/// Whether this process descends from `srun --pty bash`.
fn is_under_a_slurm_shell() -> bool {
    std::env::var_os("SLURM_PTY_PORT").is_some()
}

/// What the launcher says of this process.
pub struct Rank {
    number: usize,
    /// How many ranks there are.
    ranks: usize,
    /// The variable that says so.
    size_variable: &'static str,
}

impl Rank {
    /// `None` unless this process is one of several ranks.
    pub fn from_environment() -> Option<Rank> {
        for variables in LAUNCHERS {
            let Some(ranks) = number_in(variables.size) else { continue };
            let number = number_in(variables.rank).unwrap_or(0);
            let rank = Rank { number, ranks, size_variable: variables.size };
            if ranks <= 1 || rank.is_an_interactive_shell() {
                return None;
            }
            return Some(rank);
        }
        None
    }

    /// `srun --pty bash` makes the shell task 0 of several. A command that is typed there inherits the shell's
    /// variables, but runs only once. A launcher that is typed there starts real ranks.
    fn is_an_interactive_shell(&self) -> bool {
        let is_the_task_itself = number_in("SLURM_TASK_PID") == Some(std::process::id() as usize);
        // Slurm can set MPICH's two variables too, but only MPICH's own launcher sets `MPI_LOCALNRANKS`.
        let is_from_mpirun = self.size_variable == OPEN_MPI.size || number_in("MPI_LOCALNRANKS").is_some();
        is_under_a_slurm_shell() && self.number == 0 && !is_the_task_itself && !is_from_mpirun
    }

    /// Whether rank 0 meets the same bad usage as this rank, and will tell the user.
    pub fn can_leave_refusal_to_first(&self) -> bool {
        // In a Slurm shell, rank 0 of a script that `srun` starts looks like the shell itself, and refuses nothing.
        self.number > 0 && !is_under_a_slurm_shell()
    }

    /// Removes the launcher's variables from a program that we start, which is no rank.
    pub fn hide_from(command: &mut std::process::Command) {
        for variables in LAUNCHERS {
            command.env_remove(variables.size);
            command.env_remove(variables.rank);
        }
    }

    /// The refusal of a job that doesn't use MPI, although it was started as several ranks.
    pub fn would_repeat_the_job(&self) -> Error {
        let Rank { ranks, size_variable, .. } = self;
        let how_to_build = if cfg!(feature = "mpi") { String::new() } else { format!(" (first {GET_MPI})") };
        Error::refused(format!("sim was started as one of {ranks} ranks, and each would run the whole job"))
            .with_help(format!(
                "share it among them with --transport mpi{how_to_build}; if each rank has a job of its own, unset {size_variable}"
            ))
    }
}

/// Where the main job's workers come from, and how many it is to have.
pub struct WorkerSupply {
    pub launcher: Arc<dyn Launcher>,
    pub workers: usize,
}

/// Calls `coordinate` in rank 0. The other ranks serve as its workers until it returns.
#[cfg(feature = "mpi")]
pub fn join(cancel: &Cancel, coordinate: impl FnOnce(WorkerSupply) -> Result<()>) -> Result<()> {
    super::mpi::in_rank_zero(cancel, |launcher, joined| {
        if let Some(Rank { ranks, size_variable, .. }) = Rank::from_environment()
            && ranks != joined
        {
            sim_model::refuse!(
                "the launcher started {ranks} ranks ({size_variable}), but MPI joined only {joined}, so each would run the whole job";
                help: "use the launcher of the MPI library that sim was built with; give srun --mpi=pmix or --mpi=pmi2"
            );
        }
        coordinate(WorkerSupply { launcher, workers: joined })
    })
}

/// Refuses the job, because this build has no MPI.
#[cfg(not(feature = "mpi"))]
pub fn join(_cancel: &Cancel, _coordinate: impl FnOnce(WorkerSupply) -> Result<()>) -> Result<()> {
    Err(Error::refused("this sim was built without MPI").with_help(GET_MPI))
}
