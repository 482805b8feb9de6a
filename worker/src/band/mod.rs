//! A horizontal band of the grid, the two schedules that step it, and its rows as text.
//!
//! Read `lockstep.rs` first. The default schedule is in `blocked.rs`. On that schedule, a narrow band is
//! `folded.rs`, and the boundaries between bands can be `moving.rs`.

mod balance;
mod blocked;
mod cells;
mod folded;
mod gzip;
mod lockstep;
mod moving;
mod plain;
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
