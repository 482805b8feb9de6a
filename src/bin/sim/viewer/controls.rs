//! What each key does.

use std::path::PathBuf;
use std::time::Duration;

use sim_model::wording::quoted;
use sim_model::{Result, refuse};

use super::keys::KeyPress::{self, Char, Down, Enter, Escape, Left, Right, Up};
use super::player::Player;
use super::prompt::{Prompt, Question};
use super::saving::{self, NOT_SAVED, Saving};

const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// The next key waits this long for a step, so that keys typed ahead act on its result.
const WAIT_FOR_A_STEP: Duration = Duration::from_millis(100);

impl Player {
    /// An error is only for the user to read, and the viewer goes on.
    pub(super) fn obey(&mut self, key: KeyPress) -> Result<()> {
        // An Enter after the `y` of a question shouldn't take the result away.
        if key != Enter {
            self.messages.clear();
        }
        if let Some(prompt) = self.prompt.take() {
            return self.answer(prompt, key);
        }
        if self.shows_help {
            self.shows_help = false;
            return Ok(());
        }
        match (key, self.display.cursor) {
            (Char(' '), Some(cursor)) => {
                self.timeline.toggle(cursor)?;
                self.has_unsaved_edits = true;
            }
            (Char('e'), Some(_)) => self.display.cursor = None,
            _ => self.command(key)?,
        }
        Ok(())
    }

    fn command(&mut self, key: KeyPress) -> Result<()> {
        let Player { show, display, timeline, .. } = self;
        match key {
            Char('q' | 'Q') if self.has_unsaved_edits && self.saving.is_none() => self.ask(Question::Quit)?,
            Char('q' | 'Q') => self.is_quitting = true,
            Char('?') => self.shows_help = true,
            Escape => self.abandon()?,

            Char(' ' | 'p') => self.pause_or_run()?,
            Char('n' | '.') => self.go_to(self.show.after(self.timeline.target()))?,
            Char('b' | ',') => self.step_back()?,
            Char('r') => self.go_to(0)?,
            Char(']') => show.step = show.step.checked_mul(2).unwrap_or(show.step),
            Char('[') => show.step = (show.step / 2).max(1),
            Char('+' | '=') => show.delay = Duration::from_millis(show.delay.as_millis() as u64 / 2),
            Char('-' | '_') => {
                show.delay = (show.delay * 2).clamp(Duration::from_millis(1), LONGEST_DELAY.max(show.delay));
            }

            Up | Char('k') => display.move_by(-1, 0),
            Down | Char('j') => display.move_by(1, 0),
            Left | Char('h') => display.move_by(0, -1),
            Right | Char('l') => display.move_by(0, 1),
            Char('z') => display.zoom_in(),
            Char('x') => display.zoom_out(),
            Char('f') => display.follow(timeline.shown().subject),

            Char('e') => {
                self.pause()?;
                self.display.start_editing();
            }
            Char('g') => self.ask(Question::Generation)?,
            Char('s') if self.saving.is_some() => refuse!("the last save is still under way"),
            Char('s') => self.ask(Question::FileName)?,
            _ => {}
        }
        Ok(())
    }

    /// Stays at the generation on the screen, even if a step is under way.
    fn pause(&mut self) -> Result<()> {
        self.is_paused = true;
        self.timeline.stop()
    }

    fn pause_or_run(&mut self) -> Result<()> {
        if !self.is_paused || self.timeline.is_busy() {
            return self.pause();
        }
        self.is_paused = false;
        self.display.cursor = None;
        Ok(())
    }

    /// Ends one thing at a time.
    fn abandon(&mut self) -> Result<()> {
        if let Some(saving) = &self.saving {
            saving.abandon();
        } else if self.display.cursor.is_some() && !self.timeline.is_busy() {
            self.display.cursor = None;
        } else {
            self.pause()?;
        }
        Ok(())
    }

    fn step_back(&mut self) -> Result<()> {
        // The step that a running animation has begun doesn't count.
        if !self.is_paused {
            self.pause()?;
        }
        self.go_to(self.timeline.target().saturating_sub(self.show.step))
    }

    fn go_to(&mut self, generation: u64) -> Result<()> {
        let was_busy = self.timeline.is_busy();
        self.is_paused = true;
        self.timeline.go_to(generation)?;
        if !was_busy {
            self.timeline.listen(WAIT_FOR_A_STEP)?;
        }
        Ok(())
    }

    fn ask(&mut self, question: Question) -> Result<()> {
        self.prompt = Some(Prompt::new(question));
        self.pause()
    }

    fn answer(&mut self, mut prompt: Prompt, key: KeyPress) -> Result<()> {
        let answer = prompt.answer.trim();
        match (&prompt.question, key) {
            (Question::Replace(path), Char('y' | 'Y')) => self.save(path.clone())?,
            (Question::Replace(_), _) => self.messages = vec![NOT_SAVED.into()],
            (Question::Quit, Char('y' | 'Y')) => self.is_quitting = true,
            (Question::Quit, _) | (_, Escape) => {}
            (_, Enter) if answer.is_empty() => {}
            (Question::Generation, Enter) => self.go_to(self.generation_in(answer)?)?,
            (Question::FileName, Enter) => {
                let path = saving::path_of(answer)?;
                if saving::is_taken(&path) {
                    self.ask(Question::Replace(path))?;
                } else {
                    self.save(path)?;
                }
            }
            _ => {
                prompt.edit(key);
                self.prompt = Some(prompt);
            }
        }
        Ok(())
    }

    /// The generation that `answer` names. As in Golly, a sign counts from the one on the screen.
    fn generation_in(&self, answer: &str) -> Result<u64> {
        let digits = answer.strip_prefix(['+', '-']).unwrap_or(answer);
        let number = match (self.show.parse_generations)(digits.trim()) {
            Ok(number) => number,
            Err(help) => refuse!("{} is not a generation", quoted(answer.as_bytes()); help: "{help}"),
        };
        let now = self.timeline.shown().generation();
        let generation = match answer.chars().next() {
            Some('+') => now.checked_add(number),
            Some('-') => Some(now.saturating_sub(number)),
            _ => Some(number),
        };
        match generation {
            Some(generation) if generation <= self.show.end() => Ok(generation),
            _ => refuse!("this run ends at generation {}", self.show.end()),
        }
    }

    fn save(&mut self, path: PathBuf) -> Result<()> {
        self.saving = Some(Saving::start(&self.setup, self.timeline.shown(), path)?);
        Ok(())
    }
}
