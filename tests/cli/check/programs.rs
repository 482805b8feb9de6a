//! `check --command`, on shell scripts that go wrong or misbehave.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::json::each_item;
use crate::support::process::{is_alive, read_pids};
use crate::support::{Ran, Sandbox, run};

/// Checks `script`, which gets the input, the output, `-p` and the generations.
fn check(sandbox: &Sandbox, script: &str, options: &str) -> Ran {
    sandbox.write("mine", script);
    sandbox.sim(&format!("check --command 'bash mine {{input}} {{output}} {{p}} {{generations}}' {options}"))
}

/// A script that writes the right output.
const SOLVE: &str = "$SIM -q --rule ox -i $1 -o $2 -g $4";

/// A script that steps each band as a grid of its own. The last band takes the leftover rows.
const NO_HALOS: &str = r#"
mapfile -t rows < $1
bands=$(( $3 < ${#rows[@]} ? $3 : ${#rows[@]} ))
height=$(( ${#rows[@]} / bands ))
for (( band = 0; band < bands; band++ )); do
    count=$(( band == bands - 1 ? ${#rows[@]} : height ))
    printf '%s\n' "${rows[@]:band * height:count}" | $SIM -q --rule ox -i - -o - -g $4
done > $2"#;

/// The causes that the JSON file `j` gives for each run.
fn cause_ids(sandbox: &Sandbox) -> Value {
    each_item(&sandbox.json("j"), |run| run["cause_ids"].clone())
}

#[test]
fn a_right_program_gets_a_table_of_shapes_by_p() {
    let said = check(&Sandbox::new(), SOLVE, "-p 2,1").prints(&["right in 44 runs", "covering grid"]).ok();
    let lines: Vec<String> = said.lines().map(|line| line.split_whitespace().join(" ")).collect();
    assert_eq!(lines[..2], ["input generations -p 1 -p 2", "59 x 59 grid 1 right right"]);
    assert!(!said.contains("note"), "{said}");
}

#[test]
fn it_goes_on_after_a_crash_and_shows_what_the_program_printed() {
    let script = format!("[[ $(< $1) == ? ]] && {{ echo reading; echo too small >&2; exit 4; }}; {SOLVE}");
    check(&Sandbox::new(), &script, "-p 1 -g 3").exits(1).prints(&[
        "right in 10 of 11 runs",
        "a 1 x 1 grid, 3 generations, -p 1: the program exited with code 4\n  | reading\n  | too small\n",
    ]);
}

#[test]
fn rows_and_cols_give_the_shape_with_or_without_an_input() {
    let sandbox = Sandbox::with_input("oO\nxX\n");
    let script = format!("mapfile -t rows < $1; (( ${{#rows[@]}} == 4 && ${{#rows}} >= 6 )) && {SOLVE}");
    check(&sandbox, &script, "-p 1 --rows 4 --cols 6").exits(0).prints(&["4 x 6 grid", "right in 2 runs"]);
    check(&sandbox, &script, "-p 1 --rows 4 --cols 6 -i in").exits(0);
}

#[test]
fn a_wrong_rule_is_named_and_the_smallest_failing_input_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.shell("$SIM rules ox | sed 's/sum > -10/sum >= -10/' > wrong.toml").ok();
    check(&sandbox, &SOLVE.replace("ox", "wrong.toml"), "-p 1").exits(1).prints(&[
        "likely cause: a mistake in the rule: for `X`, `sum >= -10` was used in place of `sum > -10`",
        "`X` with sum -10 became `x`",
        "the input is kept as failing-input-",
    ]);
    let kept = sandbox.list("").into_iter().find(|name| name.starts_with("failing")).unwrap();
    assert_ne!(
        run(sandbox.read(&kept), "-g 1").ok(),
        sandbox.sim(&format!("-i {kept} -o - -g 1 --rule wrong.toml")).ok()
    );
}

#[test]
fn a_cause_that_a_tiny_input_suggests_is_confirmed_on_a_larger_one() {
    let sandbox = Sandbox::with_input("o\n");
    let said = check(&sandbox, &format!("{SOLVE} --edges wrap"), "-i in -g 1 -p 1 --json j").exits(1).out;
    assert_eq!(cause_ids(&sandbox), json!([["edges"]]));
    assert!(!said.contains("another term") && !said.contains("with sum"), "{said}");
}

#[test]
fn halos_are_blamed_only_at_the_p_that_ran() {
    let sandbox = Sandbox::with_ox_grid(23, 30);
    check(&sandbox, NO_HALOS, "-i in -g 100 -p 1,2,3 --json j").exits(1).prints(&["never exchanged halos"]);
    assert_eq!(cause_ids(&sandbox), json!([[], ["halo"], ["halo"]]));
    check(&sandbox, &NO_HALOS.replace("$3", "2"), "-i in -g 100 -p 1 --json j").exits(1);
    assert_eq!(cause_ids(&sandbox), json!([[]]));
}

#[test]
fn a_cause_must_reproduce_the_right_runs_too() {
    let sandbox = Sandbox::with_ox_grid(23, 30);
    let script = format!("{SOLVE} $( (( $3 == 2 )) && echo --edges wrap)");
    check(&sandbox, &script, "-i in -g 9 -p 1,2").exits(1).prints(&["no known mistake reproduces it"]);
}

#[test]
fn a_crash_on_line_ends_alone_is_said_to_be_one() {
    let sandbox = Sandbox::with_input("oOx\r\nX.o\r\n");
    let crashes_on =
        |pattern: &str| format!("IFS= read -rd '' text < $1; [[ $text == {pattern} ]] && exit 1; {SOLVE}");
    let newline = crashes_on(r"*$'\n'");
    let crlf = crashes_on(r"*$'\r'*");
    check(&sandbox, &newline, "-i in -p 1")
        .exits(1)
        .prints(&["crashes only when the input has a final newline\n"]);
    check(&sandbox, &crlf, "-i in -p 1")
        .exits(1)
        .prints(&["crashes only when the input has CRLF line ends\n"]);
    check(&sandbox, &crlf, "--rows 3 --cols 3 -p 1")
        .exits(0)
        .prints(&["note: it crashes when the input has CRLF"]);
    assert!(!check(&sandbox, "exit 1", "-i in -p 1").exits(1).out.contains("only when"));
}

#[test]
fn a_crash_a_missing_output_and_a_missing_program_are_told_apart() {
    let sandbox = Sandbox::with_input("o\n");
    check(&sandbox, "echo 'index out of range' >&2; kill -SEGV $$", "-i in -p 1")
        .exits(1)
        .prints(&["SIGSEGV", "index out of range"]);
    check(&sandbox, "echo saved elsewhere", "-i in -p 1")
        .exits(1)
        .prints(&["wrote no output", "saved elsewhere"]);
    sandbox.sim("check -i in --command 'no-such-program {input}'").refuses(&["no-such-program"]);
}

#[test]
fn a_run_spoils_neither_the_input_nor_the_folder_nor_the_next_run() {
    let sandbox = Sandbox::with_input("oO\nxX\n");
    let script = format!("test -e litter && exit 1; {SOLVE}; echo spoilt | tee $1 in > litter");
    check(&sandbox, &script, "-i in -p 1,2").exits(0);
    assert_eq!(sandbox.read("in"), "oO\nxX\n");
    assert_eq!(sandbox.list(""), ["in", "mine"]);
}

#[test]
fn relative_paths_work_from_the_folder_of_a_run() {
    let sandbox = Sandbox::new();
    sandbox.write("work/in", "oO\n");
    sandbox.write("work/lib/copy", "cp $1 $2");
    sandbox.write("above", "source lib/copy");
    sandbox.shell("cd work; $SIM check -i in -g 0 --command 'bash ../above {input} {output}'").exits(0);
}

#[test]
fn endless_output_is_cut_short_and_a_fifo_is_not_opened() {
    let sandbox = Sandbox::with_input("o\n");
    // Other line ends are not tried on a gzip-compressed input, which saves three floods each time.
    sandbox.sim("-i in -o in.gz -g 0").ok();
    for stream in ["", "> $2", ">&2", "> other"] {
        let script = format!("printf '%40000s\\n' {{1..900}} {stream}; sleep 1000");
        check(&sandbox, &script, "-i in.gz -g 1 -p 1")
            .exits(1)
            .prints(&["wrote more than the limit of 32.0 MB"]);
    }
    for script in ["mkfifo $2", "mkdir $2", "ln -s /dev/zero $2"] {
        check(&sandbox, script, "-i in -g 1 -p 1").exits(1).prints(&["not a regular file"]);
    }
}

#[test]
fn no_descendant_survives_an_exit_or_a_time_out() {
    for (ending, options) in [(SOLVE, ""), ("trap '' TERM; sleep 1000", "--timeout 1")] {
        let sandbox = Sandbox::with_input("o\n");
        sandbox.write("pids", "");
        // With job control, each gets a process group of its own. The second loses its parent too.
        let note_pid = format!("echo $! >> {}", sandbox.path("pids").display());
        let script = format!("set -m; sleep 1000 & {note_pid}; (sleep 1000 & {note_pid}); {ending}");
        let ran = check(&sandbox, &script, &format!("-i in -g 1 -p 1 {options}"));
        assert_eq!(ran.out.contains("timed out after 1 s"), !options.is_empty(), "{ran:?}");
        let pids = read_pids(&sandbox.read("pids"));
        assert!(pids.len() >= 2 && !pids.into_iter().any(is_alive));
    }
}

#[test]
fn a_program_that_keeps_timing_out_is_spared_the_rest() {
    check(&Sandbox::new(), "sleep 1000", "--timeout 0.05")
        .exits(1)
        .prints(&["right in 0 of 88 runs", "the last 85 runs"]);
}

#[test]
fn placeholders_are_filled_after_splitting_and_no_shell_sees_them() {
    let sandbox = Sandbox::new();
    sandbox.write("a b; {p} $(touch x)", "oO\n");
    sandbox.sim("check -g 0 -i 'a b; {p} $(touch x)' --command 'cp {input} {output}'").exits(0);
    assert_eq!(sandbox.list("").len(), 1);
}
