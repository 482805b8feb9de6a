//! What stays the same from one generation to the next: the rule, the grid and the choice of engine.

use sim_engine::{EngineChoice, Settings, Simulation};
use sim_io::format::{Cells, Metadata};
use sim_model::grid::{FARTHEST, Point, Rect, Sparse};
use sim_model::{Cancel, Result, Topology};

use super::Scene;

/// With this and a [`Scene`], any thread can have a simulation of its own.
#[derive(Clone)]
pub struct Setup {
    pub metadata: Metadata,
    /// Where the grid lies, if it is bounded.
    pub area: Option<Rect>,
    pub engine: EngineChoice,
}

impl Setup {
    /// The setup of a `simulation`, with the engine `auto`.
    pub fn of(simulation: &Simulation) -> Setup {
        Setup { metadata: simulation.metadata().clone(), area: simulation.area(), engine: EngineChoice::Auto }
    }

    /// Starts a simulation at `scene`, in this thread.
    pub fn simulation_at(&self, scene: &Scene, cancel: &Cancel) -> Result<Simulation> {
        let dead_cells = match self.area {
            Some(area) => Cells::Framed(Sparse::new(), area),
            None => Cells::Sparse(Sparse::new()),
        };
        let settings = Settings { engine: self.engine, ..Settings::in_process(cancel) };
        let mut simulation = Simulation::start(self.metadata.clone(), dead_cells, settings)?;
        simulation.restore(scene.copy_checkpoint()?)?;
        Ok(simulation)
    }

    pub fn states(&self) -> usize {
        self.metadata.rule.transition.states()
    }

    /// All the cells that there are: a bounded grid, or a strip or the plane as far as coordinates go.
    pub fn limits(&self) -> Rect {
        const ENDLESS: usize = 2 * FARTHEST as usize + 1;
        if let Some(area) = self.area {
            return area;
        }
        let (rows, cols) = match self.metadata.topology {
            Topology::Strip { rows: 0, cols, .. } => (ENDLESS, cols),
            Topology::Strip { rows, .. } => (rows, ENDLESS),
            _ => (ENDLESS, ENDLESS),
        };
        Rect { origin: Point::centring(rows, cols), rows, cols }
    }

    /// The symbol of each state. Those of the file or the rule are used, unless they are only 0 and 1 or the
    /// rule is Life.
    pub fn symbols(&self) -> Vec<char> {
        if let Some(symbols) = self.metadata.symbols.characters()
            && symbols != ['0', '1']
            && !self.metadata.rule.is_life()
        {
            return symbols;
        }
        let mut symbols = vec!['.', '*'];
        symbols.resize(self.states(), '+');
        symbols
    }
}
