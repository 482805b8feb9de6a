//! The part of a long text that is in memory.

use std::fmt::Display;
use std::ops::Deref;

use sim_model::Error;

use super::diagnostic::{Place, Text};
use super::line::Line;

/// Some consecutive lines of a text.
///
/// It has all the methods of a [`Text`]. Offsets count from the start of the window, but the line numbers
/// in errors count from the start of the file.
#[derive(Clone, Copy)]
pub struct TextWindow<'a> {
    pub(super) text: Text<'a>,
    /// How many lines of the file come before the window.
    pub(super) lines_above: usize,
    /// Whether the window reaches the end of the file.
    pub is_last: bool,
}

impl<'a> Deref for TextWindow<'a> {
    type Target = Text<'a>;

    fn deref(&self) -> &Text<'a> {
        &self.text
    }
}

impl<'a> TextWindow<'a> {
    /// A window on the first bytes of a longer file.
    pub fn start_of_file(text: Text<'a>) -> TextWindow<'a> {
        TextWindow { text, lines_above: 0, is_last: false }
    }

    /// A window that treats `line` as a whole file without a name. Its offsets start at 0.
    pub fn of_line(line: Line<'a>) -> TextWindow<'a> {
        TextWindow { text: Text { name: "", bytes: line.bytes }, lines_above: 0, is_last: true }
    }

    /// As [`Text::locate`], with the line's number in the file.
    pub fn locate(self, at: usize) -> Place {
        let mut place = self.text.locate(at);
        place.location.line += self.lines_above;
        place
    }

    /// As [`Text::error`], with the line's number in the file.
    pub fn error(self, at: usize, problem: impl Display, remedy: impl Display) -> Error {
        self.locate(at).refusal(self.name, problem, remedy)
    }
}
