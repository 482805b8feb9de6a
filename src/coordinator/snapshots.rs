//! A folder of `time_step_N` files, and the record that ties it to one run.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::simulation::{Simulation, failed_midway};
use crate::error::{Error, Result, refuse};
use crate::format::{Format, Output, Scene, Sharing, Space};
use crate::system::interrupts::Interrupts;
use crate::wording::{path_name, printable};

const RECORD_NAME: &str = ".sim-run.toml";
const RECORD_VERSION: i64 = 1;

pub struct SnapshotOptions {
    pub folder: PathBuf,
    pub resume: bool,
    pub keep: Option<usize>,
}

/// All that decides what the snapshots hold. Folders outlive releases: see `docs/formats.md`.
#[derive(Serialize, Deserialize)]
struct Record {
    version: i64,
    /// XXH3-128 of the input's text.
    input: String,
    /// For people only.
    rule_name: String,
    /// XXH3-128 of the rule's window, weights and table.
    rule: String,
    format: String,
    edges: String,
    /// Both 0 on the plane.
    rows: usize,
    cols: usize,
}

impl Record {
    fn of(simulation: &Simulation, input: u128) -> Record {
        let (scene, plan) = (&simulation.scene, &simulation.team.plan);
        let (rows, cols) = if scene.space == Space::Plane { (0, 0) } else { (plan.rows, plan.cols) };
        Record {
            version: RECORD_VERSION,
            input: format!("{input:032x}"),
            rule_name: scene.rule.name.clone(),
            rule: format!("{:032x}", rule_fingerprint(scene)),
            format: scene.format.name().into(),
            edges: scene.space.name().into(),
            rows,
            cols,
        }
    }

    /// How the run that left this record differs from the one that `wanted` describes.
    fn difference(&self, wanted: &Record) -> Option<String> {
        if self.input != wanted.input || self.format != wanted.format {
            Some("another input".into())
        } else if self.rule != wanted.rule {
            Some(format!("another rule ({})", printable(&self.rule_name)))
        } else if self.edges != wanted.edges {
            Some(format!("other edges ({})", printable(&self.edges)))
        } else {
            ((self.rows, self.cols) != (wanted.rows, wanted.cols))
                .then(|| format!("another size ({} x {})", self.rows, self.cols))
        }
    }
}

/// Spelled out rather than derived from a type's layout, because it must never change.
fn rule_fingerprint(scene: &Scene) -> u128 {
    let (table, mut hash) = (&scene.rule.table, Xxh3::new());
    hash.update(&[table.window().inner_cells() as u8, table.window().outer_cells() as u8]);
    for state in table.each_state() {
        hash.update(&[table.weight(state) as u8]);
        for sum in table.sums() {
            hash.update(&table.outers().map(|outer| table.next(state, sum, outer)).collect::<Vec<u8>>());
        }
    }
    hash.digest128()
}

/// The generation and path of each `time_step_N.dat` or `.rle` in `folder`, oldest first.
pub fn steps_in(folder: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let generation = |name: &str| {
        name.strip_suffix(".dat").or(name.strip_suffix(".rle"))?.strip_prefix("time_step_")?.parse().ok()
    };
    let mut steps = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        steps.extend(
            entry.file_name().to_str().and_then(generation).map(|generation| (generation, entry.path())),
        );
    }
    steps.sort();
    Ok(steps)
}

pub struct Snapshots<'a> {
    options: &'a SnapshotOptions,
    sharing: Sharing,
    interrupts: &'a Interrupts,
    /// Keeps other runs out while it is open.
    _lock: File,
}

