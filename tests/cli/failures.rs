//! A machine that runs out of something.

use crate::support::oracle::OX_RULE;
use crate::support::{Rng, Sandbox};

/// Runs `script` with a disk of `size` at `disk`, in a mount namespace that ends with it.
fn on_a_small_disk(sandbox: &Sandbox, size: &str, script: &str) -> crate::support::Ran {
    sandbox.write(
        "script",
        format!("mkdir -p disk && mount -t tmpfs -o size={size} tmpfs disk || exit 99\n{script}"),
    );
    sandbox.shell("unshare --map-root-user --mount bash script")
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_full_disk_is_named_in_every_way_of_writing_and_the_older_output_stays() {
    let sandbox = Sandbox::new();
    sandbox.sim("random --rows 2000 --cols 2000 --seed 1 -o in").ok();
    for (output, options) in
        [("out", "-p 1"), ("out", "-p 2"), ("out.gz", "-p 2"), ("out.rle", "-p 2"), ("out.png", "")]
    {
        let script = format!(
            "echo old > disk/{output}; $SIM -i in -o disk/{output} -g 0 {options}; echo $?; ls -A disk; cat disk/*"
        );
        let ran = on_a_small_disk(&sandbox, "500k", &script).says(&[output, "No space left"]);
        assert_eq!(ran.ok(), format!("3\n{output}\nold\n"));
    }
    let script = "$SIM -i in -o out -g 5 -p 2 --snapshots disk/steps; echo $?; ls disk/steps";
    assert_eq!(
        on_a_small_disk(&sandbox, "10m", script).says(&["No space left"]).ok(),
        "3\ntime_step_0.dat\ntime_step_1.dat\n"
    );
}

#[test]
#[ignore = "needs root"]
fn too_low_a_limit_on_processes_is_named_and_leaves_none() {
    let start = Rng::new(1).matrix(".oOxX", 50, 20);
    let sandbox = Sandbox::with_input(&start);
    // Root is exempt from the limit, and this user has no other processes.
    let as_user = "setpriv --reuid 54321 --regid 54321 --clear-groups prlimit --nproc=6 ./sim -i in -g 5";
    sandbox.shell("cp $SIM sim; chmod -R a+rwX .").ok();
    assert_eq!(sandbox.shell(&format!("{as_user} -p 5 -o -")).ok(), OX_RULE.run(&start, 5, false));
    sandbox.shell(&format!("{as_user} -p 9 -o out")).exits(3).says(&["only 5 of 9 workers", "ulimit -u"]);
    assert_eq!(sandbox.shell("grep -ls '^Uid:.54321' /proc/[0-9]*/status; ls").ok(), "in\nsim\n");
}
