//! A plotting area with its two axes.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, FAINT, Font, GREY, LINE, PixelPoint, PixelRect, Stroke};

/// The room under a plotting area, for its ticks and the name of its axis.
pub const FOOT: f64 = 50.0;

const GRID_LINE: Stroke = Stroke::solid(FAINT, 1.0);
const AXIS_LINE: Stroke = Stroke::solid(GREY, 1.0);

/// A rectangle of the canvas in which values are plotted.
pub struct Panel {
    /// The plotting area, without the labels around it.
    pub area: PixelRect,
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    /// Draws the axes, their labels and the grid lines, all within `frame`.
    pub fn draw(canvas: &mut Canvas, frame: PixelRect, x: Axis, y: Axis) -> Panel {
        const LEAST_LABEL_WIDTH: f64 = 36.0;
        const LABEL_PADDING: f64 = 10.0;
        let mut label_width = LEAST_LABEL_WIDTH;
        for tick in &y.ticks {
            label_width = label_width.max(Font::LABEL.width(&tick.label));
        }
        // To the left of the area stand the name of the axis, on one upright line, and then the labels.
        let left = frame.left + LINE + label_width + LABEL_PADDING;
        let area = PixelRect { left, bottom: frame.bottom - FOOT, ..frame };

        let panel = Panel { area, x, y };
        panel.draw_y_axis(canvas, frame.left);
        draw_x_axis(canvas, area, &panel.x);
        panel
    }

    /// Finds where a pair of values lies on the canvas. What is beyond an axis lies at its end.
    pub fn at(&self, (x, y): (f64, f64)) -> PixelPoint {
        let pixel_x = self.area.left + self.x.share(x) * self.area.width();
        let pixel_y = self.area.bottom - self.y.share(y) * self.area.height();
        (pixel_x, pixel_y)
    }

    fn draw_y_axis(&self, canvas: &mut Canvas, frame_left: f64) {
        const LABEL_DISTANCE: f64 = 8.0;
        const NAME_INSET: f64 = 7.0;
        let area = self.area;
        for tick in &self.y.ticks {
            let (_, y) = self.at((self.x.low, tick.value));
            canvas.line([(area.left, y), (area.right, y)], GRID_LINE);
            canvas.text((area.left - LABEL_DISTANCE, y), Anchor::End, Font::LABEL, &tick.label);
        }
        canvas.text((frame_left + NAME_INSET, area.middle_y()), Anchor::Upright, Font::LABEL, &self.y.name);
    }
}

/// Draws `axis` under `area`. Every tick is drawn, but a label that would run into the one before it is left out.
pub fn draw_x_axis(canvas: &mut Canvas, area: PixelRect, axis: &Axis) {
    const TICK_LENGTH: f64 = 5.0;
    const LABEL_DISTANCE: f64 = 17.0;
    const GAP_BETWEEN_LABELS: f64 = 3.0;
    const NAME_INSET: f64 = 9.0;

    let mut previous_label_end = f64::NEG_INFINITY;
    for tick in &axis.ticks {
        let x = area.left + axis.share(tick.value) * area.width();
        canvas.line([(x, area.top), (x, area.bottom)], GRID_LINE);
        canvas.line([(x, area.bottom), (x, area.bottom + TICK_LENGTH)], AXIS_LINE);

        let half_width = Font::LABEL.width(&tick.label) / 2.0;
        if x - half_width > previous_label_end {
            // The last label must not run off the canvas.
            let label_x = x.min(canvas.width - half_width);
            canvas.text((label_x, area.bottom + LABEL_DISTANCE), Anchor::Middle, Font::LABEL, &tick.label);
            previous_label_end = x + half_width + GAP_BETWEEN_LABELS;
        }
    }
    canvas.line([(area.left, area.bottom), (area.right, area.bottom)], AXIS_LINE);
    canvas.text((area.middle_x(), area.bottom + FOOT - NAME_INSET), Anchor::Middle, Font::LABEL, &axis.name);
}
