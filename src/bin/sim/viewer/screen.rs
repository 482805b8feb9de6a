//! Takes over the terminal, and gives it back on every way out.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossterm::{cursor, execute, style, terminal};
use nix::poll::PollFlags;
use nix::sys::signal::Signal;
use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};
use sim_model::{Cancel, CleanUp};
use sim_os::process::is_ignored;
use sim_os::{TICK, is_ready};

use super::keys::{Key, keys};
use crate::signals::take_default_action;

/// Signals that stop or end a process, beside those that cancel its work.
const OTHER_SIGNALS: [Signal; 7] = {
    use Signal::*;
    [SIGTSTP, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU]
};

pub struct Screen {
    keyboard: File,
    typed: VecDeque<Key>,
    is_resized: Arc<AtomicBool>,
    /// One of the other signals, or 0.
    arrived: Arc<AtomicUsize>,
    cancel: Cancel,
    _clean_up: CleanUp,
}

/// If this fails, the terminal has gone.
fn give_back() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(
        io::stdout(),
        style::ResetColor,
        terminal::EnableLineWrap,
        cursor::Show,
        terminal::LeaveAlternateScreen
    );
}

impl Screen {
    pub fn open(cancel: &Cancel) -> io::Result<Screen> {
        // The same whose mode crossterm sets.
        let keyboard = match io::stdin().is_terminal() {
            true => io::stdin().as_fd().try_clone_to_owned()?.into(),
            false => File::open("/dev/tty")?,
        };
        let screen = Screen {
            keyboard,
            typed: VecDeque::new(),
            is_resized: Arc::default(),
            arrived: Arc::default(),
            cancel: cancel.clone(),
            _clean_up: cancel.clean_up(),
        };
        for signal in OTHER_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            signal_hook::flag::register_usize(signal as i32, screen.arrived.clone(), signal as usize)?;
        }
        signal_hook::flag::register(Signal::SIGWINCH as i32, screen.is_resized.clone())?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        screen.take_over().map(|()| screen)
    }

    fn take_over(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        // Ctrl-C stays a signal, so that it also ends a long step.
        let mut mode = tcgetattr(&self.keyboard)?;
        mode.local_flags |= LocalFlags::ISIG | LocalFlags::NOFLSH;
        tcsetattr(&self.keyboard, SetArg::TCSANOW, &mode)?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
    }

    /// Waits for a key, for `wait` at most. It ends early if the screen must be drawn anew, as after Ctrl-Z
    /// or in a new size, and fails on a signal that cancels.
    pub fn next_key(&mut self, wait: Duration) -> io::Result<Option<Key>> {
        let due = Instant::now() + wait;
        let mut pause = Duration::ZERO;
        loop {
            let has_keys = is_ready(&self.keyboard, PollFlags::POLLIN, pause)?;
            self.cancel.check()?;
            if let signal @ 1.. = self.arrived.swap(0, Ordering::SeqCst) {
                give_back();
                take_default_action(signal as i32)?;
                return self.take_over().map(|()| None);
            }
            if has_keys {
                let mut bytes = [0; 4096];
                match self.keyboard.read(&mut bytes)? {
                    0 => return Err(io::Error::other("it has hung up")),
                    len => self.typed.extend(keys(&bytes[..len])),
                }
            }
            pause = due.saturating_duration_since(Instant::now()).min(TICK);
            if !self.typed.is_empty() || self.is_resized.swap(false, Ordering::SeqCst) || pause.is_zero() {
                return Ok(self.typed.pop_front());
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}
