//! Covers the cells that can change with a few rectangles.

use sim_model::Topology;
use sim_model::grid::Rect;
use sim_model::grid::tile::SIDE;

use super::strips;

/// Handling a patch costs as much as stepping this many cells more.
const OVERHEAD: u64 = 4096;
/// The longest side up to which patches are merged. A larger patch would not fit in the cache.
const LONGEST_SIDE: usize = 1920;

/// A rectangle of the plane that is stepped as a grid of its own.
///
/// ```text
/// +--------------------+
/// | source             |    The cells near the rim of the source lack neighbours, and go wrong.
/// |    +----------+    |    The error moves inwards by the rule's radius in each generation,
/// |    |  target  |    |    and the batch ends just before it reaches the target.
/// |    +----------+    |
/// +--------------------+
/// ```
#[derive(Clone, Copy)]
pub struct Patch {
    /// The cells that come out right.
    pub target: Rect,
    /// The cells that they depend on.
    pub source: Rect,
}

impl Patch {
    /// The patch for all that the `changed` cells can affect, if no effect travels further than `reach`.
    pub fn around(changed: Rect, reach: usize, topology: Topology) -> Patch {
        let target = strips::trim(topology, changed.grown(reach));
        Patch { target, source: target.grown(reach) }
    }

    /// How many 64-bit words a row of the source takes.
    pub fn width_in_words(self) -> usize {
        self.source.cols.div_ceil(SIDE)
    }

    /// What it costs to step it, in cells.
    fn cost(self) -> u64 {
        (self.width_in_words() * SIDE * self.source.rows) as u64 + OVERHEAD
    }
}

/// Adds to `patches` some that cover all within `reach` of the `changed` rectangles. Returns their cost in cells.
///
/// Neighbours in one patch share their margins, but distant ones waste the space between them. So this halves
/// the group again and again, as a k-d tree does, and keeps a group whole where that is cheaper.
pub fn cover(changed: &mut [Rect], reach: usize, topology: Topology, patches: &mut Vec<Patch>) -> u64 {
    let Some(bounds) = Rect::around(changed) else { return 0 };
    let one_patch = Patch::around(bounds, reach, topology);
    let fits_in_cache = bounds.rows.max(bounds.cols) <= LONGEST_SIDE.max(8 * reach);
    let cost_as_one = if fits_in_cache { one_patch.cost() } else { u64::MAX };

    // Halving can't gain much where the changed cells fill half of the patch.
    let stays_whole = changed.len() == 1 || (fits_in_cache && total_area(changed) > cost_as_one / 2);
    if !stays_whole {
        let earlier_patches = patches.len();
        let (first_half, second_half) = halve(changed, bounds);
        let cost_apart =
            cover(first_half, reach, topology, patches) + cover(second_half, reach, topology, patches);
        if cost_apart < cost_as_one {
            return cost_apart;
        }
        patches.truncate(earlier_patches);
    }
    patches.push(one_patch);
    cost_as_one
}

fn total_area(rects: &[Rect]) -> u64 {
    rects.iter().map(|rect| (rect.rows * rect.cols) as u64).sum()
}

/// Splits two or more rectangles into those before and those after the middle of their `bounds`, along its
/// longer side. Neither half is empty.
fn halve(rects: &mut [Rect], bounds: Rect) -> (&mut [Rect], &mut [Rect]) {
    let is_tall = bounds.rows > bounds.cols;
    // Twice the centre is always a whole number.
    let twice_the_centre = |rect: Rect| {
        if is_tall { 2 * rect.origin.y + rect.rows as i64 } else { 2 * rect.origin.x + rect.cols as i64 }
    };
    let middle = twice_the_centre(bounds);

    // This is quicksort's partition step. It always swaps, which spares the CPU a branch that it can't predict.
    let mut before_middle = 0;
    for index in 0..rects.len() {
        rects.swap(before_middle, index);
        before_middle += usize::from(twice_the_centre(rects[before_middle]) < middle);
    }
    if before_middle == 0 || before_middle == rects.len() {
        before_middle = rects.len() / 2;
    }
    rects.split_at_mut(before_middle)
}
