//! The keys in what a terminal sends.
//!
//! crossterm could read them, but it spins for ever on a terminal that hangs up meanwhile.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Escape,
    Up,
    Down,
    Right,
    Left,
}

/// Leaves out the escape sequences of keys that the viewer has no use for.
pub fn keys(mut bytes: &[u8]) -> Vec<Key> {
    const ESCAPE: u8 = 0x1b;
    let mut keys = Vec::new();
    loop {
        let (key, rest) = match bytes {
            [] => return keys,
            [ESCAPE, b'[' | b'O', sequence @ ..] => {
                // The numbers in it say whether Shift or Ctrl was held.
                let end = sequence.iter().position(|&byte| byte >= b'@').unwrap_or(sequence.len());
                let arrow = sequence.get(end).and_then(|last| b"ABCD".iter().position(|it| it == last));
                let key = arrow.map(|arrow| [Key::Up, Key::Down, Key::Right, Key::Left][arrow]);
                (key, sequence.get(end + 1..).unwrap_or_default())
            }
            [ESCAPE] | [ESCAPE, ESCAPE, ..] => (Some(Key::Escape), &bytes[1..]),
            // Alt and a letter count as the letter.
            [ESCAPE, byte, rest @ ..] | [byte, rest @ ..] => (Some(Key::Char(char::from(*byte))), rest),
        };
        keys.extend(key);
        bytes = rest;
    }
}

#[test]
fn arrows_are_told_from_letters_and_from_the_escape_key() {
    use Key::*;
    assert_eq!(
        keys(b"q\x1b[A\x1bOD\x1b[1;5C\x1b[15~A\x1bn"),
        [Char('q'), Up, Left, Right, Char('A'), Char('n')]
    );
    assert_eq!(keys(b"\x1b"), [Escape]);
    assert_eq!(keys(b"\x1b[1;"), []);
}
