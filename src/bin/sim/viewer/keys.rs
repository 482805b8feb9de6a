//! Finds the keys in the bytes that a terminal sends.
//!
//! crossterm could read them, but it spins for ever on a terminal that hangs up meanwhile.

const ESCAPE: u8 = 0x1b;

/// A key that the user has pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPress {
    Char(char),
    Escape,
    Enter,
    Backspace,
    Up,
    Down,
    Right,
    Left,
}

/// Remembers the first bytes of a UTF-8 character, whose others may come with the next read.
#[derive(Default)]
pub struct KeyParser {
    unfinished: Vec<u8>,
}

impl KeyParser {
    /// The keys in `bytes`, without those that the viewer has no use for.
    pub fn parse(&mut self, mut bytes: &[u8]) -> Vec<KeyPress> {
        let mut keys = Vec::new();
        loop {
            match bytes {
                [] => return keys,
                [ESCAPE, b'[' | b'O', sequence @ ..] => {
                    // A sequence ends with a letter. The numbers before that say whether Shift or Ctrl was held.
                    let Some(last) = sequence.iter().position(|&byte| byte >= b'@') else { return keys };
                    keys.extend(arrow(sequence[last]));
                    bytes = &sequence[last + 1..];
                }
                [byte, rest @ ..] => {
                    keys.extend(self.add_byte(*byte).map(key_of));
                    bytes = rest;
                }
            }
        }
    }

    /// Returns the character that `byte` completes, if any. Bytes that aren't UTF-8 are dropped.
    fn add_byte(&mut self, byte: u8) -> Option<char> {
        // In UTF-8, all bytes of a character but the first start with the bits 10.
        if byte >> 6 != 0b10 || self.unfinished.len() == char::MAX.len_utf8() {
            self.unfinished.clear();
        }
        self.unfinished.push(byte);
        str::from_utf8(&self.unfinished).ok()?.chars().next()
    }
}

/// The arrow whose escape sequence ends with this `letter`.
fn arrow(letter: u8) -> Option<KeyPress> {
    match letter {
        b'A' => Some(KeyPress::Up),
        b'B' => Some(KeyPress::Down),
        b'C' => Some(KeyPress::Right),
        b'D' => Some(KeyPress::Left),
        _ => None,
    }
}

fn key_of(character: char) -> KeyPress {
    match character {
        '\x1b' => KeyPress::Escape,
        '\r' | '\n' => KeyPress::Enter,
        '\x7f' | '\x08' => KeyPress::Backspace,
        _ => KeyPress::Char(character),
    }
}

#[cfg(test)]
mod tests {
    use super::KeyParser;
    use super::KeyPress::*;

    #[test]
    fn arrows_are_told_from_letters_and_from_the_escape_key() {
        let mut parser = KeyParser::default();
        assert_eq!(
            parser.parse(b"q\x1b[A\x1bOD\x1b[1;5C\x1b[15~A\x1bn"),
            [Char('q'), Up, Left, Right, Char('A'), Escape, Char('n')]
        );
        assert_eq!(parser.parse(b"\x1b"), [Escape]);
        assert_eq!(parser.parse(b"\x1b[1;"), []);
    }

    #[test]
    fn a_character_may_come_in_two_reads_and_stray_bytes_are_dropped() {
        let mut parser = KeyParser::default();
        assert_eq!(parser.parse(b"a\xe6\x97"), [Char('a')]);
        assert_eq!(parser.parse(b"\xa5\x80\xff\xc3b"), [Char('日'), Char('b')]);
    }
}
