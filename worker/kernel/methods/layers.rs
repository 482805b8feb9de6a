//! 5x5 rules on vectors.
//!
//! A state's table is a plane of `sum` by `outer`, far too large for registers. But rules that people
//! write test `sum`, or `outer`, or one blend of the two, so the plane is painted in straight lines
//! that run in three directions, later ones under earlier ones. [`LayerTables::find`] peels those
//! lines off the table. The kernel looks up the three lines through a cell's point, and the topmost
//! has the answer.

use sim_model::transition::{SumTable, span};

use super::byte_tables::RangeTable;
use super::bytes::LoadedRange;
use super::five_by_five::{BlendDirection, WideRow, each_point, quantities};
use super::tables::{classify, distinct_weights};
use crate::simd::{ByteTable, Bytewise, byte_table};
use crate::sweep::walk::Stencil;

/// How many entries each table of lines may have, and each table of paint.
const SUM_LINES: usize = 128;
const LINES: usize = 256;
const MOST_PAINTS: usize = 128;
/// The entries that fit one AVX-512 register.
const SHORT: usize = 64;

/// The lines of one direction.
pub struct Layer {
    /// For each line, where its class starts in `paint`.
    class: RangeTable,
    /// For each class and state: height in the high four bits, next state in the low four.
    paint: ByteTable,
    paints: usize,
}

pub struct LayerTables {
    weight: ByteTable,
    /// Set if the rule is *compact*: its states differ in weight, and its tables are short. A cell's
    /// code is then its weight, which saves weighing it five times, and this gives its state.
    pub state_by_weight: Option<RangeTable>,
    blend: BlendDirection,
    /// For `sum`, the blend, and `outer`.
    layers: [Layer; 3],
}

impl LayerTables {
    /// `None` if the rule isn't made of such lines, or has too many.
    pub fn find(table: &SumTable) -> Option<LayerTables> {
        if table.states() > 16 || span(&table.sums()) > SUM_LINES {
            return None;
        }
        BlendDirection::blends(table).into_iter().find_map(|blend| LayerTables::with_blend(table, blend))
    }

    fn with_blend(table: &SumTable, blend: BlendDirection) -> Option<LayerTables> {
        let directions = blend.with_straight_ones();
        let peeled: Vec<_> =
            table.each_state().map(|state| peel(table, state, directions)).collect::<Option<_>>()?;
        let layer = |which: usize| {
            let lines = directions[which].lines(table);
            let paints =
                (0..span(&lines)).map(|line| peeled.iter().map(|paint| paint[which][line]).collect());
            let (starts, paint) = classify(paints);
            (paint.len() <= MOST_PAINTS).then(|| Layer {
                class: RangeTable::new(lines, starts.into_iter().map(|start| start as u8)),
                paints: paint.len(),
                paint: byte_table(paint),
            })
        };
        let weight = byte_table(table.weights().iter().map(|&weight| weight as u8));
        let layers = [layer(0)?, layer(1)?, layer(2)?];
        let is_short = span(&table.sums()) <= SHORT && layers.iter().all(|layer| layer.paints <= SHORT);
        let state_by_weight = distinct_weights(table).filter(|_| is_short).map(|(lightest, heaviest)| {
            let state = |weight| table.weights().iter().position(|&known| known == weight).unwrap_or(0) as u8;
            RangeTable::new(lightest.into()..=heaviest.into(), (lightest..=heaviest).map(state))
        });
        Some(LayerTables { weight, state_by_weight, blend, layers })
    }
}

/// Takes turns among the directions, lifting off every line whose remaining points all agree.
fn peel(table: &SumTable, state: u8, directions: [BlendDirection; 3]) -> Option<[Vec<u8>; 3]> {
    let mut paint = directions.map(|direction| vec![0; span(&direction.lines(table))]);
    let mut points: Vec<(i32, i32)> = each_point(table).collect();
    let mut idle_turns = 0;
    for (height, which) in (1..16).rev().zip((0..3).cycle()) {
        let (direction, before) = (directions[which], points.len());
        let line_of = |&point: &(i32, i32)| direction.line(table, point);
        let mut answers = vec![0u16; paint[which].len()];
        for point in &points {
            answers[line_of(point)] |= 1 << table.next(state, point.0, point.1);
        }
        for (paint, answers) in paint[which].iter_mut().zip(&answers) {
            if answers.is_power_of_two() {
                *paint = height << 4 | answers.trailing_zeros() as u8;
            }
        }
        points.retain(|point| !answers[line_of(point)].is_power_of_two());
        idle_turns = if points.len() == before { idle_turns + 1 } else { 0 };
        if points.is_empty() || idle_turns == directions.len() {
            break;
        }
    }
    points.is_empty().then(|| thinned(table, directions, paint))
}

