//! Steps a whole grid inside this process, on the kernels of the main job.

use sim_worker::band::{Band, Shape};
use sim_worker::halo::Alone;
use sim_worker::kernel::{Isa, Kernel};
use sim_worker::pace::Pace;
use sim_worker::table::{Edges, Table};

use crate::error::{Error, Result};
use crate::format::Space;
use crate::grid::Grid;
use crate::plane;
use crate::system::memory;

pub struct Engine {
    kernel: Kernel,
    band: Band,
}

impl Engine {
    /// `grid` must have at least one cell.
    pub fn new(table: &Table, edges: Edges, grid: &Grid) -> Result<Engine> {
        let (rows, cols, wraps) = (grid.rows, grid.cols, edges == Edges::Wrap);
        let pace = Pace::choose(table, rows, cols, wraps, 1);
        let shape = Shape { rows, cols, edges, neighbours: [wraps; 2], pace };
        let bytes = shape.memory(table);
        memory::check(format_args!("a grid of {rows} x {cols}"), bytes, bytes)?;
        let kernel = Kernel::new(table.clone(), Isa::fastest())
            .ok_or_else(|| Error::Failed("no kernel suits this CPU".into()))?;
        let mut band = Band::new(&kernel, shape)
            .map_err(|error| Error::Failed(format!("can't hold a grid of {rows} x {cols}: {error}")))?;
        band.set_states(&kernel, 0, &grid.cells);
        Ok(Engine { kernel, band })
    }

    /// Replaces the cells with those of `grid`, which has the engine's size.
    pub fn set(&mut self, grid: &Grid) {
        self.band.set_states(&self.kernel, 0, &grid.cells);
    }

    /// Steps by `generations`, and copies the result into `grid`, which has the engine's size.
    pub fn step(&mut self, generations: u64, grid: &mut Grid) -> Result<()> {
        self.band
            .step(&self.kernel, &mut Alone, generations, &mut |_| ())
            .map_err(|error| Error::Failed(error.to_string()))?;
        self.band.get_states(&self.kernel, 0, &mut grid.cells);
        Ok(())
    }
}

/// `grid` after so many `generations`.
pub fn run(table: &Table, space: Space, mut grid: Grid, generations: u64) -> Result<Grid> {
    let step =
        |grid: &mut Grid, generations| Engine::new(table, space.edges(), grid)?.step(generations, grid);
    match space {
        Space::Plane => plane::advance(grid, table, generations, 1, step),
        Space::Bounded(_) => step(&mut grid, generations).map(|()| grid),
    }
}
