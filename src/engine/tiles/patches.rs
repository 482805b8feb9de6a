//! Covers the cells that can change with a few rectangles.

use sim_model::grid::Rect;
use sim_model::grid::tile::SIDE;

use super::surface::Surface;

/// What handling a patch costs beside its cells, in cells.
const OVERHEAD: u64 = 4096;
/// The longest side that is worth merging up to. A larger patch would leave the cache.
const LONGEST_SIDE: usize = 1920;

/// A rectangle of the plane that is stepped as a grid of its own.
#[derive(Clone, Copy)]
pub struct Patch {
    /// The cells that come out right.
    pub target: Rect,
    /// The cells that they depend on.
    pub source: Rect,
}

impl Patch {
    /// For what `changed` can affect, if nothing travels further than `reach`.
    pub fn around(changed: Rect, reach: usize, surface: Surface) -> Patch {
        let target = surface.trim(changed.grown(reach));
        Patch { target, source: target.grown(reach) }
    }

    /// The words in a row.
    pub fn width(self) -> usize {
        self.source.cols.div_ceil(SIDE)
    }
}

/// Adds to `patches` some that cover all within `reach` of `changed`, and returns their cost in cells.
///
/// Neighbours in one patch share their margins, and distant ones waste the space between. So this halves
/// the group again and again, as a k-d tree does, and keeps a group whole where that is cheaper.
pub fn cover(changed: &mut [Rect], reach: usize, surface: Surface, patches: &mut Vec<Patch>) -> u64 {
    let Some(all) = Rect::around(changed) else { return 0 };
    let whole = Patch::around(all, reach, surface);
    let may_merge = all.rows.max(all.cols) <= LONGEST_SIDE.max(8 * reach);
    let cost =
        if may_merge { (whole.width() * SIDE * whole.source.rows) as u64 + OVERHEAD } else { u64::MAX };
    let is_dense = || changed.iter().map(|rect| (rect.rows * rect.cols) as u64).sum::<u64>() > cost / 2;
    if changed.len() > 1 && !(may_merge && is_dense()) {
        let (before, (first, second)) = (patches.len(), halve(changed, all));
        let apart = cover(first, reach, surface, patches) + cover(second, reach, surface, patches);
        if apart < cost {
            return apart;
        }
        patches.truncate(before);
    }
    patches.push(whole);
    cost
}

/// Parts two or more rectangles at the middle of the longer side of `all`, which lies around them.
fn halve(rects: &mut [Rect], all: Rect) -> (&mut [Rect], &mut [Rect]) {
    let twice_centre = |rect: Rect| match all.rows > all.cols {
        true => 2 * rect.origin.y + rect.rows as i64,
        false => 2 * rect.origin.x + rect.cols as i64,
    };
    let (middle, mut before) = (twice_centre(all), 0);
    for nth in 0..rects.len() {
        rects.swap(before, nth);
        before += usize::from(twice_centre(rects[before]) < middle);
    }
    rects.split_at_mut(if before == 0 || before == rects.len() { rects.len() / 2 } else { before })
}
