//! Which generation is on the screen, and which the user wants there.
//!
//! An edit belongs to its generation. It is forgotten when an earlier generation reaches the screen, and not when that
//! is asked for. So a jump that fails or is abandoned loses nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sim_engine::analyze::Fate;
use sim_model::grid::Point;
use sim_model::{Error, Result, refuse};

use super::history::{self, History};
use super::stepper::{Job, Report, Stepper};
use crate::board::{Scene, Setup, Verdict};

/// A step that takes longer than this is called slow, and shows its progress.
const QUICK_STEP: Duration = Duration::from_millis(200);

pub struct Timeline {
    shown: Arc<Scene>,
    target: u64,
    /// When the target last came to differ from the generation on the screen.
    busy_since: Instant,
    /// The generation that the stepper has reached on its way to the target.
    progress: u64,
    /// The stepper's last verdict, with the start that it is about.
    verdict: Option<(Arc<Scene>, Verdict)>,
    /// Why the target was given up, until the user has been told.
    failure: Option<Error>,
    history: History,
    stepper: Stepper,
}

impl Timeline {
    pub fn new(setup: Setup, first: Scene, last_generation: Option<u64>) -> Result<Timeline> {
        let first = Arc::new(first);
        Ok(Timeline {
            target: first.generation(),
            busy_since: Instant::now(),
            progress: 0,
            verdict: None,
            failure: None,
            history: History::new(first.clone(), history::MOST_BYTES),
            stepper: Stepper::spawn(setup, last_generation)?,
            shown: first,
        })
    }

    pub fn shown(&self) -> &Arc<Scene> {
        &self.shown
    }

    pub fn target(&self) -> u64 {
        self.target
    }

    pub fn is_busy(&self) -> bool {
        self.target != self.shown.generation()
    }

    /// The generation that a slow step has reached, if one is under way.
    pub fn slow_progress(&self) -> Option<u64> {
        if self.is_busy() && self.busy_since.elapsed() > QUICK_STEP { Some(self.progress) } else { None }
    }

    /// What is known of the fate of the generation on the screen.
    pub fn fate(&self) -> Option<&Fate> {
        let (start, verdict) = self.verdict.as_ref()?;
        let generation = self.shown.generation();
        if self.follows_from(generation, start) { verdict.at(generation) } else { None }
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Sets out for `generation`. It is on the screen at once if the history has it.
    pub fn go_to(&mut self, generation: u64) -> Result<()> {
        let (Some(start), Some(nearest)) =
            (self.history.start_of(generation), self.history.nearest(generation))
        else {
            refuse!(
                "the edits have filled the memory for going back, which now ends at generation {}",
                self.history.earliest()
            );
        };
        let nearest = nearest.clone();
        self.stepper.give(Job { start: start.clone(), nearest: nearest.clone(), target: generation });
        if !self.is_busy() {
            self.busy_since = Instant::now();
        }
        self.target = generation;
        self.progress = nearest.generation();
        if nearest.generation() == generation {
            self.show(nearest);
        }
        Ok(())
    }

    /// Stays at the generation on the screen.
    pub fn stop(&mut self) -> Result<()> {
        self.go_to(self.shown.generation())
    }

    /// Gives `cell` its next state, in the generation on the screen.
    pub fn toggle(&mut self, cell: Point) -> Result<()> {
        self.history.add_start(Arc::new(self.shown.with_toggled(cell)?));
        self.stop()
    }

    /// Takes in the stepper's reports. While it is busy, it waits for the target, for `wait` at most. Returns whether
    /// there was any report.
    pub fn listen(&mut self, wait: Duration) -> Result<bool> {
        let deadline = Instant::now() + wait;
        let mut has_heard = false;
        loop {
            let time_left = if self.is_busy() {
                deadline.saturating_duration_since(Instant::now())
            } else {
                Duration::ZERO
            };
            let Some(report) = self.stepper.next_report(time_left)? else { return Ok(has_heard) };
            self.take_in(report)?;
            has_heard = true;
        }
    }

    fn take_in(&mut self, report: Report) -> Result<()> {
        match report {
            Report::Progress { generation } => self.progress = generation,
            Report::Verdict { start, verdict } => self.verdict = Some((start, verdict)),
            Report::Scene { start, scene } => {
                let generation = scene.generation();
                if !self.follows_from(generation, &start) {
                    return Ok(());
                }
                // A long way forward is shown as it goes, and a way back only at its end.
                let is_on_the_way = self.shown.generation() < generation && generation < self.target;
                if generation == self.target || is_on_the_way {
                    self.show(scene.clone());
                }
                self.history.add_computed(scene, self.shown.generation());
            }
            Report::Failure { target, error } => {
                if target == self.target {
                    self.failure = Some(error);
                    self.stop()?;
                }
            }
        }
        Ok(())
    }

    fn follows_from(&self, generation: u64, start: &Arc<Scene>) -> bool {
        self.history.start_of(generation).is_some_and(|true_start| Arc::ptr_eq(true_start, start))
    }

    fn show(&mut self, scene: Arc<Scene>) {
        self.history.forget_edits_after(scene.generation());
        self.shown = scene;
    }
}
