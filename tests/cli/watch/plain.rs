//! Whole frames, as a pipe gets them.

use super::BLINKER;
use crate::support::Sandbox;
use crate::support::patterns::{GLIDER, GUN, pattern};

#[test]
fn into_a_pipe_it_prints_whole_frames_and_ends_with_its_reader() {
    let sandbox = Sandbox::with_input(BLINKER);
    assert_eq!(
        sandbox.sim("watch in -g 2 --delay 0").ok(),
        ".*.\n.*.\n.*.\n\n...\n***\n...\n\n.*.\n.*.\n.*.\n"
    );
    assert_eq!(sandbox.shell("$SIM watch in --delay 0 | head -2").exits(0).err, "");
    sandbox.sim("watch").refuses(&["<FILE>"]);
}

#[test]
fn it_pads_missing_rows() {
    assert_eq!(
        Sandbox::with_input("3 2 11").sim("watch in -g 0").says(&["2 missing rows"]).ok(),
        "**\n..\n..\n"
    );
}

#[test]
fn a_files_own_number_of_generations_is_the_default() {
    let sandbox = Sandbox::with_input("3\n3\n2\n3\n0 1\n1 1\n2 1\n");
    let frames = |options| {
        sandbox.sim(&format!("watch in --from coords --delay 0 {options}")).ok().split("\n\n").count()
    };
    assert_eq!(frames(""), 3);
    assert_eq!(frames("-g 5"), 6);
}

#[test]
fn plain_frames_follow_a_spaceship_and_let_a_guns_gliders_go() {
    let ran = pattern(GLIDER).sim("watch in -g 200 --delay 0").says(&["spaceship, c/4 diagonal"]).exits(0);
    let frames: Vec<&str> = ran.out.split("\n\n").collect();
    assert_eq!(frames.len(), 201);
    assert!(frames.iter().all(|frame| frame.matches('*').count() == 5 && frame.lines().count() == 11));
    let frames = pattern(GUN).sim("watch in -g 300 --delay 0").says(&["unsettled", "growing"]).ok();
    assert!(frames.split("\n\n").all(|frame| frame.lines().count() < 30));
}

#[test]
fn every_sets_the_step_and_the_last_frame_is_the_last_generation() {
    let frames = Sandbox::with_input(BLINKER).sim("watch in -g 5 --every 2 --delay 0").ok();
    assert_eq!(frames, format!("{}...\n***\n...\n", ".*.\n.*.\n.*.\n\n".repeat(3)));
    let ran = pattern(GLIDER).sim("watch in -g 2^41 --every 2^40 --delay 0").says(&["spaceship"]);
    assert_eq!(ran.ok().matches('*').count(), 15);
    pattern(GLIDER).sim("watch in --every 0").refuses(&["from 1 on"]);
}

#[test]
fn an_engine_that_cannot_serve_the_grid_says_so() {
    Sandbox::with_input(BLINKER).sim("watch in --engine hashlife").refuses(&["bounded grid"]);
    pattern(GLIDER).sim("watch in --engine bands").refuses(&["bounded grid"]);
}
