//! Takes a grid through the generations.
//!
//! A [`Simulation`] holds the rule and the generation count, and leaves the cells to an [`Engine`]. There
//! are two engines: [`Bands`](bands::Bands) for a bounded grid, and [`Tiles`] for the infinite plane. An [`Observer`], such as
//! the one that saves [`snapshots`], looks at a simulation while it runs, and never knows which engine it has.

pub mod analyze;
mod animation;
pub mod bands;
mod compilation;
mod engine;
mod library;
mod observer;
pub mod pool;
mod provenance;
pub mod report;
mod settings;
mod simulation;
pub mod snapshots;
mod stopwatch;
mod tiles;

pub use animation::Animation;
pub use engine::{Engine, Statistics, WorkerStatistics, WriteRequest};
pub use library::{CallerGrid, evolve};
pub use observer::{Observer, run_to};
pub use provenance::Provenance;
pub use settings::{MOST_WORKERS, Settings};
pub use simulation::Simulation;
pub use stopwatch::Phase;
pub use tiles::Tiles;
