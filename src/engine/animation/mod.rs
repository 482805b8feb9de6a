//! A run as a GIF.

mod camera;
mod recorder;

pub use recorder::Animation;
