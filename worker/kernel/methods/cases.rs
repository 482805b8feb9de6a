//! Steps a list of cases, one cell at a time and 64 cases at once. The code is the state.

use sim_model::transition::{CaseTable, Cell};

use crate::simd::{Byte, Lanes};
use crate::sweep::walk::Stencil;

/// Up to 64 cases that follow each other.
struct CaseGroup {
    /// For each state and each cell of the window, a bit for each case that allows it there.
    allowing: Vec<[u64; 9]>,
    next: Vec<u8>,
}

pub struct CaseMasks {
    groups: Vec<CaseGroup>,
    /// For each state of the centre, the groups that have a case for it.
    candidates: Vec<Vec<usize>>,
}

impl CaseMasks {
    pub fn new(table: &CaseTable) -> CaseMasks {
        let mut groups = Vec::new();
        for cases in table.cases().chunks(64) {
            let mask = |state: usize, cell: usize| {
                cases
                    .iter()
                    .rfold(0, |mask, case| mask << 1 | u64::from(case.allowed[cell].contains(state as u8)))
            };
            groups.push(CaseGroup {
                allowing: (0..table.states())
                    .map(|state| std::array::from_fn(|cell| mask(state, cell)))
                    .collect(),
                next: cases.iter().map(|case| case.next).collect(),
            });
        }
        let candidates = |state: usize| {
            (0..groups.len())
                .filter(|&group| groups[group].allowing[state][Cell::Centre as usize] != 0)
                .collect()
        };
        CaseMasks { candidates: (0..table.states()).map(candidates).collect(), groups }
    }
}

impl Stencil<Byte, 3> for &CaseMasks {
    /// West, the cell itself, east.
    type Row = [u8; 3];

    #[inline(always)]
    unsafe fn read(&self, lanes: Byte, at: *const u8) -> [u8; 3] {
        // SAFETY: the contracts are the same.
        unsafe { lanes.load_three(at) }
    }

    #[inline(always)]
    fn next(&self, _: Byte, rows: &[[u8; 3]; 3]) -> u8 {
        let centre = rows[1][1];
        for &group in &self.candidates[usize::from(centre)] {
            let (group, mut fitting) = (&self.groups[group], u64::MAX);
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
