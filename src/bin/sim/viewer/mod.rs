//! The animation of `sim watch`. `player.rs` redraws a terminal in place, and `show.rs` prints plain frames.

mod keys;
mod painter;
mod player;
mod screen;
mod show;
mod viewport;

pub use player::play_on_terminal;
pub use show::{Show, print_frames};
