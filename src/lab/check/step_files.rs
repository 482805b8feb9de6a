//! The files of a folder that hold a generation each, under the names that programs give them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sim_model::wording::path_name;

#[derive(Default)]
pub struct StepFiles {
    /// The generation and the path of each, oldest first.
    pub steps: Vec<(u64, PathBuf)>,
    /// Those with a number in their name that are no steps.
    passed_over: Vec<PathBuf>,
}

impl StepFiles {
    pub fn list(folder: &Path) -> io::Result<StepFiles> {
        let mut files = StepFiles::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (name, path) = (entry.file_name().to_string_lossy().to_lowercase(), entry.path());
            match generation_in(&name) {
                Some(generation) => files.steps.push((generation, path)),
                _ if !name.starts_with('.') && name.contains(|letter: char| letter.is_ascii_digit()) => {
                    files.passed_over.push(entry.file_name().into());
                }
                _ => {}
            }
        }
        files.steps.sort();
        files.passed_over.sort();
        Ok(files)
    }

    /// Names the files that may be meant as steps, and were not checked.
    pub fn remark(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let mut names = Vec::from_iter(self.passed_over.iter().take(MOST_NAMED).map(|name| path_name(name)));
        if self.passed_over.len() > MOST_NAMED {
            names.push(format!("{} more", self.passed_over.len() - MOST_NAMED));
        }
        (!names.is_empty())
            .then(|| format!("not checked, as a step is called time_step_N.dat: {}", names.join(", ")))
    }
}

/// Of a name such as `time_step_4.dat`, `timestep004.txt` or `time-step-4.rle.gz`, in lower case.
fn generation_in(name: &str) -> Option<u64> {
    const EXTENSIONS: [&str; 15] = [
        "", "dat", "txt", "out", "csv", "tsv", "rle", "cells", "lif", "life", "pbm", "pgm", "ppm", "npy",
        "mc",
    ];
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let number = stem.replace(['_', '-', ' '], "").strip_prefix("timestep")?.to_owned();
    // `time_step_4_1` is a worker's part, or a second try.
    let is_one_number = stem.ends_with(&number) && number.bytes().all(|byte| byte.is_ascii_digit());
    number.parse().ok().filter(|_| is_one_number && EXTENSIONS.contains(&extension))
}
