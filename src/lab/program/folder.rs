//! The folder in which one run of a program starts, with its own copy of the input.
//!
//! ```text
//! run-a1B2c3/
//!     sim-input/in.txt      a copy, which the program may change
//!     sim-output/           where the program is to write
//!     mine.py               a link to the copy of each of the user's files
//! ```

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use sim_io::output::write_file;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::user_files::UserFiles;

const INPUT_FOLDER: &str = "sim-input";
const OUTPUT_FOLDER: &str = "sim-output";

/// Copies a grid file into another folder, with the `.rule` files beside it, as a pattern may name one.
pub fn copy_input(input: &Path, copy: &Path) -> io::Result<()> {
    // The dot gives a bare name a folder.
    let input_folder = Path::new(".").join(input).with_file_name("");
    if let Ok(entries) = fs::read_dir(input_folder) {
        for entry in entries.flatten() {
            let path = entry.path();
            let is_rule_file = path.extension() == Some(OsStr::new("rule")) && path.is_file();
            // If the pattern needs a rule that can't be read, the program will say so.
            if is_rule_file && let Ok(rule) = File::open(&path) {
                write_file(&copy.with_file_name(entry.file_name()), rule)?;
            }
        }
    }
    write_file(copy, File::open(input)?)
}

/// The folder of one run. Dropping this removes it.
pub struct RunFolder {
    folder: TempDir,
    /// The program's copy of the input.
    pub input: PathBuf,
    /// Where the program is to write its result.
    pub output: PathBuf,
}

impl RunFolder {
    /// Creates the folder in `parent`. The input and the output keep their names, as a program may go by the
    /// extension.
    pub fn create(parent: &Path, input: &Path, output: &Path) -> io::Result<RunFolder> {
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(parent)?;
        let own_input = place_in_new_folder(&folder.path().join(INPUT_FOLDER), input)?;
        let own_output = place_in_new_folder(&folder.path().join(OUTPUT_FOLDER), output)?;
        copy_input(input, &own_input)?;
        Ok(RunFolder { folder, input: own_input, output: own_output })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Links to the copies of the user's `files`, so that relative paths still work.
    pub fn link(&self, files: &UserFiles) -> io::Result<()> {
        for name in &files.names {
            if name != INPUT_FOLDER && name != OUTPUT_FOLDER {
                symlink(files.folder.join(name), self.path().join(name))?;
            }
        }
        // A program that opens its input by the original name gets this run's copy.
        if let Some(name) = self.input.file_name()
            && files.input_names.iter().any(|input_name| input_name == name)
        {
            symlink(&self.input, self.path().join(name))?;
        }
        Ok(())
    }

    /// Adds up the lengths of all its files. Links don't count, unless the output itself is one.
    pub fn bytes(&self) -> u64 {
        let mut bytes: u64 = 0;
        if self.output.is_symlink()
            && let Ok(target) = fs::metadata(&self.output)
        {
            bytes = target.len();
        }
        // Many runs may be walked at once, so each takes only one descriptor. The program is still at work, so a
        // file may vanish on the way.
        for entry in WalkDir::new(self.path()).max_open(1).into_iter().flatten() {
            if entry.file_type().is_file()
                && let Ok(file) = entry.metadata()
            {
                bytes = bytes.saturating_add(file.len());
            }
        }
        bytes
    }

    /// Moves the output, if there is one, to `destination`. The error completes "the program ...".
    pub fn deliver(&self, destination: &Path) -> Result<(), String> {
        let Ok(output) = fs::metadata(&self.output) else { return Ok(()) };
        // To open a FIFO or to read a device might take for ever.
        if !output.is_file() {
            return Err("left an output that is not a regular file".into());
        }
        self.move_output(destination).map_err(|error| format!("left an output that can't be taken: {error}"))
    }

    fn move_output(&self, destination: &Path) -> io::Result<()> {
        if self.output.is_symlink() {
            // The link's target may go with this folder.
            fs::copy(&self.output, destination)?;
            return Ok(());
        }
        fs::rename(&self.output, destination)
    }
}

/// Creates `folder`, and returns a path in it that has the file name of `original`.
fn place_in_new_folder(folder: &Path, original: &Path) -> io::Result<PathBuf> {
    fs::create_dir(folder)?;
    Ok(folder.join(original.file_name().unwrap_or(OsStr::new("grid"))))
}
