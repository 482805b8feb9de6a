//! 5x5 rules in look-ups of 16 entries, which are all that AVX2 has.
//!
//! It suits states of distinct weights that each test at most two conditions, each on one *quantity*: `sum`,
//! `outer` or a blend of them. A condition is then a set of bytes. Written as a square of high nibbles by low
//! nibbles, a set is a few *rectangles*: some rows by some columns. With a bit for each rectangle, two
//! look-ups test eight at once. Each state owns some of the bits:
//!
//! ```text
//! rows[high nibble] & columns[low nibble] & owned[state] != 0
//! ```

use std::ops::BitOr;

use sim_model::transition::SumTable;

use super::five_by_five::{BlendDirection, WideRow, each_point, quantities};
use super::tables::distinct_weights;
use crate::simd::{ByteTable, Bytewise};
use crate::sweep::walk::Stencil;

/// The bytes of rectangles that each condition has. A state owns the same bits in all of them.
const BANKS: usize = 2;

/// The code is the weight. A state's entry in a table is at its weight less the lightest.
pub struct ConditionTables {
    lightest: u8,
    blend: BlendDirection,
    /// Its top two bits tell, for the first and the second condition, that it isn't on the blend. The next two
    /// tell that it is on `outer`.
    quantity: ByteTable,
    /// For each condition and bank: by rows, and by columns.
    rectangles: [[[ByteTable; 2]; BANKS]; 2],
    owned: ByteTable,
    /// If the first condition holds, else if the second does, and otherwise.
    outcomes: [ByteTable; 3],
}

/// A bit for each row and column that it has, and for each column that it must not gain.
struct NibbleRectangle {
    rows: u16,
    columns: u16,
    barred: u16,
}

/// What one state does.
struct Decision {
    /// A place among the [`quantities`], and the values for which the condition holds.
    conditions: [(usize, Vec<NibbleRectangle>); 2],
    outcomes: [u8; 3],
}

/// For each value of a quantity, a bit for each state that it can lead to.
type Outcomes = [u16; 256];

/// Covers the values that lead only to `outcome`, and no value that can lead elsewhere.
fn cover(outcomes: &Outcomes, outcome: u8) -> Vec<NibbleRectangle> {
    let mut rectangles: Vec<NibbleRectangle> = Vec::new();
    for (row, outcomes) in outcomes.chunks(16).enumerate() {
        let columns_where = |holds: &dyn Fn(u16) -> bool| -> u16 {
            outcomes.iter().enumerate().map(|(column, &states)| u16::from(holds(states)) << column).sum()
        };
        let columns = columns_where(&|states| states == 1 << outcome);
        let barred = columns_where(&|states| states & !(1 << outcome) != 0);
        match rectangles.iter_mut().find(|known| (known.columns | columns) & (known.barred | barred) == 0) {
            _ if columns == 0 => {}
            Some(known) => {
                known.rows |= 1 << row;
                known.columns |= columns;
                known.barred |= barred;
            }
            None => rectangles.push(NibbleRectangle { rows: 1 << row, columns, barred }),
        }
    }
    rectangles
}

/// The decision with the fewest bits, if two conditions are enough for `state`.
fn decision(table: &SumTable, state: u8, blend: BlendDirection) -> Option<Decision> {
    let directions = blend.with_straight_ones();
    let points: Vec<([usize; 3], u8)> = each_point(table)
        .map(|point| {
            (directions.map(|direction| direction.byte(point).into()), table.next(state, point.0, point.1))
        })
        .collect();
    let outcomes_where = |is_left: &dyn Fn(&[usize; 3]) -> bool| {
        let mut outcomes: [Outcomes; 3] = [[0; 256]; 3];
        for (values, next) in points.iter().filter(|(values, _)| is_left(values)) {
            outcomes.iter_mut().zip(values).for_each(|(outcomes, &value)| outcomes[value] |= 1 << next);
        }
        outcomes
    };
    let mut found = Vec::new();
    for (first, all) in outcomes_where(&|_| true).iter().enumerate() {
        for outcome in table.each_state().filter(|outcome| all.contains(&(1 << outcome))) {
            let left = outcomes_where(&|values| all[values[first]] != 1 << outcome);
            for (second, left) in left.iter().enumerate() {
                let states = left.iter().fold(0, u16::bitor);
                if states.count_ones() > 2 || left.iter().any(|states| states.count_ones() > 1) {
                    continue;
                }
                // Where one outcome is left or none, it doesn't matter whether the second condition holds.
                let mut others = table.each_state().filter(|other| states >> other & 1 == 1);
                let (one, other) = (others.next().unwrap_or(0), others.next());
                for (yes, no) in [(one, other.unwrap_or(one)), (other.unwrap_or(one), one)] {
                    let rest = if yes == no { Vec::new() } else { cover(left, yes) };
                    let conditions = [(first, cover(all, outcome)), (second, rest)];
                    found.push(Decision { conditions, outcomes: [outcome, yes, no] });
                }
            }
        }
    }
    found
        .into_iter()
        .min_by_key(|decision| (decision.bits(), decision.conditions[0].0, 2 - decision.conditions[1].0))
}

impl Decision {
    /// How many bits its state must own.
    fn bits(&self) -> usize {
        self.conditions[0].1.len().max(self.conditions[1].1.len()).div_ceil(BANKS)
    }
}

