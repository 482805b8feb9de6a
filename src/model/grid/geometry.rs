//! Points and rectangles of the plane.

/// The largest coordinate. It is so far out that no pattern gets there, and so far in that no sum overflows.
pub const FARTHEST: i64 = 1 << 61;

/// A place on the plane. `x` grows to the east, and `y` to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    /// The top-left cell of a rectangle that is centred on the origin, as Golly has it.
    pub fn centring(rows: usize, cols: usize) -> Point {
        Point { x: -((cols / 2) as i64), y: -((rows / 2) as i64) }
    }

    /// The point that lies so many cells to the `east` and the `south` of this one.
    #[inline]
    pub fn moved(self, east: i64, south: i64) -> Point {
        Point { x: self.x + east, y: self.y + south }
    }

    /// The top-left corner of the rectangle that two points span.
    #[inline]
    fn top_left(self, other: Point) -> Point {
        Point { x: self.x.min(other.x), y: self.y.min(other.y) }
    }

    /// The bottom-right corner of the rectangle that two points span.
    #[inline]
    fn bottom_right(self, other: Point) -> Point {
        Point { x: self.x.max(other.x), y: self.y.max(other.y) }
    }
}

/// A rectangle of `rows` by `cols` cells, whose top-left one is at `origin`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub origin: Point,
    pub rows: usize,
    pub cols: usize,
}

impl Rect {
    /// The rectangle from `origin` up to, but without, the row and the column of `end`.
    #[inline]
    pub fn between(origin: Point, end: Point) -> Rect {
        let rows = (end.y - origin.y).max(0) as usize;
        let cols = (end.x - origin.x).max(0) as usize;
        Rect { origin, rows, cols }
    }

    /// The smallest rectangle around `rects`, if there are any. None of them may be empty.
    pub fn around(rects: &[Rect]) -> Option<Rect> {
        let (first, others) = rects.split_first()?;
        let mut origin = first.origin;
        let mut end = first.end();
        for rect in others {
            origin = origin.top_left(rect.origin);
            end = end.bottom_right(rect.end());
        }
        Some(Rect::between(origin, end))
    }

    /// The point just beyond its bottom-right cell: the first column east of it, and the first row south of it.
    #[inline]
    pub fn end(self) -> Point {
        self.origin.moved(self.cols as i64, self.rows as i64)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    /// How many cells it has.
    #[inline]
    pub fn area(self) -> u128 {
        self.rows as u128 * self.cols as u128
    }

    /// The rectangle with `margin` cells more on every side.
    #[inline]
    pub fn grown(self, margin: usize) -> Rect {
        let origin = self.origin.moved(-(margin as i64), -(margin as i64));
        Rect { origin, rows: self.rows + 2 * margin, cols: self.cols + 2 * margin }
    }

    /// The smallest rectangle around the cells of both.
    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        if self.is_empty() {
            return other;
        }
        if other.is_empty() {
            return self;
        }
        Rect::between(self.origin.top_left(other.origin), self.end().bottom_right(other.end()))
    }

    /// The cells that lie in both.
    #[inline]
    pub fn intersection(self, other: Rect) -> Rect {
        Rect::between(self.origin.bottom_right(other.origin), self.end().top_left(other.end()))
    }
}
