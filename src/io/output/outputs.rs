//! The guard through which a command creates its outputs: none may overwrite what the command is using.

use std::fs::{self, File, Metadata};
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nix::libc::STDERR_FILENO;
use sim_model::wording::path_name;
use sim_model::{Cancel, Error, Result, refuse};

use super::writer::{Output, Sink};

/// Creates the outputs of one command, and refuses one that would overwrite an input or another output.
pub struct Outputs {
    in_use: Vec<InUse>,
    created: usize,
    cancel: Cancel,
}

/// Something that no further output may overwrite.
enum InUse {
    /// A file that is read, or that an earlier output writes through a descriptor.
    File(Metadata),
    /// The path at which an earlier output will appear.
    Path(PathBuf),
    /// A descriptor to which an earlier output goes, such as standard output.
    Descriptor(RawFd),
    /// The names in a folder that have a meaning there, such as those of snapshots.
    Names { folder: PathBuf, is_taken: fn(&str) -> bool },
}

impl Outputs {
    pub fn new(cancel: &Cancel) -> Outputs {
        Outputs { in_use: Vec::new(), created: 0, cancel: cancel.clone() }
    }

    /// Keeps the outputs that are created from now on off these files. `-` is standard input.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) {
        for input in inputs {
            let input = input.as_ref();
            let path = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
            if let Ok(metadata) = fs::metadata(path) {
                self.in_use.push(InUse::File(metadata));
            }
        }
    }

    /// Keeps later outputs off the names in `folder` that `is_taken` picks, whether or not those exist yet.
    pub fn protect_folder(&mut self, folder: &Path, is_taken: fn(&str) -> bool) {
        if let Ok(folder) = folder.canonicalize() {
            self.in_use.push(InUse::Names { folder, is_taken });
        }
    }

    /// Opens an output. Refuses a path that can't be written, is protected, or is another output's.
    pub fn create(&mut self, path: &Path) -> Result<Output> {
        let output = Output::create(path, &self.cancel)?;
        self.refuse_clash(&output)?;
        self.protect_output(&output);
        self.created += 1;
        Ok(output)
    }

    /// How many outputs it has created.
    pub fn count(&self) -> usize {
        self.created
    }

    /// Opens the output of an option such as `--csv`, if the user gave it. When its reader stops early, as
    /// `head` does, the command goes on, because its other outputs are still wanted.
    pub fn create_optional(&mut self, path: &Option<PathBuf>) -> Result<Option<Output>> {
        match path {
            Some(path) => Ok(Some(self.create(path)?.outliving_its_reader())),
            None => Ok(None),
        }
    }

    /// Refuses if an output that is already open would replace `input`. This is for a file of which the
    /// command learns late, such as the rule file that a pattern names.
    pub fn spare(&self, input: &Option<PathBuf>) -> Result<()> {
        let Some(input) = input else { return Ok(()) };
        let Ok(real_path) = input.canonicalize() else { return Ok(()) };
        if self.in_use.iter().any(|used| matches!(used, InUse::Path(path) if *path == real_path)) {
            return Err(named_twice(&path_name(input)));
        }
        Ok(())
    }

    fn refuse_clash(&self, output: &Output) -> Result<()> {
        let name = &output.name;
        match self.in_use.iter().find(|used| used.clashes_with(output)) {
            None => Ok(()),
            Some(InUse::Names { .. }) => refuse!(
                "{name} would be taken for a snapshot, or for their record";
                help: "give it another name, or keep it outside the snapshot folder"
            ),
            Some(_) => Err(named_twice(name)),
        }
    }

    /// Keeps later outputs off the place to which `output` goes.
    fn protect_output(&mut self, output: &Output) {
        match &output.sink {
            Sink::Draft(draft) => self.in_use.push(InUse::Path(draft.destination.clone())),
            Sink::Straight(file, descriptor) => {
                // Any number of outputs may share standard error.
                if let Some(descriptor) = *descriptor
                    && descriptor != STDERR_FILENO
                {
                    self.in_use.push(InUse::Descriptor(descriptor));
                }
                if let Ok(metadata) = file.metadata() {
                    self.in_use.push(InUse::File(metadata));
                }
            }
        }
    }
}

impl InUse {
    fn clashes_with(&self, output: &Output) -> bool {
        match (self, &output.sink) {
            (InUse::File(metadata), _) => output.replaces(metadata),
            (InUse::Path(path), Sink::Draft(draft)) => *path == draft.destination,
            (InUse::Path(path), Sink::Straight(file, _)) => is_same_file(path, file),
            (InUse::Descriptor(used), Sink::Straight(_, descriptor)) => Some(*used) == *descriptor,
            (InUse::Names { folder, is_taken }, Sink::Draft(draft)) => {
                let name = draft.destination.file_name().and_then(|name| name.to_str());
                draft.destination.parent() == Some(folder) && name.is_some_and(is_taken)
            }
            (InUse::Descriptor(_), Sink::Draft(_)) | (InUse::Names { .. }, Sink::Straight(..)) => false,
        }
    }
}

/// Whether `path` leads to the open `file`. A device and an inode number identify a file.
fn is_same_file(path: &Path, file: &File) -> bool {
    match (fs::metadata(path), file.metadata()) {
        (Ok(named), Ok(open)) => named.dev() == open.dev() && named.ino() == open.ino(),
        _ => false,
    }
}

fn named_twice(name: &str) -> Error {
    Error::refused(format_args!("{name} is named twice, and would be overwritten"))
        .with_help("give each use its own file")
}
