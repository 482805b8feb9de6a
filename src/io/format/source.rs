//! Opens a grid file, and takes it through the steps of reading: detect, parse and resolve.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use sim_model::grid::Grid;
use sim_model::wording::path_name;
use sim_model::{Error, Result};
use sim_os::system;

use super::catalog::extension;
use super::contents::{Cells, Input};
use super::detect::detect;
use super::formats;
use super::options::ReadOptions;
use super::resolve::resolve;
use crate::rule::Lookup;
use crate::text::{Stream, Text, encoding};

/// An open input file.
pub struct Source {
    /// What messages call the file.
    pub name: String,
    pub path: PathBuf,
    pub file: File,
}

impl Source {
    /// Opens the file at `path`, or standard input if that is `-`.
    pub fn open(path: &Path) -> Result<Source> {
        let (name, opened) = if is_standard_input(path) {
            ("standard input".to_owned(), io::stdin().as_fd().try_clone_to_owned().map(File::from))
        } else {
            (path_name(path), File::open(path))
        };
        let file = opened.map_err(|error| Error::reading(&name, error).with_path(path))?;
        Ok(Source { name, path: path.to_owned(), file })
    }

    /// Parses the whole file, a few rows at a time. The result has a fingerprint.
    pub fn read_cells(&self, options: &ReadOptions) -> Result<Input<Cells>> {
        let folder = if is_standard_input(&self.path) { None } else { self.path.parent() };
        let stream = self.stream().map_err(|error| error.with_path(&self.path))?;
        read_stream(stream, &extension(&self.path), folder, options)
            .map_err(|error| error.with_path(&self.path))
    }

    /// As [`Source::read_cells`], but into a grid with a byte for each cell. On the plane, the grid is the
    /// live cells' bounding box.
    pub fn read(&self, options: &ReadOptions) -> Result<Input<Grid>> {
        self.read_cells(options)?.into_grid(&self.name).map_err(|error| error.with_path(&self.path))
    }

    /// The whole file, decompressed and in UTF-8.
    pub fn text(&self) -> Result<Vec<u8>> {
        self.stream().and_then(Stream::into_bytes).map_err(|error| error.with_path(&self.path))
    }

    fn stream(&self) -> Result<Stream<'_>> {
        system::widen_pipe(&self.file);
        let bytes = encoding::decompressed(&self.file).map_err(|error| error.about(&self.name))?;
        let text = encoding::decoded(bytes).map_err(|error| error.about(&self.name))?;
        Stream::new(&self.name, text)
    }
}

impl Input<Cells> {
    /// Parses a file that is in memory already. `extension` is that of its name, in lower case.
    pub fn parse(text: Text, extension: &str, options: &ReadOptions) -> Result<Input<Cells>> {
        let stream = Stream::new(text.name, Box::new(text.bytes))?;
        read_stream(stream, extension, None, options)
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a file in any format. A rule that the file names is looked for in the file's own `folder` first.
fn read_stream(
    mut stream: Stream,
    extension: &str,
    folder: Option<&Path>,
    options: &ReadOptions,
) -> Result<Input<Cells>> {
    let (format, titles) = detect(&mut stream, extension, options)?;

    let lookup = Lookup { pattern_dir: folder, rules_dir: options.rules_dir.as_deref(), embedded: None };
    let mut document = formats::read(format, &mut stream, titles.end, lookup, options)?;
    titles.add_to(&mut document);

    let mut input = resolve(stream.name, format, document, options)?;
    input.fingerprint = Some(stream.fingerprint());
    Ok(input)
}
