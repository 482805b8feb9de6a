//! Limits on the number of processes: the system's and our own.

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::OX_RULE;

use crate::support::Sandbox;

#[test]
#[ignore = "needs root"]
fn too_low_a_limit_on_processes_is_named_and_leaves_none() {
    let start = Rng::new(1).matrix(".oOxX", 50, 20);
    let sandbox = Sandbox::with_input(&start);
    // Root is exempt from the limit, and this user has no other processes.
    let as_user = "setpriv --reuid 54321 --regid 54321 --clear-groups prlimit --nproc=6 ./sim -i in -g 5";
    sandbox.shell("cp $SIM sim; chmod -R a+rwX .").ok();
    assert_eq!(sandbox.shell(&format!("{as_user} -p 5 -o -")).ok(), OX_RULE.run(&start, 5, Dead));
    sandbox.shell(&format!("{as_user} -p 9 -o out")).exits(3).says(&["only 5 of 9 workers", "ulimit -u"]);
    // No process of that user is left, and no file.
    assert_eq!(sandbox.shell("grep -ls '^Uid:.54321' /proc/[0-9]*/status; ls").ok(), "in\nsim\n");
}

#[test]
#[ignore = "slow"]
fn the_most_workers_give_the_right_result() {
    let start = Rng::new(2).matrix(".oOxX", 1030, 5);
    for transport in ["shm", "pipe"] {
        let ran = Sandbox::with_input(&start)
            .shell(&format!("ulimit -S -n 1024; $SIM -i in -o - -g 5 -p 1024 --transport {transport}"));
        assert_eq!(ran.ok(), OX_RULE.run(&start, 5, Dead));
    }
}
