//! Opens a grid file, and hands it to the reader of its format.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use sim_model::grid::Grid;
use sim_model::wording::path_name;
use sim_model::{Error, Result};
use sim_os::system;

use super::detect::{Detected, detect};
use super::document::{Document, Notices, Placement};
use super::kind::{Format, extension};
use super::metadata::Metadata;
use super::options::ReadOptions;
use super::pattern::Pattern;
use super::settle::settle;
use super::store::Cells;
use super::{board, cells, coords, counted, life, macrocell, matrix, mcell, netpbm, npy, regular, rle};
use crate::rule::Lookup;
use crate::text::{Stream, Text, encoding};

pub struct Input<C> {
    pub metadata: Metadata,
    pub cells: C,
    pub notices: Notices,
    /// Whether the file gave a position.
    pub is_placed: bool,
    /// Of the text, to know it again.
    pub fingerprint: Option<u128>,
}

/// An open input file.
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    pub file: File,
}

impl Source {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Source> {
        let (name, file) = if path == Path::new("-") {
            ("standard input".to_owned(), io::stdin().as_fd().try_clone_to_owned().map(File::from))
        } else {
            (path_name(path), File::open(path))
        };
        let file = file.map_err(|error| Error::reading(&name, error).with_path(path))?;
        Ok(Source { name, path: path.to_owned(), file })
    }

    /// Reads the whole file, a few rows at a time. The result has a fingerprint.
    pub fn read_cells(&self, options: &ReadOptions) -> Result<Input<Cells>> {
        let folder = self.path.parent().filter(|_| self.path != Path::new("-"));
        parse(self.stream()?, &extension(&self.path), folder, options)
            .map_err(|error| error.with_path(&self.path))
    }

    /// As [`Source::read_cells`], into a byte a cell. On the plane, the grid is the live cells' bounding box.
    pub fn read(&self, options: &ReadOptions) -> Result<Input<Grid>> {
        self.read_cells(options)?.into_grid(&self.name).map_err(|error| error.with_path(&self.path))
    }

    /// The whole file, unpacked and in UTF-8.
    pub fn text(&self) -> Result<Vec<u8>> {
        self.stream()?.into_bytes().map_err(|error| error.with_path(&self.path))
    }

    /// Describes the file from its two ends, if it looks like rows of one length. If the workers
    /// find otherwise, [`Source::read_cells`] has the last word.
    pub fn probe(&self, options: &ReadOptions) -> Option<Input<Cells>> {
        let (format, document) = regular::probe(&self.file, &self.name, &extension(&self.path), options)?;
        Input::settled(&self.name, format, document, options).ok()
    }

    fn stream(&self) -> Result<Stream<'_>> {
        system::widen_pipe(&self.file);
        let text = encoding::unpacked(&self.file)
            .and_then(encoding::decoded)
            .map_err(|error| error.about(&self.name));
        text.and_then(|text| Stream::new(&self.name, text)).map_err(|error| error.with_path(&self.path))
    }
}

fn parse(
    mut stream: Stream,
    extension: &str,
    pattern_dir: Option<&Path>,
    options: &ReadOptions,
) -> Result<Input<Cells>> {
    let Detected { format, start, notes, stray_rules } = detect(&mut stream, extension, options)?;
    let (name, text) = (stream.name, &mut stream);
    let lookup = Lookup { pattern_dir, rules_dir: options.rules_dir.as_deref(), embedded: None };
    let finish = |pattern: Pattern| pattern.finish(name, lookup, options);
    let mut document = match format {
        Format::Matrix => matrix::read(text, start, options),
        Format::Counted => counted::read(text, start, options),
        Format::Board => board::read(text, start, options),
        Format::Pgm | Format::Pbm | Format::Ppm => netpbm::read(text, start, format),
        Format::Npy => npy::read(text, options),
        Format::Coords => coords::read(text, start, options),
        Format::Rle => rle::read(text, start, options).and_then(finish),
        Format::Cells => cells::read(text, start).and_then(finish),
        Format::Life105 | Format::Life106 => life::read(text, start, format).and_then(finish),
        Format::Macrocell => macrocell::read(text, start).and_then(finish),
        Format::MCell => mcell::read(text, start, lookup, options),
    }?;
    document.style.layout.has_title |= !notes.is_empty();
    document.stray_rules.extend(stray_rules);
    document.notices.notes.splice(..0, notes);
    Ok(Input { fingerprint: Some(stream.fingerprint()), ..Input::settled(name, format, document, options)? })
}

impl Input<Cells> {
    fn settled(
        name: &str,
        format: Format,
        document: Document,
        options: &ReadOptions,
    ) -> Result<Input<Cells>> {
        let is_placed = matches!(document.placement, Placement::At(_));
        let (metadata, cells, notices) =
            settle(name, format, document, options).map_err(|error| error.about(name))?;
        Ok(Input { metadata, cells, notices, is_placed, fingerprint: None })
    }

    /// `extension` is the file name's, in lower case.
    pub fn parse(text: Text, extension: &str, options: &ReadOptions) -> Result<Input<Cells>> {
        parse(Stream::new(text.name, Box::new(text.bytes))?, extension, None, options)
    }

    pub fn into_grid(self, name: &str) -> Result<Input<Grid>> {
        let Input { metadata, cells, notices, is_placed, fingerprint } = self;
        let cells = cells.into_grid().map_err(|error| error.about(name))?;
        Ok(Input { metadata, cells, notices, is_placed, fingerprint })
    }
}