impl ConditionTables {
    /// `None` if the rule needs more conditions, or more rectangles.
    pub fn find(table: &SumTable) -> Option<ConditionTables> {
        let (lightest, _) =
            distinct_weights(table).filter(|&(lightest, heaviest)| heaviest.abs_diff(lightest) < 16)?;
        BlendDirection::blends(table)
            .into_iter()
            .find_map(|blend| ConditionTables::with_blend(table, lightest, blend))
    }

    /// Whether no first condition is on `outer` and no second one on `sum`, which saves two choices.
    pub fn is_inner_first(&self) -> bool {
        self.quantity[..16].iter().all(|&on| on & 0x20 == 0 && on & 0x50 != 0x40)
    }

    fn with_blend(table: &SumTable, lightest: i8, blend: BlendDirection) -> Option<ConditionTables> {
        let (mut quantity, mut owned, mut outcomes) = ([0; 256], [0; 256], [[0; 256]; 3]);
        let (mut rectangles, mut bits) = ([[[[0; 256]; 2]; BANKS]; 2], 0..0);
        for state in table.each_state() {
            let slot = (table.weight(state) - i32::from(lightest)) as usize;
            let decision = decision(table, state, blend)?;
            bits = bits.end..bits.end + decision.bits();
            owned[slot] = u8::try_from((1u32 << bits.end) - (1 << bits.start)).ok()?;
            for (codes, outcome) in outcomes.iter_mut().zip(decision.outcomes) {
                codes[slot] = table.weight(outcome) as u8;
            }
            for (which, (on, own)) in decision.conditions.into_iter().enumerate() {
                quantity[slot] |= [0x80, 0, 0xa0][on] >> which;
                for (number, NibbleRectangle { rows, columns, .. }) in own.into_iter().enumerate() {
                    let (bank, bit) = (&mut rectangles[which][number % BANKS], bits.start + number / BANKS);
                    for (entries, members) in bank.iter_mut().zip([rows, columns]) {
                        (0..16).for_each(|at| entries[at] |= ((members >> at & 1) as u8) << bit);
                    }
                }
            }
        }
        Some(ConditionTables { lightest: lightest as u8, blend, quantity, rectangles, owned, outcomes })
    }
}

pub struct Conditions<L: Bytewise, const INNER_FIRST: bool> {
    lightest: L::Vector,
    blend: BlendDirection,
    quantity: L::Table,
    rectangles: [[[L::Table; 2]; BANKS]; 2],
    owned: L::Table,
    outcomes: [L::Table; 3],
}

#[inline(always)]
fn load_banks<L: Bytewise>(lanes: L, [[a, b], [c, d]]: &[[ByteTable; 2]; BANKS]) -> [[L::Table; 2]; BANKS] {
    [[lanes.table(a), lanes.table(b)], [lanes.table(c), lanes.table(d)]]
}

impl<L: Bytewise, const INNER_FIRST: bool> Conditions<L, INNER_FIRST> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &ConditionTables) -> Self {
        let ([first, second], [if_first, if_second, otherwise]) = (&tables.rectangles, &tables.outcomes);
        Conditions {
            lightest: lanes.splat(tables.lightest),
            blend: tables.blend,
            quantity: lanes.table(&tables.quantity),
            rectangles: [load_banks(lanes, first), load_banks(lanes, second)],
            owned: lanes.table(&tables.owned),
            outcomes: [lanes.table(if_first), lanes.table(if_second), lanes.table(otherwise)],
        }
    }

    /// The rectangles of any state that hold each cell's quantity, which bits 7 and 5 of `on` pick.
    #[inline(always)]
    fn hits<const WHICH: usize>(
        &self,
        lanes: L,
        [sum, blend, outer]: [L::Vector; 3],
        on: L::Vector,
    ) -> L::Vector {
        let twice = lanes.add(on, on);
        let straight = if INNER_FIRST {
            [sum, outer][WHICH]
        } else {
            lanes.if_top_bit(lanes.add(twice, twice), outer, sum)
        };
        let [low, high] = lanes.nibbles(lanes.if_top_bit(on, straight, blend));
        let mut hits = lanes.splat(0);
        for [rows, columns] in &self.rectangles[WHICH] {
            hits =
                lanes.or(hits, lanes.and(lanes.look_up::<16>(rows, high), lanes.look_up::<16>(columns, low)));
        }
        hits
    }
}

impl<L: Bytewise, const INNER_FIRST: bool> Stencil<L, 5> for Conditions<L, INNER_FIRST> {
    type Row = WideRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let weights = unsafe { WideRow::load_five(lanes, at) };
        WideRow::new(lanes, weights[2], weights)
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 5]) -> L::Vector {
        let (quantities, slot) =
            (quantities(lanes, rows, self.blend), lanes.sub(rows[2].code, self.lightest));
        let on = lanes.look_up::<16>(&self.quantity, slot);
        let owned = lanes.look_up::<16>(&self.owned, slot);
        let first = lanes.and(self.hits::<0>(lanes, quantities, on), owned);
        let second = lanes.and(self.hits::<1>(lanes, quantities, lanes.add(on, on)), owned);
        let ([if_first, if_second, otherwise], none) = (&self.outcomes, lanes.splat(0));
        let rest = lanes.if_equal(
            second,
            none,
            lanes.look_up::<16>(otherwise, slot),
            lanes.look_up::<16>(if_second, slot),
        );
        lanes.if_equal(first, none, rest, lanes.look_up::<16>(if_first, slot))
    }
}
