//! How a grid is cut into bands, one for each worker.

use std::ops::Range;

use sim_kernel::CompiledRule;
use sim_model::wording::count;
use sim_model::{Result, Topology, memory};
use sim_worker::band::{Band, BandShape, Schedule, TimeBlocking};

use crate::settings::Settings;

/// A band whose boundaries move may grow to this many times its share of the rows.
const MOST_GROWTH: usize = 2;

/// The rows of each band. The first bands take the spare rows, so 100 rows make bands of 34, 33 and 33.
pub fn even_bands(rows: usize, workers: usize) -> impl Iterator<Item = Range<usize>> {
    let rows_each = rows / workers;
    let spare_rows = rows % workers;
    let first_row = move |band: usize| band * rows_each + band.min(spare_rows);
    (0..workers).map(move |band| first_row(band)..first_row(band + 1))
}

/// How many of the workers that are `wanted` can have a band of a grid with so many `rows`.
pub fn worker_count(rows: usize, radius: usize, topology: Topology, wanted: usize) -> usize {
    // A band must hold all the rows that its neighbour looks at.
    let most_workers = if topology.joins_distant_rows() { 1 } else { rows / radius };
    wanted.min(most_workers).max(1)
}

/// A grid's bands, and how they will be stepped.
#[derive(Clone, Debug)]
pub struct Partition {
    pub rows: usize,
    pub cols: usize,
    pub topology: Topology,
    /// The rows of each worker, from north to south. They are those of the last step's end.
    pub bands: Vec<Range<usize>>,
    pub blocking: TimeBlocking,
    /// Whether workers may hand rows to their neighbours.
    pub boundaries_move: bool,
    /// Tells the user where the settings could not be met, and why.
    pub notes: Vec<String>,
}

impl Partition {
    /// Cuts a grid of `rows` by `cols`. Refuses one whose bands wouldn't fit in memory.
    pub fn new(
        rule: &CompiledRule,
        rows: usize,
        cols: usize,
        topology: Topology,
        settings: &Settings,
    ) -> Result<Partition> {
        let workers = worker_count(rows, rule.radius(), topology, settings.workers);
        let bands = even_bands(rows, workers).collect();
        let mut partition = Partition::with_bands(rule, bands, cols, topology, settings)?;
        partition.explain_unmet_settings(rule.radius(), settings);
        Ok(partition)
    }

    /// The same bands, for another form of the rule.
    pub fn for_rule(&self, rule: &CompiledRule, settings: &Settings) -> Result<Partition> {
        Partition::with_bands(rule, self.bands.clone(), self.cols, self.topology, settings)
    }

    fn with_bands(
        rule: &CompiledRule,
        bands: Vec<Range<usize>>,
        cols: usize,
        topology: Topology,
        settings: &Settings,
    ) -> Result<Partition> {
        let workers = bands.len();
        let rows = bands[workers - 1].end;
        let thinnest_band = bands.iter().map(Range::len).min().unwrap_or(rows);
        let has_neighbours = workers > 1 || topology.makes_a_ring();
        let blocking = TimeBlocking::choose(
            rule,
            settings.schedule,
            (thinnest_band, cols),
            topology,
            has_neighbours,
            settings.halo_depth,
        );
        let fixed =
            Partition { rows, cols, topology, bands, blocking, boundaries_move: false, notes: Vec::new() };

        // Workers that take turns on too few CPUs can't tell their speed. The system evens their load out.
        if workers > 1 && workers <= settings.cores() && blocking.schedule == Schedule::Blocked {
            let blocking = blocking.with_long_lead(rule, (thinnest_band, cols));
            let moving = Partition { blocking, boundaries_move: true, ..fixed.clone() };
            // If bands with room to grow don't fit, fixed ones still may.
            if moving.check_memory(rule, has_neighbours, settings).is_ok() {
                return Ok(moving);
            }
        }
        fixed.check_memory(rule, has_neighbours, settings)?;
        Ok(fixed)
    }

    /// How many bytes one halo message has.
    pub fn message_len(&self, rule: &CompiledRule) -> usize {
        let halo_rows = self.blocking.halo_depth.min(self.rows) * rule.radius();
        self.blocking.row_size(rule, self.cols, self.topology).span(halo_rows)
    }

    /// The worker whose band holds `row`.
    pub fn owner_of(&self, row: usize) -> usize {
        self.bands.partition_point(|band| band.end <= row)
    }

    /// All that `worker` needs to know of its band.
    pub fn shape(&self, worker: usize) -> BandShape {
        let is_ring = self.topology.makes_a_ring();
        let is_first = worker == 0;
        let is_last = worker + 1 == self.bands.len();
        // The first band does all the twisting, so to the others the grid is a plain torus.
        let edges = if !is_first && self.topology.is_twisted() { Topology::Wrap } else { self.topology };
        let band = &self.bands[worker];
        let share = self.rows.div_ceil(self.bands.len());
        BandShape {
            first_row: band.start,
            rows: band.len(),
            cols: self.cols,
            edges,
            neighbours: [is_ring || !is_first, is_ring || !is_last],
            blocking: self.blocking,
            // The seam of a torus stays, so that each band is one stretch of a file.
            movable: [self.boundaries_move && !is_first, self.boundaries_move && !is_last],
            most_rows: if self.boundaries_move { MOST_GROWTH * share } else { band.len() },
        }
    }

    fn check_memory(&self, rule: &CompiledRule, has_neighbours: bool, settings: &Settings) -> Result<()> {
        let tallest = self.bands.iter().map(Range::len).max().unwrap_or(self.rows);
        let first_band = self.shape(0);
        let largest_band = BandShape {
            rows: tallest,
            most_rows: first_band.most_rows.max(tallest),
            neighbours: [has_neighbours; 2],
            ..first_band
        };
        let bytes_each = Band::memory(rule, largest_band);
        // We don't know how much memory other machines have.
        let workers_here = if settings.launcher.is_local() { self.bands.len() } else { 1 };

        let mut work =
            format!("a grid of {} x {} on {}", self.rows, self.cols, count(self.bands.len(), "worker"));
        if self.blocking.halo_depth != 1 {
            work += &format!(" at halo depth {}", self.blocking.halo_depth);
        }
        memory::check(work, bytes_each * workers_here as u128, bytes_each)
    }

    fn explain_unmet_settings(&mut self, radius: usize, settings: &Settings) {
        let workers = self.bands.len();
        if workers < settings.workers {
            let rows = count(self.rows, "row");
            let cause = if self.topology.joins_distant_rows() {
                "the grid's edges join rows of distant bands".to_owned()
            } else if radius > 2 {
                format!("no more fit in {rows} at a range of {radius}")
            } else {
                format!("no more fit in {rows}")
            };
            let running = count(workers, "worker");
            self.notes.push(format!("running {running} rather than {}: {cause}", settings.workers));
        }
        let depth = self.blocking.halo_depth;
        if depth < settings.halo_depth {
            let cause = if self.topology.is_twisted() {
                "shifted or twisted edges are joined anew in each generation".to_owned()
            } else {
                format!("the thinnest band has {}", count(self.rows / workers, "row"))
            };
            self.notes.push(format!("halo depth lowered from {} to {depth}: {cause}", settings.halo_depth));
        }
    }
}
