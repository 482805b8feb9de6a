//! Compares a file with the right grid.

use std::path::Path;

use nix::libc;
use sim_io::format::{Cells, Format, Input, Metadata, ReadOptions, RowLayout, Source, Symbols};
use sim_io::text::Text;
use sim_model::grid::{Grid, Point};
use sim_model::wording::path_name;
use sim_model::{Error, ErrorKind, Result, memory};

use super::any_grid::AnyGrid;
use super::bare::{bare_alphabets, in_digits, same_lines, spells_in_order};

pub enum Verdict {
    Right,
    /// The right cells of a pattern, in a file that gives no position.
    Unplaced,
    /// The right cells, written in another way. The string says how.
    Layout(&'static str),
    /// The right cells of a pattern, with the top-left one here.
    Misplaced(Point),
    /// It holds this other grid.
    Wrong(AnyGrid),
    /// It claims these rows and columns, which are too many to look at.
    Oversized(usize, usize),
    Malformed(String),
    Missing(String),
    /// The program that should have written it failed, in this way.
    Failed(String),
}

impl Verdict {
    /// The error is a failure of ours, which says nothing about the file.
    pub fn of(metadata: &Metadata, expected: &AnyGrid, path: &Path) -> Result<Verdict> {
        let source = match Source::open(path) {
            Ok(source) => source,
            Err(error) if is_our_failure(&error) => return Err(error.midway()),
            Err(error) => return Ok(Verdict::Missing(error.to_string())),
        };
        let judged = source.text().and_then(|bytes| {
            Judge { metadata, expected, text: Text { name: &source.name, bytes: &bytes } }.verdict()
        });
        match judged {
            Err(error) if error.is_lack_of_memory() && has_room_for_any_right_file(expected) => {
                Ok(Verdict::Malformed(format!("{} holds far more than the right grid", path_name(path))))
            }
            Err(error) if is_our_failure(&error) => Err(error.midway()),
            Err(error) => Ok(Verdict::Malformed(format!("{error:#}"))),
            verdict => verdict,
        }
    }

    /// The grid that was written, if one was.
    pub fn grid<'a>(&'a self, expected: &'a AnyGrid) -> Option<&'a AnyGrid> {
        match self {
            Verdict::Right | Verdict::Unplaced | Verdict::Layout(_) | Verdict::Misplaced(_) => Some(expected),
            Verdict::Wrong(actual) => Some(actual),
            Verdict::Oversized(..) | Verdict::Malformed(_) | Verdict::Missing(_) | Verdict::Failed(_) => None,
        }
    }
}

fn is_our_failure(error: &Error) -> bool {
    const OF_THE_MACHINE: [i32; 5] = [libc::EMFILE, libc::ENFILE, libc::ENOMEM, libc::EIO, libc::ESTALE];
    error.kind() != ErrorKind::Refused
        || error.is_lack_of_memory()
        || error.os_code().is_some_and(|code| OF_THE_MACHINE.contains(&code))
}

fn has_room_for_any_right_file(expected: &AnyGrid) -> bool {
    /// `numpy.savetxt` writes 25 bytes a cell, and we hold a text a few times over.
    const BYTES_A_CELL: u128 = 200;
    let needed = BYTES_A_CELL * expected.stored_cells() as u128 + (64 << 20);
    memory::check("it", needed, needed).is_ok()
}

/// A file, as one reader understood it.
struct Reading {
    format: Format,
    layout: RowLayout,
    is_placed: bool,
    /// The error is its size, if that is too large.
    grid: std::result::Result<AnyGrid, (usize, usize)>,
}

struct Judge<'a> {
    metadata: &'a Metadata,
    expected: &'a AnyGrid,
    text: Text<'a>,
}

