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

/// Two engines, of which one has the cells.
pub struct Auto {
    tiles: Tiles,
    pub hashlife: HashLife,
    is_on_hashlife: bool,
    /// Whether the other engine has run out of memory, and so gets no more turns.
    is_choice_final: bool,
    referee: Referee,
    /// How many generations have been stepped since the start of the run.
    elapsed: u64,
    expected_generations: u64,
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
            Ok(()) => {
                self.is_on_hashlife = !self.is_on_hashlife;
                self.is_choice_final = false;
            }
            Err(error) if error.is_lack_of_memory() => self.make_choice_final(),
            Err(error) => return Err(error),
        }
        self.referee.note_handover(start.elapsed().as_secs_f64());
        Ok(())
    }

    fn hand_to_tiles(&mut self) -> Result<()> {
        // HashLife's futures may serve its next trial, but the tiles may need their memory.
        let keeps_futures = self.hashlife.has_memory_to_spare();
        if !keeps_futures {
            self.hashlife.shrink()?;
        }
        self.copy_to_tiles()?;
        if !keeps_futures {
            self.hashlife.clear();
        }
        Ok(())
    }

    fn copy_to_tiles(&mut self) -> Result<()> {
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
        Ok(())
    }

    fn make_choice_final(&mut self) {
        self.is_choice_final = true;
        if self.is_on_hashlife { self.tiles.clear() } else { self.hashlife.clear() }
    }

    /// Changes the engine if the referee says so, with so many generations `left` in the run.
    fn ask_referee(&mut self, left: u64) -> Result<()> {
        if self.is_on_hashlife {
            if self.hashlife.is_in_mid_leap() {
                return Ok(());
            }
            if self.referee.is_pace_in_doubt() {
                match self.measure_tiles_on_a_copy(left) {
                    Err(error) if error.is_lack_of_memory() => {
                        self.make_choice_final();
                        return Ok(());
                    }
                    result => result?,
                }
            }
            if !self.referee.favours_hashlife(left) {
                self.change_engine()?;
            }
        } else if self.referee.is_trial_due(left, self.tiles.likely_leaves()) {
            self.change_engine()?;
            self.hashlife.start_with_leaps_of(self.referee.first_leap(left).min(self.elapsed));
            self.measure_size()?;
        }
        Ok(())
    }

    /// HashLife keeps the cells meanwhile. A few generations further on, most of its futures would no longer fit.
    fn measure_tiles_on_a_copy(&mut self, left: u64) -> Result<()> {
        let start = Instant::now();
        self.copy_to_tiles()?;
        // In the first batch all tiles are awake, so it tells no pace.
        self.tiles.advance_with_pause(left / 2, Some(start), None, &mut |_| ())?;
        let warm = Instant::now();
        let done =
            self.tiles.advance_with_pause(left / 2, Some(warm + (warm - start) / 4), None, &mut |_| ())?;
        let pace = warm.elapsed().as_secs_f64() / done.max(1) as f64;
        self.tiles.clear();
        self.referee.note_pace_of_copy(pace, start.elapsed().as_secs_f64());
        Ok(())
    }

    fn measure_size(&mut self) -> Result<()> {
        self.referee.note_size(self.hashlife.quadtree()?.live_leaves() as f64);
        Ok(())
    }

    /// Lets one engine take one turn at so many `generations`. `progress` hears last how many it has done.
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
        self.ask_referee(left)?;
        let start = Instant::now();
        if !self.is_on_hashlife {
            let pause = start + Duration::from_secs_f64(self.referee.rest_of_tile_turn());
            let pause = deadline.map_or(pause, |deadline| deadline.min(pause));
            let done = self.tiles.advance_with_pause(generations, Some(pause), deadline, progress)?;
            self.referee.note_tiles(done, start.elapsed().as_secs_f64());
            return Ok(());
        }
        // The referee never ends a leap that has begun, as all its work would be wasted.
        let done = self.hashlife.leap(generations, self.referee.longest_leap(left), deadline)?;
        progress(done);
        self.referee.note_hashlife(done, start.elapsed().as_secs_f64());
        if done > 0 && self.referee.wants_size() {
            self.measure_size()?;
        }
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
        match self.holder().write_window(window, cells) {
            Err(error) if error.is_lack_of_memory() && self.recover()? => {
                self.holder().write_window(window, cells)
            }
            result => result,
        }
    }

    fn live_cells(&mut self) -> Result<Cow<'_, Sparse>> {
        if !self.is_on_hashlife {
            return self.tiles.live_cells();
        }
        let start = Instant::now();
        let pattern = self.hashlife.live_cells();
        self.referee.note_expansion(start.elapsed().as_secs_f64());
        pattern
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
