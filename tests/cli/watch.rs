//! `sim watch`, into a pipe and on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::openpty;
use nix::sys::signal::Signal::{SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGUSR1};
use nix::sys::signal::kill;
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;
use sim_test_support::Rng;

use crate::support::patterns::{ACORN, GLIDER, GUN, R_PENTOMINO, pattern};
use crate::support::process::wait_until;
use crate::support::{SIM, Sandbox};

const BLINKER: &str = "3\n3\n010\n010\n010\n";

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    screen: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    /// 12 lines of 80 characters, as the controlling terminal of `sim ARGUMENTS`.
    fn run(sandbox: &Sandbox, arguments: &str) -> Terminal {
        Terminal::run_with(sandbox, "", arguments)
    }

    fn run_with(sandbox: &Sandbox, variables: &str, arguments: &str) -> Terminal {
        let pty = openpty(None, None).unwrap();
        fcntl(&pty.master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        let (keyboard, device) = (File::from(pty.master), File::from(pty.slave));
        let screen =
            Arc::new(Mutex::new(vt100::Parser::new(12.try_into().unwrap(), 80.try_into().unwrap(), 0)));
        let (mut output, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(len @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().process(&bytes[..len]);
            }
        });
        stty(&device, 12, 80);
        let end = || Stdio::from(device.try_clone().unwrap());
        let mut command =
            sandbox.program("setsid", &format!("--ctty env TERM=xterm {variables} '{SIM}' {arguments}"));
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Terminal { child, keyboard, device, screen }
    }

    fn look<T>(&self, at: impl FnOnce(&vt100::Screen) -> T) -> T {
        at(self.screen.lock().unwrap().screen())
    }

    #[track_caller]
    fn shows(&self, phrase: &str) {
        wait_until(&format!("the screen shows {phrase:?}"), || {
            self.look(|screen| screen.contents().contains(phrase))
        });
    }

    #[track_caller]
    fn press(&mut self, keys: &str, then_shows: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.shows(then_shows);
    }

    fn resize(&self, lines: u16, width: u16) {
        self.screen
            .lock()
            .unwrap()
            .screen_mut()
            .set_size(lines.try_into().unwrap(), width.try_into().unwrap());
        stty(&self.device, lines, width);
    }

    /// Waits for the end, and for the terminal to be as it was.
    fn ends(&mut self) -> ExitStatus {
        wait_until("it ends", || self.child.try_wait().unwrap().is_some());
        wait_until("the screen is restored", || {
            self.look(|screen| !screen.alternate_screen() && !screen.hide_cursor())
        });
        assert!(
            tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ECHO | LocalFlags::ICANON)
        );
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn stty(device: &File, lines: u16, width: u16) {
    let size = ["rows".into(), lines.to_string(), "cols".into(), width.to_string()];
    assert!(
        std::process::Command::new("stty")
            .args(size)
            .stdin(device.try_clone().unwrap())
            .status()
            .unwrap()
            .success()
    );
}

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
    assert_eq!((frames(""), frames("-g 5")), (3, 6));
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
fn patterns_run_on_the_true_plane_and_get_the_verdict_of_analyze() {
    for (runs, last, status) in [
        (GLIDER, 400, "generation 400  spaceship, c/4 diagonal  * 5"),
        (R_PENTOMINO, 1150, "generation 1150  settled at 1103  * 116"),
    ] {
        let sandbox = pattern(runs);
        let mut terminal =
            Terminal::run_with(&sandbox, "NO_COLOR=1", &format!("watch in --delay 0 -g {last}"));
        assert!(terminal.ends().success());
        terminal.shows(status);
        terminal.shows(if runs == GLIDER { ".***." } else { "zoom 1:4" });
    }
}

#[test]
fn a_small_pattern_and_a_board_that_nearly_fits_open_in_symbols() {
    let sandbox = pattern(ACORN);
    Terminal::run(&sandbox, "watch in --delay 600000").shows("..**..***..");
    let sandbox = Sandbox::with_input(format!("{}\n", "011".repeat(26)).repeat(12));
    let mut terminal = Terminal::run(&sandbox, "watch in --rule life --delay 600000");
    terminal.shows(&".**".repeat(26));
    terminal.press("j", "at 3,1");
    terminal.press("f", "at 2,1");
}

