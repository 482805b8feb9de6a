//! The viewer of `sim watch`. `player.rs` redraws a terminal in place, and `show.rs` prints plain frames.
//!
//! The main thread only reads keys and draws scenes. Stepping and saving may take any time, so each has a thread
//! of its own.
//!
//! | files | job |
//! | --- | --- |
//! | `screen.rs`, `keys.rs` | taking over the terminal, and reading its keys |
//! | `controls.rs`, `prompt.rs` | what the keys do |
//! | `timeline.rs`, `history.rs` | which generation is on the screen, and going back |
//! | `stepper.rs`, `saving.rs` | the two other threads |
//! | `viewport.rs`, `painter.rs`, `display.rs` | which cells are drawn, how, and where |
//! | `footer.rs`, `help.rs`, `text.rs` | the words on the screen |

mod controls;
mod display;
mod footer;
mod help;
mod history;
mod keys;
mod painter;
mod player;
mod prompt;
mod saving;
mod screen;
mod show;
mod stepper;
mod text;
mod timeline;
mod viewport;

pub use player::play_on_terminal;
pub use show::{Show, print_frames};
