//! Lays out the screen: the picture, and the text below it.

use std::sync::Arc;

use sim_model::Result;
use sim_model::grid::{Point, Rect};
use sim_model::wording::printable;
use unicode_width::UnicodeWidthStr;

use super::painter::Painter;
use super::text::{head, tail, wrap};
use super::viewport::Viewport;
use crate::board::{Scene, Setup, middle};
use crate::console;

/// The columns and lines of a terminal that doesn't know its own size.
const USUAL_TERMINAL_SIZE: (u16, u16) = (80, 24);

// These are ANSI escape sequences.
const ERASE_TO_END: &str = "\x1b[K";
const REVERSE_VIDEO: &str = "\x1b[7m";
const NORMAL_VIDEO: &str = "\x1b[0m";
const SHOW_CURSOR: &str = "\x1b[?25h";
const HIDE_CURSOR: &str = "\x1b[?25l";

/// All the text of a frame.
pub struct Words {
    /// This takes the place of the picture.
    pub page: Option<Vec<String>>,
    /// These cover the bottom of the picture, so that the view stays as it is when they come and go.
    pub messages: Vec<String>,
    /// Its parts have two spaces between them.
    pub status: String,
    pub last_line: String,
    /// Whether the user is typing at the end of the last line.
    pub is_typing: bool,
}

pub struct Display {
    pub painter: Painter,
    pub view: Viewport,
    /// The cell that a toggle would change, while the user is editing.
    pub cursor: Option<Point>,
    /// Until the user zooms, the zoom follows the window and the pattern.
    has_zoomed: bool,
    /// Until the user pans, the view follows the pattern.
    has_panned: bool,
    notice: Option<String>,
    /// The most lines that the status has needed. If it gave them back, the picture would jump up and down.
    status_lines: usize,
    /// Painting a large pattern takes a while, and many frames change only the text.
    last_picture: Option<Picture>,
}

struct Picture {
    scene: Arc<Scene>,
    view: Viewport,
    lines: Vec<String>,
}

// Moving the view and the cursor.
impl Display {
    pub fn new(setup: &Setup, subject: Rect, notice: Option<String>) -> Display {
        let view = Viewport {
            zoom: 0,
            middle: middle(subject),
            screen_lines: 1,
            screen_width: 1,
            limits: setup.limits(),
        };
        Display {
            painter: Painter::new(setup),
            view,
            cursor: None,
            has_zoomed: false,
            has_panned: false,
            notice,
            status_lines: 1,
            last_picture: None,
        }
    }

    /// Moves the cursor by a cell if there is one, and else the view. `south` and `east` are -1, 0 or 1.
    pub fn move_by(&mut self, south: i64, east: i64) {
        if let Some(cursor) = self.cursor {
            self.cursor = Some(self.view.nearest_cell(cursor.moved(east, south)));
        } else {
            self.view.pan(south, east);
            self.has_panned = true;
        }
    }

    pub fn zoom_in(&mut self) {
        self.view.zoom = self.view.zoom.saturating_sub(1);
        self.has_zoomed = true;
    }

    pub fn zoom_out(&mut self) {
        self.cursor = None;
        if self.view.can_zoom_out() {
            self.view.zoom += 1;
            self.has_zoomed = true;
        }
    }

    /// Lets the zoom and the view follow the pattern again.
    pub fn follow(&mut self, subject: Rect) {
        self.cursor = None;
        self.view.middle = middle(subject);
        self.has_zoomed = false;
        self.has_panned = false;
    }

    /// Puts the cursor in the middle of the view, and zooms in until each cell is a symbol.
    pub fn start_editing(&mut self) {
        self.view.zoom = 0;
        self.cursor = Some(middle(self.view.shown()));
    }

    /// Fits the view to the window as it is now, and to the cursor or the `subject`.
    pub fn fit(&mut self, subject: Rect) {
        let (width, height) = match crossterm::terminal::size() {
            Ok((width, height)) if width > 0 && height > 0 => (width, height),
            _ => USUAL_TERMINAL_SIZE,
        };
        if self.view.screen_width != usize::from(width) {
            self.view.screen_width = usize::from(width);
            self.status_lines = 1;
        }
        let footer_lines = usize::from(self.notice.is_some()) + self.status_lines + 1;
        self.view.screen_lines = usize::from(height).saturating_sub(footer_lines).max(1);
        if let Some(cursor) = self.cursor {
            self.view.scroll_to(cursor);
            return;
        }
        if !self.has_zoomed {
            self.view.zoom_to(subject);
        }
        if !self.has_panned {
            self.view.follow(subject);
        }
    }
}

