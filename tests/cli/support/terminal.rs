//! Running `sim` on a pseudo-terminal, with an emulator in place of the window.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::pty::openpty;
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use super::process::{restore_default_signals, wait_until};
use super::{SIM, Sandbox};

/// The size of a new terminal.
const LINES: u16 = 12;
const WIDTH: u16 = 80;

/// The two ends of a pseudo-terminal.
pub struct Pty {
    /// The user's end: keys are written to it, and what the program shows is read from it.
    pub window: File,
    /// The program's end.
    device: File,
}

impl Pty {
    pub fn open() -> Pty {
        let ends = openpty(None, None).unwrap();
        // If the program inherited the user's end, the terminal could never be closed.
        fcntl(&ends.master, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        Pty { window: ends.master.into(), device: ends.slave.into() }
    }

    /// Starts `sim` with this as its controlling terminal. `variables` are settings such as `NO_COLOR=1`.
    pub fn start(&self, sandbox: &Sandbox, variables: &str, arguments: &str) -> Child {
        let mut command =
            sandbox.program("setsid", &format!("--ctty env TERM=xterm {variables} '{SIM}' {arguments}"));
        restore_default_signals(&mut command);
        command.stdin(self.stream()).stdout(self.stream()).stderr(self.stream()).spawn().unwrap()
    }

    fn stream(&self) -> Stdio {
        self.device.try_clone().unwrap().into()
    }

    fn set_size(&self, lines: u16, width: u16) {
        let size = ["rows", &lines.to_string(), "cols", &width.to_string()];
        assert!(Command::new("stty").args(size).stdin(self.stream()).status().unwrap().success());
    }
}

/// A run of `sim` on a terminal. It is killed when this is dropped.
pub struct Terminal {
    child: Child,
    pty: Pty,
    /// A thread feeds it all that the program shows.
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    pub fn run(sandbox: &Sandbox, arguments: &str) -> Terminal {
        Terminal::run_with(sandbox, "", arguments)
    }

    /// `variables` are settings of the environment, such as `NO_COLOR=1`.
    pub fn run_with(sandbox: &Sandbox, variables: &str, arguments: &str) -> Terminal {
        let pty = Pty::open();
        pty.set_size(LINES, WIDTH);
        let parser = vt100::Parser::new(LINES.try_into().unwrap(), WIDTH.try_into().unwrap(), 0);
        let emulator = Arc::new(Mutex::new(parser));
        let window = pty.window.try_clone().unwrap();
        let shared_emulator = Arc::clone(&emulator);
        std::thread::spawn(move || emulate(window, &shared_emulator));
        Terminal { child: pty.start(sandbox, variables, arguments), pty, emulator }
    }

    /// What the screen shows now.
    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    /// Waits until the screen shows `phrase`.
    #[track_caller]
    pub fn shows(&self, phrase: &str) {
        wait_until(&format!("the screen shows {phrase:?}"), || self.screen().contents().contains(phrase));
    }

    /// Waits until the screen no longer shows `phrase`.
    #[track_caller]
    pub fn hides(&self, phrase: &str) {
        wait_until(&format!("the screen hides {phrase:?}"), || !self.screen().contents().contains(phrase));
    }

    /// Types the `keys`. It returns itself, so that `shows` can follow.
    pub fn press(&self, keys: &str) -> &Terminal {
        (&self.pty.window).write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    pub fn resize(&self, lines: u16, width: u16) {
        let mut emulator = self.emulator.lock().unwrap();
        emulator.screen_mut().set_size(lines.try_into().unwrap(), width.try_into().unwrap());
        drop(emulator);
        self.pty.set_size(lines, width);
    }

    /// Whether the terminal echoes keys and hands over whole lines, as a shell expects.
    pub fn is_in_line_mode(&self) -> bool {
        tcgetattr(&self.pty.window).unwrap().local_flags.contains(LocalFlags::ECHO | LocalFlags::ICANON)
    }

    /// Waits for the program to end, and asserts that it left the terminal as it found it.
    pub fn ends(&mut self) -> ExitStatus {
        wait_until("it ends", || self.child.try_wait().unwrap().is_some());
        wait_until("the screen is restored", || {
            let screen = self.screen();
            !screen.alternate_screen() && !screen.hide_cursor()
        });
        assert!(self.is_in_line_mode());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Passes what the program shows to the `emulator`, until the terminal is closed.
fn emulate(mut window: File, emulator: &Mutex<vt100::Parser>) {
    let mut bytes = [0; 1 << 16];
    while let Ok(len @ 1..) = window.read(&mut bytes) {
        emulator.lock().unwrap().process(&bytes[..len]);
    }
}
