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

impl SnapshotOptions {
    /// Whether `path`, which is absolute, could be taken for a snapshot.
    pub fn would_mistake(&self, path: &Path) -> bool {
        let is_a_step = path.file_name().and_then(|name| generation_of(name.to_str()?)).is_some();
        is_a_step && self.folder.canonicalize().is_ok_and(|folder| Some(&*folder) == path.parent())
    }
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
    /// Where on a bounded grid a pattern's top-left cell was put, as x and y.
    corner: [i64; 2],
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
            corner: [scene.corner.x, scene.corner.y],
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
        } else if (self.rows, self.cols) != (wanted.rows, wanted.cols) {
            Some(format!("another size ({} x {})", self.rows, self.cols))
        } else {
            (self.corner != wanted.corner).then(|| "the pattern in another place".into())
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

fn generation_of(name: &str) -> Option<u64> {
    name.strip_suffix(".dat").or(name.strip_suffix(".rle"))?.strip_prefix("time_step_")?.parse().ok()
}

fn file_name(scene: &Scene, generation: u64) -> String {
    format!("time_step_{generation}.{}", if scene.format.is_pattern() { "rle" } else { "dat" })
}

/// The generation and path of each `time_step_N.dat` or `.rle` in `folder`, oldest first.
pub fn steps_in(folder: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let mut steps = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        steps.extend(
            entry.file_name().to_str().and_then(generation_of).map(|generation| (generation, entry.path())),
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
        let wanted = Record::of(simulation, input);
        if self.steps()?.is_empty() {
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
        Ok(self.own_steps(&simulation.scene, last_generation)?.pop().filter(|_| self.options.resume))
    }

    /// Saves the current generation, and only then removes the snapshots that `--keep` has no room for.
    pub fn save(&self, simulation: &mut Simulation) -> Result<()> {
        let format = Snapshots::format(&simulation.scene);
        let name = file_name(&simulation.scene, simulation.elapsed);
        let output = Output::shared(&self.options.folder.join(name), self.sharing, self.interrupts)
            .map_err(failed_midway)?
            .synced();
        simulation.reserve(&output, format)?;
        simulation.write(&output, format)?;
        output.commit()?;
        self.prune(simulation)
    }

    /// Removes all but the newest snapshots so far, if `--keep` says so.
    pub fn prune(&self, simulation: &Simulation) -> Result<()> {
        let Some(keep) = self.options.keep else { return Ok(()) };
        for (_, path) in self.own_steps(&simulation.scene, simulation.elapsed)?.iter().rev().skip(keep) {
            fs::remove_file(path)
                .map_err(|error| Error::Failed(format!("can't remove {}: {error}", path_name(path))))?;
        }
        Ok(())
    }

    /// Those up to `generation` that have the very names that this run gives.
    fn own_steps(&self, scene: &Scene, generation: u64) -> Result<Vec<(u64, PathBuf)>> {
        let mut steps = self.steps()?;
        steps.retain(|(step, path)| *step <= generation && path.ends_with(file_name(scene, *step)));
        Ok(steps)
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
