//! This process as one of several that an MPI launcher, such as `mpirun` or `srun`, has started.

use std::sync::Arc;

use sim_model::{Cancel, Error, Result};

use super::channel::Launcher;

/// The variables in which Open MPI, MPICH and Slurm give a process the number of ranks, and its own.
const VARIABLES: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"],
    ["PMI_SIZE", "PMI_RANK"],
    ["SLURM_STEP_NUM_TASKS", "SLURM_PROCID"],
];

const GET_MPI: &str = "install an MPI library and its headers, then build with `cargo install --locked --path . --features mpi`";

fn number(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

fn is_under_a_slurm_shell() -> bool {
    std::env::var_os("SLURM_PTY_PORT").is_some()
}

/// What the launcher says of this process.
pub struct Rank {
    number: usize,
    of: usize,
    variable: &'static str,
}

impl Rank {
    /// `None` unless there are several.
    pub fn from_environment() -> Option<Rank> {
        let (variable, of, own) =
            VARIABLES.iter().find_map(|&[size, rank]| Some((size, number(size)?, rank)))?;
        let rank = Rank { number: number(own).unwrap_or(0), of, variable };
        (of > 1 && !rank.is_an_interactive_shell()).then_some(rank)
    }

    /// `srun --pty bash` makes the shell task 0 of several, and a command typed there inherits its variables
    /// but runs once. A launcher that is typed there starts real ranks.
    fn is_an_interactive_shell(&self) -> bool {
        let is_the_task_itself = number("SLURM_TASK_PID") == Some(std::process::id() as usize);
        // Slurm can set PMI's variables too, but only MPICH's own launcher sets this one.
        let is_from_mpirun = self.variable == VARIABLES[0][0] || number("MPI_LOCALNRANKS").is_some();
        is_under_a_slurm_shell() && self.number == 0 && !is_the_task_itself && !is_from_mpirun
    }

    /// Whether rank 0 meets the same bad usage as this one, and says so.
    pub fn can_leave_refusal_to_first(&self) -> bool {
        // Behind a script, rank 0 of an `srun` that was typed in such a shell looks like the shell itself.
        self.number > 0 && !is_under_a_slurm_shell()
    }

    /// Takes the launcher's word out of the environment of a program that we start by ourselves.
    pub fn hide_from(command: &mut std::process::Command) {
        VARIABLES.as_flattened().iter().for_each(|variable| _ = command.env_remove(variable));
    }

    /// The refusal of a job that doesn't use MPI.
    pub fn would_repeat_the_job(&self) -> Error {
        let Rank { of, variable, .. } = self;
        let build = if cfg!(feature = "mpi") { String::new() } else { format!(" (first {GET_MPI})") };
        Error::refused(format_args!("sim was started as one of {of} ranks, and each would run the whole job"))
            .with_help(format_args!(
                "share it among them with --transport mpi{build}; if each rank has a job of its own, unset {variable}"
            ))
    }
}

/// The ranks as workers, and how many there are.
pub type World = (Arc<dyn Launcher>, usize);

/// Calls `coordinate` in rank 0. The other ranks serve as its workers until it returns.
#[cfg(feature = "mpi")]
pub fn join(cancel: &Cancel, coordinate: impl FnOnce(World) -> Result<()>) -> Result<()> {
    super::mpi::in_rank_zero(cancel, |launcher, size| match Rank::from_environment() {
        Some(Rank { of, variable, .. }) if of != size => sim_model::refuse!(
            "the launcher started {of} ranks ({variable}), but MPI joined only {size}, so each would run the whole job";
            help: "use the launcher of the MPI library that sim was built with; give srun --mpi=pmix or --mpi=pmi2"
        ),
        _ => coordinate((launcher, size)),
    })
}

#[cfg(not(feature = "mpi"))]
pub fn join(_: &Cancel, _: impl FnOnce(World) -> Result<()>) -> Result<()> {
    Err(Error::refused("this sim was built without MPI").with_help(GET_MPI))
}
