//! The suffix of a rule string that gives the grid, such as `:T40,30`.

use std::fmt;

use sim_model::grid::LONGEST_SIDE;
use sim_model::{EdgePair, Topology};

const FORM: &str = "a suffix is :Pwidth,height for dead edges, or the same with T for a torus, K for a Klein \
                    bottle or C for a cross-surface, or :Sside for a sphere";

/// A side of 0 is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub rows: usize,
    pub cols: usize,
    pub edges: Topology,
}

/// The length of a pair of edges, and how they are joined: `40`, `40+3` or `40*+1`.
#[derive(Clone, Copy)]
struct Side {
    len: usize,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Side, String> {
        let (len, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift = if shift.is_empty() { 0 } else { shift.parse().map_err(|_| FORM)? };
        let untwisted = len.strip_suffix('*');
        match untwisted.unwrap_or(len).parse::<u128>() {
            Ok(len) if len <= LONGEST_SIDE as u128 => {
                Ok(Side { len: len as usize, is_twisted: untwisted.is_some(), shift })
            }
            Ok(len) => Err(format!("{len} is past the limit of {LONGEST_SIDE} rows or columns")),
            Err(_) => Err(FORM.into()),
        }
    }
}

impl Bound {
    /// Parts a rule from its suffix. The error is the cause alone.
    pub fn split(text: &str) -> Result<(&str, Option<Bound>), String> {
        match text.split_once(':') {
            Some((rule, suffix)) => Ok((rule, Some(Bound::parse(suffix.trim())?))),
            None => Ok((text, None)),
        }
    }

    pub fn topology(self) -> Topology {
        match self {
            Bound { rows: 0, cols: 0, .. } => Topology::Plane,
            Bound { rows, cols, edges } if rows == 0 || cols == 0 => {
                Topology::Strip { wraps: edges == Topology::Wrap, rows, cols }
            }
            Bound { edges, .. } => edges,
        }
    }

    fn parse(suffix: &str) -> Result<Bound, String> {
        let (kind, sides) = suffix.split_at_checked(1).ok_or(FORM)?;
        let (width, height) = match sides.split_once(',') {
            Some((width, height)) => (Side::parse(width.trim())?, Side::parse(height.trim())?),
            None => {
                let width = Side::parse(sides.trim())?;
                (width, Side { is_twisted: false, shift: 0, ..width })
            }
        };
        let edges = edges(kind.as_bytes()[0].to_ascii_uppercase(), width, height)?;
        Ok(Bound { rows: height.len, cols: width.len, edges })
    }
}

fn edges(kind: u8, width: Side, height: Side) -> Result<Topology, &'static str> {
    let is_finite = width.len > 0 && height.len > 0;
    let is_twisted = width.is_twisted || height.is_twisted;
    let is_shifted = width.shift != 0 || height.shift != 0;
    // The pair that a shift or a twist belongs to, and the other pair.
    let (pair, side, other) = if width.is_twisted || kind == b'T' && width.shift != 0 {
        (EdgePair::TopAndBottom, width, height)
    } else {
        (EdgePair::LeftAndRight, height, width)
    };
    match kind {
        b'P' | b'T' | b'C' | b'S' if is_twisted => Err("only a Klein bottle (:K) has a twist (`*`)"),
        b'P' | b'C' | b'S' if is_shifted => Err("only a torus (:T) or a Klein bottle (:K) has a shift"),
        b'K' | b'C' | b'S' if !is_finite => Err("only :P and :T may have an infinite side (0)"),
        b'P' => Ok(Topology::Dead),
        b'T' if !is_shifted => Ok(Topology::Wrap),
        b'T' if !is_finite => Err("a tube (a side of 0) has no shift"),
        b'T' if other.shift != 0 => Err("a torus has a shift on one side at most"),
        b'T' => Ok(match side.shift % side.len as i64 {
            0 => Topology::Wrap,
            shift => Topology::ShiftedTorus { shifted: pair, shift },
        }),
        b'K' if other.is_twisted => {
            Err("a Klein bottle has one twist (`*`); with two it is a cross-surface (:C)")
        }
        b'K' if other.shift != 0 => Err("a Klein bottle's shift goes on its twisted side, as in :K40*+1,30"),
        b'K' => Ok(Topology::KleinBottle { twisted: pair, shift: is_shifted && side.len % 2 == 0 }),
        b'C' => Ok(Topology::CrossSurface),
        b'S' if width.len == height.len => Ok(Topology::Sphere),
        b'S' => Err("a sphere is square: give one side, as in :S40"),
        _ => Err(FORM),
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Bound { rows, cols, edges } = *self;
        let (kind, pair, mark) = match edges {
            Topology::Dead | Topology::Plane | Topology::Strip { wraps: false, .. } => {
                return write!(out, ":P{cols},{rows}");
            }
            Topology::Wrap | Topology::Strip { wraps: true, .. } => return write!(out, ":T{cols},{rows}"),
            Topology::CrossSurface => return write!(out, ":C{cols},{rows}"),
            Topology::Sphere => return write!(out, ":S{cols}"),
            Topology::ShiftedTorus { shifted, shift } => ('T', shifted, format!("{shift:+}")),
            Topology::KleinBottle { twisted, shift } => {
                ('K', twisted, if shift { "*+1" } else { "*" }.into())
            }
        };
        match pair {
            EdgePair::TopAndBottom => write!(out, ":{kind}{cols}{mark},{rows}"),
            EdgePair::LeftAndRight => write!(out, ":{kind}{cols},{rows}{mark}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_torus_has_no_twist() {
        for text in ["B3/S23:T4+1,6*", "B3/S23:T4*,6+1"] {
            assert_eq!(Bound::split(text), Err("only a Klein bottle (:K) has a twist (`*`)".into()));
        }
    }
}
