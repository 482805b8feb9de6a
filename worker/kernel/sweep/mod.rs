//! The loops that take a method over a band. `sweeper.rs` has the outer ones, and `walk.rs` the inner ones.

pub mod sweeper;
pub mod walk;
