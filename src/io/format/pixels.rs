//! Which pixels of an image are live cells: those of half the full brightness or more.
//!
//! Programs often write the states 0 and 1 as they are, under a header that says white is 255. So until
//! a brighter pixel comes, 1 is alive.

use sim_model::{Result, refuse};

use super::document::Document;
use super::packed::Packed;
use super::store::Cells;

pub struct Pixels {
    /// 1 for grey, and 3 for colour. A colour is as bright as its brightest channel.
    channels: usize,
    white: u16,
    cells: Packed,
    count: usize,
    darkest: u16,
    brightest: u16,
    first_pixel: Vec<u16>,
    is_uniform: bool,
    states: Vec<u8>,
}

impl Pixels {
    pub fn new(channels: usize, white: u16) -> Pixels {
        Pixels {
            channels,
            white,
            cells: Packed::default(),
            count: 0,
            darkest: white,
            brightest: 0,
            first_pixel: Vec::new(),
            is_uniform: true,
            states: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn brightest(&self) -> u16 {
        self.brightest
    }

    fn least_alive(&self) -> u16 {
        if self.brightest <= 1 { 1 } else { self.white.div_ceil(2) }
    }

    /// Adds whole pixels, channel by channel.
    pub fn push(&mut self, samples: &[u16]) -> Result<()> {
        if self.first_pixel.is_empty() {
            self.first_pixel.extend(samples.iter().take(self.channels));
        }
        self.is_uniform =
            self.is_uniform && samples.chunks(self.channels).all(|pixel| pixel == self.first_pixel);
        let of_colours: Vec<u16>;
        let levels = if self.channels == 1 {
            samples
        } else {
            of_colours =
                samples.chunks(self.channels).map(|pixel| pixel.iter().copied().fold(0, u16::max)).collect();
            &of_colours
        };

        let least_alive_before = self.least_alive();
        self.brightest = levels.iter().copied().fold(self.brightest, u16::max);
        self.darkest = levels.iter().copied().fold(self.darkest, u16::min);
        let least_alive = self.least_alive();
        if least_alive != least_alive_before {
            self.cells.reshape(1, self.count);
            self.cells.fill(0)?;
        }
        self.states.clear();
        self.states.extend(levels.iter().map(|&level| u8::from(level >= least_alive)));
        self.count += levels.len();
        self.cells.push(&self.states)
    }

    /// Adds the pixels of a binary PBM, which are states as they are: so many `cols`, eight to a byte.
    pub fn push_bits(&mut self, row: &[u8], cols: usize) -> Result<()> {
        self.states.clear();
        self.states.extend((0..cols).map(|col| row[col / 8] >> (7 - col % 8) & 1));
        self.count += cols;
        self.cells.push(&self.states)
    }

    /// Refuses an image that shows something, and whose cells would all be alike.
    pub fn finish(mut self, name: &str, rows: usize, cols: usize) -> Result<Document> {
        let (least_alive, white) = (self.least_alive(), self.white);
        if !self.is_uniform && (self.brightest < least_alive || self.darkest >= least_alive) {
            let fate = if self.brightest < least_alive { "dead" } else { "alive" };
            refuse!("{name}: its pixels differ, but every cell would be {fate}: their brightness goes from {} to {} of {white}",
                self.darkest, self.brightest; help: "make the dead cells black, and the live ones white");
        }
        self.cells.reshape(rows, cols);
        let mut document = Document { cells: Cells::Packed(self.cells), ..Document::default() };
        if self.brightest == 1 && white > 2 {
            let note = format!("{name}: its pixels are only 0 and 1 of {white}, and 1 was read as alive");
            document.notices.notes.push(note);
            document.style.layout.has_faint_pixels = true;
        }
        Ok(document)
    }
}
