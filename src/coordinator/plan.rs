//! How a grid is shared out among the workers.

use std::ops::Range;

use sim_worker::band::Shape;
use sim_worker::kernel::Isa;
use sim_worker::pace::Pace;
use sim_worker::table::{Edges, Table};

use crate::error::Result;
use crate::format::Sharing;
use crate::system::memory;
use crate::wording::count;

pub const MOST_WORKERS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Transport {
    Shm,
    Pipe,
    Mpi,
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Transport::Shm => "shm",
            Transport::Pipe => "pipe",
            Transport::Mpi => "mpi",
        }
    }
}

/// How the user wants the work done. None of it changes the result.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub workers: usize,
    pub transport: Transport,
    pub halo_depth: usize,
    /// `None` lets each worker take its fastest.
    pub isa: Option<Isa>,
}

impl Settings {
    pub fn sharing(self) -> Sharing {
        if self.transport == Transport::Mpi { Sharing::Cluster } else { Sharing::ThisMachine }
    }

    /// The height of the shortest grid that has a band for every worker.
    pub fn fewest_rows(self, table: &Table) -> usize {
        self.workers * table.window().radius()
    }
}

/// The rows of each band. The first bands take the spare rows, one each.
pub fn even_bands(rows: usize, workers: usize) -> impl Iterator<Item = Range<usize>> {
    let start = move |band: usize| band * (rows / workers) + band.min(rows % workers);
    (0..workers).map(move |band| start(band)..start(band + 1))
}

#[derive(Clone)]
pub struct Plan {
    pub rows: usize,
    pub cols: usize,
    pub edges: Edges,
    pub bands: Vec<Range<usize>>,
    pub pace: Pace,
    /// The bytes of one halo message.
    pub parcel_len: usize,
}

impl Plan {
    /// Refuses a grid whose bands wouldn't fit in memory.
    pub fn new(table: &Table, rows: usize, cols: usize, edges: Edges, settings: Settings) -> Result<Plan> {
        // A band must hold all the rows that its neighbour looks at.
        let radius = table.window().radius();
        let workers = settings.workers.min(rows / radius).max(1);
        let has_neighbours = workers > 1 || edges == Edges::Wrap;
        let pace = Pace::choose(table, rows / workers, cols, has_neighbours, settings.halo_depth);
        let largest =
            Shape { rows: rows.div_ceil(workers), cols, edges, neighbours: [has_neighbours; 2], pace }
                .memory(table);
        // Where the other ranks run, and what memory they have there, is not known here.
        let here = if settings.transport == Transport::Mpi { 1 } else { workers };
        let depth =
            if pace.halo_depth > 1 { format!(" at halo depth {}", pace.halo_depth) } else { String::new() };
        memory::check(
            format_args!("a grid of {rows} x {cols} on {}{depth}", count(workers, "worker")),
            largest * here as u128,
            largest,
        )?;
        let parcel_len = pace.row_size(table, cols, edges).span(pace.halo_depth.min(rows) * radius);
        Ok(Plan { rows, cols, edges, bands: even_bands(rows, workers).collect(), pace, parcel_len })
    }

    pub fn shape(&self, worker: usize) -> Shape {
        let wraps = self.edges == Edges::Wrap;
        let neighbours = [wraps || worker > 0, wraps || worker + 1 < self.bands.len()];
        Shape {
            rows: self.bands[worker].len(),
            cols: self.cols,
            edges: self.edges,
            neighbours,
            pace: self.pace,
        }
    }

    /// Where the plan falls short of the settings.
    pub fn notes(&self, settings: Settings) -> Vec<String> {
        let (workers, mut notes) = (self.bands.len(), Vec::new());
        if workers < settings.workers {
            let (running, rows) = (count(workers, "worker"), count(self.rows, "row"));
            notes.push(format!("running {running} rather than {}: no more fit in {rows}", settings.workers));
        }
        if self.pace.halo_depth < settings.halo_depth {
            let thinnest = count(self.rows / workers, "row");
            notes.push(format!(
                "halo depth lowered from {} to {}: the thinnest band has {thinnest}",
                settings.halo_depth, self.pace.halo_depth
            ));
        }
        notes
    }
}
