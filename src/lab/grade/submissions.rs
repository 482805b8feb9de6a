//! The programs that a class has handed in: a file or a folder each.

use std::fs;
use std::path::{Path, PathBuf};

use sim_model::wording::path_name;
use sim_model::{Error, Result};
use walkdir::WalkDir;

/// The absolute path of `program`, which must exist. A symbolic link keeps its own name, since the program's
/// feedback and its interpreter go by that name.
pub fn absolute_path(program: &Path) -> Result<PathBuf> {
    let unreadable = |error| Error::reading(path_name(program), error);
    fs::symlink_metadata(program).map_err(unreadable)?;
    let absolute = std::path::absolute(program).map_err(unreadable)?;
    // Putting the path together again drops a final slash.
    Ok(absolute.components().collect())
}

/// Those of `programs` that are files, and all the files in those that are folders. What can't be read is
/// skipped.
pub fn files_in(programs: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for program in programs {
        for entry in WalkDir::new(program).into_iter().flatten() {
            if !entry.file_type().is_dir() {
                files.push(entry.into_path());
            }
        }
    }
    files
}
