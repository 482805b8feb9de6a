//! Ending work early, from another thread or from a signal handler.
//!
//! Cancelling is *cooperative*: it only sets a flag. Long loops call [`Cancel::check`] now and then, and return
//! its error with `?`. On the way out every value is dropped, so workers end and temporary files go.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, ErrorKind, Result};

/// A flag that ends a simulation's work early. All clones of a `Cancel` share one flag.
#[derive(Clone, Default)]
pub struct Cancel {
    requested: Arc<AtomicBool>,
    /// Only the command has this counter, since the library installs no signal handler.
    clean_ups: Option<Arc<CleanUpCounter>>,
}

impl Cancel {
    /// Creates a flag that is not set.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Wraps the flag that a signal handler sets.
    ///
    /// Whenever a [`CleanUp`] begins or ends, `notify` is told whether any is still pending. While none is,
    /// the handler may end the process at once.
    pub fn for_signals(requested: Arc<AtomicBool>, notify: impl Fn(bool) + Send + Sync + 'static) -> Cancel {
        let counter = CleanUpCounter { pending: Mutex::new(0), notify: Box::new(notify) };
        Cancel { requested, clean_ups: Some(Arc::new(counter)) }
    }

    /// Has the work end soon, with [`ErrorKind::Cancelled`]. This can't be undone.
    pub fn cancel(&self) {
        self.requested.store(true, Ordering::SeqCst);
    }

    /// Returns an error if the work has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.requested.load(Ordering::SeqCst) {
            return Err(Error::new(ErrorKind::Cancelled, "the run was cancelled"));
        }
        Ok(())
    }

    /// Announces something that must be undone before the process dies.
    ///
    /// While the result lives, a signal only sets the flag, and doesn't yet end the process. So its holder
    /// must call [`check`](Cancel::check) often, and drop the result only when it has cleaned up.
    pub fn clean_up(&self) -> CleanUp {
        if let Some(counter) = &self.clean_ups {
            counter.add(1);
        }
        CleanUp { counter: self.clean_ups.clone() }
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Cancel").field(&self.requested).finish()
    }
}

/// A guard for something that must not be left behind: workers, a temporary file, a terminal in raw mode.
pub struct CleanUp {
    counter: Option<Arc<CleanUpCounter>>,
}

impl Drop for CleanUp {
    fn drop(&mut self) {
        if let Some(counter) = &self.counter {
            counter.add(-1);
        }
    }
}

/// Counts the [`CleanUp`] guards that are alive.
struct CleanUpCounter {
    pending: Mutex<usize>,
    notify: Box<dyn Fn(bool) + Send + Sync>,
}

impl CleanUpCounter {
    fn add(&self, change: isize) {
        // A thread that panicked with the lock has left a valid count, so we carry on with it.
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        *pending = pending.saturating_add_signed(change);
        // We still hold the lock, so two threads can't deliver their news in the wrong order.
        (self.notify)(*pending > 0);
    }
}
