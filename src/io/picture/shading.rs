//! One colour for a square of many cells, for a grid that is too large to draw cell by cell.

use sim_model::grid::Rect;

use super::drawable::Drawable;
use crate::palette::{self, Color};

/// The brightness of a square that is full of live cells. With so few levels, a GIF's palette holds every
/// shade of a colour.
const FULL_BRIGHTNESS: usize = 100;
/// The brightness of a square with hardly any live cells. If it were much lower, a glider would vanish.
const LEAST_BRIGHTNESS: usize = 60;

/// Returns the colour of each square of `side` by `side` cells in `view`, row after row.
///
/// That is the mean of its live cells' colours, dimmed where they are few, or `None` if it has none.
pub fn shades(cells: &impl Drawable, view: Rect, side: usize, colors: &[Color]) -> Vec<Option<Color>> {
    let squares_across = view.cols.div_ceil(side);
    let squares_down = view.rows.div_ceil(side);
    let mut squares: Vec<ColorSum> = vec![[0; 4]; squares_across * squares_down];
    cells.each_live(view, |cell, state| {
        // A cell above or to the left of the view gets a huge number here, and is left out too.
        let row = (cell.y - view.origin.y) as usize;
        let col = (cell.x - view.origin.x) as usize;
        if row < view.rows && col < view.cols {
            add(&mut squares[(row / side) * squares_across + col / side], colors[usize::from(state)]);
        }
    });
    squares.into_iter().map(|square| shade(square, side, colors[0])).collect()
}

/// The sums of red, green and blue over the live cells of one square, and then the number of those cells.
///
/// It is no struct, because `vec!` takes zeroed pages from the system only for plain numbers. The squares
/// that stay dead then use no memory.
type ColorSum = [u64; 4];

#[inline]
fn add(sum: &mut ColorSum, color: Color) {
    let [red, green, blue, count] = sum;
    *red += u64::from(color[0]);
    *green += u64::from(color[1]);
    *blue += u64::from(color[2]);
    *count += 1;
}

#[inline]
fn shade(sum: ColorSum, side: usize, background: Color) -> Option<Color> {
    let [red, green, blue, count] = sum;
    if count == 0 {
        return None;
    }
    // Adding half the divisor rounds to the nearest number.
    let mean = [red, green, blue].map(|channel| ((channel + count / 2) / count) as u8);
    // We divide twice, as `side * side` could overflow on the plane.
    let extra_brightness = count as usize * (FULL_BRIGHTNESS - LEAST_BRIGHTNESS) / side / side;
    Some(palette::blend(background, mean, LEAST_BRIGHTNESS + extra_brightness, FULL_BRIGHTNESS))
}