// Drawing.
impl Display {
    /// Text leaves the last column free, as erasing after a full line takes its last character on some terminals.
    pub fn text_width(&self) -> usize {
        self.view.screen_width - 1
    }

    /// Sets lines aside for `status`. Returns whether that takes more from the picture, which must then be fitted anew.
    pub fn make_room_for(&mut self, status: &str) -> bool {
        let needed = self.wrapped_status(status).len();
        let must_grow = needed > self.status_lines;
        self.status_lines = self.status_lines.max(needed);
        must_grow
    }

    fn wrapped_status(&self, status: &str) -> Vec<String> {
        wrap(status, "  ", self.text_width())
    }

    pub fn picture(&mut self, scene: &Arc<Scene>) -> Result<Vec<String>> {
        if let Some(last) = &self.last_picture
            && Arc::ptr_eq(&last.scene, scene)
            && last.view == self.view
        {
            return Ok(last.lines.clone());
        }
        let lines = self.painter.lines(&scene.checkpoint.cells, self.view)?;
        self.last_picture = Some(Picture { scene: scene.clone(), view: self.view, lines: lines.clone() });
        Ok(lines)
    }

    /// Overwrites the last frame in one write, so that nothing flickers.
    pub fn draw(&mut self, scene: &Arc<Scene>, words: &Words) -> Result<()> {
        let mut lines = match &words.page {
            Some(page) => page.iter().map(|line| self.text_line(line)).collect(),
            None => self.picture_lines(scene)?,
        };
        let messages = self.message_lines(&words.messages);
        let uncovered_lines = self.view.screen_lines - messages.len();
        lines.resize(uncovered_lines, ERASE_TO_END.into());
        lines.extend(messages);
        lines.extend(self.footer_lines(words));

        let mut frame = String::from(HIDE_CURSOR);
        for (index, line) in lines.iter().enumerate() {
            frame += &go_to(index, 0);
            frame += line;
        }
        if words.is_typing {
            frame += &go_to(lines.len() - 1, tail(&words.last_line, self.text_width()).width());
            frame += SHOW_CURSOR;
        } else if words.page.is_none() {
            frame += &self.cursor_mark(scene, uncovered_lines)?;
        }
        console::print(frame)
    }

    fn picture_lines(&mut self, scene: &Arc<Scene>) -> Result<Vec<String>> {
        let mut lines = self.picture(scene)?;
        if self.view.width() < self.view.screen_width {
            for line in &mut lines {
                *line += ERASE_TO_END;
            }
        }
        Ok(lines)
    }

    /// There are no more of these than the picture has.
    fn message_lines(&self, messages: &[String]) -> Vec<String> {
        let mut lines = Vec::new();
        for message in messages {
            for line in wrap(&printable(message), " ", self.text_width()) {
                lines.push(self.text_line(&line));
            }
        }
        lines.truncate(self.view.screen_lines);
        lines
    }

    fn footer_lines(&self, words: &Words) -> Vec<String> {
        let mut status = self.wrapped_status(&words.status);
        status.resize(self.status_lines, String::new());
        let mut lines = Vec::new();
        for line in self.notice.iter().chain(&status) {
            lines.push(self.text_line(line));
        }
        if words.is_typing {
            lines.push(self.text_line(tail(&words.last_line, self.text_width())));
        } else {
            lines.push(self.text_line(&words.last_line));
        }
        lines
    }

    fn text_line(&self, text: &str) -> String {
        format!("{}{ERASE_TO_END}", head(text, self.text_width()))
    }

    /// Draws the cell at the cursor again in reverse video, if it lies in the first so many `lines`.
    fn cursor_mark(&self, scene: &Scene, lines: usize) -> Result<String> {
        let Some(cursor) = self.cursor else { return Ok(String::new()) };
        let corner = self.view.shown().origin;
        let line = (cursor.y - corner.y) as usize;
        let column = (cursor.x - corner.x) as usize;
        if line >= lines {
            return Ok(String::new());
        }
        let symbol = self.painter.symbols[usize::from(scene.state(cursor)?)];
        Ok(format!("{}{REVERSE_VIDEO}{symbol}{NORMAL_VIDEO}", go_to(line, column)))
    }
}

/// The escape sequence that moves the terminal's cursor. Lines and columns count from 0 here, and from 1 there.
fn go_to(line: usize, column: usize) -> String {
    format!("\x1b[{};{}H", line + 1, column + 1)
}
