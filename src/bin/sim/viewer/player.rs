//! The interactive animation: keys in, frames out.

use std::io;
use std::time::{Duration, Instant};

use sim_engine::analyze::Verdict;
use sim_io::palette;
use sim_model::wording::count;
use sim_model::{Cancel, Error, ErrorKind, Result};
use unicode_width::UnicodeWidthChar;

use super::frame::{Ink, Painter};
use super::keys::Key;
use super::screen::Screen;
use super::show::{Show, plainly};
use super::viewport::Viewport;
use crate::board::middle;
use crate::console::{self, Console};

const KEYS: &str = "q quit  space pause  n step  +/- speed  arrows pan  z/x zoom in/out  f follow";
const LONGEST_DELAY: Duration = Duration::from_secs(10);

struct Player {
    show: Show,
    painter: Painter,
    view: Viewport,
    /// Until the viewer zooms or pans, the view follows the window and the pattern.
    has_zoomed: bool,
    has_panned: bool,
    is_paused: bool,
}

/// Redraws in place. Without a terminal to take keys from, it prints plain frames.
pub fn on_terminal(show: Show, console: Console, cancel: &Cancel) -> Result<()> {
    let Ok(mut screen) = Screen::open(cancel) else { return plainly(show, console) };
    let mut player = Player::new(show);
    player.play(&mut screen)?;
    drop(screen);
    if player.show.is_over() {
        // The animation's screen is gone, and the viewer will want to see how it ended.
        player.fit();
        console::print(player.picture()?.join("\n") + "\n" + &player.status() + "\n")?;
    }
    Ok(())
}

impl Player {
    fn new(show: Show) -> Player {
        let ink = match std::env::var("COLORTERM").as_deref() {
            _ if !console::wants_colour(&io::stdout()) => Ink::None,
            Ok("truecolor" | "24bit") => Ink::TrueColor,
            _ => Ink::Indexed,
        };
        let board = &show.board;
        let painter =
            Painter { symbols: board.symbols(), colors: palette::colors(&board.metadata.rule), ink };
        let view = Viewport { zoom: 0, middle: middle(board.subject), size: (1, 1), area: board.area };
        Player { show, painter, view, has_zoomed: false, has_panned: false, is_paused: false }
    }

    /// Until the last generation, or `q`.
    fn play(&mut self, screen: &mut Screen) -> Result<()> {
        let failed = |error| Error::from_io(ErrorKind::Failed, "can't use the terminal", error);
        let mut stepped = Instant::now();
        while !self.show.is_over() {
            self.draw()?;
            let wait = if self.is_paused {
                LONGEST_DELAY
            } else {
                self.show.delay.saturating_sub(stepped.elapsed())
            };
            let mut wants_step = false;
            if let Some(key) = screen.next_key(wait).map_err(failed)? {
                match key {
                    Key::Char('q' | 'Q') | Key::Escape => break,
                    Key::Char('n' | '.') => (self.is_paused, wants_step) = (true, true),
                    key => self.adjust(key),
                }
            }
            if wants_step || !self.is_paused && stepped.elapsed() >= self.show.delay {
                stepped = Instant::now();
                self.show.board.advance()?;
            }
        }
        Ok(())
    }

    fn adjust(&mut self, key: Key) {
        let (board, view, delay) = (&self.show.board, &mut self.view, &mut self.show.delay);
        let hides_some = !view.shows_all(board.subject.union(board.now.cells.bounds()));
        match key {
            Key::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            Key::Char('+' | '=') => *delay = Duration::from_millis(delay.as_millis() as u64 / 2),
            Key::Char('-' | '_') => {
                *delay = (*delay * 2).clamp(Duration::from_millis(1), LONGEST_DELAY.max(*delay))
            }
            Key::Up | Key::Char('k') => self.pan(-1, 0),
            Key::Down | Key::Char('j') => self.pan(1, 0),
            Key::Left | Key::Char('h') => self.pan(0, -1),
            Key::Right | Key::Char('l') => self.pan(0, 1),
            Key::Char('z') => (view.zoom, self.has_zoomed) = (view.zoom.saturating_sub(1), true),
            Key::Char('x') if view.zoom == 0 || hides_some && view.can_zoom_out() => {
                (view.zoom, self.has_zoomed) = (view.zoom + 1, true)
            }
            Key::Char('f') => {
                (view.middle, self.has_zoomed, self.has_panned) = (middle(board.subject), false, false)
            }
            _ => {}
        }
    }

    fn pan(&mut self, south: i64, east: i64) {
        self.view.pan(south, east);
        self.has_panned = true;
    }

    /// Fits the view to the window and the pattern as they are now.
    fn fit(&mut self) {
        let (width, height) = crossterm::terminal::size()
            .ok()
            .filter(|&(width, height)| width > 0 && height > 0)
            .unwrap_or((80, 24));
        let footer_lines = 2 + usize::from(self.show.notice.is_some());
        self.view.size = (usize::from(height).saturating_sub(footer_lines).max(1), width.into());
        if !self.has_zoomed {
            self.view.zoom_to(self.show.board.subject);
        }
        if !self.has_panned {
            self.view.follow(self.show.board.subject);
        }
    }

    fn picture(&self) -> Result<Vec<String>> {
        self.painter.lines(&self.show.board.now.cells, self.view)
    }

    /// One write that overwrites the last frame, so nothing flickers.
    fn draw(&mut self) -> Result<()> {
        self.fit();
        let mut lines = self.picture()?;
        let (height, width) = self.view.size;
        // Erasing after a full line would take its last character on some terminals.
        lines.iter_mut().filter(|_| self.view.width() < width).for_each(|line| *line += "\x1b[K");
        lines.resize(height, "\x1b[K".into());
        let footer = self.show.notice.iter().cloned().chain([self.status(), KEYS.into()]);
        lines.extend(footer.map(|line| clipped(&line, width - 1) + "\x1b[K"));
        let placed = lines.iter().zip(1..).map(|(line, number)| format!("\x1b[{number};1H{line}"));
        console::print(placed.collect::<String>())
    }

    fn status(&self) -> String {
        const MOST_STATES: usize = 9;
        let (board, view, symbols) = (&self.show.board, self.view, &self.painter.symbols);
        let mut parts = vec![format!("generation {}", board.generation())];
        parts.extend(board.verdict().map(Verdict::summary));
        parts.extend(self.is_paused.then(|| "paused".into()));
        if symbols.len() <= MOST_STATES {
            let live = symbols.iter().zip(board.now.cells.populations(symbols.len())).skip(1);
            parts.extend(live.map(|(symbol, cells)| format!("{symbol} {cells}")));
        } else {
            parts.push(count(board.now.cells.population(), "cell"));
        }
        parts.push(format!("{} ms", self.show.delay.as_millis()));
        parts.extend((view.zoom > 0).then(|| format!("zoom 1:{}", view.cells_a_character().1)));
        let corner = view.shown().origin;
        parts.extend(match board.area {
            Some(area) if view.shows_all(area) => None,
            Some(area) => {
                Some(format!("at {},{}", corner.y - area.origin.y + 1, corner.x - area.origin.x + 1))
            }
            None => Some(format!("x {} y {}", view.middle.x, view.middle.y)),
        });
        parts.join("  ")
    }
}

fn clipped(line: &str, width: usize) -> String {
    let mut used = 0;
    line.chars()
        .take_while(|letter| {
            used += letter.width().unwrap_or(0);
            used <= width
        })
        .collect()
}
