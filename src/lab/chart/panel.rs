//! A plotting area with its two axes.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, FAINT, Font, GREY, LINE, Point, Rect, Stroke};

/// Under a plotting area, for its ticks and the name of its axis.
pub const FOOT: f64 = 50.0;

const GRID_LINE: Stroke = Stroke::solid(FAINT, 1.0);
const AXIS_LINE: Stroke = Stroke::solid(GREY, 1.0);

pub struct Panel {
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    /// Draws the axes and the grid, all within `frame`.
    pub fn draw(canvas: &mut Canvas, frame: Rect, x: Axis, y: Axis) -> Panel {
        let labels = y.ticks.iter().map(|(_, label)| Font::LABEL.width(label)).fold(36.0, f64::max);
        let area = Rect { left: frame.left + LINE + labels + 10.0, bottom: frame.bottom - FOOT, ..frame };
        let panel = Panel { area, x, y };
        for (value, label) in &panel.y.ticks {
            let (_, y) = panel.at((panel.x.low, *value));
            canvas.line([(area.left, y), (area.right, y)], GRID_LINE);
            canvas.text((area.left - 8.0, y), Anchor::End, Font::LABEL, label);
        }
        let middle = (area.top + area.bottom) / 2.0;
        canvas.text((frame.left + 7.0, middle), Anchor::Upright, Font::LABEL, &panel.y.name);
        draw_x_axis(canvas, area, &panel.x);
        panel
    }

    /// Where a pair of values lies on the canvas. What is beyond an axis lies at its end.
    pub fn at(&self, (x, y): Point) -> Point {
        let Rect { left, top, right, bottom } = self.area;
        (left + self.x.share(x) * (right - left), bottom - self.y.share(y) * (bottom - top))
    }
}

/// Every tick is drawn. A label that would run into the one before it is left out.
pub fn draw_x_axis(canvas: &mut Canvas, area: Rect, axis: &Axis) {
    let mut taken = f64::NEG_INFINITY;
    for (value, label) in &axis.ticks {
        let (x, reach) =
            (area.left + axis.share(*value) * (area.right - area.left), Font::LABEL.width(label) / 2.0);
        canvas.line([(x, area.top), (x, area.bottom)], GRID_LINE);
        canvas.line([(x, area.bottom), (x, area.bottom + 5.0)], AXIS_LINE);
        if x - reach > taken {
            canvas.text(
                (x.min(canvas.width - reach), area.bottom + 17.0),
                Anchor::Middle,
                Font::LABEL,
                label,
            );
            taken = x + reach + 3.0;
        }
    }
    canvas.line([(area.left, area.bottom), (area.right, area.bottom)], AXIS_LINE);
    canvas.text(
        ((area.left + area.right) / 2.0, area.bottom + FOOT - 9.0),
        Anchor::Middle,
        Font::LABEL,
        &axis.name,
    );
}
