//! How a grid is cut into bands, one for each worker.

use std::ops::Range;

use sim_kernel::CompiledRule;
use sim_model::wording::count;
use sim_model::{Result, Topology, memory};
use sim_worker::band::{Band, BandShape, TimeBlocking};

use crate::settings::Settings;

/// The rows of each band. The first bands take the spare rows, so 100 rows make bands of 34, 33 and 33.
pub fn even_bands(rows: usize, workers: usize) -> impl Iterator<Item = Range<usize>> {
    let rows_each = rows / workers;
    let spare_rows = rows % workers;
    let first_row = move |band: usize| band * rows_each + band.min(spare_rows);
    (0..workers).map(move |band| first_row(band)..first_row(band + 1))
}

/// A grid's bands, and how they will be stepped.
#[derive(Clone, Debug)]
pub struct Partition {
    pub rows: usize,
    pub cols: usize,
    pub topology: Topology,
    /// The rows of each worker, from north to south.
    pub bands: Vec<Range<usize>>,
    pub blocking: TimeBlocking,
    /// How many bytes one halo message has.
    pub message_len: usize,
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
        // A band must hold all the rows that its neighbour looks at.
        let radius = rule.radius();
        let most_workers = if topology.joins_distant_rows() { 1 } else { rows / radius };
        let workers = settings.workers.min(most_workers).max(1);

        let thinnest_band = rows / workers;
        let has_neighbours = workers > 1 || topology.makes_a_ring();
        let blocking = TimeBlocking::choose(
            rule,
            settings.schedule,
            thinnest_band,
            cols,
            has_neighbours,
            settings.halo_depth,
        )
        .for_edges(topology);
        let halo_rows = blocking.halo_depth.min(rows) * radius;

        let mut partition = Partition {
            rows,
            cols,
            topology,
            bands: even_bands(rows, workers).collect(),
            blocking,
            message_len: 0,
            notes: Vec::new(),
        };
        partition.check_memory(rule, has_neighbours, settings)?;
        partition.message_len = blocking.row_size(rule, cols, topology).span(halo_rows);
        partition.explain_unmet_settings(radius, settings);
        Ok(partition)
    }

    /// The worker whose band holds `row`.
    pub fn owner_of(&self, row: usize) -> usize {
        self.bands.partition_point(|band| band.end <= row)
    }

    /// All that `worker` needs to know of its band.
    pub fn shape(&self, worker: usize) -> BandShape {
        let is_ring = self.topology.makes_a_ring();
        let has_north = is_ring || worker > 0;
        let has_south = is_ring || worker + 1 < self.bands.len();
        // The first band does all the twisting, so to the others the grid is a plain torus.
        let edges = if worker > 0 && self.topology.is_twisted() { Topology::Wrap } else { self.topology };
        BandShape {
            rows: self.bands[worker].len(),
            cols: self.cols,
            edges,
            neighbours: [has_north, has_south],
            blocking: self.blocking,
        }
    }

    fn check_memory(&self, rule: &CompiledRule, has_neighbours: bool, settings: &Settings) -> Result<()> {
        let largest_band = BandShape { neighbours: [has_neighbours; 2], ..self.shape(0) };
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
