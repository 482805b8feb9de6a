//! The neighbourhoods of a rule table, and the symmetries that each can have.

use sim_model::transition::Cell::{self, *};

/// The neighbours that a line of a table lists after the centre.
pub struct Layout {
    pub name: &'static str,
    pub ring: &'static [Cell],
    /// Besides `none` and `permute`.
    symmetries: &'static [(&'static str, Symmetry)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symmetry {
    /// The ring in so many evenly spaced rotations, and perhaps their mirror images.
    Turns { rotations: usize, reflects: bool },
    /// The neighbours in any order.
    Permute,
}

const fn rotate(rotations: usize) -> Symmetry {
    Symmetry::Turns { rotations, reflects: false }
}

const fn reflect(rotations: usize) -> Symmetry {
    Symmetry::Turns { rotations, reflects: true }
}

pub const LAYOUTS: [Layout; 4] = [
    Layout {
        name: "Moore",
        ring: &[North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest],
        symmetries: &[
            ("rotate4", rotate(4)),
            ("rotate8", rotate(8)),
            ("rotate4reflect", reflect(4)),
            ("rotate8reflect", reflect(8)),
            ("reflect_horizontal", reflect(1)),
        ],
    },
    Layout {
        name: "vonNeumann",
        ring: &[North, East, South, West],
        symmetries: &[
            ("rotate4", rotate(4)),
            ("rotate4reflect", reflect(4)),
            ("reflect_horizontal", reflect(1)),
        ],
    },
    Layout {
        name: "hexagonal",
        ring: &[North, East, SouthEast, South, West, NorthWest],
        symmetries: &[
            ("rotate2", rotate(2)),
            ("rotate3", rotate(3)),
            ("rotate6", rotate(6)),
            ("rotate6reflect", reflect(6)),
        ],
    },
    Layout { name: "oneDimensional", ring: &[West, East], symmetries: &[("reflect", rotate(2))] },
];

impl Layout {
    pub fn symmetries(&self) -> impl Iterator<Item = (&'static str, Symmetry)> {
        let own = self.symmetries.iter().copied();
        [("none", rotate(1))].into_iter().chain(own).chain([("permute", Symmetry::Permute)])
    }
}

/// `ring` in each of its rotations and reflections, without repeats. A reflection keeps the first in place.
pub fn turned<T: Copy + Ord>(ring: &[T], rotations: usize, reflects: bool) -> Vec<Vec<T>> {
    let len = ring.len();
    let mut rings = Vec::new();
    for start in (0..len).step_by(len / rotations) {
        rings.push((0..len).map(|at| ring[(start + at) % len]).collect());
        if reflects {
            rings.push((0..len).map(|at| ring[(start + len - at) % len]).collect());
        }
    }
    rings.sort_unstable();
    rings.dedup();
    rings
}
