//! Builds the tables for the stencils of `bytes`, if a rule suits them.

use std::ops::RangeInclusive;

use sim_model::transition::{SumTable, span};

use super::tables::{classify, countdown, distinct_weights};
use crate::simd::{ByteTable, byte_table};

/// For states that differ in weight. The code is the weight, so codes add up as they are. Sums that
/// treat all states alike share a class, which shrinks the table to a few registers.
pub struct ClassTables {
    /// For each sum, where its class has the entry for weight 0 in `next`.
    pub class: RangeTable,
    pub next: ByteTable,
    /// The entries in use in each.
    pub lens: (usize, usize),
}

/// For up to 16 states of any weights. The code is the state.
pub struct NibbleTables {
    pub weight: ByteTable,
    /// For each state, where its entry for sum 0 is in `next`.
    pub offset: ByteTable,
    /// An even state's answer in the low four bits, and the following state's in the high four.
    pub next: ByteTable,
}

/// For Generations rules. The live state has the highest code, and dying cells count down from it.
pub struct DecayTables {
    pub alive: u8,
    pub from_dead: ByteTable,
    pub from_alive: ByteTable,
}

/// A table for a range of values that may start below zero, such as the sums.
pub struct RangeTable {
    pub lowest: u8,
    /// At `value - lowest`.
    pub shifted: ByteTable,
    /// At the value itself, modulo 64 or any larger power of two that holds the range.
    pub wrapped: ByteTable,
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

pub fn decay(table: &SumTable) -> Option<DecayTables> {
    let dies_away = |state: u8| {
        let older = ((usize::from(state) + 1) % table.states()) as u8;
        table.weight(state) == 0 && table.sums().all(|sum| table.next(state, sum, 0) == older)
    };
    let answers =
        |state: u8| byte_table(table.sums().map(|sum| countdown(table.states(), table.next(state, sum, 0))));
    (table.states() > 2 && table.weight(1) == 1 && table.each_state().skip(2).all(dies_away)).then(|| {
        DecayTables { alive: countdown(table.states(), 1), from_dead: answers(0), from_alive: answers(1) }
    })
}

pub fn classes(table: &SumTable) -> Option<ClassTables> {
    let (lightest, heaviest) = distinct_weights(table).filter(|_| span(&table.sums()) <= 64)?;
    let weights = table.weights();
    let answer = |weight: i8, sum: i32| match weights.iter().position(|&known| known == weight) {
        Some(state) => table.weight(table.next(state as u8, sum, 0)) as u8,
        None => 0,
    };
    let (starts, next) =
        classify(table.sums().map(|sum| (lightest..=heaviest).map(|weight| answer(weight, sum)).collect()));
    (next.len() <= 256).then(|| ClassTables {
        lens: (starts.len(), next.len()),
        class: RangeTable::new(
            table.sums(),
            starts.into_iter().map(|start| (start as u8).wrapping_sub(lightest as u8)),
        ),
        next: byte_table(next),
    })
}

pub fn nibbles(table: &SumTable) -> Option<NibbleTables> {
    let (lowest, sums) = (*table.sums().start(), span(&table.sums()));
    if table.states() > 16 || table.states().div_ceil(2) * sums > 256 {
        return None;
    }
    let offset =
        byte_table(table.each_state().map(|state| (i32::from(state / 2) * sums as i32 - lowest) as u8));
    let mut next = [0; 256];
    for state in table.each_state() {
        for sum in table.sums() {
            let index = offset[usize::from(state)].wrapping_add(sum as u8);
            next[usize::from(index)] |= table.next(state, sum, 0) << (state % 2 * 4);
        }
    }
    let weight = byte_table(table.weights().iter().map(|&weight| weight as u8));
    Some(NibbleTables { weight, offset, next })
}
