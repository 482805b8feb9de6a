//! The part of the grid or the plane that is on the screen.

use sim_model::grid::{FARTHEST, Point, Rect};

use crate::board::{around, middle};

/// Beyond this zoom, the cells on a wide screen would overflow a coordinate.
const FARTHEST_ZOOM: u32 = 44;

/// Where the screen looks, and how much it takes in.
#[derive(Clone, Copy)]
pub struct Viewport {
    /// At 0, a character is one cell's symbol. From 1 on, half a character is a square of 1, 2, 4, ... cells a side.
    pub zoom: u32,
    pub middle: Point,
    /// How many lines the screen has for the picture.
    pub screen_lines: usize,
    /// How many characters fit in a line.
    pub screen_width: usize,
    /// Where the grid lies, if it is bounded. The view never leaves it.
    pub area: Option<Rect>,
}

impl Viewport {
    /// How many rows of cells one character shows.
    fn rows_a_character(self) -> usize {
        1 << self.zoom
    }

    /// How many columns of cells one character shows.
    pub fn cols_a_character(self) -> usize {
        if self.zoom == 0 { 1 } else { 1 << (self.zoom - 1) }
    }

    /// How many rows of cells there is room for.
    fn most_rows(self) -> usize {
        self.screen_lines * self.rows_a_character()
    }

    fn most_cols(self) -> usize {
        self.screen_width * self.cols_a_character()
    }

    /// The cells that are on the screen.
    pub fn shown(self) -> Rect {
        let Some(area) = self.area else { return around(self.middle, self.most_rows(), self.most_cols()) };
        let mut shown = around(self.middle, self.most_rows().min(area.rows), self.most_cols().min(area.cols));
        shown.origin.x = shown.origin.x.clamp(area.origin.x, area.end().x - shown.cols as i64);
        shown.origin.y = shown.origin.y.clamp(area.origin.y, area.end().y - shown.rows as i64);
        shown
    }

    /// How many characters a line of the picture has.
    pub fn width(self) -> usize {
        self.shown().cols.div_ceil(self.cols_a_character())
    }

    pub fn shows_all(self, rect: Rect) -> bool {
        self.shown().union(rect) == self.shown()
    }

    pub fn can_zoom_out(self) -> bool {
        self.zoom < FARTHEST_ZOOM
    }

    /// Zooms out as far as `subject` needs.
    pub fn zoom_to(&mut self, subject: Rect) {
        // Symbols are easier to read than half blocks, so they stay while three quarters of each side fit.
        self.zoom = 0;
        if self.has_room_for(subject.rows - subject.rows / 4, subject.cols - subject.cols / 4) {
            return;
        }
        self.zoom = 1;
        while !self.has_room_for(subject.rows, subject.cols) && self.can_zoom_out() {
            self.zoom += 1;
        }
    }

    fn has_room_for(self, rows: usize, cols: usize) -> bool {
        rows <= self.most_rows() && cols <= self.most_cols()
    }

    /// Jumps to `subject` if that has left the view. Until then it stays put, so that a spaceship is seen to move.
    pub fn follow(&mut self, subject: Rect) {
        if !self.shows_all(subject) {
            self.middle = middle(subject);
        }
    }

    /// Moves by so many quarters of the screen.
    pub fn pan(&mut self, south: i64, east: i64) {
        let from = middle(self.shown());
        let x = from.x + east * self.most_cols().div_ceil(4) as i64;
        let y = from.y + south * self.most_rows().div_ceil(4) as i64;
        self.middle = Point { x: x.clamp(-FARTHEST, FARTHEST), y: y.clamp(-FARTHEST, FARTHEST) };
    }
}
