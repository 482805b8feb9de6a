//! A grid on its way through the generations.

use std::fmt;
use std::path::Path;

use sim_engine::{CallerGrid, Provenance};
use sim_io::format::Source;
use sim_model::grid::Rect;

use super::error::{Error, Result};
use super::grid::Grid;
use super::options::Options;

/// A grid, its rule, and the workers that step it. Dropping it ends the workers.
///
/// ```
/// use sim::{Edges, Grid, Options, Simulation};
///
/// let glider = Grid::from_cells(3, 3, vec![0, 1, 0, 0, 0, 1, 1, 1, 1])?;
/// let mut simulation = Simulation::new(&glider, &Options::new().rule("life").edges(Edges::Unbounded))?;
/// simulation.step(400)?;
/// let moved = simulation.grid()?;
/// assert_eq!(moved.cells(), glider.cells());
/// assert_eq!(moved.position(), (glider.position().0 + 100, glider.position().1 + 100));
/// # Ok::<(), sim::Error>(())
/// ```
pub struct Simulation(sim_engine::Simulation);

impl Simulation {
    /// Reads a grid file in any format that the command reads, and starts the workers. As there,
    /// the path `-` is standard input.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Simulation> {
        let read_options = options.for_reading()?;
        let settings = options.settings()?;
        let source = Source::open(path.as_ref()).map_err(Error)?;
        let simulation = sim_engine::Simulation::open(&source, &read_options, settings);
        simulation.map(Simulation).map_err(Error)
    }

    /// Starts the workers on a copy of `grid`. What the options don't say is as in the simulation that the
    /// grid came from. For any other grid the rule is `ox`, but one of only 0 and 1 is refused without a rule.
    pub fn new(grid: &Grid, options: &Options) -> Result<Simulation> {
        let grid = CallerGrid {
            cells: grid.cells(),
            window: Rect { origin: grid.cells.origin, rows: grid.rows(), cols: grid.cols() },
            provenance: grid.provenance.as_ref(),
            ox: None,
        };
        let simulation =
            sim_engine::Simulation::on_caller_grid(&grid, &options.for_reading()?, options.settings()?);
        simulation.map(Simulation).map_err(Error)
    }

    /// Steps by so many generations.
    ///
    /// After an error, which may be a [`Cancel`](crate::Cancel)'s, the grid may be gone, and then every
    /// later call fails too.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.0.step(generations).map_err(Error)
    }

    /// How many generations it has been stepped.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// A copy of the whole grid, or on the infinite plane of the live cells' bounding box.
    pub fn grid(&mut self) -> Result<Grid> {
        let cells = self.0.cells().map_err(Error)?;
        Ok(Grid { cells, provenance: Some(Provenance::of(&self.0)) })
    }

    /// How many cells are in each state, by state number. On the infinite plane, state 0 counts as none.
    ///
    /// It fails if a count is 2^64 or more, which HashLife can reach.
    /// [`populations_u128`](Simulation::populations_u128) holds any count.
    pub fn populations(&mut self) -> Result<Vec<u64>> {
        let mut populations = Vec::new();
        for cells in self.populations_u128()? {
            let too_many = |_| sim_model::Error::failed(format!("{cells} cells don't fit in a u64"));
            let cells = u64::try_from(cells).map_err(too_many);
            populations.push(cells.map_err(|error| Error(error.with_help("call populations_u128")))?);
        }
        Ok(populations)
    }

    /// The same counts as [`populations`](Simulation::populations), for a pattern of any size.
    pub fn populations_u128(&mut self) -> Result<Vec<u128>> {
        self.0.populations().map_err(Error)
    }

    /// Writes the grid in the format that the extension names, as `-o` does, and else in the input's.
    /// The file appears whole or not at all. The path `-` is standard output.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(path.as_ref()).map_err(Error)
    }

    /// What the command would have printed as warnings so far, such as that a file may be cut short.
    pub fn warnings(&self) -> &[String] {
        self.0.warnings()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
