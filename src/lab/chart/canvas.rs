//! An SVG figure, and the few shapes that charts are made of. Positions are in pixels, from the top left.

use sim_io::palette::Color;
use sim_model::wording::printable;
use unicode_width::UnicodeWidthChar;

pub type Point = (f64, f64);

pub const INK: Color = [0x22, 0x22, 0x22];
pub const GREY: Color = [0x66, 0x66, 0x66];
pub const FAINT: Color = [0xe6, 0xe6, 0xe6];
pub const WHITE: Color = [0xff; 3];
/// Around a figure.
pub const MARGIN: f64 = 24.0;
/// From one line of text to the next.
pub const LINE: f64 = 22.0;

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    /// The lengths of dash and gap, as SVG takes them.
    pub dashes: &'static str,
}

impl Stroke {
    pub const fn solid(color: Color, width: f64) -> Stroke {
        Stroke { color, width, dashes: "none" }
    }
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub color: Color,
}

impl Font {
    pub const TITLE: Font = Font { size: 22.0, color: INK };
    pub const LABEL: Font = Font { size: 15.0, color: INK };
    pub const NOTE: Font = Font { size: 14.0, color: GREY };

    /// An estimate, as the viewer picks the font. It allows for a wide one.
    pub fn width(self, text: &str) -> f64 {
        printable(text).chars().map(|letter| self.letter_width(letter)).sum()
    }

    fn letter_width(self, letter: char) -> f64 {
        let ems = match letter {
            _ if " .,:;'()/-fijlrt".contains(letter) => 0.35,
            'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.95,
            _ => 0.63 * letter.width().unwrap_or(0) as f64,
        };
        self.size * ems
    }

    /// Smaller if `text` needs that to fit in `room`, but not below `least`.
    pub fn shrunk_to(self, text: &str, room: f64, least: f64) -> Font {
        Font { size: (self.size * room / self.width(text)).clamp(least, self.size).floor(), ..self }
    }

    /// `text` in lines that fit in `room`, broken between words.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => *line += &format!(" {word}"),
                _ => lines.push(self.fit(word, room)),
            }
        }
        lines
    }

    /// `text`, with its end cut off if it is wider than `room`.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let mut left = room - self.letter_width('…');
        let fits = |letter: &char| {
            left -= self.letter_width(*letter);
            left >= 0.0
        };
        printable(text).chars().take_while(fits).chain(['…']).collect()
    }
}

/// Where a text lies from its point.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and read from below.
    Upright,
}

/// What stands before a name in a legend.
#[derive(Clone, Copy)]
pub enum Key {
    Area(Color),
    Line(Stroke),
    Marker { shape: usize, color: Color, fill: Color },
    Ring(Color),
}

pub struct Canvas {
    pub width: f64,
    title: String,
    body: String,
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// To a tenth of a pixel, which is finer than print and keeps the file small.
fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

fn path(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|(x, y)| format!("{},{}", tenths(x), tenths(y))).collect::<Vec<_>>().join(" ")
}

impl Canvas {
    /// Returns too where the room under the title and the notes begins.
    pub fn new(width: f64, title: &str, notes: &[String]) -> (Canvas, f64) {
        let mut canvas = Canvas { width, title: escaped(title), body: String::new() };
        let (room, mut y) = (width - 2.0 * MARGIN, MARGIN + 6.0);
        let font = Font::TITLE.shrunk_to(title, room, 16.0);
        canvas.text((MARGIN, y), Anchor::Start, font, &font.fit(title, room));
        y += 6.0;
        for note in notes {
            y += LINE;
            canvas.text((MARGIN, y), Anchor::Start, Font::NOTE, &Font::NOTE.fit(note, room));
        }
        (canvas, y + LINE)
    }

    pub fn finish(self, bottom: f64) -> String {
        let (Canvas { width, title, body }, height) = (self, (bottom + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
             stroke-linejoin=\"round\">\n<title>{title}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }

    /// Anyone's words stay words. The point is at half the letters' height.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, Font { size, color }: Font, text: &str) {
        let (x, y, drop) = (tenths(x), tenths(y), tenths(0.35 * size));
        let place = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => " text-anchor=\"middle\"".into(),
            Anchor::End => " text-anchor=\"end\"".into(),
            Anchor::Upright => format!(" text-anchor=\"middle\" transform=\"rotate(-90 {x} {y})\""),
        };
        self.body += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"{drop}\" font-size=\"{size}\" fill=\"{}\"{place}>{}</text>\n",
            hex(color),
            escaped(text)
        );
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, Stroke { color, width, dashes }: Stroke) {
        let points = path(points);
        if points.is_empty() {
            return;
        }
        self.body += &format!(
            "<polyline points=\"{points}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\" \
             stroke-dasharray=\"{dashes}\"/>\n",
            hex(color)
        );
    }

