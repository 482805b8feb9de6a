//! A [`Simulation`]: a grid on its way through the generations, and those who observe it.

pub mod analyze;
mod animation;
mod api;
pub mod bands;
mod observer;
pub mod report;
mod setting;
mod simulation;
pub mod snapshots;
mod stopwatch;
pub mod tiles;

pub use animation::Animation;
pub use observer::{Observer, run_to};
pub use setting::Setting;
pub use simulation::{Simulation, evolve};
pub use stopwatch::Phase;
