//! What lies beyond the grid. The surfaces are Golly's.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Two opposite edges of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EdgePair {
    TopAndBottom,
    LeftAndRight,
}

/// What lies beyond the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topology {
    /// A neighbour off the grid is in state 0.
    #[default]
    Dead,
    /// The grid is a torus.
    Wrap,
    /// A torus on which going out by the bottom or right edge of the `shifted` pair also moves `shift`
    /// cells east or south. `:T8+2,5` shifts the top and bottom, and `:T8,5+2` the left and right.
    ShiftedTorus { shifted: EdgePair, shift: i64 },
    /// A torus whose `twisted` pair is joined in reverse: the top and bottom in `:K8*,5`. A `shift`
    /// moves them by one cell, if their length is even.
    KleinBottle { twisted: EdgePair, shift: bool },
    /// Both pairs are joined in reverse.
    CrossSurface,
    /// The top edge is joined to the left, and the bottom to the right. The grid must be square.
    Sphere,
    /// The infinite plane. The grid is then the live cells' bounding box.
    Plane,
    /// Infinite along the side that is 0, and centred on the origin along the other. If it `wraps`, it is a tube.
    Strip { wraps: bool, rows: usize, cols: usize },
}

/// The name, and all that tells these edges from others of that name.
impl fmt::Display for Topology {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (pair, shift) = match *self {
            Topology::ShiftedTorus { shifted, shift } => (shifted, shift),
            Topology::KleinBottle { twisted, shift } => (twisted, shift.into()),
            _ => return out.write_str(self.name()),
        };
        let pair = if pair == EdgePair::TopAndBottom { "top and bottom" } else { "left and right" };
        write!(out, "{}, {pair} {shift:+}", self.name())
    }
}

impl Topology {
    /// Those that `--edges` can name. The others come from a rule's suffix.
    pub const CHOICES: [Topology; 3] = [Topology::Dead, Topology::Wrap, Topology::Plane];

    pub fn name(self) -> &'static str {
        match self {
            Topology::Dead => "dead",
            Topology::Wrap => "wrap",
            Topology::ShiftedTorus { .. } => "shifted-torus",
            Topology::KleinBottle { .. } => "klein-bottle",
            Topology::CrossSurface => "cross-surface",
            Topology::Sphere => "sphere",
            Topology::Plane => "unbounded",
            Topology::Strip { wraps: false, .. } => "strip",
            Topology::Strip { wraps: true, .. } => "tube",
        }
    }

    pub fn is_bounded(self) -> bool {
        !matches!(self, Topology::Plane | Topology::Strip { .. })
    }

    /// The topology of a bounded grid that can stand for this one, as long as the pattern fits in it.
    pub fn as_bounded(self) -> Topology {
        match self {
            Topology::Plane | Topology::Strip { wraps: false, .. } => Topology::Dead,
            Topology::Strip { wraps: true, .. } => Topology::Wrap,
            bounded => bounded,
        }
    }

    /// Whether any edges are joined with a shift or a turn.
    pub fn is_twisted(self) -> bool {
        !matches!(self.as_bounded(), Topology::Dead | Topology::Wrap)
    }

    /// Whether a step off the left or right edge leads to another row. Halos can't serve that, so the
    /// grid must be one band.
    pub fn joins_distant_rows(self) -> bool {
        match self {
            Topology::Dead | Topology::Wrap | Topology::Plane | Topology::Strip { .. } => false,
            Topology::ShiftedTorus { shifted: pair, .. } | Topology::KleinBottle { twisted: pair, .. } => {
                pair == EdgePair::LeftAndRight
            }
            Topology::CrossSurface | Topology::Sphere => true,
        }
    }

    /// Whether the first band and the last exchange halos.
    pub fn makes_a_ring(self) -> bool {
        self.as_bounded() != Topology::Dead && !self.joins_distant_rows()
    }

    /// Whether a rule of this radius can run. Twisted edges are defined only one cell deep.
    pub fn allows_radius(self, radius: usize) -> bool {
        radius <= 1 || !self.is_twisted()
    }

    /// Whether a grid of this size can have these edges.
    pub fn allows_size(self, rows: usize, cols: usize) -> bool {
        self != Topology::Sphere || rows == cols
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
            Topology::Dead | Topology::Plane | Topology::Strip { wraps: false, .. } => return None,
            Topology::ShiftedTorus { shifted: TopAndBottom, shift } => {
                (y, x + shift % width * y.div_euclid(height))
            }
            Topology::ShiftedTorus { shifted: LeftAndRight, shift } => {
                (y + shift % height * x.div_euclid(width), x)
            }
            Topology::KleinBottle { twisted: TopAndBottom, shift } if off_y => (y, reverse(x, width, shift)),
            Topology::KleinBottle { twisted: LeftAndRight, shift } if off_x => (reverse(y, height, shift), x),
            Topology::Wrap | Topology::KleinBottle { .. } | Topology::Strip { wraps: true, .. } => (y, x),
            Topology::CrossSurface | Topology::Sphere if off_y && off_x => {
                (y.clamp(0, height - 1), x.clamp(0, width - 1))
            }
            Topology::CrossSurface if off_y => (y, reverse(x, width, false)),
            Topology::CrossSurface => (reverse(y, height, false), x),
            Topology::Sphere => (x.clamp(0, width - 1), y.clamp(0, height - 1)),
        };
        Some((y.rem_euclid(height) as usize, x.rem_euclid(width) as usize))
    }
}
