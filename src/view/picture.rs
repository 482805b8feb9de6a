//! A generation as a PNG, and a run as a GIF.

use std::borrow::Cow;
use std::io::{self, Write};

use super::palette::{self, Color};
use crate::console::Console;
use crate::error::{Error, Result, refuse};
use crate::format::{Scene, Space};
use crate::grid::{Grid, Point};
use crate::rule::Rule;

/// Small grids are enlarged to about this many pixels, and by at most `LARGEST_CELL`.
const COMFORTABLE_SIDE: usize = 640;
const LARGEST_CELL: usize = 32;
/// Larger grids are averaged down to this many pixels, unless `--cell-size` is given.
const LONGEST_USUAL_SIDE: usize = 2048;
const LONGEST_SIDE: usize = 16_384;

#[derive(Clone, Copy, Debug, Default)]
pub struct PictureOptions {
    pub cell_size: Option<usize>,
    pub delay_ms: u32,
}

impl PictureOptions {
    /// Refuses a cell size that would make the picture too large.
    pub fn check(self, rows: usize, cols: usize) -> Result<()> {
        match self.cell_size {
            Some(size) if rows.max(cols).saturating_mul(size) > LONGEST_SIDE => {
                refuse!(
                    "--cell-size {size} would draw {rows} x {cols} cells on more than {LONGEST_SIDE} pixels a side\nhelp: lower it, or leave it out"
                )
            }
            _ => Ok(()),
        }
    }
}

/// How cells map to pixels. One of the two factors is 1.
struct Canvas {
    pixels_a_cell: usize,
    cells_a_pixel: usize,
    width: usize,
    height: usize,
    colors: Vec<Color>,
}

impl Canvas {
    fn new(rule: &Rule, grid: &Grid, options: PictureOptions) -> Result<Canvas> {
        options.check(grid.rows, grid.cols)?;
        let side = grid.rows.max(grid.cols);
        let pixels_a_cell = options.cell_size.unwrap_or((COMFORTABLE_SIDE / side).clamp(1, LARGEST_CELL));
        let cells_a_pixel = if options.cell_size.is_some() { 1 } else { side.div_ceil(LONGEST_USUAL_SIDE) };
        let pixels = |cells: usize| cells.div_ceil(cells_a_pixel) * pixels_a_cell;
        Ok(Canvas {
            pixels_a_cell,
            cells_a_pixel,
            width: pixels(grid.cols),
            height: pixels(grid.rows),
            colors: palette::colors(rule),
        })
    }

    /// The state under each pixel, when no pixel has more than one.
    fn states(&self, grid: &Grid) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(self.width * self.height);
        for row in grid.each_row() {
            let start = pixels.len();
            pixels.extend(row.iter().flat_map(|&state| std::iter::repeat_n(state, self.pixels_a_cell)));
            (1..self.pixels_a_cell).for_each(|_| pixels.extend_from_within(start..start + self.width));
        }
        pixels
    }

    /// The mean colour of the cells under each pixel, as red, green and blue.
    fn averages(&self, grid: &Grid) -> Vec<u8> {
        let mut pixels = Vec::with_capacity(3 * self.width * self.height);
        for rows in grid.cells.chunks(grid.cols * self.cells_a_pixel) {
            let mut sums = vec![([0u64; 3], 0u64); self.width];
            for row in rows.chunks(grid.cols) {
                for ((sum, count), states) in sums.iter_mut().zip(row.chunks(self.cells_a_pixel)) {
                    for &state in states {
                        sum.iter_mut()
                            .zip(self.colors[usize::from(state)])
                            .for_each(|(sum, channel)| *sum += u64::from(channel));
                    }
                    *count += states.len() as u64;
                }
            }
            pixels.extend(
                sums.iter().flat_map(|&(sum, count)| sum.map(|sum| ((sum + count / 2) / count) as u8)),
            );
        }
        pixels
    }
}

