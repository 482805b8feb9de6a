//! Outputs that are whole, and their last step: all take their names, or none does.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::destination::folder_of;
use super::hidden::HiddenName;
use super::system;
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// An output that is whole, and has yet to replace anything.
pub struct Finished {
    /// As the user knows it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// `None` for a pipe or a device, which has had its bytes already.
    pub(super) file: Option<FinishedFile>,
}

pub(super) struct FinishedFile {
    pub contents: Contents,
    pub destination: PathBuf,
    pub must_sync: bool,
    pub cancel: Cancel,
}

pub(super) enum Contents {
    Nameless(File),
    Hidden(HiddenName),
}

/// Puts `outputs` in their places, in order. If one can't take its place, those before it are taken back.
/// So the one that matters most goes last.
pub fn publish_all(outputs: Vec<Finished>) -> Result<()> {
    let count = outputs.len();
    let mut replaced = Vec::new();
    for (index, Finished { name, path, file }) in outputs.into_iter().enumerate() {
        let Some(file) = file else { continue };
        let older = (index + 1 < count).then(|| Older::keep(&file));
        if let Err(error) = file.publish() {
            replaced.into_iter().for_each(Older::restore);
            return Err(Error::writing(name, error).with_path(&path));
        }
        replaced.extend(older);
    }
    Ok(())
}

impl FinishedFile {
    fn publish(self) -> io::Result<()> {
        let folder = folder_of(&self.destination);
        match self.contents {
            Contents::Hidden(name) => name.rename_to(&self.destination)?,
            Contents::Nameless(file) => {
                // A link can't replace a file, so then it takes a hidden name and a rename.
                if system::give_name(&file, &self.destination).is_err() {
                    let (_, name) =
                        HiddenName::create(folder, &self.cancel, |path| system::give_name(&file, path))?;
                    name.rename_to(&self.destination)?;
                }
            }
        }
        if self.must_sync {
            // Some file systems can't sync a folder, and a folder may be unreadable.
            let _ = File::open(folder).and_then(|folder| system::sync(&folder));
        }
        Ok(())
    }
}

/// What was at an output's place before.
struct Older {
    place: PathBuf,
    /// A second name of the file that was there. A file system without hard links can't give one.
    second_name: io::Result<HiddenName>,
}

impl Older {
    fn keep(output: &FinishedFile) -> Older {
        let place = output.destination.clone();
        let linked =
            HiddenName::create(folder_of(&place), &output.cancel, |path| fs::hard_link(&place, path));
        Older { place, second_name: linked.map(|(_, name)| name) }
    }

    /// The run has failed already, so another failure is not reported.
    fn restore(self) {
        let _ = match self.second_name {
            Ok(name) => name.rename_to(&self.place),
            Err(error) if error.kind() == io::ErrorKind::NotFound => fs::remove_file(&self.place),
            Err(error) => Err(error),
        };
    }
}
