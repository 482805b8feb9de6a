//! Ending work early, from another thread or a signal handler.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, ErrorKind, Result};

/// A switch that ends a simulation's work early. Its clones share the switch.
#[derive(Clone, Default)]
pub struct Cancel {
    requested: Arc<AtomicBool>,
    clean_ups: Option<Arc<CleanUps>>,
}

/// How many things would be left behind if the process died now, and who wants to know.
struct CleanUps {
    pending: Mutex<usize>,
    tell: Box<dyn Fn(bool) + Send + Sync>,
}

impl Cancel {
    /// A switch that is off.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Has the work end soon, with [`ErrorKind::Cancelled`]. There is no way back.
    pub fn cancel(&self) {
        self.requested.store(true, Ordering::SeqCst);
    }

    /// For a signal handler that sets `requested`. `tell` hears whether any [`CleanUp`] is pending.
    pub fn for_signals(requested: Arc<AtomicBool>, tell: impl Fn(bool) + Send + Sync + 'static) -> Cancel {
        Cancel {
            requested,
            clean_ups: Some(Arc::new(CleanUps { pending: Mutex::new(0), tell: Box::new(tell) })),
        }
    }

    pub fn check(&self) -> Result<()> {
        match self.requested.load(Ordering::SeqCst) {
            true => Err(Error::new(ErrorKind::Cancelled, "the run was cancelled")),
            false => Ok(()),
        }
    }

    /// While the result lives, a signal only cancels, and doesn't yet end the process. So the holder
    /// must [`check`](Cancel::check) often, and drop the result after the thing that it cleans up.
    pub fn clean_up(&self) -> CleanUp {
        self.clean_ups.iter().for_each(|clean_ups| clean_ups.count(1));
        CleanUp(self.clean_ups.clone())
    }
}

impl CleanUps {
    fn count(&self, more: isize) {
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        *pending = pending.saturating_add_signed(more);
        (self.tell)(*pending > 0);
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Cancel").field(&self.requested).finish()
    }
}

/// Stands for something that must be undone before the process dies: workers, a draft, a raw terminal.
pub struct CleanUp(Option<Arc<CleanUps>>);

impl Drop for CleanUp {
    fn drop(&mut self) {
        self.0.iter().for_each(|clean_ups| clean_ups.count(-1));
    }
}
