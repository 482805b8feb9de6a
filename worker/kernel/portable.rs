//! What every CPU can do: bits in a 64-bit word, and any other rule one cell at a time.

use sim_model::transition::{Neighborhood, SumTable};

use crate::vector::{Bitwise, Lanes};
use crate::walk::Stencil;

/// A word as a vector: 64 cells of a two-state rule, or eight of another.
#[derive(Clone, Copy)]
pub struct Bits64;

impl Lanes for Bits64 {
    type Vector = u64;
    const BYTES: usize = 8;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> u64 {
        // SAFETY: this is the caller's promise.
        unsafe { from.cast::<u64>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: u64) {
        // SAFETY: this is the caller's promise.
        unsafe { to.cast::<u64>().write_unaligned(value) }
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }
}

impl Bitwise for Bits64 {
    #[inline(always)]
    fn splat(self, byte: u8) -> u64 {
        u64::from_ne_bytes([byte; 8])
    }

    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u64, b: u64) -> u64 {
        a ^ b
    }

    #[inline(always)]
    fn and_not(self, a: u64, b: u64) -> u64 {
        a & !b
    }
}

/// A single cell.
#[derive(Clone, Copy)]
pub struct Byte;

impl Lanes for Byte {
    type Vector = u8;
    const BYTES: usize = 1;

    #[inline(always)]
    unsafe fn load(self, from: *const u8) -> u8 {
        // SAFETY: this is the caller's promise.
        unsafe { from.read() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8, value: u8) {
        // SAFETY: this is the caller's promise.
        unsafe { to.write(value) }
    }

    #[inline(always)]
    fn and(self, a: u8, b: u8) -> u8 {
        a & b
    }
}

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
