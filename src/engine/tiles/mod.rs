//! The engine for the infinite plane, and for strips of it. The live cells lie in a hash map of square tiles.
//!
//! It steps a *batch* of generations at a time, and only where something can change:
//!
//! 1. `live_cells` knows which cells changed in the last batch.
//! 2. `patches` covers their surroundings with a few rectangles.
//! 3. `patch_stepper` copies those into dense grids (`bit_grid`), has the usual kernels step them
//!    (`grid_stepper`), and copies the results back.
//!
//! A pattern that is large and busy all over goes to the workers instead (`worker_batch`). Read `engine.rs` first.

mod background;
mod batch_length;
mod bit_grid;
mod engine;
mod grid_stepper;
mod live_cells;
mod patch_stepper;
mod patches;
mod strips;
mod worker_batch;

pub use engine::Tiles;
