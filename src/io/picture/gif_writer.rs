//! A run as an animated GIF.

use std::io::{self, Write};

use gif::{Encoder, EncodingError, Frame, Repeat};
use sim_model::grid::Rect;

use super::drawable::Drawable;
use super::rasterizer::{Bitmap, PictureOptions, Rasterizer};
use crate::rule::Rule;

/// The shortest time for which a frame is shown. Browsers play a GIF with a shorter one at 100 ms a frame.
pub const SHORTEST_DELAY_MS: u32 = 20;

/// A frame has at most 256 colours, which are chosen from a sample of its pixels if it needs more. This
/// trades their quality, at 1, against speed, at 30.
const QUANTISER_SPEED: i32 = 20;

/// A GIF that is written frame by frame.
pub struct GifWriter<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    rasterizer: Rasterizer,
    delay_centiseconds: u16,
}

impl<'a> GifWriter<'a> {
    /// Writes the header. Each frame will have the size of `view`, and about `population` live cells.
    pub fn start(
        out: &'a mut dyn Write,
        rule: &Rule,
        view: Rect,
        population: u128,
        options: PictureOptions,
    ) -> io::Result<GifWriter<'a>> {
        let rasterizer = Rasterizer::new(rule, view, population, options)?;
        let palette = rasterizer.colors.as_flattened();
        let mut encoder = Encoder::new(out, rasterizer.width as u16, rasterizer.height as u16, palette)
            .map_err(to_io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io_error)?;

        let delay_ms = options.delay_ms.max(SHORTEST_DELAY_MS);
        let delay_centiseconds = u16::try_from(delay_ms.div_ceil(10)).unwrap_or(u16::MAX);
        Ok(GifWriter { encoder, rasterizer, delay_centiseconds })
    }

    /// Adds a frame that shows the `cells` in `view`.
    pub fn add(&mut self, cells: &impl Drawable, view: Rect) -> io::Result<()> {
        let width = self.rasterizer.width as u16;
        let height = self.rasterizer.height as u16;
        let mut frame = match self.rasterizer.draw(cells, view)? {
            Bitmap::Indexed(states) => Frame::from_indexed_pixels(width, height, states, None),
            Bitmap::Rgb(channels) => Frame::from_rgb_speed(width, height, &channels, QUANTISER_SPEED),
        };
        frame.delay = self.delay_centiseconds;
        self.encoder.write_frame(&frame).map_err(to_io_error)
    }

    /// Writes the end of the file.
    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io_error)?;
        Ok(())
    }
}

/// An error from writing comes out as it was, so that a full disk or a broken pipe is still known as such.
fn to_io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
