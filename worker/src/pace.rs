//! How long sweeps are, and how often halo rows travel.

use serde::{Deserialize, Serialize};

use crate::kernel::packing;
use crate::layout::{LINE, RowSize};
use crate::table::{Edges, Table};

/// What all the workers of a run must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    /// Generations between exchanges.
    pub halo_depth: usize,
    /// The most generations a sweep: a multiple of the halo depth.
    pub sweep: usize,
}

impl Pace {
    /// The pace for bands of at least `rows` rows. It lowers a `halo_depth` that they can't supply.
    pub fn choose(table: &Table, rows: usize, cols: usize, has_neighbours: bool, halo_depth: usize) -> Pace {
        /// Both ghosts of a row together then fill one line, or two on a row long enough not to notice.
        const LONGEST_REACH: [usize; 2] = [32, 64];
        const LONG_ROW: usize = 128 * LINE;
        /// A shorter sweep runs at the speed of memory.
        const SHORTEST_REACH: usize = 4;
        /// Strips repeat `reach` rows of work a generation, which this keeps to a small share.
        const ROWS_FOR_EACH_REPEATED: usize = 30;
        /// Below this many bytes, setting a sweep up costs more than the repeated rows.
        const SHORT_ROW: usize = 256;
        /// What the rows in flight may take. The working memory is about seven times this.
        const REACH_BYTES: usize = 800 << 10;
        let radius = table.window().radius();
        let row_bytes = cols.div_ceil(packing(table).cells_a_byte());
        let mut reach = (REACH_BYTES / row_bytes).clamp(8, LONGEST_REACH[usize::from(row_bytes >= LONG_ROW)]);
        if row_bytes <= LINE - 16 {
            // A narrow row and its ghosts then share one line.
            reach = reach.min((LINE - row_bytes) / 2);
        }
        if !has_neighbours {
            return Pace { halo_depth, sweep: reach / radius / 2 * 2 };
        }
        let rows_for_each_repeated = if row_bytes < SHORT_ROW { 2 } else { ROWS_FOR_EACH_REPEATED };
        reach = reach.min(rows / rows_for_each_repeated).max(SHORTEST_REACH);
        let halo_depth = halo_depth.min(rows / radius).max(1);
        let sweep = (reach / radius / 2 * 2).min(rows / radius);
        Pace { halo_depth, sweep: (sweep / halo_depth).max(1) * halo_depth }
    }

    /// How many cells a change can travel in one sweep.
    pub fn reach(self, table: &Table) -> usize {
        self.sweep * table.window().radius()
    }

    pub fn row_size(self, table: &Table, cols: usize, edges: Edges) -> RowSize {
        RowSize::new(cols, packing(table), edges, self.reach(table))
    }

    /// How many of the `remaining` generations the next sweep takes. Sweeps of about one length are
    /// quicker than long ones and a short one, and an odd one costs a copy of the band.
    pub fn next_sweep(self, remaining: u64) -> usize {
        let share = remaining.div_ceil(remaining.div_ceil(self.sweep as u64)) as usize;
        let unit = self.halo_depth * (1 + self.halo_depth % 2);
        remaining.min(share.next_multiple_of(unit).min(self.sweep) as u64) as usize
    }
}
