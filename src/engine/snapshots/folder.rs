//! Saving snapshots as a run goes, and resuming from the newest.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use sim_io::format::{Format, Source};
use sim_io::output::Output;
use sim_model::wording::path_name;
use sim_model::{Error, ErrorKind, Result, refuse};
use sim_os::system;
use sim_worker::trace::Activity;

use super::counts::CountLog;
use super::lock::FolderLock;
use super::names::{RECORD_NAME, file_name, snapshot_format, steps_in};
use super::record::{Record, hex};
use crate::observer::Observer;
use crate::simulation::Simulation;
use crate::stopwatch::Phase;

pub struct SnapshotOptions {
    pub folder: PathBuf,
    pub every: u64,
    pub resume: bool,
    pub keep: Option<usize>,
    /// Whether the run counts its populations, which a later one will need too.
    pub keeps_counts: bool,
}

pub struct Snapshots<'a> {
    options: &'a SnapshotOptions,
    format: Format,
    record: Record,
    /// How many checksums the record's file holds, with those of snapshots that have been removed.
    recorded: usize,
    /// The generations that have a snapshot, oldest first. An earlier run's may lie ahead of this one.
    steps: VecDeque<u64>,
    counts: Option<CountLog>,
    lock: FolderLock,
}

impl<'a> Snapshots<'a> {
    /// Takes the folder for a run from `input` to generation `last`, and refuses one that holds another
    /// run's steps. Then it resumes `simulation` from there, or saves its first generation.
    pub fn start(
        options: &'a SnapshotOptions,
        simulation: &mut Simulation,
        input: &Source,
        last: u64,
    ) -> Result<Snapshots<'a>> {
        let (folder, name) = (&options.folder, path_name(&options.folder));
        let unusable =
            |error| Error::from_io(ErrorKind::Refused, format_args!("can't keep snapshots in {name}"), error);
        let another_run = |difference: &str| {
            Error::refused(format_args!("{name} holds the steps of another run, with {difference}"))
                .with_help("choose another folder, or empty this one")
        };
        // Someone else's folder doesn't even get the lock's file. A run writes its record before any step.
        if !steps_in(folder).map_err(unusable)?.is_empty() && Record::read(folder)?.is_none() {
            return Err(another_run("no record of its input"));
        }
        let lock = FolderLock::take(folder).map_err(unusable)?;
        let fingerprint = simulation.fingerprint.map_or_else(|| sim_io::output::checksum(&input.file), Ok);
        let fingerprint = fingerprint.map_err(|error| Error::reading(&input.name, error).midway())?;
        let mut record = Record::new(simulation.metadata(), simulation.size(), fingerprint);

        let (format, found) = (snapshot_format(simulation.metadata()), steps_in(folder).map_err(unusable)?);
        let is_own = |(step, path): &&(u64, PathBuf)| path.ends_with(file_name(format, *step));
        let steps: VecDeque<u64> = found.iter().filter(is_own).map(|(step, _)| *step).collect();
        let newest_up_to = |last: u64| steps.iter().copied().rfind(|&step| options.resume && step <= last);
        let mut resume_at = newest_up_to(last);
        let mut is_from_the_middle = false;
        if let Some((newest, _)) = found.last() {
            let old = Record::read(folder)?.ok_or_else(|| another_run("no record of its input"))?;
            is_from_the_middle = resume_at.is_some() && old.lends_its_corner(&mut record);
            if let Some(difference) = old.difference(&record) {
                return Err(another_run(&difference));
            }
            record.succeed(old, *newest);
        }

        let states = simulation.metadata().rule.transition.states();
        let open_counts = || CountLog::open(folder, &record.identity(), options.every, states);
        let counts = options.keeps_counts.then(open_counts).transpose().map_err(unusable)?;
        if let (Some(counts), Some(newest)) = (&counts, resume_at)
            && newest > counts.first_missing()
        {
            resume_at = newest_up_to(counts.first_missing());
            if resume_at.is_none() && is_from_the_middle {
                refuse!("{name} has no snapshot from which its populations can be counted"; help: "leave --populations out");
            }
            simulation.notices.warnings.push(format!(
                "{name} reaches generation {newest}, but its populations were not all counted, so the run goes back \
                 to generation {}; without --populations it would carry on from {newest}",
                resume_at.unwrap_or(0)
            ));
        }
        if is_from_the_middle {
            simulation.notices.warnings.push(format!(
                "an earlier sim began {name} with the pattern in the middle of its grid, and the run goes on \
                 from there; a new run would begin in the top-left corner, as Golly does"
            ));
        }

