//! Patterns that can't be expanded, and steps that never end.

use super::{ESCAPE, go_to, save, watch};
use crate::support::Sandbox;
use crate::support::patterns::{GLIDER, pattern, tower};
use crate::support::terminal::Terminal;

#[test]
fn a_pattern_of_10_to_the_22_cells_is_stepped_edited_and_saved() {
    let sandbox = Sandbox::with_input(tower(40, "N N N N"));
    let terminal = watch(&sandbox, "");
    let population = 1_u128 << 76;
    terminal.shows(&format!("* {population} "));
    go_to(&terminal, 1_000_000_000);
    terminal.press("e ").shows(&format!("* {} ", population + 1));
    terminal.press("sall.rle\r").shows("ends in .mc");
    save(&terminal, "all.mc");
    terminal.press("n").shows(&format!("* {population} "));
    Terminal::run(&sandbox, "watch all.mc --delay 600000").shows(&format!("* {} ", population + 1));
}

#[test]
fn the_view_takes_in_the_whole_plane_on_a_screen_of_any_size() {
    let sandbox = Sandbox::with_input(tower(61, "N 0 0 N"));
    let mut terminal = watch(&sandbox, "");
    terminal.resize(30, 200);
    terminal.press(&"x".repeat(70)).shows("zoom 1:2^57");
    terminal.press(&format!("{}{}", "z".repeat(3), "lj".repeat(40))).shows("zoom 1:2^54");
    terminal.resize(1, 1);
    terminal.press(&format!("{}hkhkllljjj?xes{ESCAPE}fq", "x".repeat(70)));
    assert!(terminal.ends().success());
}

#[test]
fn keys_are_heard_during_a_jump_that_would_take_years() {
    let sandbox = pattern(GLIDER);
    let mut terminal = watch(&sandbox, "--engine tiles");
    terminal.press("g1e18\r").shows("going to 1000000000000000000, now at");
    terminal.press("xx").shows("zoom 1:2");
    terminal.press(ESCAPE).shows("q quit");
    go_to(&terminal, 3);
    terminal.press(&format!("{} ", "]".repeat(60))).hides("paused");
    terminal.press(&"+".repeat(20)).shows("going to");
    terminal.press(" ").shows("paused");
    terminal.shows("q quit");
    terminal.press("n").shows("going to");
    terminal.press("q");
    assert!(terminal.ends().success());
}
