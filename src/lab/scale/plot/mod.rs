//! The results of an experiment as an SVG figure.
//!
//! ```text
//! title, notes and legends                 figure.rs, notes.rs
//! [ time ]  [ speed-up ]  [ efficiency ]   panels.rs: one for each quantity.rs, with a curve.rs for each series
//! [ where the time goes, as bars       ]   split.rs
//! ```

mod curve;
mod figure;
mod notes;
mod panels;
mod quantity;
mod split;

pub use figure::svg;
