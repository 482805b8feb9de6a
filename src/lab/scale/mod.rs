//! `sim scale`: a [`plan`] is measured into an [`experiment`], whose [`summary`] is printed and drawn.

mod csv;
pub mod experiment;
mod fit;
pub mod grids;
pub mod load;
pub mod plan;
pub mod plot;
mod row;
mod runner;
mod statistics;
pub mod summary;
mod tables;