/// Removes the lines that only repeat what is under them, as they would make more classes.
fn thinned(table: &SumTable, directions: [BlendDirection; 3], mut paint: [Vec<u8>; 3]) -> [Vec<u8>; 3] {
    for which in 0..3 {
        let mut needed = vec![0; paint[which].len()];
        for point in each_point(table) {
            let lines = directions.map(|direction| direction.line(table, point));
            let [own, a, b] = [0, 1, 2].map(|turn| paint[(which + turn) % 3][lines[(which + turn) % 3]]);
            if own > a.max(b) && (a.max(b) == 0 || (own ^ a.max(b)) & 0x0f != 0) {
                needed[lines[which]] = own;
            }
        }
        paint[which] = needed;
    }
    paint
}

struct LoadedLayer<L: Bytewise, const LEN: usize, const PAINTS: usize> {
    class: LoadedRange<L, LEN>,
    paint: L::Table,
}

impl<L: Bytewise, const LEN: usize, const PAINTS: usize> LoadedLayer<L, LEN, PAINTS> {
    #[inline(always)]
    fn new(lanes: L, layer: &Layer) -> Self {
        LoadedLayer { class: LoadedRange::new(lanes, &layer.class), paint: lanes.table(&layer.paint) }
    }

    #[inline(always)]
    fn paint(&self, lanes: L, line: L::Vector, state: L::Vector) -> L::Vector {
        lanes.look_up::<PAINTS>(&self.paint, lanes.add(self.class.look_up(lanes, line), state))
    }
}

/// For a compact rule.
pub type CompactLayers<L> = Layers<L, SHORT, { 2 * SHORT }, SHORT, true>;
pub type RoomyLayers<L> = Layers<L, SUM_LINES, LINES, MOST_PAINTS, false>;

/// The first constants are how many entries cover every `sum`, every `outer`, and each layer's paint.
pub struct Layers<
    L: Bytewise,
    const SUMS: usize,
    const OUTERS: usize,
    const PAINTS: usize,
    const COMPACT: bool,
> {
    weight: L::Table,
    state_by_weight: LoadedRange<L, SHORT>,
    blend: BlendDirection,
    by_sum: LoadedLayer<L, SUMS, PAINTS>,
    by_blend: LoadedLayer<L, LINES, PAINTS>,
    by_outer: LoadedLayer<L, OUTERS, PAINTS>,
}

impl<L: Bytewise, const SUMS: usize, const OUTERS: usize, const PAINTS: usize, const COMPACT: bool>
    Layers<L, SUMS, OUTERS, PAINTS, COMPACT>
{
    #[inline(always)]
    pub fn new(lanes: L, tables: &LayerTables) -> Self {
        let [sum, blend, outer] = &tables.layers;
        Layers {
            weight: lanes.table(&tables.weight),
            // Any table will do where none is used.
            state_by_weight: LoadedRange::new(lanes, tables.state_by_weight.as_ref().unwrap_or(&sum.class)),
            blend: tables.blend,
            by_sum: LoadedLayer::new(lanes, sum),
            by_blend: LoadedLayer::new(lanes, blend),
            by_outer: LoadedLayer::new(lanes, outer),
        }
    }

    #[inline(always)]
    fn weigh(&self, lanes: L, code: L::Vector) -> L::Vector {
        if COMPACT { code } else { lanes.look_up::<16>(&self.weight, code) }
    }
}

impl<L: Bytewise, const SUMS: usize, const OUTERS: usize, const PAINTS: usize, const COMPACT: bool>
    Stencil<L, 5> for Layers<L, SUMS, OUTERS, PAINTS, COMPACT>
{
    type Row = WideRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let codes = unsafe { WideRow::load_five(lanes, at) };
        let mut weights = codes;
        for weight in &mut weights {
            *weight = self.weigh(lanes, *weight);
        }
        WideRow::new(lanes, codes[2], weights)
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 5]) -> L::Vector {
        let ([sum, blend, outer], level) = (quantities(lanes, rows, self.blend), &rows[2]);
        let state = if COMPACT { self.state_by_weight.look_up(lanes, level.code) } else { level.code };
        let straight =
            lanes.max(self.by_sum.paint(lanes, sum, state), self.by_outer.paint(lanes, outer, state));
        let topmost = lanes.max(straight, self.by_blend.paint(lanes, blend, state));
        let next = lanes.and(topmost, lanes.splat(0x0f));
        if COMPACT { lanes.look_up::<16>(&self.weight, next) } else { next }
    }
}
