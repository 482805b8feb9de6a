//! The animation, the view, and the ways in which the terminal is given back.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::Signal::{SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGUSR1};

use super::BLINKER;
use crate::support::Sandbox;
use crate::support::patterns::{ACORN, GLIDER, R_PENTOMINO, pattern};
use crate::support::process::wait_until;
use crate::support::terminal::{Pty, Terminal};

const CTRL_C: &str = "\x03";
const CTRL_Z: &str = "\x1a";

#[test]
fn patterns_run_on_the_true_plane_and_get_the_verdict_of_analyze() {
    for (body, last_generation, status, view) in [
        (GLIDER, 400, "generation 400  spaceship, c/4 diagonal  * 5", ".***."),
        (R_PENTOMINO, 1150, "generation 1150  settled at 1103  * 116", "zoom 1:4"),
    ] {
        let sandbox = pattern(body);
        let mut terminal =
            Terminal::run_with(&sandbox, "NO_COLOR=1", &format!("watch in --delay 0 -g {last_generation}"));
        assert!(terminal.ends().success());
        terminal.shows(status);
        terminal.shows(view);
    }
}

#[test]
fn a_small_pattern_and_a_board_that_nearly_fits_open_in_symbols() {
    let sandbox = pattern(ACORN);
    Terminal::run(&sandbox, "watch in --delay 600000").shows("..**..***..");
    let sandbox = Sandbox::with_input(format!("{}\n", "011".repeat(26)).repeat(12));
    let terminal = Terminal::run(&sandbox, "watch in --rule life --delay 600000");
    terminal.shows(&".**".repeat(26));
    terminal.press("j").shows("at 3,1");
    terminal.press("f").shows("at 2,1");
}

#[test]
fn keys_step_pause_change_speed_and_quit() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = Terminal::run(&sandbox, "watch in --delay 600000");
    terminal.shows("generation 0  * 3");
    terminal.shows("q quit");
    assert!(terminal.screen().contents().starts_with(".*.\n.*.\n.*."));
    assert_ne!(terminal.screen().cell(0, 1).unwrap().fgcolor(), vt100::Color::Default);
    terminal.press("n").shows("...\n***\n...");
    terminal.press("n").shows("generation 2  oscillator, period 2  paused");
    terminal.press("+").shows("300000 ms");
    terminal.press(&"+".repeat(20)).shows(" 0 ms");
    terminal.press(" ");
    wait_until("it runs on", || {
        let shown = terminal.screen().contents();
        !shown.contains("generation 2 ") && !shown.contains("paused")
    });
    terminal.press("q");
    assert!(terminal.ends().success());
}

#[test]
fn it_plays_and_takes_keys_where_poll_refuses_a_terminal_as_on_macos() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = Terminal::run_with(&sandbox, &sandbox.quirks("no-tty-poll"), "watch in --delay 1");
    terminal.shows("period 2");
    terminal.press(" ").shows("paused");
    terminal.press("q");
    assert!(terminal.ends().success());
}

#[test]
fn the_last_frame_stays_with_the_fate_of_the_board() {
    for (board, fate) in
        [("2\n2\n11\n11\n", "generation 3  still"), ("2\n2\n10\n00\n", "generation 3  extinct")]
    {
        let sandbox = Sandbox::with_input(board);
        let mut terminal = Terminal::run(&sandbox, "watch in --delay 0 -g 3");
        assert!(terminal.ends().success());
        terminal.shows(fate);
    }
}

#[test]
fn a_large_grid_zooms_pans_and_follows_the_window() {
    let sandbox = Sandbox::with_ox_grid(100, 200);
    let terminal = Terminal::run_with(&sandbox, "NO_COLOR=1", "watch in --delay 600000");
    terminal.shows("zoom 1:8");
    terminal.shows("█");
    terminal.resize(30, 110);
    terminal.shows("zoom 1:2");
    terminal.press("zz").shows("at 37,46");
    let up_and_left = "\x1b[A\x1b[D";
    terminal.press(&up_and_left.repeat(9)).shows("at 1,1");
    terminal.shows(&sandbox.read("in")[..110]);
    assert_eq!(terminal.screen().cell(0, 0).unwrap().fgcolor(), vt100::Color::Default);
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_after_a_signal() {
    let sandbox = Sandbox::with_input(BLINKER);
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGALRM] {
        let mut terminal = Terminal::run(&sandbox, "watch in --delay 1");
        terminal.shows("period 2");
        if signal == SIGINT {
            terminal.press(CTRL_C);
        } else {
            terminal.signal(signal);
        }
        assert_eq!(terminal.ends().signal(), Some(signal as i32));
    }
}

#[test]
fn the_terminal_is_given_back_while_it_is_stopped() {
    let sandbox = Sandbox::with_input(BLINKER);
    let terminal = Terminal::run(&sandbox, "watch in --delay 600000");
    terminal.shows("generation 0");
    terminal.press(CTRL_Z);
    wait_until("the screen is restored", || !terminal.screen().alternate_screen());
    assert!(terminal.is_in_line_mode());
    // It may not have stopped itself yet, so the signal is repeated.
    wait_until("it goes on", || {
        terminal.signal(SIGCONT);
        terminal.screen().alternate_screen()
    });
    terminal.press("n").shows("generation 1");
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut pty = Pty::open();
    let mut child = pty.start(&sandbox, "", "watch in --delay 600000");
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("q quit") {
        let mut bytes = [0; 4096];
        let len = pty.window.read(&mut bytes).unwrap();
        shown.extend(&bytes[..len]);
    }
    drop(pty.window);
    wait_until("it ends", || child.try_wait().unwrap().is_some());
    assert!(!child.wait().unwrap().success());
}

#[test]
fn the_main_job_shows_progress_and_a_closing_line_on_a_terminal() {
    let sandbox = Sandbox::with_input(BLINKER);
    Terminal::run(&sandbox, "-i in -o out -p 2")
        .shows("3 x 3, dead edges, rule life, 100 generations, 2 workers");
    Terminal::run(&sandbox, "-i in -o out -g 1000000000000").shows("/1000000000000 generations, about");
}
