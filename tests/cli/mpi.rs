//! The MPI transport, under Open MPI on this machine.

use std::fs;

use nix::sys::signal::{Signal, kill};

use crate::support::oracle::{FIVE_BY_FIVE, OX_RULE};
use crate::support::process::{Background, is_alive, wait_until};
use crate::support::{Dice, Ran, SIM, Sandbox};

/// Everything stays on this machine. `vader` is Open MPI's shared memory.
fn launcher(ranks: &str, medium: &str) -> String {
    format!(
        "--allow-run-as-root --oversubscribe -n {ranks} --mca pml ob1 --mca btl self,{medium} --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo '{SIM}'"
    )
}

fn mpirun(sandbox: &Sandbox, ranks: usize, medium: &str, arguments: &str) -> Ran {
    Background::start(
        &mut sandbox.program(
            "mpirun",
            &format!("{} --transport mpi {arguments}", launcher(&ranks.to_string(), medium)),
        ),
    )
    .finish()
}

#[test]
fn ranks_give_the_same_bytes_over_shared_memory_and_tcp() {
    let start = Dice::new(1).matrix(".oOxX", 150, 130);
    let sandbox = Sandbox::with_input(&start);
    for (rule, wraps, depth) in
        [(OX_RULE, false, 1), (OX_RULE, true, 4), (FIVE_BY_FIVE, false, 3), (FIVE_BY_FIVE, true, 1)]
    {
        let expected = rule.run(&start, 21, wraps);
        for (ranks, medium) in [1, 2, 5, 8].into_iter().flat_map(|ranks| [(ranks, "vader"), (ranks, "tcp")]) {
            mpirun(
                &sandbox,
                ranks,
                medium,
                &format!("-i in -o out --report r --halo-depth {depth} {}", rule.options(21, wraps)),
            )
            .ok();
            assert!(sandbox.read("out") == expected, "{} on {ranks} ranks by {medium}", rule.name);
            assert_eq!(sandbox.json("r")["workers"].as_array().unwrap().len(), ranks);
        }
    }
    assert_eq!(sandbox.list(""), ["in", "out", "r"]);
}

#[test]
fn more_ranks_than_rows_patterns_and_resuming_work() {
    let sandbox = Sandbox::with_input("oOx\nXOo\n");
    assert_eq!(
        mpirun(&sandbox, 5, "vader", "-i in -o - -g 3").says(&["running 2 workers"]).ok(),
        OX_RULE.run("oOx\nXOo\n", 3, false)
    );
    sandbox.write("glider", "x = 3, y = 3\nbo$2bo$3o!");
    assert_eq!(
        mpirun(&sandbox, 3, "vader", "-i glider -o - -g 400").ok(),
        sandbox.sim("-i glider -o - -g 400").ok()
    );
    sandbox.write("large", Dice::new(2).matrix(".oOxX", 200, 130));
    mpirun(&sandbox, 2, "vader", "-i large -o out -g 10 --snapshots steps --every 5").ok();
    mpirun(&sandbox, 3, "tcp", "-i large -o out -g 17 --snapshots steps --every 5 --resume")
        .says(&["from generation 10"])
        .ok();
    assert!(sandbox.read("out") == sandbox.sim("-i large -o - -g 17").ok());
}

#[test]
fn bad_input_and_bad_usage_give_one_message() {
    let sandbox = Sandbox::with_input(Dice::new(3).matrix(".oOxX", 200, 130) + &"?".repeat(130));
    for (arguments, phrase) in [
        ("-i in -o out", "line 201, column 1"),
        ("-i in -o out --frobnicate", "frobnicate"),
        ("-i in -o out -p 2", "disagrees"),
    ] {
        assert_eq!(
            mpirun(&sandbox, 4, "vader", arguments).exits(2).says(&[phrase]).err.matches("error: ").count(),
            1
        );
    }
    let without = Background::start(
        &mut sandbox.program("mpirun", &format!("{} -i in -o out", launcher("3", "vader"))),
    )
    .finish();
    assert_eq!(without.exits(2).err.matches("one of 3 ranks").count(), 1);
    assert_eq!(sandbox.list(""), ["in"]);
}

#[test]
fn a_failed_rank_ends_the_job_and_the_older_output_stays() {
    let sandbox = Sandbox::with_input(Dice::new(4).matrix(".oOxX", 200, 130));
    sandbox.write("out", "old");
    let job = "--transport mpi -i in -o out -g 1000000000000 --snapshots steps --every 1000000000000";
    let run = Background::start(&mut sandbox.program("mpirun", &format!("{} {job}", launcher("3", "vader"))));
    wait_until("the ranks are stepping", || fs::exists(sandbox.path("steps/time_step_0.dat")).unwrap());
    let ranks = run.children();
    kill(ranks[2], Signal::SIGKILL).unwrap();
    assert!(!run.finish().status.success());
    wait_until("all ranks have gone", || !ranks.iter().any(|&rank| is_alive(rank)));
    assert_eq!((sandbox.read("out"), sandbox.list("").len()), ("old".into(), 3));
}

#[test]
fn scale_runs_its_experiment_across_ranks() {
    let command = format!(
        "mpirun {} -i {{input}} -o {{output}} -g {{generations}} --transport mpi",
        launcher("{p}", "vader")
    );
    let sandbox = Sandbox::new();
    let ran: Ran = sandbox
        .program(SIM, "scale -p 2 --runs 1 --warmup 0 --json j --command")
        .arg(command)
        .output()
        .unwrap()
        .into();
    ran.exits(0);
    assert_eq!(sandbox.json("j")["settings"][1]["runs"].as_array().unwrap().len(), 1);
}
