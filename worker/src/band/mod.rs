//! A horizontal band of the grid, the two schedules that step it, and its rows as text.
//!
//! Read `lockstep.rs` first. The default schedule is in `blocked.rs`.

mod blocked;
mod cells;
mod gzip;
mod lockstep;
mod schedule;
mod shape;
mod text;
mod twisted;

pub use cells::Band;
pub(crate) use gzip::compress;
pub use schedule::{Schedule, TimeBlocking};
pub use shape::BandShape;
pub(crate) use text::{AfterWriting, FileAccess};
pub use text::{FileName, FileRows, FileStamp, LineFormat};
