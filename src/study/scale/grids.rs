//! The input files of an experiment: the user's or a random one, and taller ones for weak scaling.

use std::path::{Path, PathBuf};

use crate::console::Console;
use crate::error::{Result, refuse};
use crate::format::{self, Output, ReadOptions, Scene, Source, Space, Writer};
use crate::grid::{self, Grid};
use crate::random::{Dice, Odds};
use crate::rule::builtin;
use crate::study::workdir::Workdir;

enum Origin {
    File(PathBuf, Grid),
    Seed(u64),
}

pub struct Grids {
    pub name: String,
    pub scene: Scene,
    pub rows: usize,
    pub cols: usize,
    origin: Origin,
}

impl Grids {
    pub fn from_file(path: &Path, options: &ReadOptions, console: Console) -> Result<Grids> {
        let source = Source::open(path)?;
        if path == Path::new("-") || !path.is_file() {
            refuse!("{} is read once for every run, so it must be a regular file", source.name);
        }
        let input = source.read(options)?;
        input.remarks.tell(console);
        if input.scene.space == Space::Plane {
            refuse!(
                "{}: an experiment needs a grid of a fixed size\nhelp: bound the pattern first, with `sim -g 0 --rows N --cols N`",
                source.name
            );
        }
        let Grid { rows, cols, .. } = input.cells;
        Ok(Grids {
            name: source.name,
            scene: input.scene,
            rows,
            cols,
            origin: Origin::File(path.into(), input.cells),
        })
    }

    pub fn random(options: &ReadOptions, rows: usize, cols: usize, seed: u64) -> Grids {
        Grids {
            name: format!("random, seed {seed}"),
            scene: options.new_scene(builtin::ox),
            rows,
            cols,
            origin: Origin::Seed(seed),
        }
    }

    /// A file with `times` the rows. The user's rows repeat, and random ones go on.
    pub fn file(&self, times: usize, workdir: &Workdir) -> Result<PathBuf> {
        let (rows, path) = (self.rows * times, workdir.path(&format!("input-{times}.txt")));
        let mut dice = match &self.origin {
            Origin::File(path, _) if times == 1 => return Ok(path.clone()),
            Origin::File(..) => Dice::new(0),
            Origin::Seed(seed) => Dice::new(*seed),
        };
        grid::check_sides(rows, self.cols)?;
        format::check_output(self.scene.format, &self.scene)?;
        let (output, mut cells) =
            (Output::create(&path, &workdir.interrupts)?, Grid::new(1, self.cols)?.cells);
        output.reserve_for(self.scene.format, &self.scene, rows, self.cols)?;
        output.save(|out| {
            let mut writer = Writer::bounded(out, self.scene.format, &self.scene, (rows, self.cols), 0)?;
            for row in 0..rows {
                match &self.origin {
                    Origin::File(_, grid) => cells.copy_from_slice(grid.row(row % grid.rows)),
                    Origin::Seed(_) => dice.fill(Odds::new(self.scene.rule.table.states(), None), &mut cells),
                }
                writer.row(&cells)?;
            }
            writer.finish()
        })?;
        Ok(path)
    }
}
