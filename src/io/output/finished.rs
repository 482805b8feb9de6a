//! Outputs that are whole, and their last step: all take their names, or none does.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sim_model::{Cancel, Error, Result};
use sim_os::system;

use super::access::copy_access;
use super::close::close;
use super::destination::folder_of;
use super::hidden::HiddenName;

/// An output that is whole, and has yet to replace anything.
pub struct Finished {
    /// As the user knows it.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// `None` for a pipe or a device, which has had its bytes already.
    pub(super) file: Option<FinishedFile>,
    /// Once this is switched, the output must replace nothing.
    pub(super) cancel: Cancel,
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
    // Finishing takes long on a network disk, and a signal that came meanwhile will end this process.
    outputs.iter().try_for_each(|output| output.cancel.check())?;
    let count = outputs.len();
    let mut replaced = Vec::new();
    for (index, Finished { name, path, file, .. }) in outputs.into_iter().enumerate() {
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

/// For results that took long to get. If one of the `outputs` or the `other_work` has failed, no older file is
/// replaced, but the outputs that replace none are still put in their places.
pub fn publish_or_salvage(outputs: Vec<Result<Finished>>, other_work: Result<()>) -> Result<()> {
    let (mut finished, mut outcome) = (Vec::new(), other_work);
    for output in outputs {
        match output {
            Ok(output) => finished.push(output),
            Err(error) => outcome = outcome.and(Err(error)),
        }
    }
    if outcome.is_err() {
        finished.retain(|output| output.file.as_ref().is_some_and(|file| !file.destination.exists()));
    }
    let published = publish_all(finished);
    outcome.and(published)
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
    /// A second name of the file that was there, or a copy where there are no hard links.
    second_name: io::Result<HiddenName>,
}

impl Older {
    fn keep(output: &FinishedFile) -> Older {
        let place = output.destination.clone();
        let linked =
            HiddenName::create(folder_of(&place), &output.cancel, |path| fs::hard_link(&place, path));
        let second_name = linked.map(|(_, name)| name).or_else(|_| Older::copy(&place, &output.cancel));
        Older { place, second_name }
    }

    fn copy(place: &Path, cancel: &Cancel) -> io::Result<HiddenName> {
        let mut older = File::open(place)?;
        let (mut copy, name) = HiddenName::create_file(folder_of(place), 0o600, cancel)?;
        io::copy(&mut older, &mut copy)?;
        copy_access(place, &older.metadata()?, &copy)?;
        close(copy).map(|()| name)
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
