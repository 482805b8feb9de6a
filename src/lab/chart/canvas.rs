//! An SVG figure, and the few shapes that charts are made of. Positions are in pixels, from the top left.

use itertools::Itertools;
use sim_io::palette::Color;
use sim_model::wording::printable;

pub use super::font::{Font, GREY, INK, RED};

/// The colour of grid lines and of empty bars.
pub const FAINT: Color = [0xe6, 0xe6, 0xe6];
pub const WHITE: Color = [0xff; 3];
/// The blank space around a figure.
pub const MARGIN: f64 = 24.0;
/// The distance from one line of text to the next.
pub const LINE: f64 = 22.0;

/// A place on the canvas, as `(x, y)`.
pub type PixelPoint = (f64, f64);

/// A rectangle on the canvas.
#[derive(Clone, Copy)]
pub struct PixelRect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl PixelRect {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn middle_x(self) -> f64 {
        (self.left + self.right) / 2.0
    }

    pub fn middle_y(self) -> f64 {
        (self.top + self.bottom) / 2.0
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    /// The lengths of dash and gap, as SVG takes them: `"7 5"`, or `"none"`.
    pub dashes: &'static str,
}

impl Stroke {
    pub const fn solid(color: Color, width: f64) -> Stroke {
        Stroke { color, width, dashes: "none" }
    }
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle does, and the text is turned so that it reads upwards.
    Upright,
}

/// The sample that stands before a name in a legend.
#[derive(Clone, Copy)]
pub enum LegendKey {
    Area(Color),
    Line(Stroke),
    Marker { shape: usize, color: Color, fill: Color },
    Ring(Color),
    Cross(Color),
}

/// A regular polygon that marks a point.
struct MarkerShape {
    corners: u8,
    radius: f64,
    /// Where the first corner is, in degrees clockwise from the top.
    first_angle: f64,
}

/// These are a circle, a square, a triangle, a diamond, a triangle on its tip, and a pentagon.
const MARKER_SHAPES: [MarkerShape; 6] = [
    MarkerShape { corners: 12, radius: 4.2, first_angle: 0.0 },
    MarkerShape { corners: 4, radius: 5.2, first_angle: 45.0 },
    MarkerShape { corners: 3, radius: 5.6, first_angle: 0.0 },
    MarkerShape { corners: 4, radius: 5.4, first_angle: 0.0 },
    MarkerShape { corners: 3, radius: 5.6, first_angle: 180.0 },
    MarkerShape { corners: 5, radius: 4.8, first_angle: 0.0 },
];

/// A figure that is being drawn. Its width is fixed, and its height is settled at the end.
pub struct Canvas {
    pub width: f64,
    /// The title, escaped for XML.
    title: String,
    /// The SVG elements so far. Later ones lie on top of earlier ones.
    body: String,
}

impl Canvas {
    /// Starts a figure with a title and some notes. It also returns the `y` at which the room below them begins.
    pub fn new(width: f64, title: &str, notes: &[String]) -> (Canvas, f64) {
        const SMALLEST_TITLE: f64 = 16.0;
        /// The title has this much more space above and below it than other text.
        const TITLE_PADDING: f64 = 6.0;
        let mut canvas = Canvas { width, title: escaped(title), body: String::new() };
        let room = width - 2.0 * MARGIN;

        let mut y = MARGIN + TITLE_PADDING;
        let title_font = Font::TITLE.shrunk_to(title, room, SMALLEST_TITLE);
        canvas.text((MARGIN, y), Anchor::Start, title_font, &title_font.fit(title, room));
        y += TITLE_PADDING;
        for note in notes {
            y += LINE;
            canvas.text((MARGIN, y), Anchor::Start, Font::NOTE, &Font::NOTE.fit(note, room));
        }
        (canvas, y + LINE)
    }

    /// Returns the SVG file of a figure whose drawing ends at `bottom`.
    pub fn finish(self, bottom: f64) -> String {
        let Canvas { width, title, body } = self;
        let height = (bottom + MARGIN).ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             stroke-linejoin=\"round\">\n<title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }

    /// Draws `text`, which is escaped so that it can't pass for markup. `y` is at half the letters' height.
    pub fn text(&mut self, (x, y): PixelPoint, anchor: Anchor, font: Font, text: &str) {
        let x = rounded(x);
        let y = rounded(y);
        let size = font.size;
        // SVG places text by its baseline, which lies this far below its middle.
        let baseline = rounded(0.35 * size);
        let color = hex(font.color);
        let alignment = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => " text-anchor=\"middle\"".into(),
            Anchor::End => " text-anchor=\"end\"".into(),
            Anchor::Upright => format!(" text-anchor=\"middle\" transform=\"rotate(-90 {x} {y})\""),
        };
        let text = escaped(text);
        self.body += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"{baseline}\" font-size=\"{size}\" fill=\"{color}\"{alignment}>\
             {text}</text>\n"
        );
    }

