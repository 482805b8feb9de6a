//! What a library's caller can do with a [`Simulation`].

use std::path::Path;

use sim_io::format::{Cells, ReadOptions, Target};
use sim_io::output::Output;
use sim_io::picture::PictureOptions;
use sim_io::rule::builtin;
use sim_model::grid::{self, Point, check_sides};
use sim_model::wording::count;
use sim_model::{Result, Topology, refuse};

use crate::bands::Settings;
use crate::setting::Setting;
use crate::simulation::Simulation;

impl Simulation {
    /// Starts on a caller's cells, which are checked first. On the plane, the top-left one lies at `origin`.
    pub fn on_cells(
        cells: &[u8],
        (rows, cols): (usize, usize),
        mut origin: Point,
        setting: Option<&Setting>,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Simulation> {
        check_sides(rows, cols)?;
        let mut metadata = match setting {
            Some(setting) => setting.metadata(options)?,
            None => options.new_metadata(builtin::ox)?,
        };
        let (name, states) = (&metadata.rule.name, metadata.rule.transition.states());
        let is_unknown = |state: u8| usize::from(state) >= states;
        let highest = cells.iter().fold(0, |highest, &state| highest.max(state));
        if is_unknown(highest) {
            let at = cells.iter().position(|&state| is_unknown(state)).unwrap_or(0);
            refuse!(
                "the cell in row {}, column {} (from 0) is in state {}, and the rule {name} has {}",
                at / cols, at % cols, cells[at], count(states, "state");
                help: "number the states from 0 to {}, or name another rule", states - 1
            );
        } else if cells.is_empty() && metadata.topology.is_bounded() {
            refuse!("a grid of {rows} x {cols} has no cells"; help: "give it at least one row and one column");
        } else if highest <= 1 && setting.is_none() && options.rule.is_none() {
            refuse!("a grid of only 0 and 1 could be Life or ox, and no rule was given";
                help: "name the rule, such as \"life\" or \"ox\"");
        }
        let is_other_size = |own: usize, wanted: usize| wanted != 0 && wanted != own;
        if let Some(bound) = options.bound().filter(|_| options.topology.is_none()) {
            if is_other_size(rows, bound.rows) || is_other_size(cols, bound.cols) {
                refuse!("the grid is {rows} x {cols}, and the rule's suffix says {bound}"; help: "leave the suffix out");
            }
            metadata.topology = bound.topology();
            // The finite side of a strip is centred on the origin.
            if bound.topology() != Topology::Plane {
                origin = Point::centring(rows, cols);
            }
        }
        metadata.rule.check_grid(metadata.topology.as_bounded(), rows, cols)?;
        if metadata.topology.is_bounded() {
            return Simulation::start_bounded(metadata, (rows, cols), cells, settings);
        }
        Simulation::start(
            metadata,
            Cells::Grid(grid::Grid { rows, cols, origin, cells: cells.to_vec() }),
            settings,
        )
    }

    /// Steps by so many generations.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.advance(generations, &mut |_| ())
    }

    /// Writes the grid in the format that the extension names, as `-o` does, and else in the input's.
    /// The file appears whole or not at all. The path `-` is standard output.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let target = Target::choose(path, None, None, self.metadata().format);
        if target == Target::Gif {
            refuse!("a GIF shows a whole run, and this is one generation"; help: "save it as PNG");
        }
        self.check_target(target)?;
        self.notices.warnings.extend(target.misnamed(path));
        let mut output = Output::create(path, &self.settings.cancel)?;
        self.write_as(&mut output, target, PictureOptions::default())?;
        output.commit()
    }

    /// What the command would have printed as warnings so far, such as that a file may be cut short.
    pub fn warnings(&self) -> &[String] {
        &self.notices.warnings
    }
}
