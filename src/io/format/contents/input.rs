//! The result of reading a grid file.

use sim_model::Result;
use sim_model::grid::Grid;

use super::cells::Cells;
use super::metadata::Metadata;

/// A grid that has been read. `C` is the form of its cells: [`Cells`] or a plain [`Grid`].
pub struct Input<C> {
    pub metadata: Metadata,
    pub cells: C,
    pub notices: Notices,
    /// Whether the file gave a position for its cells.
    pub is_placed: bool,
    /// A hash of the file's text, by which it can be recognised again. It is `None` if the cells are
    /// still in the file.
    pub fingerprint: Option<u128>,
}

/// What the user should hear about how a file was read.
#[derive(Debug, Default)]
pub struct Notices {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Input<Cells> {
    /// Turns the cells into a grid with a byte for each. An error calls the file `name`.
    pub fn into_grid(self, name: &str) -> Result<Input<Grid>> {
        let Input { metadata, cells, notices, is_placed, fingerprint } = self;
        let cells = cells.into_grid().map_err(|error| error.about(name))?;
        Ok(Input { metadata, cells, notices, is_placed, fingerprint })
    }
}
