//! Steps a list of cases, one cell at a time and 64 cases at once.
//!
//! Each cell of the window has a bit for each case that allows its state there. ANDing those leaves the cases that fit.

use sim_model::transition::{Case, CaseTable, Cell};

use crate::simd::{Byte, Lanes};
use crate::sweep::block::RowBlock;
use crate::sweep::walk::{Stencil, walk};

/// A list of cases, in groups.
pub struct CasesMethod {
    groups: Vec<CaseGroup>,
    /// For each state of the centre, the groups that have a case for it.
    groups_by_centre: Vec<Vec<usize>>,
}

/// Up to 64 cases that follow each other.
struct CaseGroup {
    /// For each state and each cell of the window, a bit for each case that allows it there.
    allowing: Vec<[u64; 9]>,
    next: Vec<u8>,
}

impl CaseGroup {
    fn new(cases: &[Case], states: usize) -> CaseGroup {
        let mut allowing = vec![[0; 9]; states];
        for (state, masks) in allowing.iter_mut().enumerate() {
            for (index, case) in cases.iter().enumerate() {
                for (mask, allowed) in masks.iter_mut().zip(&case.allowed) {
                    *mask |= u64::from(allowed.contains(state as u8)) << index;
                }
            }
        }
        CaseGroup { allowing, next: cases.iter().map(|case| case.next).collect() }
    }
}

impl CasesMethod {
    pub fn new(table: &CaseTable) -> CasesMethod {
        let groups = table.cases().chunks(u64::BITS as usize);
        let groups: Vec<CaseGroup> = groups.map(|cases| CaseGroup::new(cases, table.states())).collect();
        let mut groups_by_centre = Vec::new();
        for state in 0..table.states() {
            let has_a_case = |&group: &usize| groups[group].allowing[state][Cell::Centre as usize] != 0;
            groups_by_centre.push((0..groups.len()).filter(has_a_case).collect());
        }
        CasesMethod { groups, groups_by_centre }
    }

    /// # Safety
    /// The block must be sound.
    pub unsafe fn step_block(&self, block: &RowBlock) {
        // SAFETY: this is the caller's promise.
        unsafe { walk(Byte, self, block) };
    }
}

impl Stencil<Byte, 3> for &CasesMethod {
    /// The west neighbour, the cell itself and the east neighbour.
    type Row = [u8; 3];

    #[inline(always)]
    unsafe fn read(&self, lanes: Byte, at: *const u8) -> [u8; 3] {
        // SAFETY: the contracts are the same.
        unsafe { lanes.load_three(at) }
    }

    #[inline(always)]
    fn next(&self, _: Byte, rows: &[[u8; 3]; 3]) -> u8 {
        let centre = rows[1][1];
        for &group in &self.groups_by_centre[usize::from(centre)] {
            let group = &self.groups[group];
            let mut fitting = u64::MAX;
            for cell in Cell::ORDER {
                let (south, east) = cell.offset();
                let state = rows[(1 + south) as usize][(1 + east) as usize];
                fitting &= group.allowing[usize::from(state)][cell as usize];
            }
            if fitting != 0 {
                return group.next[fitting.trailing_zeros() as usize];
            }
        }
        centre
    }
}
