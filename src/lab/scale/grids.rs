//! The input files of an experiment: the user's or a random one, and taller ones for weak scaling.

use std::path::{Path, PathBuf};

use sim_io::format::{self, Metadata, Notices, ReadOptions, Source, Writer};
use sim_io::output::Output;
use sim_io::rule::builtin;
use sim_model::grid::random::{Odds, Rng};
use sim_model::grid::{self, Grid};
use sim_model::{Result, refuse};

use crate::workdir::Workdir;

enum Origin {
    /// With its path, unless the options gave the grid another size than the file's, or its format is only read.
    File(Option<PathBuf>, Grid),
    Seed(u64),
}

pub struct Grids {
    pub name: String,
    pub metadata: Metadata,
    pub rows: usize,
    pub cols: usize,
    origin: Origin,
}

impl Grids {
    pub fn from_file(path: &Path, options: &ReadOptions) -> Result<(Grids, Notices)> {
        let source = Source::open(path)?;
        if path == Path::new("-") || !path.is_file() {
            refuse!("{} is read once for every run, so it must be a regular file", source.name);
        }
        let mut input = source.read(options)?;
        if !input.metadata.topology.is_bounded() {
            refuse!("{}: an experiment needs a grid of a fixed size",
                source.name; help: "bound the pattern with --rows N --cols N");
        }
        let Grid { rows, cols, .. } = input.cells;
        let can_serve = options.rows.is_none() && input.metadata.format == input.metadata.format.written();
        input.metadata.format = input.metadata.format.written();
        let grids = Grids {
            name: source.name,
            metadata: input.metadata,
            rows,
            cols,
            origin: Origin::File(can_serve.then(|| path.into()), input.cells),
        };
        Ok((grids, input.notices))
    }

    pub fn random(options: &ReadOptions, rows: usize, cols: usize, seed: u64) -> Result<Grids> {
        Ok(Grids {
            name: format!("random, seed {seed}"),
            metadata: options.new_metadata(builtin::ox)?,
            rows,
            cols,
            origin: Origin::Seed(seed),
        })
    }

    /// The user's own file, if it can serve as the one with `times` the rows.
    pub fn original(&self, times: usize) -> Option<&Path> {
        match &self.origin {
            Origin::File(path, _) if times == 1 => path.as_deref(),
            _ => None,
        }
    }

    /// Writes a file with `times` the rows. The user's rows repeat, and random ones go on.
    pub fn write(&self, times: usize, workdir: &Workdir) -> Result<PathBuf> {
        let (rows, path) =
            (self.rows * times, workdir.path(&format!("input-{}x{}.txt", self.rows * times, self.cols)));
        let mut rng = match &self.origin {
            Origin::File(..) => Rng::new(0),
            Origin::Seed(seed) => Rng::new(*seed),
        };
        grid::check_sides(rows, self.cols)?;
        format::check_output(self.metadata.format, &self.metadata)?;
        let (mut output, mut cells) =
            (Output::create(&path, &workdir.cancel)?, Grid::new(1, self.cols)?.cells);
        let metadata = self.metadata.separated_like_input();
        format::reserve(&mut output, metadata.format, &metadata, (rows, self.cols))?;
        output.save(|out| {
            let mut writer = Writer::bounded(out, metadata.format, &metadata, (rows, self.cols), 0)?;
            for row in 0..rows {
                match &self.origin {
                    Origin::File(_, grid) => cells.copy_from_slice(grid.row(row % grid.rows)),
                    Origin::Seed(_) => {
                        rng.fill(Odds::new(self.metadata.rule.transition.states(), None), &mut cells)
                    }
                }
                writer.row(&cells)?;
            }
            writer.finish()
        })?;
        Ok(path)
    }
}
