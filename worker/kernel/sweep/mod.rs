//! The loops that take a method over a band. `sweeper.rs` cuts the band into blocks, and a method steps each block.

pub mod block;
mod cache_tile;
pub mod folded_rows;
pub mod prefetch;
pub mod sweeper;
pub mod walk;
