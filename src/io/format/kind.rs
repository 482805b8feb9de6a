//! The formats by name, and what a file's name says of them.

use std::path::Path;

use crate::output::is_gzip_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Matrix,
    Counted,
    Board,
    Rle,
    Cells,
    Life105,
    Life106,
    Pgm,
    Pbm,
    Ppm,
    Npy,
    Coords,
    Macrocell,
    MCell,
}

impl Format {
    pub const ALL: [Format; 14] = {
        use Format::*;
        [Matrix, Counted, Board, Rle, Cells, Life105, Life106, Pgm, Pbm, Ppm, Npy, Coords, Macrocell, MCell]
    };

    pub fn name(self) -> &'static str {
        match self {
            Format::Matrix => "matrix",
            Format::Counted => "counted",
            Format::Board => "board",
            Format::Rle => "rle",
            Format::Cells => "cells",
            Format::Life105 => "life105",
            Format::Life106 => "life106",
            Format::Pgm => "pgm",
            Format::Pbm => "pbm",
            Format::Ppm => "ppm",
            Format::Npy => "npy",
            Format::Coords => "coords",
            Format::Macrocell => "macrocell",
            Format::MCell => "mcell",
        }
    }

    /// Whether it holds a pattern, which lies on the infinite plane unless something bounds it.
    pub fn is_pattern(self) -> bool {
        matches!(self.written(), Format::Rle | Format::Cells | Format::Life106)
    }

    /// Whether it is one of Netpbm's.
    pub fn is_image(self) -> bool {
        matches!(self, Format::Pbm | Format::Pgm | Format::Ppm)
    }

    /// Whether its cells may be in any symbols.
    pub fn takes_symbols(self) -> bool {
        matches!(self, Format::Matrix | Format::Counted)
    }

    pub fn takes_separator(self) -> bool {
        self.takes_symbols() || self == Format::Coords
    }

    /// The one that is written in its place, if it is only read.
    pub fn written(self) -> Format {
        match self {
            Format::Life105 => Format::Life106,
            Format::Macrocell | Format::MCell => Format::Rle,
            format => format,
        }
    }
}

/// In lower case, and looking past a `.gz`.
pub fn extension(path: &Path) -> String {
    let path = if is_gzip_name(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
