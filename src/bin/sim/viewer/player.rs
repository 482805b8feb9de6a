//! The interactive animation: keys come in, and frames go out.

use std::io;
use std::time::{Duration, Instant};

use sim_io::palette;
use sim_model::wording::count;
use sim_model::{Cancel, Error, ErrorKind, Result};
use unicode_width::UnicodeWidthChar;

use super::keys::KeyPress;
use super::painter::{ColorSupport, Painter};
use super::screen::Screen;
use super::show::{Show, print_frames};
use super::viewport::Viewport;
use crate::board::middle;
use crate::console::{self, Console};

const KEYS_LINE: &str = "q quit  space pause  n step  +/- speed  arrows pan  z/x zoom in/out  f follow";
const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// The status line lists the population of each state, if there are no more than these.
const MOST_LISTED_STATES: usize = 9;
/// The columns and lines of a terminal that doesn't know its own size.
const USUAL_TERMINAL_SIZE: (u16, u16) = (80, 24);
/// The ANSI escape sequence that erases the rest of a line.
const ERASE_TO_END: &str = "\x1b[K";

/// A show, and all that the user has changed about it with the keys.
struct Player {
    show: Show,
    painter: Painter,
    view: Viewport,
    /// Until the user zooms, the zoom follows the window and the pattern.
    has_zoomed: bool,
    /// Until the user pans, the view follows the pattern.
    has_panned: bool,
    is_paused: bool,
}

/// Redraws the terminal in place. If there is no terminal to take keys from, it prints plain frames.
pub fn play_on_terminal(show: Show, console: Console, cancel: &Cancel) -> Result<()> {
    let Ok(mut screen) = Screen::open(cancel) else { return print_frames(show, console) };
    let mut player = Player::new(show);
    player.play(&mut screen)?;
    drop(screen);
    if player.show.is_over() {
        // The animation's screen is gone, and the user will want to see how it ended.
        player.fit_view();
        console::print(format!("{}\n{}\n", player.picture()?.join("\n"), player.status_line()))?;
    }
    Ok(())
}

fn color_support() -> ColorSupport {
    if !console::wants_colour(&io::stdout()) {
        return ColorSupport::None;
    }
    match std::env::var("COLORTERM").as_deref() {
        Ok("truecolor" | "24bit") => ColorSupport::TrueColor,
        _ => ColorSupport::Indexed,
    }
}

impl Player {
    fn new(show: Show) -> Player {
        let board = &show.board;
        let painter = Painter {
            symbols: board.symbols(),
            colors: palette::colors(&board.metadata.rule),
            color_support: color_support(),
        };
        let view = Viewport {
            zoom: 0,
            middle: middle(board.subject),
            screen_lines: 1,
            screen_width: 1,
            area: board.area,
        };
        Player { show, painter, view, has_zoomed: false, has_panned: false, is_paused: false }
    }

    /// Plays until the last generation, or until the user quits.
    fn play(&mut self, screen: &mut Screen) -> Result<()> {
        let mut last_step = Instant::now();
        while !self.show.is_over() {
            self.draw()?;
            let wait = if self.is_paused {
                LONGEST_DELAY
            } else {
                self.show.delay.saturating_sub(last_step.elapsed())
            };
            let key = screen
                .next_key(wait)
                .map_err(|cause| Error::from_io(ErrorKind::Failed, "can't use the terminal", cause))?;

            let mut wants_one_step = false;
            match key {
                Some(KeyPress::Char('q' | 'Q') | KeyPress::Escape) => break,
                Some(KeyPress::Char('n' | '.')) => {
                    self.is_paused = true;
                    wants_one_step = true;
                }
                Some(key) => self.adjust(key),
                None => {}
            }
            let is_step_due = !self.is_paused && last_step.elapsed() >= self.show.delay;
            if wants_one_step || is_step_due {
                last_step = Instant::now();
                self.show.board.advance()?;
            }
        }
        Ok(())
    }

    /// Obeys a key that changes the speed or the view.
    fn adjust(&mut self, key: KeyPress) {
        let delay = self.show.delay;
        match key {
            KeyPress::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyPress::Char('+' | '=') => {
                self.show.delay = Duration::from_millis(delay.as_millis() as u64 / 2)
            }
            KeyPress::Char('-' | '_') => {
                self.show.delay = (delay * 2).clamp(Duration::from_millis(1), LONGEST_DELAY.max(delay));
            }
            KeyPress::Up | KeyPress::Char('k') => self.pan(-1, 0),
            KeyPress::Down | KeyPress::Char('j') => self.pan(1, 0),
            KeyPress::Left | KeyPress::Char('h') => self.pan(0, -1),
            KeyPress::Right | KeyPress::Char('l') => self.pan(0, 1),
            KeyPress::Char('z') => self.set_zoom(self.view.zoom.saturating_sub(1)),
            KeyPress::Char('x') => self.zoom_out(),
            KeyPress::Char('f') => {
                self.view.middle = middle(self.show.board.subject);
                self.has_zoomed = false;
                self.has_panned = false;
            }
            _ => {}
        }
    }

