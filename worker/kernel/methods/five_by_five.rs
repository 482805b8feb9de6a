//! What the methods for 5x5 rules share: `sum`, `outer` and blends of the two, in a table and on vectors.

use std::ops::RangeInclusive;

use sim_model::transition::{SumTable, span};

use crate::simd::Bytewise;

/// The most that `sum` or `outer` is multiplied by in a blend.
const LARGEST_FACTOR: i32 = 4;

/// In the plane of `sum` by `outer`, the lines on which `sum * self.0 + outer * self.1` is constant.
#[derive(Clone, Copy)]
pub struct BlendDirection(i32, i32);

impl BlendDirection {
    /// The blends whose lines a byte tells apart, the likeliest first.
    pub fn blends(table: &SumTable) -> Vec<BlendDirection> {
        let mut blends: Vec<BlendDirection> = (1..=LARGEST_FACTOR)
            .flat_map(|a| (-LARGEST_FACTOR..=LARGEST_FACTOR).map(move |b| BlendDirection(a, b)))
            .filter(|blend| span(&blend.lines(table)) <= 256)
            .collect();
        blends.sort_by_key(|blend| (blend.1 <= 0, blend.0 + 2 * blend.1.abs()));
        blends
    }

    /// Those of `sum`, this blend and `outer`.
    pub fn with_straight_ones(self) -> [BlendDirection; 3] {
        [BlendDirection(1, 0), self, BlendDirection(0, 1)]
    }

    /// What a vector holds for the line through a point.
    pub fn byte(self, (sum, outer): (i32, i32)) -> u8 {
        (sum * self.0 + outer * self.1) as u8
    }

    /// The number of the line through a point.
    pub fn line(self, table: &SumTable, (sum, outer): (i32, i32)) -> usize {
        (sum * self.0 + outer * self.1 - self.lines(table).start()) as usize
    }

    pub fn lines(self, table: &SumTable) -> RangeInclusive<i32> {
        let (sums, outers) = (table.sums(), table.outers());
        let (a, b) = (outers.start() * self.1, outers.end() * self.1);
        sums.start() * self.0 + a.min(b)..=sums.end() * self.0 + a.max(b)
    }
}

pub fn each_point(table: &SumTable) -> impl Iterator<Item = (i32, i32)> {
    table.sums().flat_map(|sum| table.outers().map(move |outer| (sum, outer)))
}

#[derive(Clone, Copy)]
pub struct WideRow<V> {
    pub code: V,
    weight: V,
    middle_three: V,
    all_five: V,
}

impl<V: Copy> WideRow<V> {
    /// The vectors from two bytes west of `at` to two bytes east.
    ///
    /// # Safety
    /// A vector at `at`, and a line on each side of it, must be readable.
    #[inline(always)]
    pub unsafe fn load_five<L: Bytewise<Vector = V>>(lanes: L, at: *const u8) -> [V; 5] {
        // SAFETY: this is the caller's promise.
        unsafe {
            let [west, here, east] = lanes.load_three_lightly(at);
            [lanes.load(at.sub(2)), west, here, east, lanes.load(at.add(2))]
        }
    }

    #[inline(always)]
    pub fn new<L: Bytewise<Vector = V>>(lanes: L, code: V, weights: [V; 5]) -> Self {
        let [far_west, west, weight, east, far_east] = weights;
        let middle_three = lanes.add(lanes.add(west, east), weight);
        WideRow {
            code,
            weight,
            middle_three,
            all_five: lanes.add(middle_three, lanes.add(far_west, far_east)),
        }
    }
}

/// `sum`, the `blend` and `outer`, for the middle row.
#[inline(always)]
pub fn quantities<L: Bytewise>(
    lanes: L,
    [a, b, level, d, e]: &[WideRow<L::Vector>; 5],
    blend: BlendDirection,
) -> [L::Vector; 3] {
    let nine = lanes.add(lanes.add(b.middle_three, level.middle_three), d.middle_three);
    let four_rows = lanes.add(lanes.add(a.all_five, b.all_five), lanes.add(level.all_five, d.all_five));
    let (sum, outer) = (lanes.sub(nine, level.weight), lanes.sub(lanes.add(four_rows, e.all_five), nine));
    let blend = match blend {
        BlendDirection(1, 1) => lanes.add(sum, outer),
        BlendDirection(2, 1) => lanes.add(lanes.add(sum, sum), outer),
        BlendDirection(a, b) => lanes.add(times(lanes, sum, a), times(lanes, outer, b)),
    };
    [sum, blend, outer]
}

/// Vectors can't multiply bytes, but the factors are small.
#[inline(always)]
fn times<L: Bytewise>(lanes: L, value: L::Vector, factor: i32) -> L::Vector {
    let twice = lanes.add(value, value);
    let product = match factor.abs() {
        0 => lanes.splat(0),
        1 => value,
        2 => twice,
        3 => lanes.add(twice, value),
        _ => lanes.add(twice, twice),
    };
    if factor < 0 { lanes.sub(lanes.splat(0), product) } else { product }
}
