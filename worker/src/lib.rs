//! Everything that runs inside a worker of `sim`.
//!
//! A worker [`serve`]s the coordinator's requests ([`protocol`]) on one [`band`] of the grid. A kernel
//! from `sim_kernel` steps the band's rows, and a [`halo`] transport exchanges the edge rows with the two
//! neighbours. The [`meter`] and the [`trace`] record where the time goes.
//!
//! Start with `examples/textbook.rs`, and then read `band/lockstep.rs`.

pub mod band;
pub mod halo;
pub mod meter;
pub mod protocol;
pub mod serve;
pub mod trace;
