//! The loop of the interactive viewer: keys and reports come in, and frames go out.

use std::time::{Duration, Instant};

use sim_engine::Simulation;
use sim_model::{Cancel, Error, ErrorKind, Result};
use sim_os::TICK;

use super::display::{Display, Words};
use super::help;
use super::prompt::Prompt;
use super::saving::{NOT_SAVED, Saving};
use super::screen::{Event, Screen};
use super::show::{Show, print_frames};
use super::timeline::Timeline;
use crate::board::{Scene, Setup};
use crate::console::{self, Console};

/// While another thread is at work, the loop looks at it and at the keyboard this often.
const BUSY_TICK: Duration = Duration::from_millis(10);

/// A show, and all that the user has changed about it with the keys.
pub struct Player {
    pub setup: Setup,
    pub show: Show,
    pub timeline: Timeline,
    pub display: Display,
    pub prompt: Option<Prompt>,
    pub saving: Option<Saving>,
    /// These stay on the screen until the next key.
    pub messages: Vec<String>,
    pub shows_help: bool,
    pub is_paused: bool,
    pub is_quitting: bool,
    pub has_unsaved_edits: bool,
    last_step: Instant,
}

/// Redraws the terminal in place. If there is no terminal to take keys from, it prints plain frames.
pub fn play_on_terminal(
    mut simulation: Simulation,
    show: Show,
    console: Console,
    cancel: &Cancel,
) -> Result<()> {
    let first = Scene::first(&mut simulation)?;
    let Ok(mut screen) = Screen::open(cancel) else { return print_frames(simulation, &show, console) };
    let setup = Setup::of(&simulation);
    // From here on, simulations are started from scenes, by the threads that need them.
    drop(simulation);
    let mut player = Player::new(setup, first, show)?;
    player.play(&mut screen)?;
    drop(screen);
    if player.is_over() {
        // The animation's screen is gone, and the user will want to see how it ended.
        player.display.fit(player.timeline.shown().subject);
        let picture = player.display.picture(player.timeline.shown())?;
        console::print(format!("{}\n{}\n", picture.join("\n"), player.status()?))?;
    }
    Ok(())
}

impl Player {
    fn new(setup: Setup, first: Scene, show: Show) -> Result<Player> {
        let stepping_setup = Setup { engine: show.engine, ..setup.clone() };
        Ok(Player {
            display: Display::new(&setup, first.subject, show.notice.clone()),
            timeline: Timeline::new(stepping_setup, first, show.last_generation)?,
            setup,
            show,
            prompt: None,
            saving: None,
            messages: Vec::new(),
            shows_help: false,
            is_paused: false,
            is_quitting: false,
            has_unsaved_edits: false,
            last_step: Instant::now(),
        })
    }

    fn is_over(&self) -> bool {
        self.show.last_generation == Some(self.timeline.shown().generation())
    }

    /// Plays until the last generation, or until the user quits. A file that is being saved is finished first.
    fn play(&mut self, screen: &mut Screen) -> Result<()> {
        let mut has_changed = true;
        while self.saving.is_some() || !(self.is_quitting || self.is_over()) {
            // Keys that have piled up share one frame.
            if has_changed && !screen.has_keys() {
                self.draw()?;
                has_changed = false;
            }
            let event = screen
                .next_event(self.time_to_wait())
                .map_err(|cause| Error::from_io(ErrorKind::Failed, "can't use the terminal", cause))?;
            has_changed |= event.is_some();
            if let Some(Event::Key(key)) = event {
                self.display.fit(self.timeline.shown().subject);
                if let Err(error) = self.obey(key) {
                    self.tell(&error);
                }
            }
            if !screen.has_keys() {
                has_changed |= self.step_if_due()?;
                has_changed |= self.hear_stepper()?;
                has_changed |= self.hear_saving();
            }
        }
        Ok(())
    }

    /// How long to wait for a key.
    fn time_to_wait(&self) -> Duration {
        if self.timeline.is_busy() {
            // `hear_stepper` does the waiting, so that a result is drawn at once.
            Duration::ZERO
        } else if !self.is_paused {
            self.show.delay.saturating_sub(self.last_step.elapsed()).min(TICK)
        } else if self.saving.is_some() {
            BUSY_TICK
        } else {
            TICK
        }
    }

    /// Begins the animation's next step, if it is time. This and the next two return whether the screen must change.
    fn step_if_due(&mut self) -> Result<bool> {
        if self.is_paused || self.timeline.is_busy() || self.last_step.elapsed() < self.show.delay {
            return Ok(false);
        }
        self.last_step = Instant::now();
        if self.timeline.target() == self.show.end() {
            self.is_paused = true;
            return Ok(true);
        }
        self.timeline.go_to(self.show.after(self.timeline.target()))?;
        Ok(!self.timeline.is_busy())
    }

    fn hear_stepper(&mut self) -> Result<bool> {
        let was_slow = self.timeline.slow_progress().is_some();
        let has_news = self.timeline.listen(BUSY_TICK)?;
        if let Some(error) = self.timeline.take_failure() {
            self.is_paused = true;
            self.tell(&error);
            return Ok(true);
        }
        Ok(has_news || was_slow != self.timeline.slow_progress().is_some())
    }

    fn hear_saving(&mut self) -> bool {
        let Some(outcome) = self.saving.as_mut().and_then(Saving::outcome) else { return false };
        self.saving = None;
        match outcome {
            Ok(messages) => {
                self.messages = messages;
                self.has_unsaved_edits = false;
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => self.messages = vec![NOT_SAVED.into()],
            Err(error) => {
                // Whoever has asked to quit meanwhile believes that the file is there.
                self.is_quitting = false;
                self.tell(&error);
            }
        }
        true
    }

    fn tell(&mut self, error: &Error) {
        self.messages = vec![format!("error: {error}")];
        if let Some(help) = error.help() {
            self.messages.push(format!("help: {help}"));
        }
    }

    fn draw(&mut self) -> Result<()> {
        let subject = self.timeline.shown().subject;
        self.display.fit(subject);
        // The status tells of the view, and the view gets the lines that the status leaves.
        while self.display.make_room_for(&self.status()?) {
            self.display.fit(subject);
        }
        let words = Words {
            page: self.shows_help.then(|| help::page(self.display.text_width())),
            messages: self.messages.clone(),
            status: self.status()?,
            last_line: self.last_line(),
            is_typing: self.prompt.is_some(),
        };
        self.display.draw(self.timeline.shown(), &words)
    }
}
