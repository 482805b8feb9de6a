//! A table for a range of values that may start below zero, such as the sums.

use std::ops::RangeInclusive;

use sim_model::transition::span;

use crate::tables::byte_table;
use crate::vector::{ByteTable, Bytewise};

pub struct RangeTable {
    lowest: u8,
    /// At `value - lowest`.
    shifted: ByteTable,
    /// At the value itself, modulo 64 or any larger power of two that holds the range.
    wrapped: ByteTable,
}

impl RangeTable {
    /// `entries` has one for each of `values`, which number at most 256.
    pub fn new(values: RangeInclusive<i32>, entries: impl IntoIterator<Item = u8>) -> RangeTable {
        let (lowest, shifted) = (*values.start() as u8, byte_table(entries));
        let period = span(&values).next_power_of_two().max(64);
        let wrapped =
            byte_table((0..=u8::MAX).map(|value| shifted[usize::from(value.wrapping_sub(lowest)) % period]));
        RangeTable { lowest, shifted, wrapped }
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
