//! The pattern as it goes out to an atlas and comes back, and what changes on the way.

use sim_model::Result;
use sim_model::grid::tile::{self, BitPlane, SIDE};
use sim_model::grid::{Point, Rect, Sparse};

use super::atlas::{Atlas, Overlap, Placement};
use super::surface::Surface;

pub struct LiveCells {
    pub pattern: Sparse,
    pub surface: Surface,
    /// Around all the cells that `take` has changed since this was last cleared. Each lies in one tile.
    pub changed: Vec<Rect>,
    /// By state. They are kept up only once someone has asked.
    populations: Option<Vec<u64>>,
    /// Working memory: the bits of a tile that change, in each plane that the rule needs.
    flips: Vec<BitPlane>,
}

impl LiveCells {
    pub fn new(pattern: Sparse, surface: Surface, states: usize) -> LiveCells {
        let flips = vec![[0; SIDE]; tile::planes_for((states - 1) as u8).max(1)];
        LiveCells { pattern, surface, changed: Vec::new(), populations: None, flips }
    }

    /// The bit planes that a state needs.
    pub fn depth(&self) -> usize {
        self.flips.len()
    }

    pub fn populations(&mut self, states: usize) -> &[u64] {
        self.populations.get_or_insert_with(|| self.pattern.populations(states))
    }

    /// Counts every live cell as changed, as it has from empty space.
    pub fn wake(&mut self) {
        self.changed.clear();
        self.changed.extend(self.pattern.tiles().map(|(at, tile)| at.part(tile.occupied())));
    }

    /// Copies the cells of `rect` to `atlas`, which must be blank there.
    pub fn give(&self, rect: Rect, atlas: &mut Atlas, placement: Placement) {
        self.surface.each_piece(rect, |cells, shown| {
            placement.each_overlap(cells, shown, |overlap| {
                let Some(tile) = self.pattern.tile(overlap.tile) else { return };
                for (nth, plane) in tile.planes().iter().enumerate() {
                    atlas.put(overlap, nth, &plane[overlap.row..][..overlap.rows]);
                }
            });
        });
    }

    /// Replaces the cells of `rect` by those in `atlas`.
    pub fn take(&mut self, rect: Rect, atlas: &Atlas, placement: Placement) -> Result<()> {
        let mut result = Ok(());
        self.surface.each_piece(rect, |cells, shown| {
            placement.each_overlap(cells, shown, |overlap| {
                let columns = self.compare(overlap, atlas);
                if columns != 0 && result.is_ok() {
                    result = self.flip(overlap, columns);
                }
            });
        });
        result
    }

    /// Fills `flips` for the overlap's rows, and returns a bit for each column that has any.
    #[inline]
    fn compare(&mut self, overlap: Overlap, atlas: &Atlas) -> u64 {
        let planes = self.pattern.tile(overlap.tile).map_or(&[][..], |tile| tile.planes());
        let mut columns = 0;
        for (nth, flips) in self.flips.iter_mut().enumerate() {
            let old = &planes.get(nth).unwrap_or(&[0; SIDE])[overlap.row..];
            for ((flip, old), new) in flips.iter_mut().zip(old).zip(atlas.get(overlap, nth)) {
                *flip = (old ^ new) & overlap.columns;
                columns |= *flip;
            }
        }
        columns
    }

    /// Applies `flips`, which lie in `columns`.
    fn flip(&mut self, overlap: Overlap, columns: u64) -> Result<()> {
        let (mut first, mut end) = (overlap.rows, 0);
        for flips in &self.flips {
            first = flips[..first].iter().position(|&flip| flip != 0).unwrap_or(first);
            end += flips[end..overlap.rows].iter().rposition(|&flip| flip != 0).map_or(0, |last| last + 1);
        }
        let rows = overlap.row + first..overlap.row + end;
        let origin = overlap.tile.origin();
        self.changed.push(Rect::between(
            Point { x: origin.x + i64::from(columns.trailing_zeros()), y: origin.y + rows.start as i64 },
            Point { x: origin.x + i64::from(columns.ilog2()) + 1, y: origin.y + rows.end as i64 },
        ));
        self.pattern.edit(overlap.tile, self.flips.len(), |planes| {
            if let Some(populations) = &mut self.populations {
                tile::count(planes, rows.clone(), |state, cells| populations[usize::from(state)] -= cells);
            }
            for (plane, flips) in planes.iter_mut().zip(&self.flips) {
                plane[rows.clone()].iter_mut().zip(&flips[first..]).for_each(|(row, flip)| *row ^= flip);
            }
            if let Some(populations) = &mut self.populations {
                tile::count(planes, rows.clone(), |state, cells| populations[usize::from(state)] += cells);
            }
        })
    }
}
