//! Everything that runs inside a worker process of `sim`.
//!
//! This crate is a part of the `sim` program and offers no public Rust API: any item may change in
//! any release. What stays stable is the command line and the files.
//!
//! A worker [`serve`]s the coordinator's orders ([`protocol`]) on one [`band`] of the grid. The
//! `schedule` decides which rows step when, a [`kernel`] steps them by the rule's [`table`], and a
//! [`halo`] transport trades edge rows with the two neighbours. [`mod@reference`] says what all of
//! that must compute.

pub mod band;
pub mod halo;
pub mod kernel;
pub mod layout;
pub mod pace;
pub mod platform;
pub mod protocol;
pub mod reference;
pub mod rows;
mod schedule;
pub mod serve;
mod strip;
pub mod table;
