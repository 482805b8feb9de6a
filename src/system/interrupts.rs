//! Ends the process early and cleanly: after SIGINT, SIGTERM, SIGHUP or SIGQUIT it dies of that
//! signal, and after the death of a worker it exits with an error.
//!
//! A thread of its own does this, so it works whatever the main thread is blocked on.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nix::sys::signal::{SigSet, Signal, kill};
use nix::unistd::Pid;
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::linux;
use crate::console;
use crate::error::{Error, Result};

enum Action {
    CleanUp(Box<dyn FnOnce() + Send>),
    /// Says whether the end of a child process has ruined the run.
    RollCall(Box<dyn Fn() -> Option<Error> + Send>),
}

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

/// Has the checks of [`Interrupts::on_child_exit`] run, as if a child had just ended.
pub fn ask_for_roll_call() {
    // A process may always signal itself.
    let _ = kill(Pid::this(), Signal::SIGCHLD);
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
        let mut signals = Signals::new(caught.clone().chain([Signal::SIGCHLD as i32])).map_err(failed)?;
        for signal in caught {
            signal_hook::flag::register_usize(signal, interrupts.arrived.clone(), signal as usize)
                .map_err(failed)?;
        }
        let watcher = interrupts.clone();
        let watch = move || {
            // Whoever started us may have left it blocked.
            let _ = SigSet::from(Signal::SIGCHLD).thread_unblock();
            for signal in signals.forever() {
                if signal == Signal::SIGCHLD as i32 {
                    watcher.call_the_roll()
                } else {
                    watcher.die_of(signal)
                }
            }
        };
        std::thread::Builder::new().stack_size(512 << 10).spawn(watch).map_err(failed)?;
        Ok(interrupts)
    }

    /// Has `action` run if the process ends early while the guard lives. Newer actions run first, and must
    /// not use `Interrupts` themselves.
    pub fn on_signal(&self, action: impl FnOnce() + Send + 'static) -> Guard {
        self.register(&mut self.lock(), Action::CleanUp(Box::new(action)))
    }

    /// While the guard lives, has `check` run when a child process ends. An error ends this process.
    pub fn on_child_exit(&self, check: impl Fn() -> Option<Error> + Send + 'static) -> Guard {
        self.register(&mut self.lock(), Action::RollCall(Box::new(check)))
    }

    /// Makes something and registers the action that undoes it, with no moment between the two at
    /// which a signal could leave it behind.
    pub fn guarded<T, E, A: FnOnce() + Send + 'static>(
        &self,
        make: impl FnOnce() -> std::result::Result<(T, A), E>,
    ) -> std::result::Result<(T, Guard), E> {
        let mut actions = self.lock();
        let (made, undo) = make()?;
        Ok((made, self.register(&mut actions, Action::CleanUp(Box::new(undo)))))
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
        actions.clean_up();
        let _ = emulate_default_handler(signal);
    }

    /// Dies now if a signal has come that the other thread hasn't yet acted on.
    pub fn yield_to_signal(&self) {
        match self.arrived.load(Ordering::SeqCst) {
            0 => {}
            signal => self.die_of(signal as i32),
        }
    }

    fn call_the_roll(&self) {
        let mut actions = self.lock();
        let failure = actions.by_age.values().find_map(|action| match action {
            Action::RollCall(check) => check(),
            Action::CleanUp(_) => None,
        });
        let Some(error) = failure else { return };
        actions.clean_up();
        // A signal to the whole process group can reach a worker a moment before it reaches us.
        std::thread::sleep(Duration::from_millis(100));
        if let signal @ 1.. = self.arrived.load(Ordering::SeqCst) {
            let _ = emulate_default_handler(signal as i32);
        }
        console::error(&error);
        signal_hook::low_level::exit(error.exit_code().into());
    }
}

impl Actions {
    fn clean_up(&mut self) {
        while let Some((_, action)) = self.by_age.pop_last() {
            if let Action::CleanUp(clean_up) = action {
                clean_up();
            }
        }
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
