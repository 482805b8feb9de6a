//! The laboratory: scaling experiments, and the diagnosis of wrong grids.

pub mod check;
pub mod cover;
pub mod program;
pub mod scale;
pub mod sheet;
pub mod workdir;
