//! Toggling cells, and what becomes of an edit when the user moves in time.

use super::{BLINKER, ESCAPE, go_to, save, watch};
use crate::support::Sandbox;
use crate::support::patterns::{GLIDER, R_PENTOMINO, pattern};
use crate::support::process::wait_until;

#[test]
fn the_cursor_toggles_cells_and_stays_on_the_grid() {
    let sandbox = Sandbox::with_input(BLINKER);
    let terminal = watch(&sandbox, "");
    terminal.press("e").shows("cursor at 2,2  state 1");
    terminal.press(" ").shows(".*.\n...\n.*.");
    terminal.press("kkk\x1b[D\x1b[D ").shows("**.\n...\n.*.");
    terminal.shows("* 3  cursor at 1,1  state 1");
    wait_until("the cursor is marked", || terminal.screen().cell(0, 0).unwrap().inverse());
    terminal.press(ESCAPE).shows("q quit");
    terminal.press("n").shows("...\n**.\n...");
}

#[test]
fn the_cursor_scrolls_the_view_and_stays_on_a_strip() {
    let sandbox = Sandbox::with_input(format!("x = 3, y = 3, rule = B3/S23:P0,5\n{GLIDER}!\n"));
    let terminal = watch(&sandbox, "");
    terminal
        .press(&format!("e{}{} ", "j".repeat(9), "l".repeat(100)))
        .shows("* 6  cursor x 100 y 2  state 1");
    terminal.shows(&format!("{}*", ".".repeat(79)));
}

#[test]
fn a_toggle_goes_through_all_states() {
    for rule in ["23/3/5", "23/3/5:T9,9", "23/3/5:P0,9"] {
        let sandbox = Sandbox::with_input(format!("x = 1, y = 1, rule = {rule}\nA!\n"));
        let terminal = watch(&sandbox, "");
        terminal.press("e").shows("state 1");
        for state in [2, 3, 4, 0, 1, 2, 3] {
            terminal.press(" ").shows(&format!("state {state}"));
        }
        terminal.press("n").shows("state 4");
    }
}

#[test]
fn an_edit_stays_with_its_generation_until_one_goes_back_further() {
    for rule in ["B3/S23", "B3/S23:T20,16", "B3/S23:T0,12", "B013/S2", "23/3/4"] {
        let sandbox = Sandbox::with_input(format!("x = 3, y = 3, rule = {rule}\n{R_PENTOMINO}!\n"));
        let run =
            |input: &str, generations: u64| sandbox.sim(&format!("-i {input} -o - -g {generations}")).ok();
        let terminal = watch(&sandbox, "");
        // These are remembered, and the edit must outdate the later one.
        go_to(&terminal, 9);
        go_to(&terminal, 5);
        terminal.press("e l l j ");
        save(&terminal, "edited.rle");
        assert_ne!(sandbox.read("edited.rle"), run("in", 5), "{rule}");

        go_to(&terminal, 30);
        go_to(&terminal, 9);
        save(&terminal, "later.rle");
        assert_eq!(sandbox.read("later.rle"), run("edited.rle", 4), "{rule}");

        terminal.press(" ");
        go_to(&terminal, 5);
        save(&terminal, "again.rle");
        assert_eq!(sandbox.read("again.rle"), sandbox.read("edited.rle"), "{rule}");

        go_to(&terminal, 4);
        go_to(&terminal, 9);
        save(&terminal, "unedited.rle");
        assert_eq!(sandbox.read("unedited.rle"), run("in", 9), "{rule}");
    }
}

#[test]
fn an_edit_takes_the_verdict_away_and_a_new_one_follows() {
    let sandbox = Sandbox::with_input(BLINKER);
    let terminal = watch(&sandbox, "");
    terminal.press("g10\r").shows("generation 10  oscillator");
    terminal.press("e ").shows("generation 10  paused  * 2");
    terminal.press("g50\r").shows("generation 50  extinct at 11");
    terminal.press("g9\r").shows("generation 9  oscillator");
}

#[test]
fn an_abandoned_jump_keeps_the_edit() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "--engine tiles");
    terminal.press("ekkkk ").shows("* 6");
    terminal.press("g1e18\r").shows("Esc abandon");
    terminal.press(ESCAPE).shows("editing");
    terminal.press("r").shows("generation 0  paused  * 6");
}

#[test]
fn quitting_asks_while_an_edit_is_unsaved() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = watch(&sandbox, "");
    terminal.press("e q").shows("edits aren't saved");
    terminal.press("n").hides("edits aren't saved");
    terminal.press("qy");
    assert!(terminal.ends().success());

    let mut terminal = watch(&sandbox, "");
    terminal.press("e ").shows("state 0");
    save(&terminal, "edited.rle");
    terminal.press("q");
    assert!(terminal.ends().success());
}
