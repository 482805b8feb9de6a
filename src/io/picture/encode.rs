//! Pixels into PNG and GIF files.

use std::io::{self, Write};

use sim_model::grid::Rect;

use super::canvas::{Canvas, PictureOptions, Pixels};
use super::drawable::Drawable;
use crate::rule::Rule;

/// Browsers play a GIF with a shorter delay at 100 ms a frame.
pub const SHORTEST_DELAY_MS: u32 = 20;

/// Draws a whole grid, or a sparse pattern's bounding box.
pub fn write_png(
    out: &mut dyn Write,
    rule: &Rule,
    cells: &impl Drawable,
    options: PictureOptions,
) -> io::Result<()> {
    let extent = cells.extent();
    let view = Rect { rows: extent.rows.max(1), cols: extent.cols.max(1), ..extent };
    let canvas = Canvas::new(rule, view, cells.live_cells(), options)?;
    let mut encoder = png::Encoder::new(out, canvas.width as u32, canvas.height as u32);
    let pixels = match canvas.draw(cells, view)? {
        Pixels::States(states) => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(canvas.colors.as_flattened());
            states
        }
        Pixels::Rgb(colors) => {
            encoder.set_color(png::ColorType::Rgb);
            colors
        }
    };
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.map_err(|error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

/// A GIF that is written frame by frame.
pub struct GifWriter<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    canvas: Canvas,
    centiseconds: u16,
}

impl<'a> GifWriter<'a> {
    /// The frames will show rectangles of the size of `view`, with about `population` live cells.
    pub fn start(
        out: &'a mut dyn Write,
        rule: &Rule,
        view: Rect,
        population: u64,
        options: PictureOptions,
    ) -> io::Result<GifWriter<'a>> {
        let canvas = Canvas::new(rule, view, population, options)?;
        let encoder =
            gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, canvas.colors.as_flattened());
        let mut encoder = encoder.map_err(gif_failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_failure)?;
        let centiseconds = options.delay_ms.max(SHORTEST_DELAY_MS).div_ceil(10).min(u16::MAX.into()) as u16;
        Ok(GifWriter { encoder, canvas, centiseconds })
    }

    pub fn add(&mut self, cells: &impl Drawable, view: Rect) -> io::Result<()> {
        /// Of 1 to 30: how few pixels are sampled to choose a frame's 256 colours, if it has more.
        const QUANTISER_SPEED: i32 = 20;
        let (width, height) = (self.canvas.width as u16, self.canvas.height as u16);
        let mut frame = match self.canvas.draw(cells, view)? {
            Pixels::States(states) => gif::Frame::from_indexed_pixels(width, height, states, None),
            Pixels::Rgb(colors) => gif::Frame::from_rgb_speed(width, height, &colors, QUANTISER_SPEED),
        };
        frame.delay = self.centiseconds;
        self.encoder.write_frame(&frame).map_err(gif_failure)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_failure)
    }
}

fn gif_failure(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
