//! How the edges of a bounded grid are joined. The surfaces are Golly's.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Two opposite edges of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EdgePair {
    TopAndBottom,
    LeftAndRight,
}

/// What lies beyond the grid.
///
/// Only `dead` and `wrap` can be deserialized, as a rule file may name no others. See [`any_edges`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    /// A neighbour off the grid is in state 0.
    #[default]
    Dead,
    /// The grid is a torus.
    Wrap,
    /// A torus on which going out by the bottom or right edge of the `shifted` pair also moves `shift`
    /// cells east or south. `:T8+2,5` shifts the top and bottom, and `:T8,5+2` the left and right.
    #[serde(skip_deserializing)]
    ShiftedTorus { shifted: EdgePair, shift: i64 },
    /// A torus whose `twisted` pair is joined in reverse: the top and bottom in `:K8*,5`. A `shift`
    /// moves them by one cell, if their length is even.
    #[serde(skip_deserializing)]
    KleinBottle { twisted: EdgePair, shift: bool },
    /// Both pairs are joined in reverse.
    #[serde(skip_deserializing)]
    CrossSurface,
    /// The top edge is joined to the left, and the bottom to the right. The grid must be square.
    #[serde(skip_deserializing)]
    Sphere,
}

/// For `#[serde(with = "any_edges")]`: reads and writes every kind of [`Edges`].
pub mod any_edges {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{EdgePair, Edges};

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Edges", rename_all = "lowercase")]
    enum AnyEdges {
        Dead,
        Wrap,
        ShiftedTorus { shifted: EdgePair, shift: i64 },
        KleinBottle { twisted: EdgePair, shift: bool },
        CrossSurface,
        Sphere,
    }

    pub fn serialize<S: Serializer>(edges: &Edges, serializer: S) -> Result<S::Ok, S::Error> {
        AnyEdges::serialize(edges, serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Edges, D::Error> {
        AnyEdges::deserialize(deserializer)
    }
}

/// The name, and all that tells these edges from others of that name.
impl fmt::Display for Edges {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (pair, shift) = match *self {
            Edges::ShiftedTorus { shifted, shift } => (shifted, shift),
            Edges::KleinBottle { twisted, shift } => (twisted, shift.into()),
            _ => return out.write_str(self.name()),
        };
        let pair = if pair == EdgePair::TopAndBottom { "top and bottom" } else { "left and right" };
        write!(out, "{}, {pair} {shift:+}", self.name())
    }
}

impl Edges {
    pub fn name(self) -> &'static str {
        match self {
            Edges::Dead => "dead",
            Edges::Wrap => "wrap",
            Edges::ShiftedTorus { .. } => "shifted-torus",
            Edges::KleinBottle { .. } => "klein-bottle",
            Edges::CrossSurface => "cross-surface",
            Edges::Sphere => "sphere",
        }
    }

    /// Whether any edges are joined with a shift or a turn.
    pub fn is_twisted(self) -> bool {
        !matches!(self, Edges::Dead | Edges::Wrap)
    }

    /// Whether a step off the left or right edge leads to another row. Halos can't serve that, so the
    /// grid must be one band.
    pub fn joins_distant_rows(self) -> bool {
        match self {
            Edges::Dead | Edges::Wrap => false,
            Edges::ShiftedTorus { shifted: pair, .. } | Edges::KleinBottle { twisted: pair, .. } => {
                pair == EdgePair::LeftAndRight
            }
            Edges::CrossSurface | Edges::Sphere => true,
        }
    }

    /// Whether the first band and the last exchange halos.
    pub fn makes_a_ring(self) -> bool {
        self != Edges::Dead && !self.joins_distant_rows()
    }

    /// Whether a rule of this radius can run. Twisted edges are defined only one cell deep.
    pub fn allows_radius(self, radius: usize) -> bool {
        radius <= 1 || !self.is_twisted()
    }

    /// Whether a grid of this size can have these edges.
    pub fn allows_size(self, rows: usize, cols: usize) -> bool {
        self != Edges::Sphere || rows == cols
    }

    /// The cell that shows at `row`, `col`, which may lie off a grid of `rows` by `cols`. `None` beyond a
    /// dead edge. The size and the distance must be ones that the edges allow.
    #[inline]
    pub fn locate(self, rows: usize, cols: usize, row: isize, col: isize) -> Option<(usize, usize)> {
        let is_inside = (0..rows as isize).contains(&row) && (0..cols as isize).contains(&col);
        if is_inside { Some((row as usize, col as usize)) } else { self.locate_outside(rows, cols, row, col) }
    }

    #[cold]
    fn locate_outside(self, rows: usize, cols: usize, row: isize, col: isize) -> Option<(usize, usize)> {
        use EdgePair::{LeftAndRight, TopAndBottom};
        let (height, width, y, x) = (rows as i64, cols as i64, row as i64, col as i64);
        let (off_y, off_x) = (!(0..height).contains(&y), !(0..width).contains(&x));
        let reverse = |at: i64, len: i64, shift: bool| len - 1 - at - i64::from(shift && len % 2 == 0);
        let (y, x) = match self {
            Edges::Dead => return None,
            Edges::ShiftedTorus { shifted: TopAndBottom, shift } => {
                (y, x + shift % width * y.div_euclid(height))
            }
            Edges::ShiftedTorus { shifted: LeftAndRight, shift } => {
                (y + shift % height * x.div_euclid(width), x)
            }
            Edges::KleinBottle { twisted: TopAndBottom, shift } if off_y => (y, reverse(x, width, shift)),
            Edges::KleinBottle { twisted: LeftAndRight, shift } if off_x => (reverse(y, height, shift), x),
            Edges::Wrap | Edges::KleinBottle { .. } => (y, x),
            Edges::CrossSurface | Edges::Sphere if off_y && off_x => {
                (y.clamp(0, height - 1), x.clamp(0, width - 1))
            }
            Edges::CrossSurface if off_y => (y, reverse(x, width, false)),
            Edges::CrossSurface => (reverse(y, height, false), x),
            Edges::Sphere => (x.clamp(0, width - 1), y.clamp(0, height - 1)),
        };
        Some((y.rem_euclid(height) as usize, x.rem_euclid(width) as usize))
    }
}