    /// Draws a line through `points`.
    pub fn line(&mut self, points: impl IntoIterator<Item = PixelPoint>, stroke: Stroke) {
        let points = point_list(points);
        if points.is_empty() {
            return;
        }
        let Stroke { color, width, dashes } = stroke;
        let color = hex(color);
        self.body += &format!(
            "<polyline points=\"{points}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" \
             stroke-dasharray=\"{dashes}\"/>\n"
        );
    }

    /// Fills `rects`. They make one shape, so that no seam shows between neighbours.
    pub fn fill(&mut self, rects: impl IntoIterator<Item = PixelRect>, color: Color) {
        let mut outlines = String::new();
        for rect in rects {
            let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(rounded);
            if left < right && top < bottom {
                // The letters say: move to, draw horizontally, vertically, horizontally, and close.
                outlines += &format!("M{left} {top}H{right}V{bottom}H{left}z");
            }
        }
        if !outlines.is_empty() {
            self.body += &format!("<path d=\"{outlines}\" fill=\"{}\"/>\n", hex(color));
        }
    }

    /// Marks a point. Each number of `shape` looks different, which tells curves apart where there is no colour.
    pub fn marker(&mut self, (x, y): PixelPoint, shape: usize, color: Color, fill: Color) {
        let MarkerShape { corners, radius, first_angle } = MARKER_SHAPES[shape % MARKER_SHAPES.len()];
        let mut points = Vec::new();
        for corner in 0..corners {
            let angle = first_angle + 360.0 * f64::from(corner) / f64::from(corners);
            let (sin, cos) = angle.to_radians().sin_cos();
            points.push((x + radius * sin, y - radius * cos));
        }
        self.body += &format!(
            "<polygon points=\"{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.6\"/>\n",
            point_list(points),
            hex(fill),
            hex(color)
        );
    }

    /// Marks a point with an x.
    pub fn cross(&mut self, (x, y): PixelPoint, color: Color) {
        const REACH: f64 = 5.0;
        let stroke = Stroke::solid(color, 2.2);
        self.line([(x - REACH, y - REACH), (x + REACH, y + REACH)], stroke);
        self.line([(x - REACH, y + REACH), (x + REACH, y - REACH)], stroke);
    }

    /// Draws a ring around a marker, to call attention to it.
    pub fn ring(&mut self, (x, y): PixelPoint, color: Color) {
        self.body += &format!(
            "<circle cx=\"{}\" cy=\"{}\" r=\"9.5\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.5\"/>\n",
            rounded(x),
            rounded(y),
            hex(color)
        );
    }

    /// Lays the `entries` out in lines across the figure, from `top` down. It returns the `y` at which they end.
    pub fn legend(&mut self, top: f64, entries: impl IntoIterator<Item = (LegendKey, String)>) -> f64 {
        /// The distance from the start of a key to its name.
        const KEY_ROOM: f64 = 30.0;
        const GAP_BETWEEN_ENTRIES: f64 = 22.0;
        let right = self.width - MARGIN;
        let mut x = MARGIN;
        let mut y = top + LINE / 2.0;
        for (key, name) in entries {
            let name = Font::LABEL.fit(&name, right - MARGIN - KEY_ROOM);
            let width = KEY_ROOM + Font::LABEL.width(&name);
            let needs_new_line = x > MARGIN && x + width > right;
            if needs_new_line {
                x = MARGIN;
                y += LINE;
            }
            self.legend_key((x, y), key);
            self.text((x + KEY_ROOM, y), Anchor::Start, Font::LABEL, &name);
            x += width + GAP_BETWEEN_ENTRIES;
        }
        y + LINE / 2.0
    }

    /// Draws a key whose left end is at `(x, y)`.
    fn legend_key(&mut self, (x, y): PixelPoint, key: LegendKey) {
        const KEY_WIDTH: f64 = 24.0;
        let right = x + KEY_WIDTH;
        let middle = (x + KEY_WIDTH / 2.0, y);
        match key {
            LegendKey::Area(color) => {
                self.fill([PixelRect { left: x + 4.0, top: y - 7.0, right, bottom: y + 7.0 }], color);
            }
            LegendKey::Line(stroke) => self.line([(x, y), (right, y)], stroke),
            LegendKey::Ring(color) => self.ring(middle, color),
            LegendKey::Cross(color) => self.cross(middle, color),
            LegendKey::Marker { shape, color, fill } => {
                self.line([(x, y), (right, y)], Stroke::solid(color, 2.0));
                self.marker(middle, shape, color, fill);
            }
        }
    }
}

/// Makes any text safe to stand between XML tags.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Writes a colour as `#rrggbb`.
fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Rounds to a tenth of a pixel, which is finer than print and keeps the file small.
fn rounded(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

/// Writes points as `x,y x,y ...`.
fn point_list(points: impl IntoIterator<Item = PixelPoint>) -> String {
    points.into_iter().map(|(x, y)| format!("{},{}", rounded(x), rounded(y))).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let (canvas, _) = Canvas::new(900.0, "<b>&\u{ffff}\u{202e}\0", &[]);
        let svg = canvas.finish(50.0);
        assert_eq!(svg.matches(r">&lt;b&gt;&amp;\u{ffff}\u{202e}\u{0}</").count(), 2, "{svg}");
    }
}
