//! Draws a part of the grid as lines of terminal text.

use std::fmt::Write;

use crate::grid::Grid;
use crate::view::palette::{self, Color};

/// The part of the grid that is on the screen.
#[derive(Clone, Copy, Default)]
pub struct Viewport {
    /// 0 shows a cell as its symbol. From 1 on, half a character shows 1, 2, 4, ... cells a side.
    pub zoom: u32,
    /// The row and column in the middle.
    pub middle: (usize, usize),
    /// In lines and characters.
    pub size: (usize, usize),
}

impl Viewport {
    /// The rows and columns of cells in one character.
    pub fn cells_a_character(self) -> (usize, usize) {
        if self.zoom == 0 { (1, 1) } else { (1 << self.zoom, 1 << (self.zoom - 1)) }
    }

    /// The rows and columns of cells that there is room for.
    pub fn capacity(self) -> (usize, usize) {
        let (rows, cols) = self.cells_a_character();
        (self.size.0 * rows, self.size.1 * cols)
    }

    pub fn shows_all(self, grid: &Grid) -> bool {
        grid.rows <= self.capacity().0 && grid.cols <= self.capacity().1
    }

    /// The top-left cell. The view never leaves the grid.
    pub fn corner(self, grid: &Grid) -> (usize, usize) {
        let start = |middle: usize, room: usize, len: usize| {
            middle.saturating_sub(room / 2).min(len.saturating_sub(room))
        };
        (
            start(self.middle.0, self.capacity().0, grid.rows),
            start(self.middle.1, self.capacity().1, grid.cols),
        )
    }

    /// Moves by quarters of the screen.
    pub fn pan(&mut self, grid: &Grid, south: isize, east: isize) {
        let (corner, room) = (self.corner(grid), self.capacity());
        let moved = |start: usize, room: usize, len: usize, by: isize| {
            (start + room.min(len) / 2).saturating_add_signed(by * room.div_ceil(4) as isize)
        };
        self.middle = (moved(corner.0, room.0, grid.rows, south), moved(corner.1, room.1, grid.cols, east));
    }
}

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

impl Painter {
    pub fn lines(&self, grid: &Grid, view: Viewport) -> Vec<String> {
        let ((top, left), (down, across)) = (view.corner(grid), view.cells_a_character());
        let line = |row| {
            let (mut line, mut pen) = (String::new(), None);
            for col in (left..grid.cols).step_by(across).take(view.size.1) {
                let (glyph, colors) = if view.zoom == 0 {
                    self.symbol(grid.row(row)[col])
                } else {
                    self.halves(grid, row, col, across)
                };
                if self.ink != Ink::None && pen.replace(colors) != Some(colors) {
                    self.set_pen(&mut line, 38, colors[0]);
                    self.set_pen(&mut line, 48, colors[1]);
                }
                line.push(glyph);
            }
            line + if pen.is_some() { "\x1b[0m" } else { "" }
        };
        (top..grid.rows).step_by(down).take(view.size.0).map(line).collect()
    }

    /// A character, with its foreground and background.
    fn symbol(&self, state: u8) -> (char, [Color; 2]) {
        let (state, background) = (usize::from(state), self.colors[0]);
        let color = if state == 0 { palette::blend(background, [0x80; 3], 1, 2) } else { self.colors[state] };
        (self.symbols[state], [color, background])
    }

    fn halves(&self, grid: &Grid, row: usize, col: usize, side: usize) -> (char, [Color; 2]) {
        let halves = [row, row + side].map(|row| self.square(grid, row, col, side));
        let glyph = match halves.map(|color| color.is_some()) {
            _ if self.ink != Ink::None => '▀',
            [true, true] => '█',
            [true, false] => '▀',
            [false, true] => '▄',
            [false, false] => ' ',
        };
        (glyph, halves.map(|color| color.unwrap_or(self.colors[0])))
    }

    /// The colour of a square of cells, unless all are dead. A few live cells count for more than
    /// their share, or a glider would vanish.
    fn square(&self, grid: &Grid, top: usize, left: usize, side: usize) -> Option<Color> {
        let (mut sum, mut live) = ([0; 3], 0);
        for row in top..grid.rows.min(top + side) {
            for &state in grid.row(row)[left..grid.cols.min(left + side)].iter().filter(|&&state| state != 0)
            {
                sum.iter_mut()
                    .zip(self.colors[usize::from(state)])
                    .for_each(|(sum, channel)| *sum += usize::from(channel));
                live += 1usize;
            }
        }
        (live > 0).then(|| {
            palette::blend(
                self.colors[0],
                sum.map(|sum| (sum / live) as u8),
                live.isqrt().max(side / 4),
                side,
            )
        })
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