    /// They make one shape, so that no seam shows between neighbours.
    pub fn fill(&mut self, rects: impl IntoIterator<Item = Rect>, color: Color) {
        let outline = |rect: Rect| {
            let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(tenths);
            (left < right && top < bottom).then(|| format!("M{left} {top}H{right}V{bottom}H{left}z"))
        };
        let outlines: String = rects.into_iter().filter_map(outline).collect();
        if !outlines.is_empty() {
            self.body += &format!("<path d=\"{outlines}\" fill=\"{}\"/>\n", hex(color));
        }
    }

    /// Shapes of different numbers tell series apart where there is no colour.
    pub fn marker(&mut self, (x, y): Point, shape: usize, color: Color, fill: Color) {
        /// Regular polygons: their corners, their radius, and the angle of the first corner.
        const SHAPES: [(u8, f64, f64); 6] =
            [(12, 4.2, 0.0), (4, 5.2, 45.0), (3, 5.6, 0.0), (4, 5.4, 0.0), (3, 5.6, 180.0), (5, 4.8, 0.0)];
        let (corners, radius, first) = SHAPES[shape % SHAPES.len()];
        let corner = |number: u8| {
            let (sin, cos) = (first + 360.0 * f64::from(number) / f64::from(corners)).to_radians().sin_cos();
            (x + radius * sin, y - radius * cos)
        };
        self.body += &format!(
            "<polygon points=\"{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.6\"/>\n",
            path((0..corners).map(corner)),
            hex(fill),
            hex(color)
        );
    }

    /// Draws attention to a marker.
    pub fn ring(&mut self, (x, y): Point, color: Color) {
        let (x, y, color) = (tenths(x), tenths(y), hex(color));
        self.body += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"9.5\" fill=\"none\" stroke=\"{color}\" stroke-width=\"1.5\"/>\n"
        );
    }

    /// Lays the entries out in lines across the figure, from `top` down. Returns where they end.
    pub fn legend(&mut self, top: f64, entries: impl IntoIterator<Item = (Key, String)>) -> f64 {
        const KEY: f64 = 30.0;
        let (mut x, mut y, right) = (MARGIN, top + LINE / 2.0, self.width - MARGIN);
        for (key, name) in entries {
            let name = Font::LABEL.fit(&name, right - MARGIN - KEY);
            let width = KEY + Font::LABEL.width(&name);
            if x > MARGIN && x + width > right {
                (x, y) = (MARGIN, y + LINE);
            }
            match key {
                Key::Area(color) => {
                    self.fill([Rect { left: x + 4.0, top: y - 7.0, right: x + 24.0, bottom: y + 7.0 }], color)
                }
                Key::Line(stroke) => self.line([(x, y), (x + 24.0, y)], stroke),
                Key::Ring(color) => self.ring((x + 12.0, y), color),
                Key::Marker { shape, color, fill } => {
                    self.line([(x, y), (x + 24.0, y)], Stroke::solid(color, 2.0));
                    self.marker((x + 12.0, y), shape, color, fill);
                }
            }
            self.text((x + KEY, y), Anchor::Start, Font::LABEL, &name);
            x += width + 22.0;
        }
        y + LINE / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let svg = Canvas::new(900.0, "<b>&\u{ffff}\u{202e}\0", &[]).0.finish(50.0);
        assert_eq!(svg.matches(r">&lt;b&gt;&amp;\u{ffff}\u{202e}\u{0}</").count(), 2, "{svg}");
    }

    #[test]
    fn long_text_is_cut_to_its_room() {
        let room = Font::LABEL.width("123456") + 1.0;
        assert_eq!(
            ["123456", "1234567", "一二三四"].map(|it| Font::LABEL.fit(it, room)),
            ["123456", "1234…", "一二…"]
        );
    }
}
