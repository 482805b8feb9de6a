//! A generation as a PNG, and a run as a GIF.

mod canvas;
mod drawable;
mod encode;

pub use canvas::PictureOptions;
pub use drawable::{Drawable, shades};
pub use encode::{GifWriter, SHORTEST_DELAY_MS, write_png};
