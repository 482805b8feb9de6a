//! The pattern, with a list of where it has changed. Cells are copied from here to a dense grid, and back.

use std::ops::Range;

use sim_model::grid::tile::{self, BitPlane, SIDE};
use sim_model::grid::{Rect, Sparse};
use sim_model::{Result, Topology};

use super::bit_grid::{BitGrid, Overlap, PlaceInGrid};
use super::strips;

const BLANK_PLANE: BitPlane = [0; SIDE];

/// The live cells of the present generation.
pub struct LiveCells {
    pattern: Sparse,
    topology: Topology,
    states: usize,
    /// Rectangles around all cells that `copy_from` has changed since this list was last cleared. Each lies
    /// within one tile.
    pub changed: Vec<Rect>,
    /// The number of cells in each state. It is kept up to date only once someone has asked for it.
    populations: Option<Vec<u64>>,
    /// Working memory, with one element for each bit plane: the bits of an overlap that are about to change.
    flips: Vec<BitPlane>,
}

impl LiveCells {
    /// Empty space, for a rule with so many `states`.
    pub fn new(topology: Topology, states: usize) -> LiveCells {
        let depth = tile::planes_for((states - 1) as u8).max(1);
        LiveCells {
            pattern: Sparse::new(),
            topology,
            states,
            changed: Vec::new(),
            populations: None,
            flips: vec![BLANK_PLANE; depth],
        }
    }

    pub fn pattern(&self) -> &Sparse {
        &self.pattern
    }

    pub fn replace_pattern(&mut self, pattern: Sparse) {
        self.pattern = pattern;
        self.populations = None;
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// How many bit planes the rule's states need.
    pub fn depth(&self) -> usize {
        self.flips.len()
    }

    /// The number of cells in each state, with 0 for the background.
    pub fn populations(&mut self) -> &[u64] {
        self.populations.get_or_insert_with(|| self.pattern.populations(self.states))
    }

    /// Marks every live cell as changed, so that the next batch steps them all.
    pub fn wake_all(&mut self) {
        self.changed.clear();
        for (at, tile) in self.pattern.tiles() {
            self.changed.push(at.part(tile.occupied()));
        }
    }

    /// Copies the cells of `rect` to `grid`, which must be blank there.
    pub fn copy_to(&self, rect: Rect, grid: &mut BitGrid, place: PlaceInGrid) {
        strips::for_each_piece(self.topology, rect, |cells, shown| {
            place.for_each_overlap(cells, shown, |overlap| {
                if let Some(tile) = self.pattern.tile(overlap.tile) {
                    for (plane, rows) in tile.planes().iter().enumerate() {
                        grid.put(overlap, plane, &rows[overlap.first_row..overlap.first_row + overlap.rows]);
                    }
                }
            });
        });
    }

    /// Replaces the cells of `rect` by those in `grid`, and notes where they differ.
    pub fn copy_from(&mut self, rect: Rect, grid: &BitGrid, place: PlaceInGrid) -> Result<()> {
        let mut result = Ok(());
        strips::for_each_piece(self.topology, rect, |cells, shown| {
            place.for_each_overlap(cells, shown, |overlap| {
                let changed_columns = self.find_flips(overlap, grid);
                if changed_columns != 0 && result.is_ok() {
                    result = self.apply_flips(overlap, changed_columns);
                }
            });
        });
        result
    }

    /// Fills `flips` with the bits in which the tile differs from `grid`, from the overlap's first row on.
    /// Returns a word that has a bit set for each column in which any do.
    #[inline]
    fn find_flips(&mut self, overlap: Overlap, grid: &BitGrid) -> u64 {
        let old_planes = match self.pattern.tile(overlap.tile) {
            Some(tile) => tile.planes(),
            None => &[],
        };
        let mut changed_columns = 0;
        for (plane, flips) in self.flips.iter_mut().enumerate() {
            let old_rows = &old_planes.get(plane).unwrap_or(&BLANK_PLANE)[overlap.first_row..];
            let new_rows = grid.get(overlap, plane);
            for ((flip, old), new) in flips.iter_mut().zip(old_rows).zip(new_rows) {
                *flip = (old ^ new) & overlap.columns;
                changed_columns |= *flip;
            }
        }
        changed_columns
    }

    /// Flips the bits that `find_flips` has found, and adds a rectangle around them to `changed`.
    fn apply_flips(&mut self, overlap: Overlap, changed_columns: u64) -> Result<()> {
        let flip_rows = self.rows_with_flips(overlap.rows);
        let tile_rows = overlap.first_row + flip_rows.start..overlap.first_row + flip_rows.end;
        let first_col = changed_columns.trailing_zeros();
        let end_col = u64::BITS - changed_columns.leading_zeros();
        self.changed.push(Rect {
            origin: overlap.tile.origin().moved(first_col.into(), tile_rows.start as i64),
            rows: tile_rows.len(),
            cols: (end_col - first_col) as usize,
        });

        self.pattern.edit(overlap.tile, self.flips.len(), |planes| {
            if let Some(populations) = &mut self.populations {
                tile::count(planes, tile_rows.clone(), |state, cells| {
                    populations[usize::from(state)] -= cells
                });
            }
            for (plane, flips) in planes.iter_mut().zip(&self.flips) {
                for (row, flip) in plane[tile_rows.clone()].iter_mut().zip(&flips[flip_rows.clone()]) {
                    *row ^= flip;
                }
            }
            if let Some(populations) = &mut self.populations {
                tile::count(planes, tile_rows.clone(), |state, cells| {
                    populations[usize::from(state)] += cells
                });
            }
        })
    }

    /// Among the first so many `rows` of `flips`, the range from the first to the last that has a bit set.
    fn rows_with_flips(&self, rows: usize) -> Range<usize> {
        let mut first = rows;
        let mut end = 0;
        for flips in &self.flips {
            if let Some(row) = flips[..first].iter().position(|&flip| flip != 0) {
                first = row;
            }
            if let Some(further) = flips[end..rows].iter().rposition(|&flip| flip != 0) {
                end += further + 1;
            }
        }
        first..end
    }
}
