//! The part of the grid or the plane that is on the screen.

use sim_model::grid::{FARTHEST, Point, Rect};

use crate::board::{around, middle};

/// Beyond this, the cells on a wide screen would overflow a coordinate.
const FARTHEST_ZOOM: u32 = 44;

#[derive(Clone, Copy)]
pub struct Viewport {
    /// 0 shows a cell as its symbol. From 1 on, half a character shows 1, 2, 4, ... cells a side.
    pub zoom: u32,
    pub middle: Point,
    /// In lines and characters.
    pub size: (usize, usize),
    /// A bounded grid, which the view never leaves.
    pub area: Option<Rect>,
}

impl Viewport {
    /// The rows and columns of cells in one character.
    pub fn cells_a_character(self) -> (usize, usize) {
        if self.zoom == 0 { (1, 1) } else { (1 << self.zoom, 1 << (self.zoom - 1)) }
    }

    /// The rows and columns of cells that there is room for.
    fn capacity(self) -> (usize, usize) {
        let (rows, cols) = self.cells_a_character();
        (self.size.0 * rows, self.size.1 * cols)
    }

    pub fn shown(self) -> Rect {
        let (rows, cols) = self.capacity();
        let Some(area) = self.area else { return around(self.middle, rows, cols) };
        let Rect { origin, rows, cols } = around(self.middle, rows.min(area.rows), cols.min(area.cols));
        let last = area.end().moved(-(cols as i64), -(rows as i64));
        let origin =
            Point { x: origin.x.clamp(area.origin.x, last.x), y: origin.y.clamp(area.origin.y, last.y) };
        Rect { origin, rows, cols }
    }

    /// Of a line, in characters.
    pub fn width(self) -> usize {
        self.shown().cols.div_ceil(self.cells_a_character().1)
    }

    pub fn shows_all(self, rect: Rect) -> bool {
        self.shown().union(rect) == self.shown()
    }

    pub fn can_zoom_out(self) -> bool {
        self.zoom < FARTHEST_ZOOM
    }

    /// Zooms out as far as `subject` needs. Symbols are easier to read than half blocks, so they stay
    /// while three quarters of its rows and columns fit.
    pub fn zoom_to(&mut self, subject: Rect) {
        let fits = |view: &Viewport| {
            let needed = |len: usize| if view.zoom == 0 { len - len / 4 } else { len };
            needed(subject.rows) <= view.capacity().0 && needed(subject.cols) <= view.capacity().1
        };
        self.zoom = 0;
        while !fits(self) && self.can_zoom_out() {
            self.zoom += 1;
        }
    }

    /// Stays put while `subject` is in view, so that a spaceship is seen to move.
    pub fn follow(&mut self, subject: Rect) {
        if !self.shows_all(subject) {
            self.middle = middle(subject);
        }
    }

    /// Moves by quarters of the screen.
    pub fn pan(&mut self, south: i64, east: i64) {
        let (from, (rows, cols)) = (middle(self.shown()), self.capacity());
        let moved = |from: i64, by: i64, room: usize| {
            (from + by * room.div_ceil(4) as i64).clamp(-FARTHEST, FARTHEST)
        };
        self.middle = Point { x: moved(from.x, east, cols), y: moved(from.y, south, rows) };
    }
}
