//! The interactive animation: keys in, frames out.

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use nix::sys::signal::Signal;
use unicode_width::UnicodeWidthChar;

use super::census::Census;
use super::frame::{Ink, Painter, Viewport};
use super::screen::Screen;
use super::{Show, TOUCHES_BOX};
use crate::console::{self, Console};
use crate::error::{Error, Result};
use crate::system::interrupts::Interrupts;
use crate::view::palette;

const KEYS: &str = "q quit  space pause  n step  +/- speed  arrows pan  z/x zoom in/out";
const LONGEST_DELAY: Duration = Duration::from_secs(10);

enum Ending {
    LastGeneration,
    Quit,
    CtrlC,
}

struct Player {
    show: Show,
    census: Census,
    painter: Painter,
    view: Viewport,
    /// Until the viewer zooms, the zoom follows the window.
    has_zoomed: bool,
    is_paused: bool,
}

/// Redraws in place. Without a terminal to take keys from, it prints plain frames.
pub fn on_terminal(show: Show, console: Console, interrupts: &Interrupts) -> Result<()> {
    let Ok(screen) = Screen::open(interrupts) else { return super::plainly(show, console) };
    let mut player = Player::new(show);
    let ending = player.play(&screen)?;
    drop(screen);
    match ending {
        Ending::CtrlC => interrupts.die_of(Signal::SIGINT as i32),
        Ending::Quit => {}
        // The animation's screen is gone, and the viewer will want to see how it ended.
        Ending::LastGeneration => {
            console::print(player.picture().join("\n") + "\n" + &player.status() + "\n")?
        }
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
        let game = &show.game;
        let painter = Painter { symbols: game.symbols(), colors: palette::colors(&game.scene.rule), ink };
        let view = Viewport { middle: (game.grid.rows / 2, game.grid.cols / 2), ..Viewport::default() };
        let mut census = Census::default();
        census.take(game);
        Player { show, census, painter, view, has_zoomed: false, is_paused: false }
    }

    fn play(&mut self, screen: &Screen) -> Result<Ending> {
        let failed = |error| Error::Failed(format!("can't use the terminal: {error}"));
        let mut stepped = Instant::now();
        while !self.show.is_over() {
            self.draw()?;
            let wait = if self.is_paused {
                LONGEST_DELAY
            } else {
                self.show.delay.saturating_sub(stepped.elapsed())
            };
            let mut wants_step = false;
            if event::poll(wait).map_err(failed)?
                && let Event::Key(KeyEvent { code, modifiers, .. }) = event::read().map_err(failed)?
            {
                match (code, modifiers.contains(KeyModifiers::CONTROL)) {
                    (KeyCode::Char('c'), true) => return Ok(Ending::CtrlC),
                    (KeyCode::Char('z'), true) => screen.suspend().map_err(failed)?,
                    (KeyCode::Char('q' | 'Q') | KeyCode::Esc, _) => return Ok(Ending::Quit),
                    (KeyCode::Char('n' | '.'), _) => (self.is_paused, wants_step) = (true, true),
                    (code, _) => self.adjust(code),
                }
            }
            if wants_step || !self.is_paused && stepped.elapsed() >= self.show.delay {
                stepped = Instant::now();
                self.advance()?;
            }
        }
        self.fit();
        Ok(Ending::LastGeneration)
    }

    fn adjust(&mut self, key: KeyCode) {
        let (grid, view, delay) = (&self.show.game.grid, &mut self.view, &mut self.show.delay);
        match key {
            KeyCode::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyCode::Char('+' | '=') => *delay = Duration::from_millis(delay.as_millis() as u64 / 2),
            KeyCode::Char('-' | '_') => {
                *delay = (*delay * 2).clamp(Duration::from_millis(1), LONGEST_DELAY.max(*delay))
            }
            KeyCode::Up | KeyCode::Char('k') => view.pan(grid, -1, 0),
            KeyCode::Down | KeyCode::Char('j') => view.pan(grid, 1, 0),
            KeyCode::Left | KeyCode::Char('h') => view.pan(grid, 0, -1),
            KeyCode::Right | KeyCode::Char('l') => view.pan(grid, 0, 1),
            KeyCode::Char('z') => (view.zoom, self.has_zoomed) = (view.zoom.saturating_sub(1), true),
            KeyCode::Char('x') if view.zoom == 0 || !view.shows_all(grid) => {
                (view.zoom, self.has_zoomed) = (view.zoom + 1, true)
            }
            _ => {}
        }
    }

    fn advance(&mut self) -> Result<()> {
        if self.show.game.touches_its_box() {
            self.show.notice = Some(TOUCHES_BOX.into());
        }
        self.show.game.advance()?;
        self.census.take(&self.show.game);
        Ok(())
    }

    fn footer(&self) -> Vec<String> {
        self.show.notice.iter().cloned().chain([self.status(), KEYS.into()]).collect()
    }

    /// Fits the view to the window as it is now.
    fn fit(&mut self) {
        let (width, height) = crossterm::terminal::size()
            .ok()
            .filter(|&(width, height)| width > 0 && height > 0)
            .unwrap_or((80, 24));
        self.view.size = (usize::from(height).saturating_sub(self.footer().len()).max(1), width.into());
        if !self.has_zoomed {
            self.view.zoom = 0;
            while !self.view.shows_all(&self.show.game.grid) {
                self.view.zoom += 1;
            }
        }
    }

    fn picture(&self) -> Vec<String> {
        self.painter.lines(&self.show.game.grid, self.view)
    }

    /// One write that overwrites the last frame, so nothing flickers.
    fn draw(&mut self) -> Result<()> {
        self.fit();
        let mut lines = self.picture();
        let (height, width) = self.view.size;
        // Erasing after a full line would take its last character on some terminals.
        let is_full = self.show.game.grid.cols.div_ceil(self.view.cells_a_character().1) >= width;
        lines.iter_mut().filter(|_| !is_full).for_each(|line| *line += "\x1b[K");
        lines.resize(height, "\x1b[K".into());
        lines.extend(self.footer().iter().map(|line| clipped(line, width - 1) + "\x1b[K"));
        let placed = lines.iter().zip(1..).map(|(line, number)| format!("\x1b[{number};1H{line}"));
        console::print(placed.collect::<String>())
    }

    fn status(&self) -> String {
        const MOST_STATES: usize = 8;
        let (game, view) = (&self.show.game, self.view);
        let mut parts = vec![format!("generation {}", game.generation)];
        parts.extend(self.census.fate.clone());
        parts.extend(self.is_paused.then(|| "paused".into()));
        let live = self.painter.symbols.iter().zip(&self.census.population).skip(1).take(MOST_STATES);
        parts.extend(live.map(|(symbol, cells)| format!("{symbol} {cells}")));
        parts.push(format!("{} ms", self.show.delay.as_millis()));
        parts.extend((view.zoom > 0).then(|| format!("zoom 1:{}", view.cells_a_character().1)));
        let (row, col) = view.corner(&game.grid);
        parts.extend((!view.shows_all(&game.grid)).then(|| format!("at {},{}", row + 1, col + 1)));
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
