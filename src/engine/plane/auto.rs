//! The engine `auto`: it holds the tiles and HashLife, and hands the cells to whichever the [`Referee`] favours.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use sim_io::format::{Cells, Metadata, Source};
use sim_model::Result;
use sim_model::grid::{Grid, Quadtree, Rect, Sparse};

use super::kernel::PlaneKernel;
use super::referee::Referee;
use crate::engine::{Engine, Statistics};
use crate::hashlife::HashLife;
use crate::settings::Settings;
use crate::tiles::Tiles;

/// A turn is cut to this many seconds, so that its end fits on the clock.
const LONGEST_TURN: f64 = 1e6;

/// Two engines, of which one has the cells.
pub struct Auto {
    tiles: Tiles,
    pub hashlife: HashLife,
    is_on_hashlife: bool,
    /// Whether the other engine has run out of memory, and so gets no more turns.
    is_choice_final: bool,
    referee: Referee,
    /// How many squares of 32 x 32 had live cells when HashLife's pattern was last measured.
    live_leaves: f64,
    /// The steps of the tiles' present turn. A caller may ask for so few generations that a turn takes many calls.
    tile_turn: TileTurn,
    /// How many generations have been stepped since the start of the run.
    elapsed: u64,
    expected_generations: u64,
}

#[derive(Default)]
struct TileTurn {
    generations: f64,
    seconds: f64,
}

impl Auto {
    /// Starts on empty space, under a rule and on a grid that both engines can serve.
    pub fn start(metadata: &Metadata, settings: &Settings) -> Result<Auto> {
        HashLife::check(metadata)?;
        let kernel = PlaneKernel::new(&metadata.rule, settings)?;
        Ok(Auto {
            tiles: Tiles::with_kernel(metadata, kernel.clone(), settings),
            hashlife: HashLife::with_kernel(metadata, kernel, settings),
            is_on_hashlife: false,
            is_choice_final: false,
            referee: Referee::default(),
            live_leaves: 0.0,
            tile_turn: TileTurn::default(),
            elapsed: 0,
            expected_generations: settings.expected_generations,
        })
    }

    fn holder(&mut self) -> &mut dyn Engine {
        if self.is_on_hashlife { &mut self.hashlife } else { &mut self.tiles }
    }

    /// Hands the cells to the other engine. If that has no room for them, they stay where they are for good.
    pub fn change_engine(&mut self) -> Result<()> {
        let start = Instant::now();
        let handed_over = if self.is_on_hashlife { self.hand_to_tiles() } else { self.hand_to_hashlife() };
        match handed_over {
            Ok(()) => self.is_on_hashlife = !self.is_on_hashlife,
            Err(error) if error.is_lack_of_memory() => self.make_choice_final(),
            Err(error) => return Err(error),
        }
        self.referee.note_handover(start.elapsed().as_secs_f64());
        self.tile_turn = TileTurn::default();
        Ok(())
    }

    /// HashLife keeps its nodes, whose futures may serve its next trial.
    fn hand_to_tiles(&mut self) -> Result<()> {
        let pattern = self.hashlife.live_cells()?.into_owned();
        self.tiles.load(Cells::Sparse(pattern), None, self.elapsed)?;
        *self.tiles.kernel() = self.hashlife.kernel().clone();
        Ok(())
    }

    fn hand_to_hashlife(&mut self) -> Result<()> {
        let tree = self.tiles.quadtree()?.into_owned();
        self.hashlife.load(Cells::Tree(Box::new(tree)), None, self.elapsed)?;
        *self.hashlife.kernel() = self.tiles.kernel().clone();
        self.tiles.clear();
        self.live_leaves = 0.0;
        Ok(())
    }

    fn make_choice_final(&mut self) {
        self.is_choice_final = true;
        if self.is_on_hashlife { self.tiles.clear() } else { self.hashlife.clear() }
    }

    /// Lets the engine that has the cells take one turn at so many `generations`, or else hands the cells over.
    fn take_turn(
        &mut self,
        generations: u64,
        deadline: Option<Instant>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        if self.is_choice_final {
            return self.holder().advance_until(generations, deadline, progress).map(drop);
        }
        let left = generations.max(self.expected_generations.saturating_sub(self.elapsed));
        if self.is_on_hashlife {
            self.take_hashlife_turn(generations, left, deadline, progress)
        } else {
            self.take_tile_turn(generations, left, deadline, progress)
        }
    }

