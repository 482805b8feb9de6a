//! What signals do to the command.
//!
//! After SIGINT, SIGTERM, SIGHUP or SIGQUIT the process dies of that signal, so that the shell sees what
//! happened. It dies at once, unless there is something to clean up, such as a temporary folder. Then the
//! signal only cancels the work, and the process dies when the cleaning is done.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use nix::sys::signal::Signal;
use signal_hook::flag;
use signal_hook::low_level::{emulate_default_handler, exit};
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::process::{TERMINATING, is_ignored};

/// A shell reports a death by signal `n` as the exit code 128 + `n`.
const SIGNAL_EXIT_CODE_BASE: i32 = 128;
/// No signal has this number.
const NO_SIGNAL: usize = 0;

/// What the signal handlers share with the rest of the program.
struct SignalFlags {
    /// A handler sets this, and the work stops when it next looks.
    cancelled: Arc<AtomicBool>,
    /// The number of the last signal that arrived.
    last_signal: Arc<AtomicUsize>,
    /// Whether a handler may end the process at once, because there is nothing to clean up.
    may_die: Arc<AtomicBool>,
}

/// Installs the handlers, and returns the switch through which they cancel the work.
pub fn install() -> Result<Cancel> {
    let flags = SignalFlags {
        cancelled: Arc::new(AtomicBool::new(false)),
        last_signal: Arc::new(AtomicUsize::new(NO_SIGNAL)),
        may_die: Arc::new(AtomicBool::new(true)),
    };
    flags
        .register_handlers()
        .map_err(|error| Error::from_io(ErrorKind::Failed, "can't handle signals", error))?;
    let cancelled = flags.cancelled.clone();
    Ok(Cancel::for_signals(cancelled, move |must_clean_up| flags.set_must_clean_up(must_clean_up)))
}

impl SignalFlags {
    fn register_handlers(&self) -> io::Result<()> {
        for signal in TERMINATING {
            // A signal that was ignored stays so, as under `nohup`. SIGINT is the exception: a shell ignores
            // it for its background jobs, but one that is sent on purpose must still work.
            if signal == Signal::SIGINT || !is_ignored(signal) {
                self.register_terminating(signal as i32)?;
            }
        }
        // If whoever started us ignored SIGCHLD, our children would vanish without saying how they ended.
        register_empty_handler(Signal::SIGCHLD)
    }

    /// Makes `signal` note its number, cancel the work, and end the process if it may, in that order.
    fn register_terminating(&self, signal: i32) -> io::Result<()> {
        flag::register_usize(signal, self.last_signal.clone(), signal as usize)?;
        flag::register(signal, self.cancelled.clone())?;
        match exit_code_in_place_of(signal) {
            Some(code) => flag::register_conditional_shutdown(signal, code, self.may_die.clone())?,
            None => flag::register_conditional_default(signal, self.may_die.clone())?,
        };
        Ok(())
    }

    /// Holds back death by a signal while there is something to clean up. Afterwards, the process dies of a
    /// signal that came meanwhile.
    fn set_must_clean_up(&self, must_clean_up: bool) {
        self.may_die.store(!must_clean_up, SeqCst);
        let signal = self.last_signal.load(SeqCst);
        if !must_clean_up && signal != NO_SIGNAL {
            let _ = take_default_action(signal as i32);
        }
    }
}

/// Makes a write past `ulimit -f` fail with an error rather than kill the process. A handler does that
/// for us alone, where ignoring the signal would pass to the programs that we run.
pub fn survive_file_size_limit() {
    let _ = register_empty_handler(Signal::SIGXFSZ);
}

/// Gives `signal` a handler that only sets a flag, which nobody reads.
fn register_empty_handler(signal: Signal) -> io::Result<()> {
    flag::register(signal as i32, Arc::new(AtomicBool::new(false)))?;
    Ok(())
}

/// Does what `signal` does to a process that has no handler for it.
pub fn take_default_action(signal: i32) -> io::Result<()> {
    match exit_code_in_place_of(signal) {
        Some(code) => exit(code),
        None => emulate_default_handler(signal),
    }
}

/// Process 1, as the command of a container is, can't die of a signal that it sends itself. It exits with the
/// code that a shell would report for that death. Any other process needs no such code.
fn exit_code_in_place_of(signal: i32) -> Option<i32> {
    let only_stops = signal == Signal::SIGTSTP as i32;
    if std::process::id() == 1 && !only_stops { Some(SIGNAL_EXIT_CODE_BASE + signal) } else { None }
}
