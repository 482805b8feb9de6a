//! The animation of `sim watch`.

mod frame;
mod keys;
mod player;
mod screen;
mod show;
mod viewport;

pub use player::on_terminal;
pub use show::{Show, plainly};