impl Judge<'_> {
    /// The error is why the text is no grid, or a failure of ours.
    fn verdict(&self) -> Result<Verdict> {
        let alphabets = bare_alphabets(self.metadata);
        let is_spelled = |matches: fn(Text, &Grid, &[char]) -> bool| {
            let Some(expected) = self.expected.as_dense() else { return false };
            alphabets.iter().any(|symbols| matches(self.text, expected, symbols))
        };
        if is_spelled(same_lines) {
            return Ok(self.with_right_cells(None));
        }
        let reading = self.read_somehow(&alphabets);
        match reading {
            Err(error) if is_our_failure(&error) => Err(error),
            Ok((Reading { grid: Ok(ref grid), format, layout, is_placed }, is_as_asked))
                if grid.looks_like(self.expected) =>
            {
                let position = is_placed.then(|| grid.bounds().origin);
                Ok(
                    match (self.with_right_cells(position), self.fault_of_layout(format, layout, is_as_asked))
                    {
                        (Verdict::Right | Verdict::Unplaced, Some(fault)) => Verdict::Layout(fault),
                        (verdict, _) => verdict,
                    },
                )
            }
            _ if is_spelled(spells_in_order) => Ok(Verdict::Layout(
                "its symbols are in the right order, but not as one row a line with nothing else",
            )),
            reading => Ok(match reading?.0.grid {
                Ok(grid) => Verdict::Wrong(grid),
                Err((rows, cols)) => Verdict::Oversized(rows, cols),
            }),
        }
    }

    /// Of the right cells, whose top-left one the file puts at `position`.
    fn with_right_cells(&self, position: Option<Point>) -> Verdict {
        let bounds = self.expected.bounds();
        match position {
            _ if self.metadata.topology.is_bounded() || bounds.is_empty() => Verdict::Right,
            None => Verdict::Unplaced,
            Some(position) if position == bounds.origin => Verdict::Right,
            Some(position) => Verdict::Misplaced(position),
        }
    }

    /// In the input's format or as a bare grid, which are as asked, and else as whatever it is.
    fn read_somehow(&self, alphabets: &[Vec<char>]) -> Result<(Reading, bool)> {
        let unless_ours = |reading: Result<Reading>| match reading {
            Err(error) if is_our_failure(&error) => Err(error),
            reading => Ok(reading),
        };
        let own_format = self.metadata.format;
        let detect = || unless_ours(self.read(self.text, &ReadOptions::like(self.metadata, None)));
        // A pattern may come back in any pattern format.
        if own_format.is_pattern()
            && let Ok(reading) = detect()?
            && reading.format.is_pattern()
        {
            return Ok((reading, true));
        }
        let error =
            match unless_ours(self.read(self.text, &ReadOptions::like(self.metadata, Some(own_format))))? {
                Ok(reading) => return Ok((reading, true)),
                Err(error) => error,
            };
        let binary = ReadOptions {
            symbols: Some(Symbols::numbers(2)),
            ..ReadOptions::like(self.metadata, Some(Format::Matrix))
        };
        for symbols in alphabets {
            if let Some(digits) = in_digits(self.text, symbols)?
                && let Ok(reading) =
                    unless_ours(self.read(Text { bytes: digits.as_bytes(), ..self.text }, &binary))?
            {
                return Ok((reading, true));
            }
        }
        detect()?.map(|reading| (reading, false)).map_err(|_| error)
    }

    fn read(&self, text: Text, options: &ReadOptions) -> Result<Reading> {
        let Input { metadata, cells, is_placed, .. } = Input::parse(text, "", options)?;
        let grid = if !self.metadata.topology.is_bounded() {
            Ok(AnyGrid::of(Cells::Sparse(cells.into_sparse()?))?)
        } else {
            let (rows, cols) = cells.size();
            let is_oversized = rows.saturating_mul(cols) > 4 * self.expected.stored_cells().max(1 << 20);
            if is_oversized { Err((rows, cols)) } else { Ok(AnyGrid::Dense(cells.into_grid()?.into())) }
        };
        Ok(Reading { format: metadata.format, layout: metadata.style.layout, is_placed, grid })
    }

    /// What a file has that neither a plain one nor the input has.
    fn fault_of_layout(&self, format: Format, own: RowLayout, is_as_asked: bool) -> Option<&'static str> {
        let input = self.metadata.style.layout;
        // Every format but `matrix` can spell one grid in many ways.
        let is_matrix = format == Format::Matrix;
        if own.has_title && !input.has_title {
            Some("there is a title above the grid")
        } else if !is_as_asked && !is_matrix && format != self.metadata.format {
            Some("it is in another format than the input")
        } else if is_matrix && own.separator.is_some() && input.separator.is_none() {
            Some("there are separators between its cells")
        } else if is_matrix && own.separator.is_some() && own.separator != input.separator {
            Some("its cells are separated in another way than the input's")
        } else if own.is_indented && !input.is_indented {
            Some("there is white space before the grid")
        } else if own.has_faint_pixels && !input.has_faint_pixels {
            Some("its live pixels are 1, and not white")
        } else if !is_as_asked
            || own.has_long_numbers && !input.has_long_numbers && self.metadata.symbols != Symbols::Numbers
        {
            Some("its symbols or its header differ from the input's")
        } else {
            None
        }
    }
}