    fn pan(&mut self, south: i64, east: i64) {
        self.view.pan(south, east);
        self.has_panned = true;
    }

    fn set_zoom(&mut self, zoom: u32) {
        self.view.zoom = zoom;
        self.has_zoomed = true;
    }

    /// Beyond the step from symbols to half blocks, it zooms out only while there is more to see.
    fn zoom_out(&mut self) {
        let board = &self.show.board;
        let hides_cells = !self.view.shows_all(board.subject.union(board.now.cells.bounds()));
        if self.view.zoom == 0 || (hides_cells && self.view.can_zoom_out()) {
            self.set_zoom(self.view.zoom + 1);
        }
    }

    /// Fits the view to the window and the pattern as they are now.
    fn fit_view(&mut self) {
        let (width, height) = match crossterm::terminal::size() {
            Ok((width, height)) if width > 0 && height > 0 => (width, height),
            _ => USUAL_TERMINAL_SIZE,
        };
        let footer_lines = if self.show.notice.is_some() { 3 } else { 2 };
        self.view.screen_lines = usize::from(height).saturating_sub(footer_lines).max(1);
        self.view.screen_width = usize::from(width);
        if !self.has_zoomed {
            self.view.zoom_to(self.show.board.subject);
        }
        if !self.has_panned {
            self.view.follow(self.show.board.subject);
        }
    }

    fn picture(&self) -> Result<Vec<String>> {
        self.painter.lines(&sim_model::grid::Quadtree::from_sparse(&self.show.board.now.cells)?, self.view)
    }

    /// Overwrites the last frame in one write, so that nothing flickers.
    fn draw(&mut self) -> Result<()> {
        self.fit_view();
        let mut lines = self.picture()?;
        // Erasing after a full line would take its last character on some terminals.
        if self.view.width() < self.view.screen_width {
            for line in &mut lines {
                *line += ERASE_TO_END;
            }
        }
        lines.resize(self.view.screen_lines, ERASE_TO_END.into());
        if let Some(notice) = &self.show.notice {
            lines.push(self.footer_line(notice));
        }
        lines.push(self.footer_line(&self.status_line()));
        lines.push(self.footer_line(KEYS_LINE));

        let mut frame = String::new();
        for (index, line) in lines.iter().enumerate() {
            // This sequence moves the cursor to the start of a line. The first has the number 1.
            frame += &format!("\x1b[{};1H{line}", index + 1);
        }
        console::print(frame)
    }

    /// As much of `text` as fits in a line with one character to spare.
    fn footer_line(&self, text: &str) -> String {
        let mut line = String::new();
        let mut width = 0;
        for character in text.chars() {
            width += character.width().unwrap_or(0);
            if width >= self.view.screen_width {
                break;
            }
            line.push(character);
        }
        line + ERASE_TO_END
    }

    fn status_line(&self) -> String {
        let board = &self.show.board;
        let mut parts = vec![format!("generation {}", board.generation())];
        if let Some(fate) = board.fate() {
            parts.push(fate.summary());
        }
        if self.is_paused {
            parts.push("paused".into());
        }

        let symbols = &self.painter.symbols;
        if symbols.len() <= MOST_LISTED_STATES {
            let populations = board.now.cells.populations(symbols.len());
            for state in 1..symbols.len() {
                parts.push(format!("{} {}", symbols[state], populations[state]));
            }
        } else {
            parts.push(count(board.now.cells.population(), "cell"));
        }

        parts.push(format!("{} ms", self.show.delay.as_millis()));
        if self.view.zoom > 0 {
            parts.push(format!("zoom 1:{}", self.view.cols_a_character()));
        }
        match board.area {
            Some(area) if self.view.shows_all(area) => {}
            Some(area) => {
                let corner = self.view.shown().origin;
                parts.push(format!("at {},{}", corner.y - area.origin.y + 1, corner.x - area.origin.x + 1));
            }
            None => parts.push(format!("x {} y {}", self.view.middle.x, self.view.middle.y)),
        }
        parts.join("  ")
    }
}
