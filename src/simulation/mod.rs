//! The one driver: a grid on its way through the generations, and those who observe it.

mod animation;
mod api;
mod bounded;
mod driver;
pub mod objects;
mod observer;
mod options;
pub mod plane;
#[cfg(feature = "cli")]
pub mod populations;
#[cfg(feature = "cli")]
pub mod report;
pub mod snapshots;
mod stopwatch;
#[cfg(feature = "cli")]
pub mod trace;

pub use animation::Animation;
pub use driver::{Simulation, evolve};
pub use observer::{Observer, run_to};
pub use options::{Edges, Options};
pub use stopwatch::Phase;
