//! Under the system's limits and past our own, it works or refuses clearly.

use crate::support::oracle::OX_RULE;
use crate::support::{Dice, Sandbox};

#[test]
fn a_small_file_that_claims_a_huge_grid_is_refused_under_a_256_mb_cap() {
    for (claim, options, phrase) in [
        ("x=1000000000,y=1000000000\no!", "", "memory"),
        ("x=1,y=1,rule=B3/S23:T1000000000\no!", "", "memory"),
        ("x=3000000000,y=1\no!", "", "2147483647"),
        ("999999999o999999999$o!", "--from rle", "memory"),
        ("#Life 1.06\n0 0\n999999999 999999999\n", "", "memory"),
        ("#Life 1.06\n0 0\n0 999999999999\n", "", "2147483647"),
        ("2000000000\n2000000000\n1\n", "--pad", "memory"),
        ("30000,30000\n@,-\no\n", "--pad", "ulimit -v"),
        ("o\n", "--rows 2000000000 --cols 2000000000", "memory"),
    ] {
        Sandbox::with_input(claim)
            .shell(&format!("ulimit -v 262144; $SIM -i in -o out {options}"))
            .refuses(&[phrase]);
    }
}

#[test]
fn endless_input_is_refused_under_a_256_mb_cap() {
    let sandbox = Sandbox::new();
    sandbox.shell("head -c 9000000 /dev/zero | tr '\\0' o | gzip > part; for n in $(seq 100); do cat part; done > bomb.gz").ok();
    sandbox.shell("ulimit -v 262144; $SIM -i bomb.gz -o out").refuses(&["bomb.gz", "memory"]);
    sandbox.shell("ulimit -v 262144; $SIM -i /dev/zero -o out").refuses(&["line 1, column 1"]);
}

#[test]
fn hundreds_of_workers_pass_a_soft_descriptor_limit_and_refuse_a_hard_one() {
    let start = Dice::new(1).matrix(".oOxX", 200, 5);
    let sandbox = Sandbox::with_input(&start);
    for transport in ["shm", "pipe"] {
        let job = format!("$SIM -i in -g 5 -p 200 --transport {transport}");
        assert_eq!(
            sandbox.shell(&format!("ulimit -S -n 64; {job} -o -")).ok(),
            OX_RULE.run(&start, 5, false)
        );
        sandbox.shell(&format!("ulimit -n 64; {job} -o out")).exits(3).says(&["ulimit -n"]);
    }
    assert_eq!(sandbox.list(""), ["in"]);
}

#[test]
fn workers_start_one_at_a_time_where_a_batch_would_take_too_many_descriptors() {
    let start = Dice::new(3).matrix(".oOxX", 40, 5);
    let ran = Sandbox::with_input(&start)
        .shell("ulimit -n 48; $SIM -i in -o - -g 5 -p 20 --transport pipe --edges wrap");
    assert_eq!(ran.ok(), OX_RULE.run(&start, 5, true));
}

#[test]
#[ignore = "slow"]
fn the_most_workers_give_the_right_result() {
    let start = Dice::new(2).matrix(".oOxX", 1030, 5);
    for transport in ["shm", "pipe"] {
        let ran = Sandbox::with_input(&start)
            .shell(&format!("ulimit -S -n 1024; $SIM -i in -o - -g 5 -p 1024 --transport {transport}"));
        assert_eq!(ran.ok(), OX_RULE.run(&start, 5, false));
    }
}

#[test]
fn a_grid_that_only_the_workers_can_hold_streams_out_through_the_coordinator() {
    let sandbox = Sandbox::new();
    sandbox.sim("random --rows 9000 --cols 9000 --rule life --seed 1 -o in").ok();
    sandbox.shell("ulimit -d 60000; $SIM -i in -o - -g 0 | cmp - in").ok();
    sandbox.shell("ulimit -d 60000; timeout 60 $SIM -i in -o out.png -g 1000000000000").refuses(&["memory"]);
}
