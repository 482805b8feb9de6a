//! The plane as the reference steps it: a torus so large that nothing goes round, with the true cells.

use sim_model::grid::{Grid, Point};
use sim_model::transition::Transition;
use sim_model::{Reference, Topology};
use sim_test_support::Rng;

#[derive(Clone, Debug)]
pub struct Case {
    pub transition: Transition,
    pub topology: Topology,
    /// As a file stores them.
    pub cells: Grid,
    pub generation: u64,
}

impl Case {
    /// A few small soups, some apart and some touching, anywhere among the tiles and often at an edge.
    pub fn random(rng: &mut Rng, transition: Transition, topology: Topology) -> Case {
        let (mut rows, mut cols) = (1 + rng.below(90), 1 + rng.below(140));
        let mut origin = Point { x: rng.below(300) as i64 - 200, y: rng.below(300) as i64 - 200 };
        match topology {
            Topology::Strip { rows: 0, cols: side, .. } => (cols, origin.x) = (side, -(side as i64 / 2)),
            Topology::Strip { rows: side, .. } => (rows, origin.y) = (side, -(side as i64 / 2)),
            _ => {}
        }
        let mut cells = Grid::new(rows, cols).unwrap().placed_at(origin);
        for _ in 0..1 + rng.below(5) {
            let (top, left, side) =
                (rng.below(rows), rng.below(cols), (3 + rng.below(5)) * transition.radius());
            for (row, col) in (0..side * side).map(|nth| (top + nth / side, left + nth % side)) {
                let any = rng.below(transition.states()) as u8;
                cells.row_mut(row % rows)[col % cols] = rng.pick(&[0, 1, 1, any]);
            }
        }
        Case { transition, topology, cells, generation: rng.below(4) as u64 }
    }

    /// Golly's convention for B0: 1 where the stored cells of `generation` are inverted.
    fn background(&self, generation: u64) -> u8 {
        match [0, 1].map(|state| self.transition.next_of_uniform(state)) {
            [0, _] => 0,
            [_, 1] => 1,
            _ => (generation % 2) as u8,
        }
    }

    /// The stored cells after so many `generations`, cropped.
    pub fn after(&self, generations: u64) -> Case {
        let (radius, mut cells) = (self.transition.radius(), self.cells.clone());
        for generation in self.generation..self.generation + generations {
            let (mut origin, mut around) =
                (cells.origin().moved(-(radius as i64), -(radius as i64)), [radius; 2]);
            let (mut rows, mut cols) = (cells.rows() + 2 * radius, cells.cols() + 2 * radius);
            if let Topology::Strip { rows: high, cols: wide, .. } = self.topology {
                let edges = self.topology.as_bounded();
                match (high, wide) {
                    (0, _) => (cols, origin.x) = (wide, -(wide as i64 / 2)),
                    _ => (rows, origin.y) = (high, -(high as i64 / 2)),
                }
                around[usize::from(high == 0)] *= usize::from(edges == Topology::Dead);
            }
            let corner = origin.moved(-(around[1] as i64), -(around[0] as i64));
            let (high, wide) = (rows + 2 * around[0], cols + 2 * around[1]);
            let torus = cells.window(origin, rows, cols).unwrap().window(corner, high, wide).unwrap();
            let [before, after] = [generation, generation + 1].map(|generation| self.background(generation));
            let inverted = |cells: &[u8], mask: u8| Vec::from_iter(cells.iter().map(|cell| cell ^ mask));
            let reference =
                Reference { transition: &self.transition, edges: Topology::Wrap, rows: high, cols: wide };
            let next = inverted(&reference.update(&inverted(torus.cells(), before)), after);
            let torus = Grid::from_cells(high, wide, next).unwrap().placed_at(corner);
            cells = torus.window(origin, rows, cols).unwrap().cropped().unwrap();
        }
        Case { cells: cells.cropped().unwrap(), generation: self.generation + generations, ..self.clone() }
    }
}

/// The plane as often as not, or else a strip or a tube, which may be narrower than a margin or a tile.
pub fn any_topology(rng: &mut Rng) -> Topology {
    let (edges, side) = (rng.pick(&[Topology::Dead, Topology::Wrap]), rng.pick(&[1, 2, 7, 30, 64, 131]));
    let strips = [
        Topology::Strip { wraps: edges == Topology::Wrap, rows: side, cols: 0 },
        Topology::Strip { wraps: edges == Topology::Wrap, rows: 0, cols: side },
    ];
    rng.pick(&[Topology::Plane, Topology::Plane, strips[0], strips[1]])
}
