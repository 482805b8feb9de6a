//! The input of an experiment: the user's grid or a random one, with more rows for weak scaling or fewer for a prediction.

use std::path::{Path, PathBuf};

use sim_io::format::{self, Metadata, Notices, ReadOptions, Source, Writer};
use sim_io::output::Output;
use sim_io::rule::builtin;
use sim_model::grid::random::{Odds, Rng};
use sim_model::grid::{self, Grid};
use sim_model::{Result, refuse};

use super::series::InputSize;
use crate::workdir::Workdir;

/// The starting grid of an experiment.
pub struct InputGrid {
    /// The file's name, or how the grid is generated.
    pub(super) name: String,
    pub metadata: Metadata,
    pub(super) size: InputSize,
    cells: InputCells,
}

/// Where the cells of an [`InputGrid`] come from.
enum InputCells {
    File {
        grid: Grid,
        /// The user's file, if a run can read it as it is. It can't if the options gave the grid another
        /// size, or if its format is one that we only read.
        usable_path: Option<PathBuf>,
    },
    Random {
        seed: u64,
    },
}

impl InputGrid {
    /// Reads the user's grid. Returns the reader's notes and warnings too.
    pub fn from_file(path: &Path, options: &ReadOptions) -> Result<(InputGrid, Notices)> {
        let source = Source::open(path)?;
        if path == Path::new("-") || !path.is_file() {
            refuse!("{} is read once for every run, so it must be a regular file", source.name);
        }
        let input = source.read(options)?;
        let mut metadata = input.metadata;
        if !metadata.topology.is_bounded() {
            refuse!("{}: an experiment needs a grid of a fixed size", source.name;
                help: "bound the pattern with --rows N --cols N");
        }
        let is_usable = options.rows.is_none() && metadata.format == metadata.format.usual_output();
        let usable_path = if is_usable { Some(path.to_owned()) } else { None };
        metadata.format = metadata.format.usual_output();
        let grid = InputGrid {
            name: source.name,
            metadata,
            size: InputSize { rows: input.cells.rows(), cols: input.cells.cols() },
            cells: InputCells::File { grid: input.cells, usable_path },
        };
        Ok((grid, input.notices))
    }

    /// A random grid. Its cells are drawn only when it is written.
    pub fn random(options: &ReadOptions, size: InputSize, seed: u64) -> Result<InputGrid> {
        Ok(InputGrid {
            name: format!("random, seed {seed}"),
            metadata: options.new_metadata(builtin::ox)?,
            size,
            cells: InputCells::Random { seed },
        })
    }

    /// The user's own file, if it can serve as the input with so many `rows`.
    pub(super) fn users_file(&self, rows: usize) -> Option<&Path> {
        match &self.cells {
            InputCells::File { usable_path, .. } if rows == self.size.rows => usable_path.as_deref(),
            _ => None,
        }
    }

    /// Writes a file with so many `rows`. The user's rows repeat, and random ones go on.
    pub(super) fn write(&self, rows: usize, workdir: &Workdir) -> Result<PathBuf> {
        let cols = self.size.cols;
        grid::check_sides(rows, cols)?;
        format::check_output(self.metadata.format, &self.metadata)?;

        let path = workdir.path(&format!("input-{rows}x{cols}.txt"));
        // Several workloads may have the same input.
        if path.exists() {
            return Ok(path);
        }
        let mut output = Output::create(&path, &workdir.cancel)?;
        let mut random_row = Grid::new(1, cols)?.into_cells();
        let metadata = self.metadata.separated_like_input();
        format::reserve(&mut output, metadata.format, &metadata, (rows, cols))?;
        output.save(|out| {
            let mut writer = Writer::bounded(out, metadata.format, &metadata, (rows, cols), 0)?;
            match &self.cells {
                InputCells::File { grid, .. } => {
                    for row in 0..rows {
                        writer.row(grid.row(row % grid.rows()))?;
                    }
                }
                InputCells::Random { seed } => {
                    let mut rng = Rng::new(*seed);
                    let odds = Odds::new(self.metadata.rule.transition.states(), None);
                    for _ in 0..rows {
                        rng.fill(odds, &mut random_row);
                        writer.row(&random_row)?;
                    }
                }
            }
            writer.finish()
        })?;
        Ok(path)
    }
}
