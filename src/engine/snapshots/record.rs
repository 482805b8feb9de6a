//! The record of a snapshot folder: all that decides what the snapshots hold, and a checksum of each.
//!
//! Folders outlive releases, so every version of it must stay readable. The checksums are its last table,
//! and a snapshot adds its line at the end.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sim_io::format::{Format, Metadata, Symbols};
use sim_io::rule::Rule;
use sim_model::grid::Point;
use sim_model::wording::{path_name, printable};
use sim_model::{Error, Result, Topology};
use xxhash_rust::xxh3::xxh3_128;

use super::names::{RECORD_NAME, snapshot_format};

const VERSION: i64 = 2;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: i64,
    /// XXH3-128 of the input's text.
    input: String,
    /// For people only.
    rule_name: String,
    /// XXH3-128 of the rule's transition.
    rule: String,
    /// The symbol of each state, if the snapshots are matrices. Version 1 lacks it.
    symbols: Option<String>,
    format: String,
    edges: String,
    /// Both 0 on the plane.
    rows: usize,
    cols: usize,
    /// Where on a bounded grid a pattern's top-left cell was put, as x and y.
    corner: [i64; 2],
    /// Up to this generation there may be snapshots from version 1, which had no checksums.
    unchecked_up_to: Option<u64>,
    /// XXH3-128 of each snapshot, by generation.
    #[serde(default)]
    pub checksums: BTreeMap<String, String>,
}

pub fn hex(hash: u128) -> String {
    format!("{hash:032x}")
}

impl Record {
    pub fn new(metadata: &Metadata, size: Option<(usize, usize)>, input: u128) -> Record {
        let (rows, cols) = match metadata.topology {
            Topology::Strip { rows, cols, .. } => (rows, cols),
            _ => size.unwrap_or_default(),
        };
        let symbols = metadata.symbols_in(snapshot_format(metadata)).and_then(Symbols::characters);
        Record {
            version: VERSION,
            input: hex(input),
            rule_name: metadata.rule.name.clone(),
            rule: hex(xxh3_128(&super::old_fingerprint::identity(&metadata.rule.transition))),
            symbols: symbols.map(String::from_iter),
            format: metadata.format.name().into(),
            // A shift or a twist is no part of the name.
            edges: metadata.topology.to_string(),
            rows,
            cols,
            corner: [metadata.corner.x, metadata.corner.y],
            unchecked_up_to: None,
            checksums: BTreeMap::new(),
        }
    }