impl<'a> Snapshots<'a> {
    /// Creates the folder if need be, and takes it for this run.
    pub fn lock(
        options: &'a SnapshotOptions,
        sharing: Sharing,
        interrupts: &'a Interrupts,
    ) -> Result<Snapshots<'a>> {
        let (folder, name) = (&options.folder, path_name(&options.folder));
        let lock = fs::create_dir_all(folder).and_then(|()| File::open(folder));
        let lock =
            lock.map_err(|error| Error::Refused(format!("can't keep snapshots in {name}: {error}")))?;
        // Any other failure means a file system without such locks, which is no reason not to run.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            refuse!("another run is writing its snapshots to {name}\nhelp: give each run its own folder");
        }
        Ok(Snapshots { options, sharing, interrupts, _lock: lock })
    }

    /// The format of the snapshots of `scene`.
    pub fn format(scene: &Scene) -> Format {
        if scene.format.is_pattern() { Format::Rle } else { scene.format }
    }

    /// Refuses a folder that holds another run's steps, and records this run in an unused one.
    /// Returns the newest snapshot up to `last_generation` if the run is to resume from it.
    pub fn claim(
        &self,
        simulation: &Simulation,
        input: u128,
        last_generation: u64,
    ) -> Result<Option<(u64, PathBuf)>> {
        let (name, path) = (path_name(&self.options.folder), self.options.folder.join(RECORD_NAME));
        let (wanted, mut steps) = (Record::of(simulation, input), self.steps()?);
        if steps.is_empty() {
            let record = toml::to_string(&wanted).map_err(|error| Error::Failed(error.to_string()))?;
            let text =
                format!("# Ties the snapshots in this folder to their run, for `sim --resume`.\n{record}");
            Output::create(&path, self.interrupts)?.synced().save(|out| out.write_all(text.as_bytes()))?;
            return Ok(None);
        }
        let difference = match fs::read_to_string(&path) {
            Ok(text) => parse_record(&text)
                .map_err(|cause| Error::Refused(format!("{}: {cause}", path_name(&path))))?
                .difference(&wanted),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Some("no record of its input".into()),
            Err(error) => refuse!("can't read {}: {error}", path_name(&path)),
        };
        if let Some(difference) = difference {
            refuse!(
                "{name} holds the steps of another run, with {difference}\nhelp: choose another folder, or empty this one"
            );
        }
        steps.retain(|&(generation, _)| self.options.resume && generation <= last_generation);
        Ok(steps.pop())
    }

    /// Saves the current generation, and only then removes the snapshots that `--keep` has no room for.
    pub fn save(&self, simulation: &mut Simulation) -> Result<()> {
        let format = Snapshots::format(&simulation.scene);
        let name =
            format!("time_step_{}.{}", simulation.elapsed, if format.is_pattern() { "rle" } else { "dat" });
        let output = Output::shared(&self.options.folder.join(name), self.sharing, self.interrupts)
            .map_err(failed_midway)?
            .synced();
        simulation.write(&output, format)?;
        output.commit()?;
        self.prune(simulation.elapsed)
    }

    /// Removes all but the newest snapshots up to `generation`, if `--keep` says so.
    pub fn prune(&self, generation: u64) -> Result<()> {
        let Some(keep) = self.options.keep else { return Ok(()) };
        for (_, path) in self.steps()?.iter().rev().filter(|step| step.0 <= generation).skip(keep) {
            fs::remove_file(path)
                .map_err(|error| Error::Failed(format!("can't remove {}: {error}", path_name(path))))?;
        }
        Ok(())
    }

    fn steps(&self) -> Result<Vec<(u64, PathBuf)>> {
        steps_in(&self.options.folder).map_err(|error| {
            Error::Failed(format!("can't list {}: {error}", path_name(&self.options.folder)))
        })
    }
}

fn parse_record(text: &str) -> std::result::Result<Record, String> {
    let damaged = |error: toml::de::Error| format!("the record is damaged: {}", printable(error.message()));
    let table: toml::Table = toml::from_str(text).map_err(damaged)?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(version) if version > RECORD_VERSION => {
            Err(format!("the record has version {version}, from a newer sim"))
        }
        _ => table.try_into().map_err(damaged),
    }
}
