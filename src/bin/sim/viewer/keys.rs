//! Finds the keys in the bytes that a terminal sends.
//!
//! crossterm could read them, but it spins for ever on a terminal that hangs up meanwhile.

const ESCAPE: u8 = 0x1b;

/// A key that the user has pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPress {
    Char(char),
    Escape,
    Up,
    Down,
    Right,
    Left,
}

/// The keys in `bytes`, without those that the viewer has no use for.
pub fn parse_keys(mut bytes: &[u8]) -> Vec<KeyPress> {
    let mut keys = Vec::new();
    loop {
        match bytes {
            [] => return keys,
            [ESCAPE, b'[' | b'O', sequence @ ..] => {
                // A sequence ends with a letter. The numbers before that say whether Shift or Ctrl was held.
                let Some(last) = sequence.iter().position(|&byte| byte >= b'@') else { return keys };
                match sequence[last] {
                    b'A' => keys.push(KeyPress::Up),
                    b'B' => keys.push(KeyPress::Down),
                    b'C' => keys.push(KeyPress::Right),
                    b'D' => keys.push(KeyPress::Left),
                    _ => {}
                }
                bytes = &sequence[last + 1..];
            }
            [ESCAPE] | [ESCAPE, ESCAPE, ..] => {
                keys.push(KeyPress::Escape);
                bytes = &bytes[1..];
            }
            // Alt and a letter count as the letter.
            [ESCAPE, byte, rest @ ..] | [byte, rest @ ..] => {
                keys.push(KeyPress::Char(char::from(*byte)));
                bytes = rest;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::KeyPress::*;
    use super::parse_keys;

    #[test]
    fn arrows_are_told_from_letters_and_from_the_escape_key() {
        assert_eq!(
            parse_keys(b"q\x1b[A\x1bOD\x1b[1;5C\x1b[15~A\x1bn"),
            [Char('q'), Up, Left, Right, Char('A'), Char('n')]
        );
        assert_eq!(parse_keys(b"\x1b"), [Escape]);
        assert_eq!(parse_keys(b"\x1b[1;"), []);
    }
}