        let mut snapshots = Snapshots { options, format, record, recorded: 0, steps, counts, lock };
        if let Some(generation) = resume_at {
            snapshots.resume(simulation, generation)?;
        }
        snapshots.write_record(simulation)?;
        match resume_at {
            Some(generation) => snapshots.prune(generation)?,
            None => snapshots.observe(simulation)?,
        }
        simulation.charge(Phase::Snapshots);
        Ok(snapshots)
    }

    /// Tells `observer` the populations that earlier runs counted, before generation `end`.
    pub fn replay_counts(&self, end: u64, observer: &mut dyn Observer) -> Result<()> {
        let Some(counts) = &self.counts else { return Ok(()) };
        let replayed = counts.replay(end, |generation, counts| Ok(observer.count(generation, counts)?));
        replayed.map_err(|error| Error::reading(path_name(&counts.path), error).midway())
    }

    fn path(&self, generation: u64) -> PathBuf {
        self.options.folder.join(file_name(self.format, generation))
    }

    fn resume(&self, simulation: &mut Simulation, generation: u64) -> Result<()> {
        let source = Source::open(&self.path(generation))?;
        let checksum =
            sim_io::output::checksum(&source.file).map_err(|error| Error::reading(&source.name, error))?;
        let restored = match self.record.fault(generation, checksum) {
            Some(fault) => Err(Error::refused(format_args!("the snapshot {} {fault}", source.name))),
            None => simulation.restore(&source, self.format, generation),
        };
        restored.map_err(|error| match error.kind() {
            ErrorKind::Refused => {
                error.with_path(&source.path).with_help("remove it, to resume from the snapshot before")
            }
            _ => error,
        })?;
        simulation.notices.notes.push(format!("resuming from generation {generation} in {}", source.name));
        Ok(())
    }

    fn write_record(&mut self, simulation: &Simulation) -> Result<()> {
        let output = Output::create(&self.options.folder.join(RECORD_NAME), &simulation.settings.cancel)?;
        output.synced().save(|out| write!(out, "{}{}", self.lock.signature(), self.record.text()?))?;
        self.recorded = self.record.checksums.len();
        Ok(())
    }

    /// Adds a line to the record, and rewrites it only when most of its lines are spent.
    fn record_checksum(&mut self, simulation: &Simulation, checksum: u128) -> Result<()> {
        let (generation, path) = (simulation.generation(), self.options.folder.join(RECORD_NAME));
        let mut file = self.lock.own_record()?;
        let mut append = || {
            file.write_all(format!("{generation} = \"{}\"\n", hex(checksum)).as_bytes())?;
            system::sync(&file)
        };
        match self.record.checksums.insert(generation.to_string(), hex(checksum)) {
            Some(old) if old == hex(checksum) => Ok(()),
            None if self.recorded < 2 * self.record.checksums.len() + 100 => {
                self.recorded += 1;
                append().map_err(|error: io::Error| Error::writing(path_name(&path), error))
            }
            _ => self.write_record(simulation),
        }
    }

    /// Removes the oldest snapshots up to `generation`, if `--keep` has no room for them.
    fn prune(&mut self, generation: u64) -> Result<()> {
        let so_far = self.steps.partition_point(|&step| step <= generation);
        let spare = self.options.keep.map_or(0, |keep| so_far.saturating_sub(keep));
        for step in self.steps.drain(..spare).collect::<Vec<u64>>() {
            let path = self.path(step);
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::from_io(
                        ErrorKind::Failed,
                        format_args!("can't remove {}", path_name(&path)),
                        error,
                    ));
                }
                _ => _ = self.record.checksums.remove(&step.to_string()),
            }
        }
        Ok(())
    }
}

impl Observer for Snapshots<'_> {
    fn every(&self) -> Option<u64> {
        Some(self.options.every)
    }

    /// A generation is counted before it is observed, so its row is on the disk before its snapshot.
    fn count(&mut self, generation: u64, populations: &[u64]) -> Result<()> {
        let Some(counts) = &mut self.counts else { return Ok(()) };
        self.lock.check()?;
        counts.add(generation, populations).map_err(|error| Error::writing(path_name(&counts.path), error))
    }

    /// The checksum is on the disk before its snapshot appears, and that before any older one goes.
    fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        let generation = simulation.generation();
        let output = Output::create(&self.path(generation), &simulation.settings.cancel);
        let mut output = output.map_err(Error::midway)?.synced();
        simulation.label_output(Activity::Snapshot)?;
        simulation.write(&mut output, self.format, None, false)?;
        simulation.label_output(Activity::Write)?;
        let checksum = output.read_back().and_then(|file| sim_io::output::checksum(&file));
        self.record_checksum(simulation, checksum.map_err(|error| output.failure(error))?)
            .map_err(Error::midway)?;
        output.commit()?;
        if let Err(place) = self.steps.binary_search(&generation) {
            self.steps.insert(place, generation);
        }
        self.prune(generation)?;
        simulation.charge(Phase::Snapshots);
        Ok(())
    }
}
