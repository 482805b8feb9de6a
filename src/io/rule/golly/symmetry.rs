//! The neighbourhoods of a rule table, and the symmetries that each can have.
//!
//! A symmetry makes one line of a table stand for several, which have its neighbours in other orders.

use sim_model::transition::Cell::{self, *};

/// A value of the setting `neighborhood:`.
pub struct TableNeighborhood {
    pub name: &'static str,
    /// The neighbours, in the order in which a line lists them after the centre.
    pub ring: &'static [Cell],
    /// The values of `symmetries:` that go with this neighbourhood.
    pub symmetries: &'static [NamedSymmetry],
}

/// A value of the setting `symmetries:`.
pub struct NamedSymmetry {
    pub name: &'static str,
    pub symmetry: Symmetry,
}

/// The orders in which a line's neighbours may stand.
#[derive(Clone, Copy)]
pub enum Symmetry {
    /// The ring in so many evenly spaced `rotations`, and if it `reflects`, their mirror images too.
    Rotate { rotations: usize, reflects: bool },
    /// The neighbours in any order.
    Permute,
}

const fn rotating(name: &'static str, rotations: usize) -> NamedSymmetry {
    NamedSymmetry { name, symmetry: Symmetry::Rotate { rotations, reflects: false } }
}

const fn reflecting(name: &'static str, rotations: usize) -> NamedSymmetry {
    NamedSymmetry { name, symmetry: Symmetry::Rotate { rotations, reflects: true } }
}

const NONE: NamedSymmetry = rotating("none", 1);
const PERMUTE: NamedSymmetry = NamedSymmetry { name: "permute", symmetry: Symmetry::Permute };

pub const NEIGHBORHOODS: [TableNeighborhood; 4] = [
    TableNeighborhood {
        name: "Moore",
        ring: &[North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest],
        symmetries: &[
            NONE,
            rotating("rotate4", 4),
            rotating("rotate8", 8),
            reflecting("rotate4reflect", 4),
            reflecting("rotate8reflect", 8),
            reflecting("reflect_horizontal", 1),
            PERMUTE,
        ],
    },
    TableNeighborhood {
        name: "vonNeumann",
        ring: &[North, East, South, West],
        symmetries: &[
            NONE,
            rotating("rotate4", 4),
            reflecting("rotate4reflect", 4),
            reflecting("reflect_horizontal", 1),
            PERMUTE,
        ],
    },
    TableNeighborhood {
        name: "hexagonal",
        ring: &[North, East, SouthEast, South, West, NorthWest],
        symmetries: &[
            NONE,
            rotating("rotate2", 2),
            rotating("rotate3", 3),
            rotating("rotate6", 6),
            reflecting("rotate6reflect", 6),
            PERMUTE,
        ],
    },
    TableNeighborhood {
        name: "oneDimensional",
        ring: &[West, East],
        // To swap west and east is to rotate a ring of two.
        symmetries: &[NONE, rotating("reflect", 2), PERMUTE],
    },
];

/// `ring` in each of its rotations, and if it `reflects` in their mirror images, sorted and without repeats.
/// A mirror image keeps the first item in place, and runs the other way round.
pub fn rotations_and_reflections<T: Copy + Ord>(ring: &[T], rotations: usize, reflects: bool) -> Vec<Vec<T>> {
    let mut orders = Vec::new();
    for start in (0..ring.len()).step_by(ring.len() / rotations) {
        let mut rotated = ring.to_vec();
        rotated.rotate_left(start);
        if reflects {
            let mut mirrored = rotated.clone();
            mirrored[1..].reverse();
            orders.push(mirrored);
        }
        orders.push(rotated);
    }
    orders.sort_unstable();
    orders.dedup();
    orders
}
