//! Grids in files: one module a format, detection, and the output file that appears whole.

mod board;
mod cells;
mod counted;
mod detect;
pub mod encoding;
mod input;
mod life;
mod matrix;
mod output;
mod pattern;
mod regular;
mod rle;
mod rows;
mod scene;
mod symbols;
mod write;

use std::path::Path;

pub use board::USUAL_DISPLAY;
pub use input::{Cells, Input, ReadOptions, Source};
pub use output::{Output, Sharing};
pub use regular::RegularRows;
pub use scene::{Scene, Space};
pub use write::{Writer, check_output, fixed_width, write_grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Matrix,
    Counted,
    Board,
    Rle,
    Cells,
    Life105,
    Life106,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::Matrix => "matrix",
            Format::Counted => "counted",
            Format::Board => "board",
            Format::Rle => "rle",
            Format::Cells => "cells",
            Format::Life105 => "life105",
            Format::Life106 => "life106",
        }
    }

    /// Whether it holds a pattern, which lies on the infinite plane unless something bounds it.
    pub fn is_pattern(self) -> bool {
        !matches!(self, Format::Matrix | Format::Counted | Format::Board)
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
    /// The one that `path`'s extension names.
    pub fn of(path: &Path) -> Option<Target> {
        match extension(path).as_str() {
            "rle" => Some(Target::Text(Format::Rle)),
            "cells" => Some(Target::Text(Format::Cells)),
            "lif" | "life" => Some(Target::Text(Format::Life106)),
            "png" => Some(Target::Png),
            "gif" => Some(Target::Gif),
            _ => None,
        }
    }
}

impl clap::ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Target] {
        use {Format::*, Target::*};
        &[
            Text(Matrix),
            Text(Counted),
            Text(Board),
            Text(Rle),
            Text(Cells),
            Text(Life105),
            Text(Life106),
            Png,
            Gif,
        ]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(match self {
            Target::Text(format) => format.name().into(),
            Target::Png => "png".into(),
            Target::Gif => "gif".into(),
        })
    }
}

fn is_gzip_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// In lower case, and looking past a `.gz`.
fn extension(path: &Path) -> String {
    let path = if is_gzip_name(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
