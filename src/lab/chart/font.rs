//! The fonts of a chart, and making text fit its room. All sizes are in pixels.

use sim_io::palette::Color;
use sim_model::wording::printable;
use unicode_width::UnicodeWidthChar;

/// The colour of titles and labels.
pub const INK: Color = [0x22, 0x22, 0x22];
/// The colour of notes and axes.
pub const GREY: Color = [0x66, 0x66, 0x66];
/// The colour of what must not be overlooked.
pub const RED: Color = [0xd0, 0x10, 0x20];

const ELLIPSIS: char = '…';

/// The size and colour of some text.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub color: Color,
}

impl Font {
    pub const TITLE: Font = Font { size: 22.0, color: INK };
    pub const LABEL: Font = Font { size: 15.0, color: INK };
    pub const NOTE: Font = Font { size: 14.0, color: GREY };
    pub const WARNING: Font = Font { size: 15.0, color: RED };

    /// Estimates the width of `text`. The viewer picks the typeface, so this allows for a wide one.
    pub fn width(self, text: &str) -> f64 {
        printable(text).chars().map(|character| self.character_width(character)).sum()
    }

    fn character_width(self, character: char) -> f64 {
        const NARROW: &str = " .,:;'()/-fijlrt";
        const WIDE: &str = "mwMW%…";
        let share_of_size = if NARROW.contains(character) {
            0.35
        } else if WIDE.contains(character) {
            0.95
        } else {
            // A Chinese character takes two columns, and an accent none.
            let columns = character.width().unwrap_or(0);
            0.63 * columns as f64
        };
        self.size * share_of_size
    }

    /// Makes the font smaller if `text` needs that to fit in `room`, but not below `least_size`.
    pub fn shrunk_to(self, text: &str, room: f64, least_size: f64) -> Font {
        let fitting_size = self.size * room / self.width(text);
        Font { size: fitting_size.clamp(least_size, self.size).floor(), ..self }
    }

    /// Breaks `text` between words, into lines that fit in `room`.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            if let Some(line) = lines.last_mut() {
                let longer_line = format!("{line} {word}");
                if self.width(&longer_line) <= room {
                    *line = longer_line;
                    continue;
                }
            }
            lines.push(self.fit(word, room));
        }
        lines
    }

    /// Cuts off the end of `text` if it is wider than `room`.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let mut start = String::new();
        let mut room_left = room - self.character_width(ELLIPSIS);
        for character in printable(text).chars() {
            room_left -= self.character_width(character);
            if room_left < 0.0 {
                break;
            }
            start.push(character);
        }
        start.push(ELLIPSIS);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_to_its_room() {
        let room = Font::LABEL.width("123456") + 1.0;
        assert_eq!(Font::LABEL.fit("123456", room), "123456");
        assert_eq!(Font::LABEL.fit("1234567", room), "1234…");
        assert_eq!(Font::LABEL.fit("一二三四", room), "一二…");
    }
}
