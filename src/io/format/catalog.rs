//! The list of formats: their names, their extensions, and what each can hold.

use std::path::Path;

use strum::{EnumCount, EnumProperty, EnumString, IntoStaticStr, VariantArray};

use crate::output::is_gzip_name;
use crate::text::Line;

/// A way to store a grid in a file. Its name for `--from` and `--to` is the variant's, in lower case.
///
/// A variant may have these properties:
///
/// - `extensions`: an output file with one of these extensions gets the format.
/// - `signature`: an input file whose first line starts with this has the format.
/// - `trusts_extension`: an input file with one of the extensions has the format, unless its first lines
///   declare another. This is for formats whose files may have no signature.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumProperty, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// One row a line, with no header.
    Matrix,
    /// The number of rows and of columns, and then the rows.
    Counted,
    /// The width and the height, two symbols for display, and then the rows.
    Board,
    /// Golly's run-length encoding.
    #[strum(props(extensions = "rle", trusts_extension = true))]
    Rle,
    /// A pattern drawn in `.` and `O`.
    #[strum(props(extensions = "cells", trusts_extension = true))]
    Cells,
    /// Life 1.05, which draws blocks of cells at given positions.
    Life105,
    /// Life 1.06, which lists the position of each live cell.
    #[strum(props(extensions = "lif life"))]
    Life106,
    /// A grey Netpbm image.
    #[strum(props(extensions = "pgm"))]
    Pgm,
    /// A black-and-white Netpbm image.
    #[strum(props(extensions = "pbm"))]
    Pbm,
    /// A colour Netpbm image.
    #[strum(props(extensions = "ppm"))]
    Ppm,
    /// A NumPy array.
    #[strum(props(extensions = "npy"))]
    Npy,
    /// The size of the grid, and then the row and the column of each live cell.
    Coords,
    /// Golly's quadtree.
    #[strum(props(extensions = "mc", signature = "[M2]"))]
    Macrocell,
    /// A file of Mirek's Cellebration.
    #[strum(props(signature = "#MCell"))]
    MCell,
}

impl Format {
    /// Every format, in the order in which the help lists them.
    pub const ALL: [Format; Format::COUNT] = *Format::VARIANTS.first_chunk().unwrap();

    /// The name for `--from` and `--to`, such as `rle`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it holds a *pattern*: live cells that lie on the infinite plane unless something bounds it.
    /// The other formats hold a grid, which has a size of its own.
    pub fn is_pattern(self) -> bool {
        matches!(self.written(), Format::Rle | Format::Cells | Format::Life106 | Format::Macrocell)
    }

    /// Whether it has a way of its own to write each of the 256 states.
    pub(super) fn holds_every_state(self) -> bool {
        matches!(self, Format::Rle | Format::Macrocell | Format::Npy)
    }

    /// Whether it is one of Netpbm's image formats.
    pub fn is_image(self) -> bool {
        matches!(self, Format::Pbm | Format::Pgm | Format::Ppm)
    }

    /// Whether its cells may be written in any symbols, such as those of `--symbols`.
    pub fn takes_symbols(self) -> bool {
        matches!(self, Format::Matrix | Format::Counted)
    }

    /// Whether `--separator` applies to it.
    pub fn takes_separator(self) -> bool {
        self.takes_symbols() || self == Format::Coords
    }

    /// The format that an output really gets. Some formats are only read, and a relative is written instead.
    pub fn written(self) -> Format {
        match self {
            Format::Life105 => Format::Life106,
            Format::MCell => Format::Rle,
            format => format,
        }
    }

    /// The format of the output for an input in this format, if nobody chooses one. Few programs read macrocell files.
    pub fn usual_output(self) -> Format {
        if self == Format::Macrocell { Format::Rle } else { self.written() }
    }

    /// The format of an output file with this `extension`.
    pub(super) fn of_output_extension(extension: &str) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.has_extension(extension))
    }

    /// The format of an input file with this `extension`, if that format trusts its extension.
    pub(super) fn of_input_extension(extension: &str) -> Option<Format> {
        Format::of_output_extension(extension).filter(|format| format.trusts_extension())
    }

    /// The format whose signature starts `first_line`.
    pub(super) fn of_signature(first_line: Line) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.has_signature_in(first_line))
    }

    fn has_extension(self, extension: &str) -> bool {
        let extensions = self.get_str("extensions").unwrap_or_default();
        extensions.split_whitespace().any(|known| known == extension)
    }

    fn trusts_extension(self) -> bool {
        self.get_bool("trusts_extension").unwrap_or(false)
    }

    fn has_signature_in(self, first_line: Line) -> bool {
        self.get_str("signature").is_some_and(|signature| first_line.strip(signature).is_some())
    }
}

/// The extension of `path`, in lower case. A final `.gz` doesn't count, so `gun.RLE.gz` gives `rle`.
pub fn extension(path: &Path) -> String {
    let path = if is_gzip_name(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
