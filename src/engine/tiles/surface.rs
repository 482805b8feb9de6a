//! The plane, or a strip or tube of it: which cell shows at each place.

use sim_model::Topology;
use sim_model::grid::{Point, Rect};

#[derive(Clone, Copy)]
pub struct Surface {
    /// 0 where it is infinite. The finite side is centred on the origin.
    rows: usize,
    cols: usize,
    wraps: bool,
}

impl Surface {
    pub fn of(topology: Topology) -> Surface {
        match topology {
            Topology::Strip { wraps, rows, cols } => Surface { rows, cols, wraps },
            _ => Surface { rows: 0, cols: 0, wraps: false },
        }
    }

    /// Whether `rect` reaches beyond an edge, to cells that stay dead.
    pub fn has_wall_in(self, rect: Rect) -> bool {
        !self.wraps && !self.holds(rect)
    }

    pub fn holds(self, rect: Rect) -> bool {
        rect.is_empty() || self.clip(rect) == rect
    }

    /// The part of `rect` that lies between the edges.
    #[inline]
    pub fn clip(self, rect: Rect) -> Rect {
        if (self.rows, self.cols) == (0, 0) {
            return rect;
        }
        let mut inside =
            Rect { origin: Point::centring(self.rows, self.cols), rows: self.rows, cols: self.cols };
        if self.rows == 0 {
            (inside.origin.y, inside.rows) = (rect.origin.y, rect.rows);
        }
        if self.cols == 0 {
            (inside.origin.x, inside.cols) = (rect.origin.x, rect.cols);
        }
        inside.intersection(rect)
    }

    /// A rectangle that shows the same cells as `rect`, each only once.
    #[inline]
    pub fn trim(self, rect: Rect) -> Rect {
        let once = |len: usize, side: usize| if side == 0 { len } else { len.min(side) };
        match self.wraps {
            true => Rect { rows: once(rect.rows, self.rows), cols: once(rect.cols, self.cols), ..rect },
            false => self.clip(rect),
        }
    }

    /// Tells `visit` each rectangle of cells that shows in `rect`, and where its top-left cell shows.
    pub fn each_piece(self, rect: Rect, mut visit: impl FnMut(Rect, Point)) {
        if !self.wraps {
            let inside = self.clip(rect);
            return if !inside.is_empty() {
                visit(inside, inside.origin)
            };
        }
        for (shown_y, y, rows) in laps(rect.origin.y, rect.rows, self.rows) {
            for (shown_x, x, cols) in laps(rect.origin.x, rect.cols, self.cols) {
                visit(Rect { origin: Point { x, y }, rows, cols }, Point { x: shown_x, y: shown_y });
            }
        }
    }
}

/// `len` places from `start`, cut wherever they go round a ring of `side`: where each piece starts, where
/// that is on the ring, and its length.
fn laps(mut start: i64, mut len: usize, side: usize) -> impl Iterator<Item = (i64, i64, usize)> {
    std::iter::from_fn(move || {
        let (shown, first) = (start, -(side as i64 / 2));
        let (real, piece) = match (start - first).checked_rem_euclid(side as i64) {
            Some(along) => (first + along, len.min(side - along as usize)),
            None => (start, len),
        };
        (start, len) = (start + piece as i64, len - piece);
        (piece > 0).then_some((shown, real, piece))
    })
}
