//! The part of the grid or the plane that is on the screen.

use sim_io::picture::aligned_to_nodes;
use sim_model::grid::quadtree::LEAF_SIDE;
use sim_model::grid::{Point, Rect};

use crate::board::middle;

/// At this zoom the whole plane is five dots across.
const FARTHEST_ZOOM: u32 = 61;

/// Where the screen looks, and how much it takes in. The picture is made of *dots*, which are squares of cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    /// At 0, a dot is one cell's symbol. From 1 on, it is half a character, and has 1, 2, 4, ... cells a side.
    pub zoom: u32,
    pub middle: Point,
    /// How many lines the screen has for the picture.
    pub screen_lines: usize,
    /// How many characters fit in a line.
    pub screen_width: usize,
    /// All the cells that there are. The view never leaves them.
    pub limits: Rect,
}

impl Viewport {
    /// How many rows and columns of cells a dot has.
    pub fn dot_side(self) -> usize {
        1 << self.zoom.saturating_sub(1)
    }

    /// How many rows of dots there is room for.
    fn dots_down(self) -> usize {
        if self.zoom == 0 { self.screen_lines } else { 2 * self.screen_lines }
    }

    /// The cells that are on the screen.
    pub fn shown(self) -> Rect {
        let side = self.dot_side();
        // Dots that line up with the nodes of the quadtree are drawn without a look at their cells.
        let corner =
            if side < LEAF_SIDE { self.limits.origin } else { aligned_to_nodes(self.limits.origin, side) };
        let all = Rect::between(corner, self.limits.end());
        let middle = self.nearest_cell(self.middle);
        let (east, cols) = shown_span(all.cols, (middle.x - corner.x) as usize, self.screen_width, side);
        let (south, rows) = shown_span(all.rows, (middle.y - corner.y) as usize, self.dots_down(), side);
        Rect { origin: corner.moved(east as i64, south as i64), rows, cols }
    }

    /// The cell within the limits that is nearest to `point`.
    pub fn nearest_cell(self, point: Point) -> Point {
        let first = self.limits.origin;
        let last = self.limits.end().moved(-1, -1);
        Point { x: point.x.clamp(first.x, last.x), y: point.y.clamp(first.y, last.y) }
    }

    /// How many characters a line of the picture has.
    pub fn width(self) -> usize {
        self.shown().cols.div_ceil(self.dot_side())
    }

    pub fn shows_all(self, rect: Rect) -> bool {
        self.shown().union(rect.intersection(self.limits)) == self.shown()
    }

    /// Beyond the step from symbols to half blocks, it zooms out only while there is more to see.
    pub fn can_zoom_out(self) -> bool {
        self.zoom == 0 || (self.zoom < FARTHEST_ZOOM && !self.shows_all(self.limits))
    }

    /// Zooms out as far as `subject` needs.
    pub fn zoom_to(&mut self, subject: Rect) {
        // Symbols are easier to read than half blocks, so they stay while three quarters of each side fit.
        if subject.rows - subject.rows / 4 <= self.screen_lines
            && subject.cols - subject.cols / 4 <= self.screen_width
        {
            self.zoom = 0;
            return;
        }
        let mut centred = Viewport { zoom: 1, middle: middle(subject), ..*self };
        while !centred.shows_all(subject) && centred.can_zoom_out() {
            centred.zoom += 1;
        }
        self.zoom = centred.zoom;
    }

    /// Jumps to `subject` if that has left the view. Until then it stays put, so that a spaceship is seen to move.
    pub fn follow(&mut self, subject: Rect) {
        if !self.shows_all(subject) {
            self.middle = middle(subject);
        }
    }

    /// Moves by a quarter of the screen, if there is more to see along that axis. `south` and `east` are -1, 0 or 1.
    pub fn pan(&mut self, south: i64, east: i64) {
        let shown = self.shown();
        let side = self.dot_side();
        let quarter_of = |cells: usize| cells.div_ceil(4).next_multiple_of(side) as i64;
        if east != 0 && shown.cols < self.limits.cols {
            self.middle.x = middle(shown).x + east * quarter_of(shown.cols);
        }
        if south != 0 && shown.rows < self.limits.rows {
            self.middle.y = middle(shown).y + south * quarter_of(shown.rows);
        }
        self.middle = self.nearest_cell(self.middle);
    }

    /// Moves just far enough to show `cell`, when each dot is one cell.
    pub fn scroll_to(&mut self, cell: Point) {
        let shown = self.shown();
        let nearest_shown = Viewport { limits: shown, ..*self }.nearest_cell(cell);
        self.middle = middle(shown).moved(cell.x - nearest_shown.x, cell.y - nearest_shown.y);
    }
}

/// Along an axis of so many `cells`: the first that is shown and how many are, if there is `room` for so many dots
/// around the cell `middle`. It counts in dots, as the cells of a whole screen could overflow.
fn shown_span(cells: usize, middle: usize, room: usize, dot_side: usize) -> (usize, usize) {
    let all_dots = cells.div_ceil(dot_side);
    let dots = room.min(all_dots);
    let first_dot = (middle / dot_side).saturating_sub(dots / 2).min(all_dots - dots);
    let first = first_dot * dot_side;
    (first, (dots * dot_side).min(cells - first))
}
