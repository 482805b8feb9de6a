//! The infinite plane, and strips of it, stepped on finite grids. Start with `stepping.rs`.

mod atlas;
mod background;
mod band_job;
mod live_cells;
mod patch_job;
mod patches;
mod sheets;
mod stepping;
mod stretch;
mod surface;

pub use stepping::Plane;
