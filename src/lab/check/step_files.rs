//! The files of a folder that hold a generation each, under the names that programs give them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sim_model::wording::path_name;

/// The extensions that a step may have, apart from `.gz`.
const EXTENSIONS: [&str; 15] =
    ["", "dat", "txt", "out", "csv", "tsv", "rle", "cells", "lif", "life", "pbm", "pgm", "ppm", "npy", "mc"];
/// A remark names at most so many files.
const MOST_NAMED: usize = 5;

/// A file that holds one generation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct StepFile {
    pub generation: u64,
    pub path: PathBuf,
}

/// What a folder of steps holds.
#[derive(Default)]
pub struct StepFiles {
    /// The steps, oldest first.
    pub steps: Vec<StepFile>,
    /// The names that have a number in them, but are no steps.
    passed_over: Vec<PathBuf>,
}

impl StepFiles {
    pub fn list(folder: &Path) -> io::Result<StepFiles> {
        let mut files = StepFiles::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if let Some(generation) = generation_in(&name) {
                files.steps.push(StepFile { generation, path: entry.path() });
            } else if !name.starts_with('.') && name.contains(|letter: char| letter.is_ascii_digit()) {
                files.passed_over.push(entry.file_name().into());
            }
        }
        files.steps.sort();
        files.passed_over.sort();
        Ok(files)
    }

    /// Names the files that may be meant as steps and were not checked, if there are any.
    pub fn remark(&self) -> Option<String> {
        if self.passed_over.is_empty() {
            return None;
        }
        let mut names: Vec<_> =
            self.passed_over.iter().take(MOST_NAMED).map(|name| path_name(name)).collect();
        if self.passed_over.len() > MOST_NAMED {
            names.push(format!("{} more", self.passed_over.len() - MOST_NAMED));
        }
        Some(format!("not checked, as a step is called time_step_N.dat: {}", names.join(", ")))
    }
}

/// The number in a lower-case name such as `time_step_4.dat`, `timestep004.txt` or `time-step-4.rle.gz`.
fn generation_in(name: &str) -> Option<u64> {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let stem_without_gaps = stem.replace(['_', '-', ' '], "");
    let number = stem_without_gaps.strip_prefix("timestep")?;
    // `time_step_4_1` isn't step 41. It is a worker's part, or a second try.
    let is_one_number = stem.ends_with(number) && number.bytes().all(|byte| byte.is_ascii_digit());
    if is_one_number && EXTENSIONS.contains(&extension) { number.parse().ok() } else { None }
}
