//! The guard through which a command creates its outputs: none may overwrite what the command is using.

use std::fs::{self, Metadata};
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sim_model::wording::path_name;
use sim_model::{Cancel, Error, Result, refuse};

use super::writer::{Output, Sink};

enum Use {
    /// A file that is read, or written through a descriptor.
    File(Metadata),
    /// Where an earlier output will appear.
    Path(PathBuf),
    Descriptor(RawFd),
    /// A folder, and which names in it have a meaning.
    Folder(PathBuf, fn(&str) -> bool),
}

pub struct Outputs {
    uses: Vec<Use>,
    cancel: Cancel,
}

impl Outputs {
    pub fn new(cancel: &Cancel) -> Outputs {
        Outputs { uses: Vec::new(), cancel: cancel.clone() }
    }

    /// Keeps the outputs that are created from now on off these files. `-` is standard input.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) {
        for input in inputs {
            let path =
                if input.as_ref() == Path::new("-") { Path::new("/dev/stdin") } else { input.as_ref() };
            self.uses.extend(fs::metadata(path).map(Use::File));
        }
    }

    /// Keeps them off the names in `folder` that `is_taken` picks, whether or not those exist yet.
    pub fn protect_folder(&mut self, folder: &Path, is_taken: fn(&str) -> bool) {
        self.uses.extend(folder.canonicalize().map(|folder| Use::Folder(folder, is_taken)));
    }

    /// Refuses a path that can't be written, is protected, or is another output's.
    pub fn create(&mut self, path: &Path) -> Result<Output> {
        let output = Output::create(path, &self.cancel)?;
        let name = &output.name;
        match self.uses.iter().find(|used| used.clashes_with(&output)) {
            Some(Use::Folder(..)) => refuse!(
                "{name} would be taken for a snapshot, or for their record";
                help: "give it another name, or keep it outside the snapshot folder"
            ),
            Some(_) => return Err(named_twice(name)),
            None => {}
        }
        match &output.sink {
            Sink::Draft(draft) => self.uses.push(Use::Path(draft.destination.clone())),
            Sink::Straight(file, number) => {
                self.uses.extend(number.filter(|&number| number != 2).map(Use::Descriptor));
                self.uses.extend(file.metadata().map(Use::File));
            }
        }
        Ok(output)
    }

    /// Refuses if an output would replace `input`, of which the command has only now learnt.
    pub fn spare(&self, input: &Option<PathBuf>) -> Result<()> {
        let Some(input) = input else { return Ok(()) };
        let real = input.canonicalize().unwrap_or_default();
        match self.uses.iter().any(|used| matches!(used, Use::Path(path) if *path == real)) {
            true => Err(named_twice(&path_name(input))),
            false => Ok(()),
        }
    }

    /// Creates those of `paths` that are given. When the reader of one stops, the others are still written.
    pub fn create_all<const N: usize>(
        &mut self,
        paths: [&Option<PathBuf>; N],
    ) -> Result<[Option<Output>; N]> {
        let mut outputs = [const { None }; N];
        for (output, path) in outputs.iter_mut().zip(paths) {
            if let Some(path) = path {
                *output = Some(self.create(path)?.outliving_its_reader());
            }
        }
        Ok(outputs)
    }
}

fn named_twice(name: &str) -> Error {
    Error::refused(format_args!("{name} is named twice, and would be overwritten"))
        .with_help("give each use its own file")
}

impl Use {
    fn clashes_with(&self, output: &Output) -> bool {
        match (self, &output.sink) {
            (Use::File(file), _) => output.replaces(file),
            (Use::Path(path), Sink::Draft(draft)) => *path == draft.destination,
            (Use::Path(path), Sink::Straight(file, _)) => {
                let [old, own] =
                    [fs::metadata(path), file.metadata()].map(|it| it.ok().map(|it| (it.dev(), it.ino())));
                old.is_some() && old == own
            }
            (Use::Descriptor(used), Sink::Straight(_, number)) => Some(*used) == *number,
            (Use::Folder(folder, is_taken), Sink::Draft(draft)) => {
                draft.destination.parent() == Some(folder)
                    && draft.destination.file_name().and_then(|name| name.to_str()).is_some_and(is_taken)
            }
            (Use::Descriptor(_), Sink::Draft(_)) | (Use::Folder(..), Sink::Straight(..)) => false,
        }
    }
}
