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

use super::keys::{KeyParser, KeyPress};
use crate::signals::take_default_action;

/// Signals that stop or end a process, beside those that cancel its work.
const OTHER_SIGNALS: [Signal; 7] = {
    use Signal::*;
    [SIGTSTP, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU]
};

/// What has happened at the terminal.
pub enum Event {
    Key(KeyPress),
    /// The screen must be drawn anew, as after Ctrl-Z or in a new size.
    Redraw,
}

/// The terminal in raw mode, on its alternate screen. Dropping this restores it.
pub struct Screen {
    keyboard: File,
    parser: KeyParser,
    /// The keys that have been read, but not yet handed out.
    typed: VecDeque<KeyPress>,
    is_resized: Arc<AtomicBool>,
    /// The number of one of the [`OTHER_SIGNALS`] that has arrived, or 0.
    other_signal: Arc<AtomicUsize>,
    cancel: Cancel,
    /// It keeps Ctrl-C from ending the process before the terminal is restored.
    _clean_up: CleanUp,
}

/// Errors are ignored here, as they mean that the terminal has gone.
fn restore_terminal() {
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
        // crossterm chooses the terminal whose mode it sets in the same way.
        let keyboard = if io::stdin().is_terminal() {
            File::from(io::stdin().as_fd().try_clone_to_owned()?)
        } else {
            File::open("/dev/tty")?
        };
        let screen = Screen {
            keyboard,
            parser: KeyParser::default(),
            typed: VecDeque::new(),
            is_resized: Arc::default(),
            other_signal: Arc::default(),
            cancel: cancel.clone(),
            _clean_up: cancel.clean_up(),
        };
        for signal in OTHER_SIGNALS {
            if !is_ignored(signal) {
                signal_hook::flag::register_usize(
                    signal as i32,
                    screen.other_signal.clone(),
                    signal as usize,
                )?;
            }
        }
        signal_hook::flag::register(Signal::SIGWINCH as i32, screen.is_resized.clone())?;
        // The message of a panic would vanish with the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            report_panic(panic);
        }));
        screen.take_over()?;
        Ok(screen)
    }

    fn take_over(&self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        // Ctrl-C stays a signal, so that it also ends a long step.
        let mut mode = tcgetattr(&self.keyboard)?;
        mode.local_flags |= LocalFlags::ISIG | LocalFlags::NOFLSH;
        tcsetattr(&self.keyboard, SetArg::TCSANOW, &mode)?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
    }

    /// Whether more keys have been read than have been handed out.
    pub fn has_keys(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Waits for an event, for `wait` at most. It fails on a signal that cancels.
    pub fn next_event(&mut self, wait: Duration) -> io::Result<Option<Event>> {
        let due = Instant::now() + wait;
        let mut pause = Duration::ZERO;
        loop {
            let has_keys = is_ready(&self.keyboard, PollFlags::POLLIN, pause)?;
            self.cancel.check()?;
            let signal = self.other_signal.swap(0, Ordering::SeqCst);
            if signal != 0 {
                restore_terminal();
                take_default_action(signal as i32)?;
                // We get here only if the signal has stopped the process, and it has now been continued.
                self.take_over()?;
                return Ok(Some(Event::Redraw));
            }
            if has_keys {
                let mut bytes = [0; 4096];
                let len = self.keyboard.read(&mut bytes)?;
                if len == 0 {
                    return Err(io::Error::other("it has hung up"));
                }
                self.typed.extend(self.parser.parse(&bytes[..len]));
            }
            if let Some(key) = self.typed.pop_front() {
                return Ok(Some(Event::Key(key)));
            }
            if self.is_resized.swap(false, Ordering::SeqCst) {
                return Ok(Some(Event::Redraw));
            }
            pause = due.saturating_duration_since(Instant::now()).min(TICK);
            if pause.is_zero() {
                return Ok(None);
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}
