//! The one driver: a grid on its way through the generations, and those who observe it.

mod animation;
mod api;
mod bounded;
mod driver;
mod grid;
pub mod objects;
mod observer;
mod options;
pub mod plane;
#[cfg(feature = "cli")]
pub mod populations;
#[cfg(feature = "cli")]
pub mod report;
mod setting;
pub mod snapshots;
mod stopwatch;
#[cfg(feature = "cli")]
pub mod trace;

pub use animation::Animation;
pub use driver::{Simulation, evolve};
pub use grid::Grid;
pub use observer::{Observer, run_to};
pub use options::{Edges, Options};
#[cfg(feature = "python")]
pub(crate) use setting::Setting;
pub use stopwatch::Phase;
