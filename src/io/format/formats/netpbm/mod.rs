//! The Netpbm image formats. Each has a *plain* form with its pixels as decimal text, and a binary form.
//!
//! | format | pixel | plain | binary |
//! | --- | --- | --- | --- |
//! | `pbm` | one bit | `P1` | `P4` |
//! | `pgm` | a grey value | `P2` | `P5` |
//! | `ppm` | red, green and blue | `P3` | `P6` |
//!
//! The header has that *magic number*, the width, the height and, except in a PBM, the value of white. Each
//! number of a pixel is called a *sample*, so a colour has three.

mod header;
mod pixels;
mod read;
mod write;

pub use header::{ImageHeader, format_at, header_text};
pub use read::read;
pub use write::{BLACK_AND_WHITE, writer};
