//! The formats by name, and what a file's name says of them.

use std::path::Path;

use crate::os::is_gzip_name;
use crate::wording::path_name;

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
    Coords,
    Macrocell,
    MCell,
}

impl Format {
    pub const ALL: [Format; 12] = {
        use Format::*;
        [Matrix, Counted, Board, Rle, Cells, Life105, Life106, Pgm, Pbm, Coords, Macrocell, MCell]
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
            Format::Coords => "coords",
            Format::Macrocell => "macrocell",
            Format::MCell => "mcell",
        }
    }

    /// Whether it holds a pattern, which lies on the infinite plane unless something bounds it.
    pub fn is_pattern(self) -> bool {
        matches!(self.written(), Format::Rle | Format::Cells | Format::Life106)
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

/// What an output file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Text(Format),
    Png,
    Gif,
}

impl Target {
    pub fn all() -> Vec<Target> {
        let offered =
            Format::ALL.into_iter().filter(|format| !matches!(format, Format::Macrocell | Format::MCell));
        offered.map(Target::Text).chain([Target::Png, Target::Gif]).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Target::Text(format) => format.name(),
            Target::Png => "png",
            Target::Gif => "gif",
        }
    }

    /// A warning if `path`'s extension promises a format that we don't write, where `self` will go.
    pub fn misnamed(self, path: &Path) -> Option<String> {
        let extension = extension(path);
        is_foreign(&extension).then(|| {
            let (name, format) = (
                path_name(path),
                if let Target::Text(format) = self { format.written().name() } else { self.name() },
            );
            format!(
                "sim writes no .{extension} files, so {name} gets the {format} format; --to chooses another"
            )
        })
    }

    /// The one that `path`'s extension names.
    pub fn of(path: &Path) -> Option<Target> {
        match extension(path).as_str() {
            "rle" => Some(Target::Text(Format::Rle)),
            "cells" => Some(Target::Text(Format::Cells)),
            "lif" | "life" => Some(Target::Text(Format::Life106)),
            "pgm" => Some(Target::Text(Format::Pgm)),
            "pbm" => Some(Target::Text(Format::Pbm)),
            "png" => Some(Target::Png),
            "gif" => Some(Target::Gif),
            _ => None,
        }
    }
}

/// Whether it is the extension of a well-known format in which we write no grid.
fn is_foreign(extension: &str) -> bool {
    const FOREIGN: &str = "svg jpg jpeg bmp tif tiff webp ico ppm pdf eps ps mp4 webm avi mov apng html json xml \
                           xls xlsx ods npy npz h5 mat mc mcl zip bz2 xz zst 7z tar tgz";
    FOREIGN.split_whitespace().any(|foreign| foreign == extension)
}

/// A warning if `path`'s extension promises another format than those that `option` writes. It will get the first.
pub fn misnamed_data(path: &Path, option: &str, formats: &[&str]) -> Option<String> {
    let extension = extension(path);
    let is_known = is_foreign(&extension) || extension == "csv" || Target::of(path).is_some();
    (is_known && !formats.contains(&extension.as_str())).then(|| {
        format!(
            "{option} writes no .{extension} files, so {} gets {}",
            path_name(path),
            formats[0].to_uppercase()
        )
    })
}

/// In lower case, and looking past a `.gz`.
pub fn extension(path: &Path) -> String {
    let path = if is_gzip_name(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
