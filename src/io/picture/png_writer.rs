//! One generation as a PNG file.
//!
//! Compressing takes most of the time, unless the picture is enlarged and so repeats itself. So a picture that
//! isn't enlarged is first bit-packed, as far as its colours allow. That also makes the file smaller.

use std::io::{self, Write};

use png::{BitDepth, ColorType, DeflateCompression, Encoder, EncodingError, Filter};
use rustc_hash::FxHashMap;
use sim_model::grid::Rect;

use super::drawable::Drawable;
use super::rasterizer::{Bitmap, PictureOptions, Rasterizer};
use crate::palette::Color;
use crate::rule::Rule;

type PngEncoder<'a> = Encoder<'a, &'a mut dyn Write>;

/// The usual level of 6 is much slower on a sparse picture, and saves only a twentieth of its file.
const COMPRESSION_LEVEL: u8 = 4;

/// Draws a whole grid, or a pattern's bounding box.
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
    let bytes = if rasterizer.is_enlarged() {
        use_whole_bytes(&mut encoder, rasterizer, bitmap)
    } else {
        use_fewest_bits(&mut encoder, rasterizer, bitmap)
    };
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()
}

/// Sets `encoder` up for `bitmap` as it is, and returns the image data.
fn use_whole_bytes(encoder: &mut PngEncoder, rasterizer: &Rasterizer, bitmap: Bitmap) -> Vec<u8> {
    match bitmap {
        Bitmap::Indexed(states) => {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(rasterizer.colors.as_flattened().to_vec());
            states
        }
        Bitmap::Rgb(channels) => {
            encoder.set_color(ColorType::Rgb);
            channels
        }
    }
}

/// Sets `encoder` up for the fewest bits a pixel that `bitmap` can do with, and returns the image data.
fn use_fewest_bits(encoder: &mut PngEncoder, rasterizer: &Rasterizer, bitmap: Bitmap) -> Vec<u8> {
    encoder.set_deflate_compression(DeflateCompression::Level(COMPRESSION_LEVEL));
    let (palette, indices) = match bitmap {
        Bitmap::Indexed(states) => (rasterizer.colors.clone(), states),
        Bitmap::Rgb(ref channels) => match find_palette(channels.as_chunks().0) {
            Some(palette_and_indices) => palette_and_indices,
            None => return use_whole_bytes(encoder, rasterizer, bitmap),
        },
    };
    let width = rasterizer.width;
    let (depth, bytes) = match palette.len() {
        0..=2 => (BitDepth::One, pack_rows::<8>(&indices, width)),
        3..=4 => (BitDepth::Two, pack_rows::<4>(&indices, width)),
        5..=16 => (BitDepth::Four, pack_rows::<2>(&indices, width)),
        _ => (BitDepth::Eight, indices),
    };
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette.into_flattened());
    encoder.set_depth(depth);
    // A filter stores the differences between neighbours, and those of indices mean nothing.
    encoder.set_filter(Filter::NoFilter);
    bytes
}

/// Returns the different colours of `pixels`, and each pixel's index among them, unless there are over 256.
fn find_palette(pixels: &[Color]) -> Option<(Vec<Color>, Vec<u8>)> {
    let mut palette = Vec::new();
    let mut index_of_color = FxHashMap::default();
    let mut indices = Vec::with_capacity(pixels.len());
    for &color @ [red, green, blue] in pixels {
        // A number is hashed faster than an array.
        let key = u32::from_le_bytes([red, green, blue, 0]);
        if let Some(&index) = index_of_color.get(&key) {
            indices.push(index);
        } else {
            let index = u8::try_from(palette.len()).ok()?;
            palette.push(color);
            index_of_color.insert(key, index);
            indices.push(index);
        }
    }
    Some((palette, indices))
}

/// Packs so many `PIXELS` into each byte, with the first in the highest bits. Each row starts a new byte.
fn pack_rows<const PIXELS: usize>(indices: &[u8], width: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in indices.chunks(width) {
        let (groups, rest) = row.as_chunks::<PIXELS>();
        bytes.extend(groups.iter().map(|group| pack_byte::<PIXELS>(group)));
        if !rest.is_empty() {
            bytes.push(pack_byte::<PIXELS>(rest));
        }
    }
    bytes
}

/// Packs up to so many `PIXELS` into one byte.
fn pack_byte<const PIXELS: usize>(indices: &[u8]) -> u8 {
    let bits = 8 / PIXELS;
    let mut byte = 0;
    for (place, index) in indices.iter().enumerate() {
        byte |= index << (8 - bits * (place + 1));
    }
    byte
}

/// An error from writing comes out as it was, so that a full disk or a broken pipe is still known as such.
fn to_io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
