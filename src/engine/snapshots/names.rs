//! The names in a snapshot folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sim_io::format::{Format, Metadata};

pub const RECORD_NAME: &str = ".sim-run.toml";
pub const LOCK_NAME: &str = ".sim-lock";
pub const COUNTS_NAME: &str = ".sim-populations";

fn generation_of(name: &str) -> Option<u64> {
    name.strip_suffix(".dat").or(name.strip_suffix(".rle"))?.strip_prefix("time_step_")?.parse().ok()
}

/// Whether a file of this name would be taken for a snapshot, or for one of the files that go with them.
pub fn has_meaning(name: &str) -> bool {
    [RECORD_NAME, LOCK_NAME, COUNTS_NAME].contains(&name) || generation_of(name).is_some()
}

pub fn snapshot_format(metadata: &Metadata) -> Format {
    if metadata.format.is_pattern() || !metadata.topology.is_bounded() {
        Format::Rle
    } else {
        metadata.format
    }
}

pub fn file_name(format: Format, generation: u64) -> String {
    format!("time_step_{generation}.{}", if format == Format::Rle { "rle" } else { "dat" })
}

/// The generation and path of each `time_step_N.dat` or `.rle` in `folder`, oldest first.
pub fn steps_in(folder: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let mut steps = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        steps.extend(
            entry.file_name().to_str().and_then(generation_of).map(|generation| (generation, entry.path())),
        );
    }
    steps.sort();
    Ok(steps)
}
