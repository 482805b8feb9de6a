//! The folder in which one run of a program starts, with its own copy of the input.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sim_io::output::write_file;
use tempfile::TempDir;

use super::user_files::UserFiles;

const INPUT_FOLDER: &str = "sim-input";
const OUTPUT_FOLDER: &str = "sim-output";

/// Copies a grid file into another folder, with the `.rule` files beside it, as a pattern may name one.
pub fn copy_input(input: &Path, copy: &Path) -> io::Result<()> {
    for entry in fs::read_dir(Path::new(".").join(input).with_file_name("")).into_iter().flatten().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "rule") && entry.path().is_file() {
            // If the pattern needs one that can't be read, the program will say so.
            if let Ok(rule) = fs::File::open(entry.path()) {
                write_file(&copy.with_file_name(entry.file_name()), rule)?;
            }
        }
    }
    write_file(copy, fs::File::open(input)?)
}

pub struct RunFolder {
    folder: TempDir,
    pub input: PathBuf,
    pub output: PathBuf,
}

impl RunFolder {
    /// The input and the output keep their names, as a program may go by the extension.
    pub fn create(parent: &Path, input: &Path, output: &Path) -> io::Result<RunFolder> {
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(parent)?;
        let place = |subfolder: &str, like: &Path| {
            let subfolder = folder.path().join(subfolder);
            fs::create_dir(&subfolder).map(|()| subfolder.join(like.file_name().unwrap_or("grid".as_ref())))
        };
        let (copy, output) = (place(INPUT_FOLDER, input)?, place(OUTPUT_FOLDER, output)?);
        copy_input(input, &copy)?;
        Ok(RunFolder { folder, input: copy, output })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Links to the copies of the user's `files`, so that relative paths still work.
    pub fn link(&self, files: &UserFiles) -> io::Result<()> {
        for name in files.names.iter().filter(|&name| name != INPUT_FOLDER && name != OUTPUT_FOLDER) {
            symlink(files.folder.join(name), self.path().join(name))?;
        }
        match files.input_names.iter().find(|&name| self.input.file_name() == Some(name)) {
            Some(name) => symlink(&self.input, self.path().join(name)),
            None => Ok(()),
        }
    }

    /// The length of all its files. Links don't count, but for the output itself.
    pub fn bytes(&self) -> u64 {
        let linked_output = fs::metadata(&self.output).ok().filter(|_| self.output.is_symlink());
        let (mut bytes, mut folders) =
            (linked_output.map_or(0, |file| file.len()), vec![self.path().to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                match entry.file_type() {
                    Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                    Ok(kind) if kind.is_file() => {
                        bytes = bytes.saturating_add(entry.metadata().map_or(0, |file| file.len()));
                    }
                    _ => {}
                }
            }
        }
        bytes
    }

    /// Moves the output, if there is one, to `destination`. The error completes "the program ...".
    pub fn deliver(&self, destination: &Path) -> Result<(), String> {
        let moved = match fs::metadata(&self.output) {
            Err(_) => Ok(()),
            // To open a FIFO or to read a device might take for ever.
            Ok(found) if !found.is_file() => return Err("left an output that is not a regular file".into()),
            Ok(_) if self.output.is_symlink() => fs::copy(&self.output, destination).map(drop),
            Ok(_) => fs::rename(&self.output, destination),
        };
        moved.map_err(|error| format!("left an output that can't be taken: {error}"))
    }
}
