//! Rectangles of the plane.

use super::dense::Point;

/// `rows` by `cols` cells, whose top-left one is at `origin`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub origin: Point,
    pub rows: usize,
    pub cols: usize,
}

impl Rect {
    /// From `origin` up to, but without, the row and the column of `end`.
    pub fn between(origin: Point, end: Point) -> Rect {
        Rect { origin, rows: (end.y - origin.y).max(0) as usize, cols: (end.x - origin.x).max(0) as usize }
    }

    /// The smallest rectangle around `rects`, of which none is empty.
    pub fn around(rects: &[Rect]) -> Option<Rect> {
        let corners = rects.iter().map(|rect| (rect.origin, rect.end()));
        let (origin, end) = corners.reduce(|all, one| (least(all.0, one.0), greatest(all.1, one.1)))?;
        Some(Rect::between(origin, end))
    }

    /// The first column east of it, and the first row south of it.
    pub fn end(self) -> Point {
        self.origin.moved(self.cols as i64, self.rows as i64)
    }

    pub fn is_empty(self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    pub fn area(self) -> u128 {
        self.rows as u128 * self.cols as u128
    }

    /// With `margin` cells more on every side.
    pub fn grown(self, margin: usize) -> Rect {
        let origin = self.origin.moved(-(margin as i64), -(margin as i64));
        Rect { origin, rows: self.rows + 2 * margin, cols: self.cols + 2 * margin }
    }

    /// The smallest rectangle around the cells of both.
    pub fn union(self, other: Rect) -> Rect {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Rect::between(least(self.origin, other.origin), greatest(self.end(), other.end()))
    }

    pub fn intersection(self, other: Rect) -> Rect {
        Rect::between(greatest(self.origin, other.origin), least(self.end(), other.end()))
    }
}

fn least(one: Point, other: Point) -> Point {
    Point { x: one.x.min(other.x), y: one.y.min(other.y) }
}

fn greatest(one: Point, other: Point) -> Point {
    Point { x: one.x.max(other.x), y: one.y.max(other.y) }
}
