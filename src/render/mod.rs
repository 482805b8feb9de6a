//! Things for the eye: pictures of grids, and charts.

#[cfg(feature = "cli")]
pub mod chart;
pub mod palette;
pub mod picture;
