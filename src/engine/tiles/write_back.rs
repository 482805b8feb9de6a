//! Writes the rows of a stack back into their tiles, and notes where those have changed.

use std::ops::Range;

use sim_model::Topology;
use sim_model::grid::{Rect, tile};

use super::activity::Change;
use super::shape::{TileShape, columns_within};
use super::strips;
use super::tile_map::{TileId, TileMap};

/// All that changes when a batch's rows are written back.
pub struct TileWriter<'a> {
    pub map: &'a mut TileMap,
    pub changes: &'a mut Vec<Change>,
    /// The number of cells in each state, if anyone wants to know it.
    pub populations: Option<&'a mut Vec<u64>>,
    pub topology: Topology,
    /// How many rows of halo a tile has above and below it in a stack.
    pub reach: usize,
}

/// What a stack has computed for one column of a tile's words.
struct NewRows<'a> {
    /// These start with the first of the `rows`, in the first plane.
    words: &'a [u64],
    plane_stride: usize,
    /// Which of the tile's rows they are.
    rows: Range<usize>,
    /// The bits that are the tile's own cells.
    mask: u64,
}

impl TileWriter<'_> {
    /// Takes the `words` of a stack of these `tiles`, which is so many `rows` high.
    pub fn write_stack(&mut self, tiles: &[TileId], words: &[u64], rows: usize) {
        let mut first_row = self.reach;
        for &tile in tiles {
            self.map.shape.specialised(
                #[inline(always)]
                |shape| self.write_tile(shape, tile, &words[first_row..], rows),
            );
            first_row += self.map.tile(tile).awake_rows.len() + 2 * self.reach;
        }
    }

    /// `words` start with the tile's first row that is awake, and a plane of them is `plane_stride` long.
    #[inline(always)]
    fn write_tile(&mut self, shape: TileShape, tile: TileId, words: &[u64], plane_stride: usize) {
        let at = self.map.tile(tile).at;
        let own_cells = strips::clip(self.topology, shape.rect(at));
        for column in 0..shape.width_in_words {
            let rect = shape.column_rect(at, column);
            let new = NewRows {
                words: &words[column * shape.depth * plane_stride..],
                plane_stride,
                rows: self.map.tile(tile).awake_rows.clone(),
                mask: columns_within(rect, own_cells),
            };
            let old = &mut self.map.words[shape.indexes(tile, column)];
            let (rows, cols) = new.differences(shape, old);
            if cols == 0 {
                continue;
            }
            if let Some(populations) = &mut self.populations {
                tile::count(old, shape.side, rows.clone(), |state, cells| {
                    populations[usize::from(state)] -= cells
                });
            }
            new.overwrite(shape, old, rows.clone());
            if let Some(populations) = &mut self.populations {
                tile::count(old, shape.side, rows.clone(), |state, cells| {
                    populations[usize::from(state)] += cells
                });
            }
            let origin = rect.origin.moved(cols.trailing_zeros().into(), rows.start as i64);
            let width = u64::BITS - cols.leading_zeros() - cols.trailing_zeros();
            self.changes
                .push(Change { tile, cells: Rect { origin, rows: rows.len(), cols: width as usize } });
        }
    }
}

impl NewRows<'_> {
    /// The rows from the first to the last in which they differ from the `old` ones, and a bit for each column that does.
    #[inline(always)]
    fn differences(&self, shape: TileShape, old: &[u64]) -> (Range<usize>, u64) {
        let mut changed_cols = 0;
        let mut first_row = self.rows.end;
        let mut end_row = self.rows.start;
        for plane in 0..shape.depth {
            let old = &old[plane * shape.side..][self.rows.clone()];
            let new = &self.words[plane * self.plane_stride..][..old.len()];
            let cols = old.iter().zip(new).fold(0, |cols, (old, new)| cols | (old ^ new)) & self.mask;
            if cols != 0 {
                let differs = |(old, new): (&u64, &u64)| (old ^ new) & self.mask != 0;
                let unchanged_above = old.iter().zip(new).position(differs).unwrap_or(0);
                let unchanged_below = old.iter().zip(new).rev().position(differs).unwrap_or(0);
                changed_cols |= cols;
                first_row = first_row.min(self.rows.start + unchanged_above);
                end_row = end_row.max(self.rows.end - unchanged_below);
            }
        }
        (first_row..end_row, changed_cols)
    }

    /// Replaces some `rows` of the `old` words.
    #[inline(always)]
    fn overwrite(&self, shape: TileShape, old: &mut [u64], rows: Range<usize>) {
        for plane in 0..shape.depth {
            let new = &self.words[plane * self.plane_stride + rows.start - self.rows.start..];
            for (old, new) in old[plane * shape.side..][rows.clone()].iter_mut().zip(new) {
                *old = new & self.mask;
            }
        }
    }
}
