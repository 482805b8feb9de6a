//! Reads a program's output in whichever way makes a grid of it, and says how its layout is wrong.

use nix::libc;
use sim_io::format::{Cells, Format, Input, Metadata, ReadOptions, RowLayout, Symbols};
use sim_io::text::Text;
use sim_model::{Error, ErrorKind, Result};

use super::any_grid::AnyGrid;
use super::bare::in_digits;

/// A grid is oversized if it has more than so many times the cells of the right one.
const OVERSIZE_FACTOR: usize = 4;
/// For that purpose, a smaller right grid counts as this many cells.
const SMALL_GRID_CELLS: usize = 1 << 20;
/// These errors of the operating system come from the machine, and not from the file.
const ERRORS_OF_THE_MACHINE: [i32; 5] = [libc::EMFILE, libc::ENFILE, libc::ENOMEM, libc::EIO, libc::ESTALE];

/// Whether `error` is a failure of ours or of the machine, for which the file must not be blamed.
pub fn is_our_failure(error: &Error) -> bool {
    error.kind() != ErrorKind::Refused
        || error.is_lack_of_memory()
        || error.os_code().is_some_and(|code| ERRORS_OF_THE_MACHINE.contains(&code))
}

/// An output, as the reader of one format understood it.
pub struct Reading {
    pub content: OutputContent,
    /// Whether the file says where on the plane its cells lie.
    pub is_placed: bool,
    format: Format,
    layout: RowLayout,
    /// Whether it is in a form that was asked for: the input's format, or a bare grid.
    is_as_asked: bool,
}

/// The cells of an output.
pub enum OutputContent {
    Grid(AnyGrid),
    /// The file claims this size, which is too large to look at.
    Oversized {
        rows: usize,
        cols: usize,
    },
}

/// Reads the outputs for one input.
pub struct OutputReader<'a> {
    /// The input's metadata.
    pub metadata: &'a Metadata,
    pub expected: &'a AnyGrid,
}

impl OutputReader<'_> {
    /// Reads `text` in the input's format, or as a bare grid in one of the `alphabets`, or else as whatever it
    /// is. If it is no grid at all, the error says why it isn't one in the input's format.
    pub fn read(&self, text: Text, alphabets: &[Vec<char>]) -> Result<Reading> {
        let input_format = self.metadata.format;
        let in_any_format = ReadOptions::like(self.metadata, None);
        // A pattern may come back in any pattern format.
        if input_format.is_pattern()
            && let Some(reading) = self.try_to_read(text, &in_any_format)?
            && reading.format.is_pattern()
        {
            return Ok(reading);
        }
        let refusal = match self.read_with(text, &ReadOptions::like(self.metadata, Some(input_format))) {
            Ok(reading) => return Ok(reading),
            Err(error) if is_our_failure(&error) => return Err(error),
            Err(refusal) => refusal,
        };
        if let Some(reading) = self.try_to_read_bare(text, alphabets)? {
            return Ok(reading);
        }
        match self.try_to_read(text, &in_any_format)? {
            Some(reading) => Ok(Reading { is_as_asked: false, ..reading }),
            None => Err(refusal),
        }
    }

    fn try_to_read_bare(&self, text: Text, alphabets: &[Vec<char>]) -> Result<Option<Reading>> {
        let as_matrix = ReadOptions::like(self.metadata, Some(Format::Matrix));
        let as_digits = ReadOptions { symbols: Some(Symbols::numbers(2)), ..as_matrix };
        for alphabet in alphabets {
            if let Some(digits) = in_digits(text, alphabet)?
                && let Some(reading) =
                    self.try_to_read(Text { bytes: digits.as_bytes(), ..text }, &as_digits)?
            {
                return Ok(Some(reading));
            }
        }
        Ok(None)
    }

    /// Gives `None` if `text` is no grid under these `options`. An error is a failure of ours.
    fn try_to_read(&self, text: Text, options: &ReadOptions) -> Result<Option<Reading>> {
        match self.read_with(text, options) {
            Ok(reading) => Ok(Some(reading)),
            Err(error) if is_our_failure(&error) => Err(error),
            Err(_) => Ok(None),
        }
    }

    fn read_with(&self, text: Text, options: &ReadOptions) -> Result<Reading> {
        let Input { metadata, cells, is_placed, .. } = Input::parse(text, "", options)?;
        Ok(Reading {
            content: self.content_of(cells)?,
            is_placed,
            format: metadata.format,
            layout: metadata.style.layout,
            is_as_asked: true,
        })
    }

    fn content_of(&self, cells: Cells) -> Result<OutputContent> {
        if !self.metadata.topology.is_bounded() {
            let live_cells = Cells::Sparse(cells.into_sparse()?);
            return Ok(OutputContent::Grid(AnyGrid::of(live_cells)?));
        }
        let (rows, cols) = cells.size();
        let most_cells = OVERSIZE_FACTOR * self.expected.stored_cells().max(SMALL_GRID_CELLS);
        if rows.saturating_mul(cols) > most_cells {
            return Ok(OutputContent::Oversized { rows, cols });
        }
        Ok(OutputContent::Grid(AnyGrid::Dense(cells.into_grid()?.into())))
    }
}

impl Reading {
    /// What the output has that neither a plain file nor the `input` has, if anything.
    pub fn fault_of_layout(&self, input: &Metadata) -> Option<&'static str> {
        let found = self.layout;
        let given = input.style.layout;
        // Every format but `matrix` can write one grid in many ways, so only there do separators matter.
        let is_matrix = self.format == Format::Matrix;
        let has_separators = is_matrix && found.separator.is_some();
        let has_unasked_numbers =
            found.has_long_numbers && !given.has_long_numbers && input.symbols != Symbols::Numbers;

        if found.has_title && !given.has_title {
            Some("there is a title above the grid")
        } else if !self.is_as_asked && !is_matrix && self.format != input.format {
            Some("it is in another format than the input")
        } else if has_separators && given.separator.is_none() {
            Some("there are separators between its cells")
        } else if has_separators && found.separator != given.separator {
            Some("its cells are separated in another way than the input's")
        } else if found.is_indented && !given.is_indented {
            Some("there is white space before the grid")
        } else if found.has_faint_pixels && !given.has_faint_pixels {
            Some("its live pixels are 1, and not white")
        } else if !self.is_as_asked || has_unasked_numbers {
            Some("its symbols or its header differ from the input's")
        } else {
            None
        }
    }
}
