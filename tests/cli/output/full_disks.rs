//! A disk without room, or a limit on the size of a file, is named and the older output stays.

use crate::support::{Ran, Sandbox};

#[test]
fn a_full_disk_or_a_file_size_limit_is_named_and_the_older_output_stays() {
    let sandbox = Sandbox::with_ox_grid(500, 400);
    sandbox.sim("-i in -o /dev/full").exits(3).says(&["/dev/full", "No space left"]);
    for (output, workers) in
        [("out", 1), ("out", 2), ("out.rle", 2), ("out.gz", 1), ("out.png", 1), ("out.gif", 1)]
    {
        sandbox.write(output, "old");
        sandbox
            .shell(&format!("ulimit -f 20; $SIM -i in -o {output} -g 1 -p {workers}"))
            .exits(3)
            .says(&[output, "too large"]);
        assert_eq!(sandbox.read(output), "old");
    }
    assert_eq!(sandbox.list(""), ["in", "out", "out.gif", "out.gz", "out.png", "out.rle"]);
}

#[test]
fn a_limit_that_the_output_will_meet_shows_before_the_run() {
    Sandbox::with_ox_grid(500, 400)
        .shell("ulimit -f 20; timeout 60 $SIM -i in -o out -g 1000000000000")
        .exits(3)
        .says(&["too large"]);
}

/// Runs `script` with a disk of `size` at `disk`, in a mount namespace that ends with it.
fn on_a_small_disk(sandbox: &Sandbox, size: &str, script: &str) -> Ran {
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
