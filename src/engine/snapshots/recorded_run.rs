//! A folder's record as `sim check --steps` sees it. It only reads, so an old record stays in its version.

use std::fs::File;
use std::path::Path;

use sim_io::format::{Format, Metadata, Symbols};
use sim_io::output::checksum;
use sim_io::rule::Rule;
use sim_model::Result;

use super::fingerprint::fingerprint;
use super::migration;
use super::record::{Record, VERSION, recorded_size};

/// What a folder's record says of the run that filled it.
pub struct RecordedRun {
    record: Record,
}

impl RecordedRun {
    /// Returns `None` if `folder` has no record.
    pub fn read(folder: &Path) -> Result<Option<RecordedRun>> {
        Ok(Record::read(folder)?.map(|record| RecordedRun { record }))
    }

    pub fn rule_name(&self) -> &str {
        &self.record.rule_name
    }

    /// The topology, such as `dead`, `wrap` or `unbounded`.
    pub fn edges(&self) -> &str {
        &self.record.edges
    }

    /// The rows and the columns. A side that is infinite is 0.
    pub fn size(&self) -> (usize, usize) {
        (self.record.rows, self.record.cols)
    }

    /// The symbols of its snapshots, if they are matrices.
    pub fn symbols(&self) -> Option<Symbols> {
        Symbols::parse(self.record.symbols.as_deref()?).ok()
    }

    /// The format of its input.
    pub fn format(&self) -> Option<Format> {
        Format::ALL.into_iter().find(|format| format.name() == self.record.format)
    }

    /// Whether the run was under `rule`.
    pub fn ran(&self, rule: &Rule) -> bool {
        if self.record.version < VERSION {
            return self.record.rule == migration::table_hash(&rule.transition);
        }
        self.record.rule == fingerprint(&rule.transition)
    }

    /// Whether its grid had the topology of `metadata`, and this `size`, which is `None` unless it is bounded.
    pub fn had_grid(&self, metadata: &Metadata, size: Option<(usize, usize)>) -> bool {
        self.size() == recorded_size(metadata.topology, size)
            && self.record.edges == metadata.topology.to_string()
    }

    /// Whether it put its pattern where `metadata` has it.
    pub fn had_corner(&self, metadata: &Metadata) -> bool {
        self.record.corner == [metadata.corner.x, metadata.corner.y]
    }

    /// Whether the file at `path` is what the run wrote at `generation`. Version 1 has no checksums, so there
    /// any file is taken to be.
    pub fn wrote(&self, generation: u64, path: &Path) -> bool {
        let Ok(checksum) = File::open(path).and_then(|file| checksum(&file)) else { return false };
        self.record.version == 1 || self.record.fault_of_snapshot(generation, checksum).is_none()
    }
}
