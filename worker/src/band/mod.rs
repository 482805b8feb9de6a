//! A horizontal band of the grid, and the two schedules that step it. Read `lockstep` first.

mod blocked;
mod cells;
mod file_rows;
mod lockstep;
mod shape;
mod spelling;
mod strip;
mod time_blocking;
mod twisted;

pub use cells::Band;
pub use file_rows::{FileName, FileRows, Stamp};
pub use shape::Shape;
pub use spelling::LineFormat;
pub use time_blocking::{Schedule, TimeBlocking};
