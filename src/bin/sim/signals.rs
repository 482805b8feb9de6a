//! After SIGINT, SIGTERM, SIGHUP or SIGQUIT the process dies of that signal: at once, or, if there is
//! something to clean up, as soon as the cancelled work has unwound.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use nix::sys::signal::Signal;
use signal_hook::flag;
use signal_hook::low_level::{emulate_default_handler, exit};
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::process::{TERMINATING, is_ignored};

/// Makes a write past `ulimit -f` fail with an error rather than kill the process. A handler does that
/// for us alone, where ignoring the signal would pass to the programs that we run.
pub fn survive_file_size_limit() {
    let _ = flag::register(Signal::SIGXFSZ as i32, Arc::default());
}

/// Process 1, as the command of a container is, can't die of a signal that it sends itself. It exits with the
/// code that a shell would report for that death.
fn exit_code_in_place_of(signal: i32) -> Option<i32> {
    (std::process::id() == 1 && signal != Signal::SIGTSTP as i32).then_some(128 + signal)
}

/// Does what `signal` does to a process that has no handler for it.
pub fn take_default_action(signal: i32) -> io::Result<()> {
    match exit_code_in_place_of(signal) {
        Some(code) => exit(code),
        None => emulate_default_handler(signal),
    }
}

pub fn install() -> Result<Cancel> {
    let (cancelled, arrived) = (Arc::<AtomicBool>::default(), Arc::<AtomicUsize>::default());
    let may_die = Arc::new(AtomicBool::new(true));
    let register = || {
        // A shell ignores SIGINT for its background jobs, but one sent on purpose must still work.
        for signal in
            TERMINATING.into_iter().filter(|&signal| signal == Signal::SIGINT || !is_ignored(signal))
        {
            flag::register_usize(signal as i32, arrived.clone(), signal as usize)?;
            flag::register(signal as i32, cancelled.clone())?;
            match exit_code_in_place_of(signal as i32) {
                Some(code) => flag::register_conditional_shutdown(signal as i32, code, may_die.clone())?,
                None => flag::register_conditional_default(signal as i32, may_die.clone())?,
            };
        }
        // If whoever started us ignored it, our children would vanish without saying how they ended.
        flag::register(Signal::SIGCHLD as i32, Arc::default())
    };
    register()
        .map_err(|error: io::Error| Error::from_io(ErrorKind::Failed, "can't handle signals", error))?;
    Ok(Cancel::for_signals(cancelled, move |must_clean_up| {
        may_die.store(!must_clean_up, SeqCst);
        if let (false, signal @ 1..) = (must_clean_up, arrived.load(SeqCst)) {
            let _ = take_default_action(signal as i32);
        }
    }))
}
