//! A grid that is stepped one generation at a time and looked at, as `watch` and `menu` do.

use crate::engine::Engine;
use crate::error::Result;
use crate::format::{Scene, Space};
use crate::grid::Grid;
use crate::plane;

pub struct Game {
    pub scene: Scene,
    pub grid: Grid,
    pub generation: u64,
    engine: Engine,
}

impl Game {
    /// A pattern on the plane gets one fixed box, which suits a game of so many `generations`.
    pub fn new(scene: Scene, grid: Grid, generations: Option<u64>) -> Result<Game> {
        let table = &scene.rule.table;
        let grid =
            if scene.space == Space::Plane { plane::fixed_box(&grid, table, generations)? } else { grid };
        Ok(Game { engine: Engine::new(table, scene.space.edges(), &grid)?, scene, grid, generation: 0 })
    }

    pub fn advance(&mut self) -> Result<()> {
        self.generation += 1;
        self.engine.step(1, &mut self.grid)
    }

    /// Whether a pattern is so near the edge of its box that its next step may not be the plane's.
    pub fn touches_its_box(&self) -> bool {
        self.scene.space == Space::Plane && {
            let ((rows, cols), radius) = (self.grid.live_box(), self.scene.rule.table.window().radius());
            !rows.is_empty()
                && (rows.start.min(cols.start) < radius
                    || rows.end + radius > self.grid.rows
                    || cols.end + radius > self.grid.cols)
        }
    }

    /// `.` and `*` for Life, and otherwise the symbols of the file or the rule.
    pub fn symbols(&self) -> Vec<char> {
        match self.scene.symbols.as_deref() {
            Some(symbols) if symbols != b"01" && !self.scene.rule.is_life() => {
                symbols.iter().map(|&symbol| symbol.into()).collect()
            }
            _ => ['.', '*']
                .into_iter()
                .chain(std::iter::repeat('+'))
                .take(self.scene.rule.table.states())
                .collect(),
        }
    }
}
