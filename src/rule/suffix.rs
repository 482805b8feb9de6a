//! The suffix of a rule string that gives the grid: `:Pw,h` or `:Tw,h`.

use std::fmt;

use sim_worker::table::Edges;

use crate::grid::LONGEST_SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub rows: usize,
    pub cols: usize,
    pub edges: Edges,
}

impl Bound {
    /// Parts a rule from its suffix. The error is the cause alone.
    pub fn split(text: &str) -> Result<(&str, Option<Bound>), String> {
        match text.split_once(':') {
            Some((rule, suffix)) => Ok((rule, Some(Bound::parse(&suffix.trim().to_ascii_uppercase())?))),
            None => Ok((text, None)),
        }
    }

    fn parse(suffix: &str) -> Result<Bound, String> {
        const FORM: &str = "a suffix is :Pwidth,height for dead edges, or :Twidth,height for a torus";
        let edges = match suffix.chars().next() {
            Some('P') => Edges::Dead,
            Some('T') if suffix.contains(['+', '-']) => return Err("shifted tori are not supported".into()),
            Some('T') => Edges::Wrap,
            Some('K') => return Err("Klein bottle grids are not supported".into()),
            Some('C') => return Err("cross-surface grids are not supported".into()),
            Some('S') => return Err("sphere grids are not supported".into()),
            _ => return Err(FORM.into()),
        };
        let side = |side: &str| match side.trim().parse::<u128>() {
            Ok(0) => Err("half-infinite grids (a side of 0) are not supported".into()),
            Ok(side) if side <= LONGEST_SIDE as u128 => Ok(side as usize),
            Ok(side) => Err(format!("{side} is past the limit of {LONGEST_SIDE} rows or columns")),
            Err(_) => Err(FORM.to_owned()),
        };
        let (cols, rows) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], &suffix[1..]));
        Ok(Bound { cols: side(cols)?, rows: side(rows)?, edges })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, ":{}{},{}", if self.edges == Edges::Wrap { 'T' } else { 'P' }, self.cols, self.rows)
    }
}