    /// `None` if `folder` has none.
    pub fn read(folder: &Path) -> Result<Option<Record>> {
        let path = folder.join(RECORD_NAME);
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text.map_err(|error| Error::reading(path_name(&path), error).with_path(&path))?,
        };
        let refused = |cause: String| Error::refused(cause).about(path_name(&path)).with_path(&path);
        let damaged = |error: toml::de::Error| {
            refused(format!("the record is damaged: {}", printable(error.message())))
                .with_help("choose another folder, or empty this one")
        };
        // A power cut may have left half of a checksum's line, whose snapshot then never appeared.
        let whole_lines = &text[..text.rfind('\n').unwrap_or(0)];
        let table: toml::Table =
            toml::from_str(&text).or_else(|_| toml::from_str(whole_lines)).map_err(damaged)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(version) if version > VERSION => {
                Err(refused(format!("the record has version {version}, from a newer sim")))
            }
            _ => table.try_into().map(Some).map_err(damaged),
        }
    }

    pub fn text(&self) -> io::Result<String> {
        let fields = toml::to_string(self).map_err(io::Error::other)?;
        Ok(format!("# Ties the snapshots in this folder to their run, for `sim --resume`.\n{fields}"))
    }

    /// A checksum of all that decides what the snapshots hold.
    pub fn identity(&self) -> String {
        let Record { input, rule, symbols, format, edges, rows, cols, corner: [x, y], .. } = self;
        let symbols = symbols.as_deref().unwrap_or_default();
        hex(xxh3_128(format!("{input} {rule} {symbols} {format} {edges} {rows} {cols} {x} {y}").as_bytes()))
    }

    /// How the run that left this record differs from the one that `wanted` describes.
    pub fn difference(&self, wanted: &Record) -> Option<String> {
        let other_symbols = self.symbols.as_ref().filter(|_| self.symbols != wanted.symbols);
        if self.input != wanted.input || self.format != wanted.format {
            Some("another input".into())
        } else if self.rule != wanted.rule {
            Some(format!("another rule ({})", printable(&self.rule_name)))
        } else if let Some(symbols) = other_symbols {
            Some(format!("another rule or --symbols, whose symbols are `{}`", printable(symbols)))
        } else if self.symbols != wanted.symbols && self.version > 1 {
            Some("other --symbols".into())
        } else if self.edges != wanted.edges {
            Some(format!("other edges ({})", printable(&self.edges)))
        } else if (self.rows, self.cols) != (wanted.rows, wanted.cols) {
            Some(format!("another size ({} x {})", self.rows, self.cols))
        } else {
            (self.corner != wanted.corner).then(|| "the pattern in another place".into())
        }
    }

    /// Version 1 put a pattern whose header gives no size in the middle of its grid, and Golly and we now
    /// put it in the top-left corner. If that is how the two differ, `wanted` takes the old place.
    pub fn lends_its_corner(&self, wanted: &mut Record) -> bool {
        let top_left = Point::centring(wanted.rows, wanted.cols);
        let is_from_version_1 = self.version == 1 || self.unchecked_up_to.is_some();
        let lends =
            is_from_version_1 && self.corner != wanted.corner && wanted.corner == [top_left.x, top_left.y];
        wanted.corner = if lends { self.corner } else { wanted.corner };
        lends
    }

    /// Carries on from `old`, whose folder has snapshots up to generation `newest`.
    pub fn succeed(&mut self, old: Record, newest: u64) {
        self.unchecked_up_to = if old.version == 1 { Some(newest) } else { old.unchecked_up_to };
        self.checksums = old.checksums;
    }

    /// Why a file with this `checksum` can't be the snapshot of `generation`.
    pub fn fault(&self, generation: u64, checksum: u128) -> Option<&'static str> {
        match self.checksums.get(&generation.to_string()) {
            Some(recorded) => (*recorded != hex(checksum)).then_some("has changed since it was written"),
            None if Some(generation) <= self.unchecked_up_to => None,
            None => Some("was not written by this run"),
        }
    }
}

/// What a folder's record says of the run that filled it.
pub struct RecordedRun(Record);

impl RecordedRun {
    /// `None` if `folder` has no record.
    pub fn read(folder: &Path) -> Result<Option<RecordedRun>> {
        Ok(Record::read(folder)?.map(RecordedRun))
    }

    pub fn rule_name(&self) -> &str {
        &self.0.rule_name
    }

    /// Such as `dead`, `wrap` or `unbounded`.
    pub fn edges(&self) -> &str {
        &self.0.edges
    }

    /// The rows and the columns. A side that is infinite is 0.
    pub fn size(&self) -> (usize, usize) {
        (self.0.rows, self.0.cols)
    }

    pub fn symbols(&self) -> Option<Symbols> {
        Symbols::parse(self.0.symbols.as_deref()?).ok()
    }

    /// The format of its input.
    pub fn format(&self) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.name() == self.0.format)
    }

    pub fn ran(&self, rule: &Rule) -> bool {
        self.0.rule == hex(xxh3_128(&super::old_fingerprint::identity(&rule.transition)))
    }

    /// Whether its grid had these edges and this `size`, which is `None` unless it is bounded.
    pub fn had_grid(&self, metadata: &Metadata, size: Option<(usize, usize)>) -> bool {
        let other = Record::new(metadata, size, 0);
        (other.rows, other.cols) == self.size() && other.edges == self.0.edges
    }

    /// Whether it put its pattern where `metadata` has it.
    pub fn had_corner(&self, metadata: &Metadata) -> bool {
        self.0.corner == [metadata.corner.x, metadata.corner.y]
    }

    /// Whether the file at `path` is what the run wrote at `generation`.
    pub fn wrote(&self, generation: u64, path: &Path) -> bool {
        let checksum = fs::File::open(path).and_then(|file| sim_io::output::checksum(&file));
        checksum.is_ok_and(|checksum| self.0.fault(generation, checksum).is_none() || self.0.version == 1)
    }
}
