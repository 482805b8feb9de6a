//! The size of a sweep's tiles. A tall tile fills each column's window less often, and a small one stays in the cache.

use crate::kernel::Kernel;
use crate::rows::layout::{LINE, RowSize};

/// Two generations of a tile this large fit a first-level cache of 32 KiB.
const TILE_BYTES: usize = 14 << 10;

/// The size of a tile. A block is as high as a tile, and as wide as the band.
#[derive(Clone, Copy)]
pub struct CacheTileSize {
    pub rows: usize,
    /// This many bytes of each plane.
    pub bytes: usize,
}

impl CacheTileSize {
    pub fn new(kernel: &Kernel, size: RowSize) -> CacheTileSize {
        /// Rows up to this long gain nothing from being cut.
        const LONGEST_WHOLE_ROW: usize = 20 * LINE;
        const CUT_BYTES: usize = 8 * LINE;
        /// With so many gates for each plane, a circuit is slow enough for the second-level cache to keep up.
        const GATES_OF_A_SLOW_CIRCUIT: usize = 10;

        let most_rows = CacheTileSize::most_rows(size, kernel.radius());
        // The interpreter wants long stretches.
        let stays_whole = size.stepped() * size.planes() <= LONGEST_WHOLE_ROW || kernel.is_interpreted();
        let bytes = if stays_whole { size.stepped() } else { size.stepped().min(CUT_BYTES) };
        if kernel.is_interpreted()
            || kernel.gates().is_some_and(|gates| gates >= GATES_OF_A_SLOW_CIRCUIT * size.planes())
        {
            return CacheTileSize { rows: most_rows, bytes };
        }
        let fewest_rows = (16 / size.planes()).max(4);
        let rows = (TILE_BYTES / (bytes * size.planes())).clamp(fewest_rows, most_rows);
        CacheTileSize { rows: rows - rows % 2, bytes }
    }

    /// No kernel's tile is higher than this. The coordinator works out a band's memory by it, before it knows the
    /// worker's processor.
    pub fn most_rows(size: RowSize, radius: usize) -> usize {
        const ROWS_A_RADIUS: usize = 24;
        const MOST_ROWS: usize = 96;
        let rows_that_fit = TILE_BYTES / (size.stepped() * size.planes());
        rows_that_fit.max(ROWS_A_RADIUS * radius).min(MOST_ROWS) / 2 * 2
    }
}
