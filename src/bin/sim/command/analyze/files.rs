//! Turns the arguments of `sim analyze` into a list of files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sim_io::format::extension;
use sim_model::wording::{either, path_name};
use sim_model::{Error, Result, refuse};

/// The extensions that only patterns and grids have. A `.txt` or a `.csv` may as well be notes, or earlier results.
const PATTERN_EXTENSIONS: [&str; 10] =
    ["rle", "cells", "lif", "life", "mc", "mcl", "npy", "pbm", "pgm", "ppm"];

/// The files that one `argument` stands for: itself, or a folder's pattern files in the order of their names.
pub fn named_by(argument: &Path) -> Result<Vec<PathBuf>> {
    if argument == Path::new("-") || !argument.is_dir() {
        return Ok(vec![argument.to_owned()]);
    }
    let name = path_name(argument);
    let mut files = patterns_in(argument).map_err(|error| Error::reading(&name, error))?;
    if files.is_empty() {
        refuse!("the folder {name} has no file that ends in {}", either(PATTERN_EXTENSIONS.map(|end| format!(".{end}")));
            help: "name its files or its subfolders, as in {}", path_name(&argument.join("*")));
    }
    files.sort();
    Ok(files)
}

fn patterns_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && PATTERN_EXTENSIONS.contains(&extension(&path).as_str()) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Whether `path` may mean something else in another process, as `-` and `/dev/fd/3` do.
pub fn is_private(path: &Path) -> bool {
    path == Path::new("-")
        || ["/dev/stdin", "/dev/fd", "/proc/self"].iter().any(|start| path.starts_with(start))
}
