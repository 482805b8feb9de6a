//! Any rule of the 3x3 window, as a list of cases.
//!
//! Some short lists have a vast decision diagram. Kept as a list they are slower to step, but always fit.

use serde::{Deserialize, Serialize};

/// A set of states, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateSet(pub [u32; 8]);

impl StateSet {
    pub fn of(states: impl IntoIterator<Item = u8>) -> StateSet {
        let mut set = StateSet::default();
        states.into_iter().for_each(|state| set.0[usize::from(state / 32)] |= 1 << (state % 32));
        set
    }

    pub fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 32)] >> (state % 32) & 1 == 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    /// The states that each cell may have, in the order of `Cell::ORDER`.
    pub allowed: [StateSet; 9],
    pub next: u8,
}

/// The first case that fits decides. If none does, the cell stays as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseTable {
    states: usize,
    cases: Vec<Case>,
}

impl CaseTable {
    /// It keeps a table well within one message to a worker.
    pub const MOST_CASES: usize = 1 << 17;

    /// # Panics
    /// If `states` isn't from 1 to 256, a case leads to none of them, or there are too many cases.
    pub fn new(states: usize, cases: Vec<Case>) -> CaseTable {
        assert!((1..=256).contains(&states) && cases.len() <= CaseTable::MOST_CASES);
        assert!(cases.iter().all(|case| usize::from(case.next) < states));
        CaseTable { states, cases }
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The centre's next state, given the nine states with the centre's last.
    pub fn next(&self, window: [u8; 9]) -> u8 {
        let fits = |case: &&Case| case.allowed.iter().zip(window).all(|(set, state)| set.contains(state));
        self.cases.iter().find(fits).map_or(window[8], |case| case.next)
    }
}