#[test]
fn keys_step_pause_change_speed_and_quit() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = Terminal::run(&sandbox, "watch in --delay 600000");
    terminal.shows("generation 0  * 3");
    terminal.shows("q quit");
    assert!(terminal.look(|screen| screen.contents().starts_with(".*.\n.*.\n.*.")
        && screen.cell(0, 1).unwrap().fgcolor() != vt100::Color::Default));
    terminal.press("n", "...\n***\n...");
    terminal.press("n", "generation 2  oscillator, period 2  paused");
    terminal.press("+", "300000 ms");
    terminal.press(&"+".repeat(20), " 0 ms");
    terminal.keyboard.write_all(b" ").unwrap();
    wait_until("it runs on", || {
        terminal.look(|screen| {
            !screen.contents().contains("generation 2 ") && !screen.contents().contains("paused")
        })
    });
    terminal.press("q", "");
    assert!(terminal.ends().success());
}

#[test]
fn it_plays_and_takes_keys_where_poll_refuses_a_terminal_as_on_macos() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = Terminal::run_with(&sandbox, &sandbox.quirks("no-tty-poll"), "watch in --delay 1");
    terminal.shows("period 2");
    terminal.press(" ", "paused");
    terminal.press("q", "");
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
    let start = Rng::new(1).matrix(".oOxX", 100, 200);
    let sandbox = Sandbox::with_input(&start);
    let mut terminal = Terminal::run_with(&sandbox, "NO_COLOR=1", "watch in --delay 600000");
    terminal.shows("zoom 1:8");
    terminal.shows("█");
    terminal.resize(30, 110);
    terminal.shows("zoom 1:2");
    terminal.press("zz", "at 37,46");
    terminal.press(&"\x1b[A\x1b[D".repeat(9), "at 1,1");
    terminal.shows(&start[..110]);
    assert_eq!(terminal.look(|screen| screen.cell(0, 0).unwrap().fgcolor()), vt100::Color::Default);
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_after_a_signal() {
    let sandbox = Sandbox::with_input(BLINKER);
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGALRM] {
        let mut terminal = Terminal::run(&sandbox, "watch in --delay 1");
        terminal.shows("period 2");
        match signal {
            SIGINT => terminal.press("\x03", ""),
            _ => kill(Pid::from_raw(terminal.child.id() as i32), signal).unwrap(),
        }
        assert_eq!(terminal.ends().signal(), Some(signal as i32));
    }
}

#[test]
fn the_terminal_is_given_back_while_it_is_stopped() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = Terminal::run(&sandbox, "watch in --delay 600000");
    terminal.shows("generation 0");
    terminal.press("\x1a", "");
    wait_until("the screen is restored", || terminal.look(|screen| !screen.alternate_screen()));
    assert!(tcgetattr(&terminal.keyboard).unwrap().local_flags.contains(LocalFlags::ICANON));
    wait_until("it goes on", || {
        kill(Pid::from_raw(terminal.child.id() as i32), SIGCONT).unwrap();
        terminal.look(|screen| screen.alternate_screen())
    });
    terminal.press("n", "generation 1");
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    let (sandbox, pty) = (Sandbox::with_input(BLINKER), openpty(None, None).unwrap());
    fcntl(&pty.master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
    let end = || Stdio::from(pty.slave.try_clone().unwrap());
    let mut command =
        sandbox.program("setsid", &format!("--ctty env TERM=xterm '{SIM}' watch in --delay 600000"));
    let mut child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    let (mut window, mut seen) = (File::from(pty.master), Vec::new());
    while !String::from_utf8_lossy(&seen).contains("q quit") {
        let mut bytes = [0; 4096];
        let len = window.read(&mut bytes).unwrap();
        seen.extend(&bytes[..len]);
    }
    drop(window);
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
