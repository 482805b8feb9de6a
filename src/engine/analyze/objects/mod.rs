//! The objects in a pattern: clusters of cells, and ships. They are found by stepping copies on the side.

mod clusters;
mod ships;
mod universe;

pub use clusters::{Clusters, Envelope};
pub use ships::{Motion, ShipSpotter};
pub use universe::{Moment, Replay, Shift, Universe, population};
