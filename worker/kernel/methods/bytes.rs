//! 3x3 rules with more than two states, a byte a cell, with the rule's table in registers.
//!
//! The rule `ox` uses [`Classes`], or on AVX2 [`Flags`]. Read [`Classes`] first.
//! [`super::byte_tables`] and [`super::flags`] explain the tables and build them.

use super::byte_tables::{ClassTables, DecayTables, NibbleTables, RangeTable};
use super::flags::FlagTables;
use super::tables::{HEXAGONAL, VON_NEUMANN};
use crate::simd::Bytewise;
use crate::sweep::walk::Stencil;

#[derive(Clone, Copy)]
pub struct ByteRow<V> {
    code: V,
    /// Of the west neighbour, the cell itself and the east neighbour.
    weights: [V; 3],
    /// West plus east.
    beside: V,
    all_three: V,
}

#[inline(always)]
fn add_row<L: Bytewise>(lanes: L, code: L::Vector, weights: [L::Vector; 3]) -> ByteRow<L::Vector> {
    let beside = lanes.add(weights[0], weights[2]);
    ByteRow { code, weights, beside, all_three: lanes.add(beside, weights[1]) }
}

#[inline(always)]
fn moore_sum<L: Bytewise>(lanes: L, [above, level, below]: &[ByteRow<L::Vector>; 3]) -> L::Vector {
    lanes.add(lanes.add(above.all_three, level.beside), below.all_three)
}

/// Two look-ups, in tables of `SUMS` and `NEXT` entries.
pub struct Classes<L: Bytewise, const SUMS: usize, const NEXT: usize> {
    class: LoadedRange<L, SUMS>,
    next: L::Table,
}

impl<L: Bytewise, const SUMS: usize, const NEXT: usize> Classes<L, SUMS, NEXT> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &ClassTables) -> Self {
        Classes { class: LoadedRange::new(lanes, &tables.class), next: lanes.table(&tables.next) }
    }
}

impl<L: Bytewise, const SUMS: usize, const NEXT: usize> Stencil<L, 3> for Classes<L, SUMS, NEXT> {
    type Row = ByteRow<L::Vector>;
    const ABREAST: usize = if L::REGISTERS >= 32 { 4 } else { 1 };

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let weights = unsafe { lanes.load_three_lightly(at) };
        add_row(lanes, weights[1], weights)
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let class = self.class.look_up(lanes, moore_sum(lanes, rows));
        lanes.look_up::<NEXT>(&self.next, lanes.add(class, rows[1].code))
    }
}

/// Three short look-ups, and one for each of the `CHUNKS` of flags.
pub struct Flags<L: Bytewise, const CHUNKS: usize> {
    bias: L::Vector,
    flags: [L::Table; CHUNKS],
    asks: L::Table,
    offset: L::Table,
    next: L::Table,
}

impl<L: Bytewise, const CHUNKS: usize> Flags<L, CHUNKS> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &FlagTables) -> Self {
        let mut flags = [lanes.table(&[0; 256]); CHUNKS];
        for (chunk, bytes) in flags.iter_mut().zip(&tables.flags) {
            *chunk = lanes.table(bytes);
        }
        Flags {
            bias: lanes.splat(tables.bias),
            flags,
            asks: lanes.table(&tables.asks),
            offset: lanes.table(&tables.offset),
            next: lanes.table(&tables.next),
        }
    }
}

impl<L: Bytewise, const CHUNKS: usize> Stencil<L, 3> for Flags<L, CHUNKS> {
    type Row = ByteRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, weight, east] = unsafe { lanes.load_three(at) };
        let biased = lanes.add(weight, self.bias);
        add_row(lanes, biased, [west, biased, east])
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let (mut index, mut flags, state) = (moore_sum(lanes, rows), lanes.splat(0), rows[1].code);
        for chunk in &self.flags {
            flags = lanes.xor(flags, lanes.look_up::<16>(chunk, index));
            index = lanes.add(index, lanes.splat(16));
        }
        let answers = lanes.and(flags, lanes.look_up::<16>(&self.asks, state));
        lanes.look_up::<16>(&self.next, lanes.add(answers, lanes.look_up::<16>(&self.offset, state)))
    }
}

