//! Grids for the eye: pictures, the terminal and plots.

pub mod palette;
pub mod picture;
pub mod plot;
pub mod watch;
