//! The size of a step, going back, and going to a generation.

use super::{BLINKER, ESCAPE, go_to, save, watch};
use crate::support::Sandbox;
use crate::support::patterns::{DIEHARD, GLIDER, R_PENTOMINO, pattern};

#[test]
fn the_step_doubles_and_halves_in_both_directions() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "--every 3");
    terminal.press("n").shows("generation 3 ");
    terminal.press("]]").shows("step 12");
    terminal.press("nn").shows("generation 27 ");
    terminal.press("[b").shows("generation 21 ");
    terminal.press("[[[[b").shows("generation 20 ");
    terminal.press(&"]".repeat(70)).shows("step 2^63");
    terminal.press("b").shows("generation 0 ");
}

#[test]
fn the_prompt_takes_what_the_option_takes_and_refuses_the_rest() {
    let sandbox = pattern(GLIDER);
    let mut terminal = watch(&sandbox, "-g 2^40");
    for (typed, shown) in [
        ("1_000", "generation 1000 "),
        ("2^30", "generation 1073741824 "),
        ("1e9", "generation 1000000000 "),
        ("+5", "generation 1000000005 "),
        ("-1e9", "generation 5 "),
        ("soon", "`soon` is not a generation"),
        ("2^41", "this run ends at generation 1099511627776"),
        ("78\x7f7", "generation 77 "),
    ] {
        terminal.press(&format!("g{typed}\r")).shows(shown);
    }
    terminal.press("g12").shows("go to generation: 12");
    terminal.press(ESCAPE).shows("q quit");
    terminal.press("n").shows("generation 78 ");
    terminal.press("r").shows("generation 0 ");
    terminal.press("g2^40\r");
    assert!(terminal.ends().success());
    terminal.shows("generation 1099511627776  spaceship");
}

#[test]
fn going_back_gives_the_cells_of_a_plain_run() {
    for (rule, engine) in [
        ("B3/S23", "auto"),
        ("B3/S23", "tiles"),
        ("B3/S23", "hashlife"),
        ("B3/S23:T20,16", "bands"),
        ("B3/S23:T0,12", "auto"),
        ("B013/S2", "auto"),
        ("23/3/4", "auto"),
    ] {
        let sandbox = Sandbox::with_input(format!("x = 3, y = 3, rule = {rule}\n{R_PENTOMINO}!\n"));
        let terminal = watch(&sandbox, &format!("--engine {engine}"));
        for generation in [7, 90, 33] {
            go_to(&terminal, generation);
        }
        terminal.press("b").shows("generation 32 ");
        save(&terminal, "seen.rle");
        assert_eq!(sandbox.read("seen.rle"), sandbox.sim("-i in -o - -g 32").ok(), "{rule} on {engine}");
    }
}

#[test]
fn a_verdict_is_right_after_a_jump_and_goes_when_one_goes_back() {
    let sandbox = pattern(DIEHARD);
    let terminal = watch(&sandbox, "");
    terminal.press("g1e15\r").shows("generation 1000000000000000  extinct at 130");
    terminal.press("g100\r").shows("generation 100  paused");
}

#[test]
fn the_limit_of_the_plane_is_an_error_that_the_viewer_survives() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "");
    terminal.press("g1.8e19\r").shows("limit of 2^61");
    go_to(&terminal, 8);
    terminal.shows("* 5");
}

#[test]
fn a_question_mark_lists_the_keys() {
    let sandbox = Sandbox::with_input(BLINKER);
    let terminal = watch(&sandbox, "");
    terminal.press("?").shows("double or halve the step");
    terminal.shows("save this generation");
    terminal.press(" ").shows(".*.\n.*.\n.*.");
    terminal.hides("save this generation");
}
