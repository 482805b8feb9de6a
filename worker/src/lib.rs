//! Everything that runs inside a worker of `sim`.
//!
//! This crate is a part of the `sim` crate and offers no public API of its own: any item may change
//! in any release.
//!
//! A worker [`serve`]s the coordinator's requests ([`protocol`]) on one [`band`] of the grid. A
//! [`kernel`] steps the band's rows, and a [`halo`] transport exchanges edge rows with the two
//! neighbours. The [`model`] says what all of that must compute.
//!
//! Start with `band/lockstep.rs`.

pub mod band;
pub mod halo;
pub mod protocol;
pub mod serve;
mod step;
pub mod trace;
