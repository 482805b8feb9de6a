//! Measures a search's work by counting, and not by a clock, so that every run finds the same circuit.

/// An amount of searching. One unit takes about two and a half nanoseconds on a CPU of today.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort(pub u64);

impl Effort {
    pub const UNLIMITED: Effort = Effort(u64::MAX);

    pub fn from_seconds(seconds: f64) -> Effort {
        Effort((seconds * 0.4e9) as u64)
    }

    pub(crate) fn is_used_up(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn spend(&mut self, units: usize) {
        self.0 = self.0.saturating_sub(units as u64);
    }

    /// One of so many equal `parts`.
    pub(crate) fn share(self, parts: usize) -> Effort {
        Effort(self.0 / parts.max(1) as u64)
    }
}