/// One look-up in a table that holds two answers a byte.
pub struct Nibbles<L: Bytewise> {
    weight: L::Table,
    offset: L::Table,
    next: L::Table,
}

impl<L: Bytewise> Nibbles<L> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &NibbleTables) -> Self {
        Nibbles {
            weight: lanes.table(&tables.weight),
            offset: lanes.table(&tables.offset),
            next: lanes.table(&tables.next),
        }
    }
}

impl<L: Bytewise> Stencil<L, 3> for Nibbles<L> {
    type Row = ByteRow<L::Vector>;
    const ABREAST: usize = L::REGISTERS / 16;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, state, east] = unsafe { lanes.load_three_lightly(at) };
        let weights = [
            lanes.look_up::<16>(&self.weight, west),
            lanes.look_up::<16>(&self.weight, state),
            lanes.look_up::<16>(&self.weight, east),
        ];
        add_row(lanes, state, weights)
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let state = rows[1].code;
        let index = lanes.add(moore_sum(lanes, rows), lanes.look_up::<16>(&self.offset, state));
        let pair = lanes.look_up::<256>(&self.next, index);
        let parity = lanes.and(state, lanes.splat(1));
        lanes.and(lanes.if_equal(parity, lanes.splat(0), pair, lanes.high_nibbles(pair)), lanes.splat(0x0f))
    }
}

/// Generations rules, where a dying cell counts down to zero.
pub struct Decay<L: Bytewise, const WINDOW: u8> {
    alive: L::Vector,
    just_died: L::Vector,
    from_dead: L::Table,
    from_alive: L::Table,
}

impl<L: Bytewise, const WINDOW: u8> Decay<L, WINDOW> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &DecayTables) -> Self {
        Decay {
            alive: lanes.splat(tables.alive),
            just_died: lanes.splat(tables.alive - 1),
            from_dead: lanes.table(&tables.from_dead),
            from_alive: lanes.table(&tables.from_alive),
        }
    }
}

impl<L: Bytewise, const WINDOW: u8> Stencil<L, 3> for Decay<L, WINDOW> {
    type Row = ByteRow<L::Vector>;
    const ABREAST: usize = L::REGISTERS / 16;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, code, east] = unsafe { lanes.load_three_lightly(at) };
        let weights = [
            lanes.saturating_sub(west, self.just_died),
            lanes.saturating_sub(code, self.just_died),
            lanes.saturating_sub(east, self.just_died),
        ];
        add_row(lanes, code, weights)
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let [above, level, below] = rows;
        let ([north_west, north, _], [_, south, south_east]) = (above.weights, below.weights);
        let cross = lanes.add(lanes.add(north, south), level.beside);
        let sum = match WINDOW {
            VON_NEUMANN => cross,
            HEXAGONAL => lanes.add(cross, lanes.add(north_west, south_east)),
            _ => moore_sum(lanes, rows),
        };
        let older = lanes.sub(level.code, lanes.splat(1));
        let not_dead =
            lanes.if_equal(level.code, self.alive, lanes.look_up::<16>(&self.from_alive, sum), older);
        lanes.if_equal(level.code, lanes.splat(0), lanes.look_up::<16>(&self.from_dead, sum), not_dead)
    }
}

/// A [`RangeTable`] of up to `LEN` entries, in registers.
pub struct LoadedRange<L: Bytewise, const LEN: usize> {
    lowest: L::Vector,
    table: L::Table,
}

impl<L: Bytewise, const LEN: usize> LoadedRange<L, LEN> {
    /// If not, each look-up costs a subtraction.
    const WRAPS: bool = LEN == 256 || L::INDICES_WRAP && LEN > 16;

    #[inline(always)]
    pub fn new(lanes: L, table: &RangeTable) -> Self {
        LoadedRange {
            lowest: lanes.splat(table.lowest),
            table: lanes.table(if Self::WRAPS { &table.wrapped } else { &table.shifted }),
        }
    }

    #[inline(always)]
    pub fn look_up(&self, lanes: L, value: L::Vector) -> L::Vector {
        lanes.look_up::<LEN>(&self.table, if Self::WRAPS { value } else { lanes.sub(value, self.lowest) })
    }
}
