//! A text file for each program's author, with the smallest failing input beside it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use sim_io::output::{Output, Outputs};
use sim_model::wording::{path_name, printable};
use sim_model::{Cancel, Error, ErrorKind, Result};

use crate::check::Assessment;
use crate::program::Parallelism;

/// A file name may have 255 bytes. This leaves room for a number and an extension.
const LONGEST_NAME: usize = 200;

/// The places of one author's two files.
pub struct Feedback {
    report_path: PathBuf,
    failing_input_path: PathBuf,
    cancel: Cancel,
}

impl Feedback {
    /// Chooses the files in `folder` for each of `programs`, whose paths are absolute. Refuses a file that
    /// can't be written, or that `outputs` protects.
    pub fn prepare(
        folder: &Path,
        programs: &[PathBuf],
        outputs: &mut Outputs,
        cancel: &Cancel,
    ) -> Result<Vec<Feedback>> {
        if let Err(error) = fs::create_dir_all(folder) {
            let problem = format!("can't make the folder {}", path_name(folder));
            return Err(Error::from_io(ErrorKind::Refused, problem, error));
        }
        let mut all = Vec::new();
        for name in distinct_names(programs) {
            let report_path = folder.join(format!("{name}.txt"));
            let failing_input_path = folder.join(format!("{name}.input"));
            // The files are only tried here, and closed again: a large class would use up the open files.
            outputs.create(&report_path)?;
            outputs.create(&failing_input_path)?;
            all.push(Feedback { report_path, failing_input_path, cancel: cancel.clone() });
        }
        Ok(all)
    }

    /// Writes the files on `program`. This works after Ctrl-C too.
    pub fn write(&self, program: &Path, assessment: &Assessment) -> Result<()> {
        let kept_as = self.keep_failing_input(assessment)?;
        let mut text = format!("{}\n\n", path_name(program));
        text += describe_parallelism(assessment.parallelism);
        text += &describe_speed(assessment);
        text += "\n";
        text += &assessment.report(kept_as.as_deref());
        self.create(&self.report_path)?.save(|out| out.write_all(text.as_bytes()))
    }

    /// Copies the smallest failing input, if there is one, and returns the copy's file name.
    fn keep_failing_input(&self, assessment: &Assessment) -> Result<Option<String>> {
        let Some((input, _)) = assessment.failing_input() else {
            // An input from an earlier grading would pass for this one's.
            let _ = fs::remove_file(&self.failing_input_path);
            return Ok(None);
        };
        self.create(&self.failing_input_path)?.save(|out| {
            io::copy(&mut File::open(input)?, out)?;
            Ok(())
        })?;
        Ok(self.failing_input_path.file_name().map(|name| path_name(Path::new(name))))
    }

    fn create(&self, path: &Path) -> Result<Output> {
        Ok(Output::create(path, &self.cancel)?.despite_cancel())
    }
}

fn describe_parallelism(parallelism: Parallelism) -> &'static str {
    match parallelism {
        Parallelism::Processes => "At the highest -p, several processes were seen at work.\n",
        Parallelism::Threads => {
            "At the highest -p, threads were seen, but never several processes at work.\n"
        }
        Parallelism::None => "At the highest -p, neither threads nor several processes were seen at work.\n",
    }
}

/// A line on the program's time and speed-up, or nothing if it has no time.
fn describe_speed(assessment: &Assessment) -> String {
    let [Some(seconds), _] = assessment.seconds else { return String::new() };
    let mut line = format!("The largest input took {seconds:.3} s at the lowest -p");
    if let Some(speedup) = assessment.speedup() {
        line += &format!("; the speed-up at the highest was {speedup:.2}");
    }
    line + ".\n"
}

/// A file name for each program, such as `ann-main.py` for `class/ann/main.py`. No two are alike, even on a
/// file system that ignores letter case.
fn distinct_names(programs: &[PathBuf]) -> Vec<String> {
    let folder = common_folder(programs);
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for program in programs {
        let base = flat_name(program.strip_prefix(folder).unwrap_or(program));
        let mut name = base.clone();
        let mut number = 1;
        while taken.contains(&name.to_lowercase()) {
            number += 1;
            name = format!("{base}-{number}");
        }
        taken.insert(name.to_lowercase());
        names.push(name);
    }
    names
}

/// The deepest folder that has all the `programs` inside it.
fn common_folder(programs: &[PathBuf]) -> &Path {
    if let Some(first) = programs.first() {
        for folder in first.ancestors() {
            if programs.iter().all(|program| program.starts_with(folder) && program != folder) {
                return folder;
            }
        }
    }
    Path::new("/")
}

/// Joins the names in `path` by hyphens, into one file name that isn't too long.
fn flat_name(path: &Path) -> String {
    let mut parts = Vec::new();
    for component in path.components() {
        if let Component::Normal(part) = component {
            parts.push(printable(&part.to_string_lossy()));
        }
    }
    let mut name = parts.join("-");
    while name.len() > LONGEST_NAME {
        name.pop();
    }
    name
}
