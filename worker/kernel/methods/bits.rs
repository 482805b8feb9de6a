//! Two-state rules, a bit a cell: neighbours are counted by adders made of logic gates.

use super::tables::{HEXAGONAL, MOORE, VON_NEUMANN};
use crate::simd::{BitCount, Bitwise};
use crate::sweep::walk::Stencil;

#[derive(Clone, Copy)]
pub struct BitRow<V> {
    /// West, the cell itself, east.
    cells: [V; 3],
    count: BitCount<V>,
}

/// # Safety
/// As for [`Stencil::read`].
#[inline(always)]
unsafe fn read_row<L: Bitwise>(lanes: L, at: *const u8) -> BitRow<L::Vector> {
    // SAFETY: this is the caller's promise.
    let cells @ [west, cell, east] = unsafe { lanes.load_three(at) };
    BitRow { cells, count: lanes.count_three(west, cell, east) }
}

/// B3/S23, by its own short circuit.
pub struct Life;

impl<L: Bitwise> Stencil<L, 3> for Life {
    type Row = BitRow<L::Vector>;
    const ABREAST: usize = L::REGISTERS / 16;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        unsafe { read_row(lanes, at) }
    }

    #[inline(always)]
    fn next(&self, lanes: L, [above, level, below]: &[Self::Row; 3]) -> L::Vector {
        lanes.life([above.count, level.count, below.count], level.cells)
    }
}

/// Any two-state rule: the bits of the count steer a tree of choices among the rule's answers.
pub struct Counting<L: Bitwise, const WINDOW: u8, const FOLDED: bool = false> {
    /// All ones or all zeros, for each number of live neighbours.
    born: [L::Vector; 9],
    survives: [L::Vector; 9],
}

impl<L: Bitwise> Counting<L, MOORE, true> {
    /// For a table that is a constant, which lets the compiler fold most of the choices away.
    #[inline(always)]
    pub fn folded(lanes: L, (born, survives): (u16, u16)) -> Self {
        Counting::new(lanes, born, survives)
    }
}

impl<L: Bitwise, const WINDOW: u8, const FOLDED: bool> Counting<L, WINDOW, FOLDED> {
    /// Bit `n` of `born` and `survives` is the answer for `n` live neighbours.
    #[inline(always)]
    pub fn new(lanes: L, born: u16, survives: u16) -> Self {
        let mut rule = Counting { born: [lanes.splat(0); 9], survives: [lanes.splat(0); 9] };
        for count in 0..9 {
            rule.born[count] = lanes.splat(0xff * (born >> count & 1) as u8);
            rule.survives[count] = lanes.splat(0xff * (survives >> count & 1) as u8);
        }
        rule
    }

    /// The compiler sees through plain gates, but not through an instruction set's own way to choose.
    #[inline(always)]
    fn choose(lanes: L, condition: L::Vector, yes: L::Vector, no: L::Vector) -> L::Vector {
        if FOLDED {
            lanes.or(lanes.and(yes, condition), lanes.and_not(no, condition))
        } else {
            lanes.choose(condition, yes, no)
        }
    }

    /// The answer where the live cells, the cell itself included, number `EVEN` or one more.
    #[inline(always)]
    fn answer<const EVEN: usize>(&self, lanes: L, cell: L::Vector, ones: L::Vector) -> L::Vector {
        let even = match EVEN {
            0 => self.born[0],
            _ => Self::choose(lanes, cell, self.survives[EVEN - 1], self.born[EVEN]),
        };
        let odd = match EVEN {
            8 => self.survives[8],
            _ => Self::choose(lanes, cell, self.survives[EVEN], self.born[EVEN + 1]),
        };
        Self::choose(lanes, ones, odd, even)
    }
}

impl<L: Bitwise, const WINDOW: u8, const FOLDED: bool> Stencil<L, 3> for Counting<L, WINDOW, FOLDED> {
    type Row = BitRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        unsafe { read_row(lanes, at) }
    }

    #[inline(always)]
    fn next(&self, lanes: L, [above, level, below]: &[Self::Row; 3]) -> L::Vector {
        let ([north_west, north, _], [_, south, south_east]) = (above.cells, below.cells);
        let none = lanes.splat(0);
        let (above, below) = match WINDOW {
            VON_NEUMANN => (BitCount { ones: north, twos: none }, BitCount { ones: south, twos: none }),
            HEXAGONAL => (lanes.count_two(north_west, north), lanes.count_two(south, south_east)),
            _ => (above.count, below.count),
        };
        let low = lanes.count_three(above.ones, level.count.ones, below.ones);
        let high = lanes.count_three(above.twos, level.count.twos, below.twos);
        let BitCount { ones: twos, twos: carry } = lanes.count_two(low.twos, high.ones);
        let BitCount { ones: fours, twos: eights } = lanes.count_two(carry, high.twos);

        let (cell, ones) = (level.cells[1], low.ones);
        let under_four = Self::choose(
            lanes,
            twos,
            self.answer::<2>(lanes, cell, ones),
            self.answer::<0>(lanes, cell, ones),
        );
        let from_four = Self::choose(
            lanes,
            twos,
            self.answer::<6>(lanes, cell, ones),
            self.answer::<4>(lanes, cell, ones),
        );
        let under_eight = Self::choose(lanes, fours, from_four, under_four);
        match WINDOW {
            MOORE => Self::choose(lanes, eights, self.answer::<8>(lanes, cell, ones), under_eight),
            _ => under_eight,
        }
    }
}
