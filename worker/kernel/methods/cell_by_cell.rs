//! Any rule on a sum, one cell at a time. The code is the state.

use sim_model::transition::{Neighborhood, SumTable};

use crate::simd::{Byte, Lanes};
use crate::sweep::walk::Stencil;

/// Looks each cell up in the rule's whole table.
pub struct CellByCell<'a>(pub &'a SumTable);

#[derive(Clone, Copy)]
pub struct CellRow {
    state: u8,
    /// West, the cell itself, east.
    weights: [i32; 3],
    middle_three: i32,
    /// The two cells beyond those, in a 5x5 window.
    ends: i32,
}

impl<const HEIGHT: usize> Stencil<Byte, HEIGHT> for CellByCell<'_> {
    type Row = CellRow;

    #[inline(always)]
    unsafe fn read(&self, lanes: Byte, at: *const u8) -> CellRow {
        // SAFETY: the caller vouches for a line on each side.
        let (states, ends) = unsafe {
            let ends = if HEIGHT == 5 { self.0.weight(*at.sub(2)) + self.0.weight(*at.add(2)) } else { 0 };
            (lanes.load_three(at), ends)
        };
        let weights = states.map(|state| self.0.weight(state));
        CellRow { state: states[1], weights, middle_three: weights.iter().sum(), ends }
    }

    #[inline(always)]
    fn next(&self, _: Byte, rows: &[CellRow; HEIGHT]) -> u8 {
        let (above, level, below) = (&rows[HEIGHT / 2 - 1], &rows[HEIGHT / 2], &rows[HEIGHT / 2 + 1]);
        let nine = above.middle_three + level.middle_three + below.middle_three;
        let left_out = match self.0.neighborhood() {
            Neighborhood::Moore | Neighborhood::FiveByFive => 0,
            Neighborhood::Hexagonal => above.weights[2] + below.weights[0],
            Neighborhood::VonNeumann => {
                above.weights[0] + above.weights[2] + below.weights[0] + below.weights[2]
            }
        };
        let whole: i32 = rows.iter().map(|row| row.middle_three + row.ends).sum();
        self.0.next(level.state, nine - level.weights[1] - left_out, whole - nine)
    }
}