    fn take_tile_turn(
        &mut self,
        generations: u64,
        left: u64,
        deadline: Option<Instant>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        if self.referee.is_trial_due(left, self.tiles.likely_leaves()) {
            return self.change_engine();
        }
        let start = Instant::now();
        let turn = self.referee.tile_turn();
        let pause = end_of_turn(start, turn - self.tile_turn.seconds, deadline);
        let done = self.tiles.advance_with_pause(generations, Some(pause), deadline, progress)?;
        self.tile_turn.generations += done as f64;
        self.tile_turn.seconds += start.elapsed().as_secs_f64();
        if self.tile_turn.seconds >= turn {
            let TileTurn { generations, seconds } = std::mem::take(&mut self.tile_turn);
            self.referee.note_tile_turn(generations, seconds);
        }
        Ok(())
    }

    fn take_hashlife_turn(
        &mut self,
        generations: u64,
        left: u64,
        deadline: Option<Instant>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let start = Instant::now();
        if self.referee.hashlife_turn(left, self.live_leaves).is_none() {
            // The pattern may have grown so much that the tiles aren't worth trying.
            self.live_leaves = self.hashlife.quadtree()?.live_leaves() as f64;
        }
        let Some(turn) = self.referee.hashlife_turn(left, self.live_leaves) else {
            return self.change_engine();
        };
        let pause = end_of_turn(start, turn, deadline);
        let done = self.hashlife.advance_until(generations, Some(pause), progress)?;
        self.referee.note_hashlife(done as f64, start.elapsed().as_secs_f64());
        Ok(())
    }

    /// Goes on with the other engine, after one has run out of memory. Returns false if that can't help.
    fn recover(&mut self) -> Result<bool> {
        if self.is_choice_final {
            return Ok(false);
        }
        let was_on_hashlife = self.is_on_hashlife;
        self.change_engine()?;
        self.make_choice_final();
        Ok(self.is_on_hashlife != was_on_hashlife)
    }
}

/// When a turn of so many `seconds` from `start` ends, if it may not last beyond `deadline`.
fn end_of_turn(start: Instant, seconds: f64, deadline: Option<Instant>) -> Instant {
    let end = start + Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_TURN));
    deadline.map_or(end, |deadline| deadline.min(end))
}

impl Engine for Auto {
    /// This is the name of the engine that has the cells now.
    fn name(&self) -> &'static str {
        if self.is_on_hashlife { self.hashlife.name() } else { self.tiles.name() }
    }

    /// A quadtree goes to HashLife, as it may be too large to expand.
    fn load(&mut self, cells: Cells, source: Option<&Source>, elapsed: u64) -> Result<bool> {
        self.tiles.clear();
        self.is_on_hashlife = matches!(cells, Cells::Tree(_));
        self.is_choice_final = false;
        self.referee = Referee::default();
        self.live_leaves = 0.0;
        self.tile_turn = TileTurn::default();
        self.elapsed = elapsed;
        self.holder().load(cells, source, elapsed)
    }

    fn advance_until(
        &mut self,
        generations: u64,
        deadline: Option<Instant>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<u64> {
        let mut done = 0;
        while done < generations {
            let mut done_in_turn = 0;
            let result = self.take_turn(generations - done, deadline, &mut |more| {
                done_in_turn = more;
                progress(done + more);
            });
            done += done_in_turn;
            self.elapsed += done_in_turn;
            if let Err(error) = result
                && !(error.is_lack_of_memory() && self.recover()?)
            {
                return Err(error);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(done)
    }

    fn populations(&mut self) -> Result<Vec<u128>> {
        self.holder().populations()
    }

    fn bounds(&mut self) -> Result<Rect> {
        self.holder().bounds()
    }

    fn read_window(&mut self, window: Rect) -> Result<Grid> {
        self.holder().read_window(window)
    }

    fn write_window(&mut self, window: Rect, cells: &[u8]) -> Result<()> {
        self.holder().write_window(window, cells)
    }

    fn live_cells(&mut self) -> Result<Cow<'_, Sparse>> {
        self.holder().live_cells()
    }

    fn quadtree(&mut self) -> Result<Cow<'_, Quadtree>> {
        self.holder().quadtree()
    }

    /// The workers belong to the tiles, and are reported even if HashLife has taken over since.
    fn statistics(&mut self) -> Result<Statistics> {
        if self.tiles.has_workers() { self.tiles.statistics() } else { self.holder().statistics() }
    }

    fn take_notes(&mut self) -> Vec<String> {
        self.tiles.take_notes()
    }
}
