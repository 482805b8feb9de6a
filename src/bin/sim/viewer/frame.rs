//! Draws a part of the grid as lines of terminal text.

use std::fmt::Write;

use sim_io::palette::{self, Color};
use sim_io::picture::shades;
use sim_model::Result;
use sim_model::grid::{Rect, Sparse};

use super::viewport::Viewport;

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    None,
    /// The 256 colours of xterm.
    Indexed,
    TrueColor,
}

pub struct Painter {
    pub symbols: Vec<char>,
    pub colors: Vec<Color>,
    pub ink: Ink,
}

/// A character, with its foreground and background.
type Glyph = (char, [Color; 2]);

impl Painter {
    pub fn lines(&self, cells: &Sparse, view: Viewport) -> Result<Vec<String>> {
        let shown @ Rect { origin, rows, cols } = view.shown();
        if view.zoom == 0 {
            let grid = cells.window(origin, rows, cols)?;
            return Ok(grid
                .each_row()
                .map(|row| self.line(row.iter().map(|&state| self.symbol(state))))
                .collect());
        }
        let (side, width) = (view.cells_a_character().1, view.width());
        let line = |two_rows: &[Option<Color>]| {
            let (upper, lower) = two_rows.split_at(width);
            self.line((0..width).map(|col| self.halves([upper[col], lower.get(col).copied().flatten()])))
        };
        Ok(shades(cells, shown, side, &self.colors).chunks(2 * width).map(line).collect())
    }

    fn line(&self, glyphs: impl Iterator<Item = Glyph>) -> String {
        let (mut line, mut pen) = (String::new(), None);
        for (letter, colors) in glyphs {
            if self.ink != Ink::None && pen.replace(colors) != Some(colors) {
                self.set_pen(&mut line, 38, colors[0]);
                self.set_pen(&mut line, 48, colors[1]);
            }
            line.push(letter);
        }
        line + if pen.is_some() { "\x1b[0m" } else { "" }
    }

    fn symbol(&self, state: u8) -> Glyph {
        let (state, background) = (usize::from(state), self.colors[0]);
        let color = if state == 0 { palette::blend(background, [0x80; 3], 1, 2) } else { self.colors[state] };
        (self.symbols[state], [color, background])
    }

    fn halves(&self, halves: [Option<Color>; 2]) -> Glyph {
        let letter = match halves.map(|color| color.is_some()) {
            _ if self.ink != Ink::None => '▀',
            [true, true] => '█',
            [true, false] => '▀',
            [false, true] => '▄',
            [false, false] => ' ',
        };
        (letter, halves.map(|color| color.unwrap_or(self.colors[0])))
    }

    fn set_pen(&self, line: &mut String, layer: u8, color @ [red, green, blue]: Color) {
        // Writing to a string can't fail.
        let _ = match self.ink {
            Ink::TrueColor => write!(line, "\x1b[{layer};2;{red};{green};{blue}m"),
            _ => {
                let level =
                    |channel: u8| if channel < 48 { 0 } else { (channel.saturating_sub(35) / 40).max(1) };
                write!(
                    line,
                    "\x1b[{layer};5;{}m",
                    16 + color.iter().fold(0, |index, &channel| 6 * index + level(channel))
                )
            }
        };
    }
}
