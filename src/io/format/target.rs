//! What an output file holds, as the options and its name say.

use std::path::Path;

use sim_model::wording::path_name;

use super::kind::{Format, extension};
use super::separator::Separator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A grid that can be read again. The separator is for the formats that [take one](Format::takes_separator).
    Grid(Format, Option<Separator>),
    Png,
    Gif,
}

impl Target {
    /// The values of `--to`.
    pub fn all() -> Vec<Target> {
        let offered =
            Format::ALL.into_iter().filter(|format| !matches!(format, Format::Macrocell | Format::MCell));
        offered.map(|format| Target::Grid(format, None)).chain([Target::Png, Target::Gif]).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Target::Grid(format, _) => format.name(),
            Target::Png => "png",
            Target::Gif => "gif",
        }
    }

    /// By `--to` and `--separator`, else by the extension of `path`, and else the `usual` format.
    pub fn choose(path: &Path, to: Option<Target>, separator: Option<Separator>, usual: Format) -> Target {
        let is_spreadsheet = Separator::of(path).is_some() && usual != Format::Coords;
        let usual = if is_spreadsheet { Format::Matrix } else { usual };
        match to.or(Target::of(path)).unwrap_or(Target::Grid(usual, None)) {
            Target::Grid(format, _) if format.takes_separator() => {
                Target::Grid(format, separator.or(Separator::of(path)))
            }
            target => target,
        }
    }

    /// `None` for a picture.
    pub fn format(self) -> Option<Format> {
        if let Target::Grid(format, _) = self { Some(format) } else { None }
    }

    /// A warning if `path`'s extension promises a format that we don't write, where `self` will go.
    pub fn misnamed(self, path: &Path) -> Option<String> {
        let extension = extension(path);
        let format = self.format().map_or(self.name(), |format| format.written().name());
        is_foreign(&extension).then(|| {
            let name = path_name(path);
            format!(
                "sim writes no .{extension} files, so {name} gets the {format} format; --to chooses another"
            )
        })
    }

    /// The one that `path`'s extension names.
    pub fn of(path: &Path) -> Option<Target> {
        let format = match extension(path).as_str() {
            "rle" => Format::Rle,
            "cells" => Format::Cells,
            "lif" | "life" => Format::Life106,
            "pgm" => Format::Pgm,
            "pbm" => Format::Pbm,
            "ppm" => Format::Ppm,
            "npy" => Format::Npy,
            "png" => return Some(Target::Png),
            "gif" => return Some(Target::Gif),
            _ => return None,
        };
        Some(Target::Grid(format, None))
    }
}

/// Whether it is the extension of a well-known format in which we write no grid.
fn is_foreign(extension: &str) -> bool {
    const FOREIGN: &str = "svg jpg jpeg bmp tif tiff webp ico pdf eps ps mp4 webm avi mov apng html json xml \
                           xls xlsx ods npz h5 mat mc mcl zip bz2 xz zst 7z tar tgz";
    FOREIGN.split_whitespace().any(|foreign| foreign == extension)
}

/// A warning if `path`'s extension promises another format than those that `option` writes. It will get the first.
pub fn misnamed_data(path: &Path, option: &str, formats: &[&str]) -> Option<String> {
    let extension = extension(path);
    let is_known = is_foreign(&extension) || Separator::of(path).is_some() || Target::of(path).is_some();
    (is_known && !formats.contains(&extension.as_str())).then(|| {
        format!(
            "{option} writes no .{extension} files, so {} gets {}",
            path_name(path),
            formats[0].to_uppercase()
        )
    })
}
