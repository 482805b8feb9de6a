//! Chooses what an output file holds, from the options and from the file's name.

use std::path::Path;

use sim_model::wording::path_name;

use super::catalog::{Format, extension};
use super::contents::Separator;

/// The extensions of well-known formats in which we write no grid.
const FOREIGN_EXTENSIONS: &str = "svg jpg jpeg bmp tif tiff webp ico pdf eps ps mp4 webm avi mov apng html \
                                  json xml xls xlsx ods npz h5 mat mcl zip bz2 xz zst 7z tar tgz";

/// What an output file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A grid that can be read again. The separator is for formats that [take one](Format::takes_separator).
    Grid(Format, Option<Separator>),
    Png,
    Gif,
}

impl Target {
    /// The values of `--to`.
    pub fn all() -> Vec<Target> {
        let mut targets = Vec::new();
        for format in Format::ALL {
            if format != Format::MCell {
                targets.push(Target::Grid(format, None));
            }
        }
        targets.extend([Target::Png, Target::Gif]);
        targets
    }

    /// The name for `--to`.
    pub fn name(self) -> &'static str {
        match self {
            Target::Grid(format, _) => format.name(),
            Target::Png => "png",
            Target::Gif => "gif",
        }
    }

    /// Chooses by `--to` and `--separator` first, and then by the extension of `path`. If neither decides,
    /// the format of the `input` does.
    pub fn choose(path: &Path, to: Option<Target>, separator: Option<Separator>, input: Format) -> Target {
        // A `.csv` or `.tsv` file holds a matrix, or else coordinates if the input did.
        let is_spreadsheet = Separator::of(path).is_some() && input != Format::Coords;
        let usual = if is_spreadsheet { Format::Matrix } else { input.usual_output() };
        let target = to.or(Target::of(path)).unwrap_or(Target::Grid(usual, None));
        match target {
            Target::Grid(format, _) if format.takes_separator() => {
                Target::Grid(format, separator.or(Separator::of(path)))
            }
            _ => target,
        }
    }

    /// The target that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Target> {
        match extension(path).as_str() {
            "png" => Some(Target::Png),
            "gif" => Some(Target::Gif),
            other => Some(Target::Grid(Format::of_output_extension(other)?, None)),
        }
    }

    /// The format of the grid, or `None` for a picture.
    pub fn format(self) -> Option<Format> {
        match self {
            Target::Grid(format, _) => Some(format),
            Target::Png | Target::Gif => None,
        }
    }

    /// Returns a warning if this target goes to a `path` such as `out.jpg`, whose extension promises a format
    /// that we don't write.
    pub fn misnamed(self, path: &Path) -> Option<String> {
        let extension = extension(path);
        if !is_foreign(&extension) {
            return None;
        }
        let written = match self.format() {
            Some(format) => format.written().name(),
            None => self.name(),
        };
        Some(format!("sim writes no .{extension} files, so {} gets the {written} format", path_name(path)))
    }
}

fn is_foreign(extension: &str) -> bool {
    FOREIGN_EXTENSIONS.split_whitespace().any(|foreign| foreign == extension)
}

/// Returns a warning if the extension of `path` promises a format that `option` doesn't write, as in
/// `--report times.csv`. `formats` has the extensions that it does write, and the file gets the first.
pub fn misnamed_data(path: &Path, option: &str, formats: &[&str]) -> Option<String> {
    let extension = extension(path);
    let promises_a_format =
        is_foreign(&extension) || Separator::of(path).is_some() || Target::of(path).is_some();
    if !promises_a_format || formats.contains(&extension.as_str()) {
        return None;
    }
    let written = formats[0].to_uppercase();
    Some(format!("{option} writes no .{extension} files, so {} gets {written}", path_name(path)))
}
