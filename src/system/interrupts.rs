//! Cleans up after SIGINT, SIGTERM, SIGHUP or SIGQUIT, and then dies of that signal.
//!
//! A thread of its own does this, so it works whatever the main thread is blocked on.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use nix::sys::signal::{SigSet, Signal};
use signal_hook::iterator::Signals;

use super::linux;
use crate::error::{Error, Result};

type Action = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Actions {
    by_age: BTreeMap<u64, Action>,
    registered: u64,
}

/// A handle on the clean-up actions of this process.
#[derive(Clone, Default)]
pub struct Interrupts {
    actions: Arc<Mutex<Actions>>,
    /// The signal that has arrived, or 0.
    arrived: Arc<AtomicUsize>,
}

/// Makes a write past `ulimit -f` fail with an error rather than kill the process.
pub fn survive_file_size_limit() {
    // Blocking a valid signal can't fail.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

impl Interrupts {
    pub fn install() -> Result<Interrupts> {
        let failed = |error| {
            Error::Failed(format!(
                "can't start the thread that handles signals: {error}; is `ulimit -u` or `-v` too low?"
            ))
        };
        let (interrupts, is_ignored) = (Interrupts::default(), linux::ignored_signals());
        // A shell ignores SIGINT for its background jobs, but one sent on purpose must still work.
        let caught = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT]
            .into_iter()
            .filter(|&signal| signal == Signal::SIGINT || !is_ignored(signal))
            .map(|signal| signal as i32);
        let mut signals = Signals::new(caught.clone()).map_err(failed)?;
        for signal in caught {
            signal_hook::flag::register_usize(signal, interrupts.arrived.clone(), signal as usize)
                .map_err(failed)?;
        }
        let watcher = interrupts.clone();
        let watch = move || {
            if let Some(signal) = signals.forever().next() {
                watcher.die_of(signal);
            }
        };
        std::thread::Builder::new().stack_size(512 << 10).spawn(watch).map_err(failed)?;
        Ok(interrupts)
    }

    /// Has `action` run if a signal comes while the guard lives. Newer actions run first, and must
    /// not use `Interrupts` themselves.
    pub fn on_signal(&self, action: impl FnOnce() + Send + 'static) -> Guard {
        self.register(&mut self.lock(), Box::new(action))
    }

    /// Makes something and registers the action that undoes it, with no moment between the two at
    /// which a signal could leave it behind.
    pub fn guarded<T, E, A: FnOnce() + Send + 'static>(
        &self,
        make: impl FnOnce() -> std::result::Result<(T, A), E>,
    ) -> std::result::Result<(T, Guard), E> {
        let mut actions = self.lock();
        let (made, undo) = make()?;
        Ok((made, self.register(&mut actions, Box::new(undo))))
    }

    /// Dies now if a signal has come, so that what it did to our workers isn't reported as a fault.
    pub fn yield_to_signal(&self) {
        match self.arrived.load(Ordering::SeqCst) {
            0 => {}
            signal => self.die_of(signal as i32),
        }
    }

    fn register(&self, actions: &mut Actions, action: Action) -> Guard {
        actions.registered += 1;
        actions.by_age.insert(actions.registered, action);
        Guard { interrupts: self.clone(), key: actions.registered }
    }

    fn lock(&self) -> MutexGuard<'_, Actions> {
        self.actions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Cleans up and dies. The lock is never released, which holds any other thread at its next use.
    pub fn die_of(&self, signal: i32) {
        let mut actions = self.lock();
        while let Some((_, action)) = actions.by_age.pop_last() {
            action();
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

/// Dropping it cancels the action.
pub struct Guard {
    interrupts: Interrupts,
    key: u64,
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.interrupts.lock().by_age.remove(&self.key);
    }
}
