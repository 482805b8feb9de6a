//! Decides which pixels of an image are live cells: those with half of the full brightness or more.
//!
//! Programs often write the states 0 and 1 as they are, under a header that says that white is 255. So until
//! a brighter pixel comes, 1 is alive.

use sim_model::{Result, refuse};

use crate::format::contents::{BitPackedRows, Cells, Document};

/// Turns the pixels of an image into cells, as they are read.
#[derive(Default)]
pub struct PixelCollector {
    /// A pixel has 1 sample if it is grey, and 3 if it is a colour.
    channels: usize,
    white: u16,
    cells: BitPackedRows,
    count: usize,
    darkest: u16,
    brightest: u16,
    /// The samples of the first pixel.
    first_pixel: Vec<u16>,
    /// Whether any pixel differs from the first.
    pixels_differ: bool,
    /// A buffer for the states of the newest pixels.
    states: Vec<u8>,
}

impl PixelCollector {
    pub fn new(channels: usize, white: u16) -> PixelCollector {
        PixelCollector { channels, white, darkest: white, ..PixelCollector::default() }
    }

    /// How many pixels have been added.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The highest brightness so far.
    pub fn brightest(&self) -> u16 {
        self.brightest
    }

    /// The least brightness of a live cell, to judge by the pixels so far.
    fn threshold(&self) -> u16 {
        if self.brightest <= 1 { 1 } else { self.white.div_ceil(2) }
    }

    /// Adds the `samples` of some whole pixels.
    pub fn push(&mut self, samples: &[u16]) -> Result<()> {
        if self.first_pixel.is_empty() {
            self.first_pixel.extend(samples.iter().take(self.channels));
        }
        if !self.pixels_differ {
            self.pixels_differ = samples.chunks(self.channels).any(|pixel| pixel != self.first_pixel);
        }
        if self.channels == 1 {
            return self.push_brightnesses(samples);
        }
        // A colour is as bright as its brightest channel.
        let colours = samples.chunks(self.channels);
        let brightnesses: Vec<u16> = colours.map(|colour| colour.iter().copied().fold(0, u16::max)).collect();
        self.push_brightnesses(&brightnesses)
    }

    fn push_brightnesses(&mut self, brightnesses: &[u16]) -> Result<()> {
        let old_threshold = self.threshold();
        self.brightest = brightnesses.iter().copied().fold(self.brightest, u16::max);
        self.darkest = brightnesses.iter().copied().fold(self.darkest, u16::min);
        let threshold = self.threshold();
        if threshold != old_threshold {
            // The earlier pixels were all 0 or 1, and now those are both dead.
            self.cells.reshape(1, self.count);
            self.cells.fill(0)?;
        }
        self.states.clear();
        self.states.extend(brightnesses.iter().map(|&brightness| u8::from(brightness >= threshold)));
        self.count += brightnesses.len();
        self.cells.push(&self.states)
    }

    /// Adds a `row` of a binary PBM, which has `cols` pixels, eight to a byte. Those are states as they are.
    pub fn push_bits(&mut self, row: &[u8], cols: usize) -> Result<()> {
        self.states.clear();
        self.states.extend((0..cols).map(|col| (row[col / 8] >> (7 - col % 8)) & 1));
        self.count += cols;
        self.cells.push(&self.states)
    }

    /// Returns the grid of the file `name`. Refuses an image that shows something, but whose cells would all
    /// be alike.
    pub fn finish(mut self, name: &str, rows: usize, cols: usize) -> Result<Document> {
        let white = self.white;
        let are_all_dead = self.brightest < self.threshold();
        let are_all_alive = self.darkest >= self.threshold();
        if self.pixels_differ && (are_all_dead || are_all_alive) {
            let fate = if are_all_dead { "dead" } else { "alive" };
            refuse!("{name}: its pixels differ, but every cell would be {fate}: their brightness goes from {} \
                     to {} of {white}", self.darkest, self.brightest;
                help: "make the dead cells black, and the live ones white");
        }
        self.cells.reshape(rows, cols);
        let mut document = Document { cells: Cells::BitPacked(self.cells), ..Document::default() };
        if self.brightest == 1 && white > 2 {
            let note = format!("{name}: its pixels are only 0 and 1 of {white}, and 1 was read as alive");
            document.notices.notes.push(note);
            document.style.layout.has_faint_pixels = true;
        }
        Ok(document)
    }
}
