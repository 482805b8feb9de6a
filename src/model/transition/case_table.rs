//! Any rule of the 3x3 window, as a list of cases.
//!
//! Some short lists have a vast decision diagram. Kept as a list they are slower to step, but always fit.

use serde::{Deserialize, Serialize};

use super::{Cell, MOST_STATES};

/// A set of states. State `n` is bit `n % 32` of word `n / 32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateSet(pub [u32; 8]);

impl StateSet {
    /// The set that holds exactly these states.
    pub fn of(states: impl IntoIterator<Item = u8>) -> StateSet {
        let mut words = [0; 8];
        for state in states {
            words[usize::from(state / 32)] |= 1 << (state % 32);
        }
        StateSet(words)
    }

    #[inline]
    pub fn contains(&self, state: u8) -> bool {
        let word = self.0[usize::from(state / 32)];
        word & (1 << (state % 32)) != 0
    }
}

/// A pattern for the 3x3 window, and what the centre becomes where the pattern matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    /// The states that each cell may have, in the order of [`Cell::ORDER`].
    pub allowed: [StateSet; 9],
    /// The centre's next state.
    pub next: u8,
}

impl Case {
    #[inline]
    fn matches(&self, window: [u8; 9]) -> bool {
        self.allowed.iter().zip(window).all(|(allowed, state)| allowed.contains(state))
    }
}

/// A list of cases, of which the first that matches decides. If none does, the cell stays as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseTable {
    states: usize,
    cases: Vec<Case>,
}

impl CaseTable {
    /// This limit keeps a table well within one message to a worker.
    pub const MOST_CASES: usize = 1 << 17;

    /// # Panics
    /// If `states` isn't from 1 to 256, a case leads to none of them, or there are too many cases.
    pub fn new(states: usize, cases: Vec<Case>) -> CaseTable {
        assert!((1..=MOST_STATES).contains(&states));
        assert!(cases.len() <= CaseTable::MOST_CASES);
        assert!(cases.iter().all(|case| usize::from(case.next) < states));
        CaseTable { states, cases }
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The centre's next state, given the nine states in [`Cell::ORDER`].
    #[inline]
    pub fn next(&self, window: [u8; 9]) -> u8 {
        match self.cases.iter().find(|case| case.matches(window)) {
            Some(case) => case.next,
            None => window[Cell::Centre as usize],
        }
    }
}