/// `name` is that of the file, for errors.
pub fn write_png(
    out: &mut dyn Write,
    name: &str,
    rule: &Rule,
    grid: &Grid,
    options: PictureOptions,
) -> Result<()> {
    let grid = if grid.cells.is_empty() { Cow::Owned(Grid::new(1, 1)?) } else { Cow::Borrowed(grid) };
    let canvas = Canvas::new(rule, &grid, options)?;
    let mut encoder = png::Encoder::new(out, canvas.width as u32, canvas.height as u32);
    let pixels = if canvas.cells_a_pixel == 1 {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(canvas.colors.as_flattened());
        canvas.states(&grid)
    } else {
        encoder.set_color(png::ColorType::Rgb);
        canvas.averages(&grid)
    };
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.map_err(|error| match error {
        png::EncodingError::IoError(error) => Error::writing(name, error),
        other => Error::writing(name, io::Error::other(other)),
    })
}

/// A GIF that is written frame by frame.
pub struct Film<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    name: &'a str,
    canvas: Canvas,
    /// On the plane, the fixed box that the frames show: its origin, rows and columns.
    view: Option<(Point, usize, usize)>,
    left_the_view: bool,
    centiseconds: u16,
}

impl<'a> Film<'a> {
    /// Starts a run of `generations` with `first` as its first frame.
    pub fn start(
        out: &'a mut dyn Write,
        name: &'a str,
        scene: &Scene,
        first: &Grid,
        generations: u64,
        options: PictureOptions,
    ) -> Result<Film<'a>> {
        let is_plane = scene.space == Space::Plane;
        let framed = if is_plane {
            Cow::Owned(crate::plane::fixed_box(first, &scene.rule.table, Some(generations))?)
        } else {
            Cow::Borrowed(first)
        };
        let canvas = Canvas::new(&scene.rule, &framed, options)?;
        let encoder =
            gif::Encoder::new(out, canvas.width as u16, canvas.height as u16, canvas.colors.as_flattened());
        let mut encoder = encoder.map_err(|error| gif_failure(name, error))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| gif_failure(name, error))?;
        let centiseconds = options.delay_ms.div_ceil(10).min(u16::MAX.into()) as u16;
        let view = is_plane.then_some((framed.origin, framed.rows, framed.cols));
        let mut film = Film { encoder, name, canvas, view, left_the_view: false, centiseconds };
        film.add(first)?;
        Ok(film)
    }

    pub fn add(&mut self, grid: &Grid) -> Result<()> {
        /// Of 1 to 30: how few pixels are sampled to choose a frame's 256 colours.
        const QUANTISER_SPEED: i32 = 20;
        let live = |grid: &Grid| grid.cells.iter().filter(|&&state| state != 0).count();
        let shown = match self.view {
            Some((origin, rows, cols)) => Cow::Owned(grid.window(origin, rows, cols)?),
            None => Cow::Borrowed(grid),
        };
        self.left_the_view |= self.view.is_some() && live(&shown) < live(grid);
        let (width, height) = (self.canvas.width as u16, self.canvas.height as u16);
        let mut frame = match self.canvas.cells_a_pixel {
            1 => gif::Frame::from_indexed_pixels(width, height, self.canvas.states(&shown), None),
            _ => gif::Frame::from_rgb_speed(width, height, &self.canvas.averages(&shown), QUANTISER_SPEED),
        };
        frame.delay = self.centiseconds;
        self.encoder.write_frame(&frame).map_err(|error| gif_failure(self.name, error))
    }

    pub fn finish(self, console: Console) -> Result<()> {
        if self.left_the_view {
            console
                .note("the pattern grew beyond the picture; --rows and --cols give it a grid of your choice");
        }
        self.encoder.into_inner().map(drop).map_err(|error| gif_failure(self.name, error))
    }
}

fn gif_failure(name: &str, error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => Error::writing(name, error),
        other => Error::writing(name, io::Error::other(other)),
    }
}
