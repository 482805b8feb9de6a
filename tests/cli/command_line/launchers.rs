//! Under `mpirun` or Slurm, a job that was started once for each rank is not run many times over.

use crate::support::{OxJob, Sandbox};

#[test]
fn one_of_several_ranks_refuses_to_run_the_whole_job() {
    let sandbox = Sandbox::with_input("o\n");
    sandbox
        .shell("OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_RANK=0 $SIM -i in -o out")
        .refuses(&["one of 4 ranks", "--transport mpi"]);
    assert_eq!(sandbox.shell("PMI_SIZE=4 PMI_RANK=3 $SIM -i in -o out").exits(2).err, "");
    sandbox.shell("PMI_SIZE=4 PMI_RANK=3 $SIM check -i nowhere --actual in").refuses(&["nowhere"]);
    sandbox.shell("PMI_SIZE=4 PMI_RANK=2 $SIM check --bogus").refuses(&["--bogus"]);
    sandbox.shell("PMI_SIZE=4 PMI_RANK=0 $SIM scale --rows 9 --cols 9 -g 2 -p 2 --runs 1").ok();
    if !cfg!(feature = "mpi") {
        sandbox.sim("-i in -o out --transport mpi").refuses(&["--features mpi"]);
    }
    assert_eq!(sandbox.list(""), ["in"]);
}

/// What `srun -n 8 --pty bash` leaves in the environment of its shell.
const SLURM_SHELL: &str =
    "export SLURM_PTY_PORT=40123 SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=0 SLURM_TASK_PID=$$";

#[test]
fn a_command_typed_in_a_slurm_shell_runs() {
    let OxJob { sandbox, expected } = OxJob::new(300, 20, 3);
    for pmi in ["", "PMI_SIZE=8 PMI_RANK=0"] {
        // Without `&& true`, bash would replace itself with `sim`, which would then be the task that
        // Slurm started.

        sandbox.shell(&format!("{SLURM_SHELL} {pmi}; $SIM -i in -o out -g 3 -p 8 && true")).ok();
        assert_eq!(sandbox.read("out"), expected);
    }
}

#[test]
fn ranks_that_are_started_from_that_shell_still_refuse_to_repeat_the_job() {
    let sandbox = Sandbox::with_ox_grid(300, 20);
    for launch in [
        "exec $SIM",
        "SLURM_PROCID=3 $SIM",
        "OMPI_COMM_WORLD_SIZE=8 OMPI_COMM_WORLD_RANK=0 $SIM",
        "PMI_SIZE=8 PMI_RANK=0 MPI_LOCALNRANKS=8 $SIM",
    ] {
        sandbox.shell(&format!("{SLURM_SHELL}; {launch} -i in -o out; exit")).refuses(&["one of 8 ranks"]);
    }
}
