//! How long sweeps are, and how often halo rows travel.

use serde::{Deserialize, Serialize};
use sim_kernel::{LINE, RowSize, packing};
use sim_model::Topology;
use sim_model::transition::Transition;

/// The order in which a band's rows and generations are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Schedule {
    /// Temporal blocking: many generations in one pass over the band.
    #[default]
    Blocked,
    /// Exchange, step the whole band, repeat.
    Lockstep,
}

impl Schedule {
    pub const ALL: [Schedule; 2] = [Schedule::Blocked, Schedule::Lockstep];

    pub fn name(self) -> &'static str {
        match self {
            Schedule::Blocked => "blocked",
            Schedule::Lockstep => "lockstep",
        }
    }
}

/// What all the workers of a run must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeBlocking {
    pub schedule: Schedule,
    /// Generations between exchanges.
    pub halo_depth: usize,
    /// The most generations a sweep: a multiple of the halo depth. In lockstep, it is the halo depth.
    pub sweep: usize,
}

impl TimeBlocking {
    /// The choice for bands of at least `rows` rows. It lowers a `halo_depth` that they can't supply.
    ///
    /// A rule that counts over a range always runs in lockstep: its sums run down the whole band, and
    /// would have to start anew for each block of a sweep. So does a band that is too thin for two strips.
    pub fn choose(
        transition: &Transition,
        schedule: Schedule,
        rows: usize,
        cols: usize,
        has_neighbours: bool,
        halo_depth: usize,
    ) -> TimeBlocking {
        /// Both ghosts of a row together then fill one line, or two on a row long enough not to notice.
        const LONGEST_REACH: [usize; 2] = [32, 64];
        const LONG_ROW: usize = 128 * LINE;
        /// A shorter sweep runs at the speed of memory.
        const SHORTEST_REACH: usize = 4;
        /// Strips take `reach` rows a generation and are slower than the sweep, so this keeps them to a small share.
        const ROWS_FOR_EACH_IN_STRIPS: usize = 12;
        /// A strip this small stays in the first-level cache, and is as fast as the sweep.
        const CACHED_STRIP: usize = 16 << 10;
        /// What the rows in flight may take. The working memory is about seven times this.
        const REACH_BYTES: usize = 800 << 10;
        let radius = transition.radius();
        let halo_depth = if has_neighbours { halo_depth.min(rows / radius).max(1) } else { halo_depth };
        let longest = TimeBlocking::longest_sweep(rows, radius);
        let is_too_thin = has_neighbours && halo_depth > longest;
        if schedule == Schedule::Lockstep || is_too_thin || matches!(transition, Transition::Range(_)) {
            let sweep = if has_neighbours { halo_depth } else { 1 };
            return TimeBlocking { schedule: Schedule::Lockstep, halo_depth, sweep };
        }
        let row_bytes = cols.div_ceil(packing(transition).cells_a_byte());
        let mut reach = (REACH_BYTES / row_bytes).clamp(8, LONGEST_REACH[usize::from(row_bytes >= LONG_ROW)]);
        if row_bytes <= LINE - 16 {
            // A narrow row and its ghosts then share one line.
            reach = reach.min((LINE - row_bytes) / 2);
        }
        if !has_neighbours {
            return TimeBlocking { schedule, halo_depth, sweep: reach / radius / 2 * 2 };
        }
        let affordable = (rows / ROWS_FOR_EACH_IN_STRIPS).max(CACHED_STRIP / row_bytes);
        reach = reach.min(affordable).max(SHORTEST_REACH);
        let sweep = (reach / radius).min(longest) / 2 * 2;
        TimeBlocking { schedule, halo_depth, sweep: (sweep / halo_depth).max(1) * halo_depth }
    }

    /// The most generations for which the strips at the two ends of a band stay apart.
    pub fn longest_sweep(rows: usize, radius: usize) -> usize {
        (rows / radius / 2 + 1).min(rows / radius)
    }

    /// This choice, if `edges` allow it. Twisted ones are joined anew in each generation: a halo that was
    /// stepped in a mirror would follow the mirror image of the rule.
    pub fn for_edges(self, edges: Topology) -> TimeBlocking {
        if edges.is_twisted() {
            TimeBlocking { schedule: Schedule::Lockstep, halo_depth: 1, sweep: 1 }
        } else {
            self
        }
    }

    /// How many cells a change can travel before a row's ghosts are mended.
    pub fn reach(self, transition: &Transition) -> usize {
        match self.schedule {
            Schedule::Blocked => self.sweep * transition.radius(),
            Schedule::Lockstep => transition.radius(),
        }
    }

    pub fn row_size(self, transition: &Transition, cols: usize, edges: Topology) -> RowSize {
        RowSize::new(cols, packing(transition), edges, self.for_edges(edges).reach(transition))
    }

    /// How many of the `remaining` generations the next sweep takes. Sweeps of about one length are
    /// quicker than long ones and a short one, and an odd one costs a copy of the band.
    pub fn next_sweep(self, remaining: u64) -> usize {
        let share = remaining.div_ceil(remaining.div_ceil(self.sweep as u64)) as usize;
        let unit = self.halo_depth * (1 + self.halo_depth % 2);
        remaining.min(share.next_multiple_of(unit).min(self.sweep) as u64) as usize
    }
}
