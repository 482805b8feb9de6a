//! One generation as a PNG file.

use std::io::{self, Write};

use png::{ColorType, Encoder, EncodingError};
use sim_model::grid::Rect;

use super::drawable::Drawable;
use super::rasterizer::{Bitmap, PictureOptions, Rasterizer};
use crate::rule::Rule;

/// Draws a whole grid, or a sparse pattern's bounding box.
pub fn write_png(
    out: &mut dyn Write,
    rule: &Rule,
    cells: &impl Drawable,
    options: PictureOptions,
) -> io::Result<()> {
    // A PNG can't be empty, so an empty pattern is drawn as one dead cell.
    let extent = cells.extent();
    let view = Rect { origin: extent.origin, rows: extent.rows.max(1), cols: extent.cols.max(1) };
    let rasterizer = Rasterizer::new(rule, view, cells.live_cells(), options)?;
    let bitmap = rasterizer.draw(cells, view)?;
    encode(out, &rasterizer, bitmap).map_err(to_io_error)
}

fn encode(out: &mut dyn Write, rasterizer: &Rasterizer, bitmap: Bitmap) -> Result<(), EncodingError> {
    let mut encoder = Encoder::new(out, rasterizer.width as u32, rasterizer.height as u32);
    let bytes = match bitmap {
        Bitmap::Indexed(states) => {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(rasterizer.colors.as_flattened());
            states
        }
        Bitmap::Rgb(channels) => {
            encoder.set_color(ColorType::Rgb);
            channels
        }
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()
}

/// An error from writing comes out as it was, so that a full disk or a broken pipe is still known as such.
fn to_io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
