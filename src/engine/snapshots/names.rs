//! The names in a snapshot folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sim_io::format::{Format, Metadata, estimated_bytes};
use sim_model::grid::Quadtree;

pub const RECORD_NAME: &str = ".sim-run.toml";
pub const LOCK_NAME: &str = ".sim-lock";
pub const COUNTS_NAME: &str = ".sim-populations";

/// A `time_step_N.dat`, `.rle` or `.mc` in a folder. They sort by generation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SnapshotFile {
    pub generation: u64,
    pub path: PathBuf,
}

/// The N in the name of a snapshot.
fn generation_of(name: &str) -> Option<u64> {
    let stem = name.strip_suffix(".dat").or(name.strip_suffix(".rle")).or(name.strip_suffix(".mc"))?;
    stem.strip_prefix("time_step_")?.parse().ok()
}

/// Whether a file of this name would be taken for a snapshot, or for one of the files that go with them.
pub fn has_meaning(name: &str) -> bool {
    [RECORD_NAME, LOCK_NAME, COUNTS_NAME].contains(&name) || generation_of(name).is_some()
}

/// A grid's snapshots have the format of its input. A pattern's are RLE, which also holds its position.
pub fn snapshot_format(metadata: &Metadata) -> Format {
    if metadata.format.is_pattern() || !metadata.topology.is_bounded() {
        Format::Rle
    } else {
        metadata.format
    }
}

/// Whether a `pattern` on the plane is so large and so regular that its snapshot should be a macrocell file instead.
pub fn needs_macrocell(pattern: &Quadtree) -> bool {
    const LARGEST_RLE_BYTES: u128 = 100_000_000;
    const LEAST_SAVING: u128 = 100;
    // A full leaf adds nothing to an RLE file, but going through it takes as long as writing some bytes.
    let rle_bytes = estimated_bytes(pattern, Format::Rle) + 16 * pattern.live_leaves();
    rle_bytes > LARGEST_RLE_BYTES && rle_bytes / LEAST_SAVING > estimated_bytes(pattern, Format::Macrocell)
}

pub fn file_name(format: Format, generation: u64) -> String {
    let extension = match format {
        Format::Rle => "rle",
        Format::Macrocell => "mc",
        _ => "dat",
    };
    format!("time_step_{generation}.{extension}")
}

/// The snapshots in `folder`, oldest first.
pub fn snapshots_in(folder: &Path) -> io::Result<Vec<SnapshotFile>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Some(generation) = entry.file_name().to_str().and_then(generation_of) {
            files.push(SnapshotFile { generation, path: entry.path() });
        }
    }
    files.sort();
    Ok(files)
}
