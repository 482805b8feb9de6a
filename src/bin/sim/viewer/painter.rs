//! Draws a part of the grid as lines of terminal text.

use std::io;

use sim_io::palette::{self, Color};
use sim_io::picture::shades;
use sim_model::Result;
use sim_model::grid::Quadtree;

use super::viewport::Viewport;
use crate::board::Setup;
use crate::console;

/// The numbers with which an ANSI escape sequence sets a colour, and the sequence that resets both.
const FOREGROUND: u8 = 38;
const BACKGROUND: u8 = 48;
const RESET_COLORS: &str = "\x1b[0m";

const GREY: Color = [0x80; 3];

/// The colours that a terminal can show.
#[derive(Clone, Copy, PartialEq)]
enum ColorSupport {
    None,
    /// The 256 colours of xterm.
    Indexed,
    TrueColor,
}

fn color_support() -> ColorSupport {
    if !console::wants_colour(&io::stdout()) {
        return ColorSupport::None;
    }
    match std::env::var("COLORTERM").as_deref() {
        Ok("truecolor" | "24bit") => ColorSupport::TrueColor,
        _ => ColorSupport::Indexed,
    }
}

/// Knows the symbol and the colour of each state.
pub struct Painter {
    pub symbols: Vec<char>,
    colors: Vec<Color>,
    color_support: ColorSupport,
}

/// One character on the screen.
#[derive(Clone, Copy)]
struct Glyph {
    character: char,
    foreground: Color,
    background: Color,
}

impl Painter {
    pub fn new(setup: &Setup) -> Painter {
        Painter {
            symbols: setup.symbols(),
            colors: palette::colors(&setup.metadata.rule),
            color_support: color_support(),
        }
    }

    /// The lines that show `view`.
    pub fn lines(&self, cells: &Quadtree, view: Viewport) -> Result<Vec<String>> {
        if view.zoom == 0 {
            self.lines_of_symbols(cells, view)
        } else {
            Ok(self.lines_of_blocks(cells, view))
        }
    }

    /// Each cell is shown as its symbol.
    fn lines_of_symbols(&self, cells: &Quadtree, view: Viewport) -> Result<Vec<String>> {
        let shown = view.shown();
        let mut lines = Vec::new();
        for row in cells.window(shown)?.each_row() {
            let glyphs: Vec<Glyph> = row.iter().map(|&state| self.symbol(state)).collect();
            lines.push(self.line(&glyphs));
        }
        Ok(lines)
    }

    /// A character is twice as high as wide, so each shows two square dots, one above the other.
    fn lines_of_blocks(&self, cells: &Quadtree, view: Viewport) -> Vec<String> {
        let width = view.width();
        let dots = shades(cells, view.shown(), view.dot_side(), &self.colors);
        let mut lines = Vec::new();
        for two_rows in dots.chunks(2 * width) {
            let (upper, lower) = two_rows.split_at(width);
            let mut glyphs = Vec::new();
            for (col, &upper_dot) in upper.iter().enumerate() {
                // The last line may have no lower row.
                let lower_dot = lower.get(col).copied().flatten();
                glyphs.push(self.half_blocks(upper_dot, lower_dot));
            }
            lines.push(self.line(&glyphs));
        }
        lines
    }

    fn symbol(&self, state: u8) -> Glyph {
        let state = usize::from(state);
        let background = self.colors[0];
        // In its own colour, the symbol of a dead cell would be invisible.
        let foreground = if state == 0 { palette::blend(background, GREY, 1, 2) } else { self.colors[state] };
        Glyph { character: self.symbols[state], foreground, background }
    }

    /// The glyph for two dots, each of which has a colour unless all its cells are dead.
    fn half_blocks(&self, upper: Option<Color>, lower: Option<Color>) -> Glyph {
        let character = if self.color_support != ColorSupport::None {
            '▀'
        } else {
            match (upper, lower) {
                (Some(_), Some(_)) => '█',
                (Some(_), None) => '▀',
                (None, Some(_)) => '▄',
                (None, None) => ' ',
            }
        };
        let dead = self.colors[0];
        Glyph { character, foreground: upper.unwrap_or(dead), background: lower.unwrap_or(dead) }
    }

    /// Joins `glyphs`, with an escape sequence wherever the colours change.
    fn line(&self, glyphs: &[Glyph]) -> String {
        let mut line = String::new();
        let mut last_colors = None;
        for glyph in glyphs {
            let colors = Some((glyph.foreground, glyph.background));
            if self.color_support != ColorSupport::None && colors != last_colors {
                line += &self.set_color(FOREGROUND, glyph.foreground);
                line += &self.set_color(BACKGROUND, glyph.background);
                last_colors = colors;
            }
            line.push(glyph.character);
        }
        if last_colors.is_some() {
            line += RESET_COLORS;
        }
        line
    }

    /// The escape sequence that sets the colour of `layer`, which is [`FOREGROUND`] or [`BACKGROUND`].
    fn set_color(&self, layer: u8, color: Color) -> String {
        let [red, green, blue] = color;
        if self.color_support == ColorSupport::TrueColor {
            return format!("\x1b[{layer};2;{red};{green};{blue}m");
        }
        // From index 16 on, xterm has a cube of 6 x 6 x 6 colours.
        let index = 16 + 36 * xterm_level(red) + 6 * xterm_level(green) + xterm_level(blue);
        format!("\x1b[{layer};5;{index}m")
    }
}

/// Which of xterm's six levels is nearest to `brightness`. They are 0, 95, 135, 175, 215 and 255.
fn xterm_level(brightness: u8) -> u8 {
    if brightness < 48 { 0 } else { ((brightness - 35) / 40).max(1) }
}
