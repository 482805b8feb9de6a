//! The files of `sim`: [`rule`]s, grids in every [`format`](mod@format), [`picture`]s, and [`output`]s that
//! appear whole or not at all.

pub mod format;
pub mod output;
pub mod palette;
pub mod picture;
pub mod rule;
pub mod text;
