//! Hensel's letters, which tell apart the ways in which so many live neighbours can be arranged.
//!
//! `2a` is two live neighbours that are adjacent, and `2-a` is any other two. A letter stands for an
//! arrangement in all its rotations and reflections.

use std::fmt;

/// The live cells in the ring of eight neighbours. Bit 0 is north, and the bits go on clockwise.
pub type RingBits = u8;

const N: RingBits = 1 << 0;
const NE: RingBits = 1 << 1;
const E: RingBits = 1 << 2;
const SE: RingBits = 1 << 3;
const S: RingBits = 1 << 4;
const SW: RingBits = 1 << 5;
const W: RingBits = 1 << 6;
const NW: RingBits = 1 << 7;

const NEIGHBOURS: usize = 8;

/// For 0 to 4 live neighbours, each letter and one of its arrangements.
#[rustfmt::skip]
const LETTERS: [&[(char, RingBits)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NE | E | SE), ('j', N | E | SE),
        ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
        ('j', N | E | S | SW), ('k', N | E | SE | SW), ('n', NE | E | SE | SW), ('q', N | NE | E | SW),
        ('r', N | NE | E | S), ('t', N | SE | S | SW), ('w', NE | E | S | SW), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// One letter of a count.
struct HenselLetter {
    letter: char,
    /// One of the arrangements that the letter stands for.
    example: RingBits,
}

/// The letters of a count, in alphabetical order.
fn letters_of(count: usize) -> Vec<HenselLetter> {
    let mut letters = Vec::new();
    if count < LETTERS.len() {
        for &(letter, example) in LETTERS[count] {
            letters.push(HenselLetter { letter, example });
        }
    } else {
        // For 5 to 8 live neighbours, the letters describe the dead ones.
        for &(letter, dead) in LETTERS[NEIGHBOURS - count] {
            letters.push(HenselLetter { letter, example: !dead });
        }
    }
    letters
}

/// The ring in its four quarter turns, and their mirror images.
fn symmetric_rings(ring: RingBits) -> Vec<RingBits> {
    // Reversing the bits takes north to bit 7, and the rotation brings it back to bit 0.
    let mirrored = ring.reverse_bits().rotate_left(1);
    let mut rings = Vec::new();
    for quarter_turns in 0..4 {
        rings.push(ring.rotate_left(2 * quarter_turns));
        rings.push(mirrored.rotate_left(2 * quarter_turns));
    }
    rings
}

/// Every ring with `count` live cells.
fn rings_with(count: usize) -> impl Iterator<Item = RingBits> {
    (0..=RingBits::MAX).filter(move |ring| ring.count_ones() as usize == count)
}

/// One count of a list, with its letters: `3`, `2ak` or `2-a`.
struct HenselTerm<'a> {
    count: usize,
    /// Whether a minus sign makes the letters exceptions.
    excludes: bool,
    letters: &'a str,
}

impl<'a> HenselTerm<'a> {
    /// Cuts `list` before each of its digits.
    fn split(mut list: &'a str) -> Vec<HenselTerm<'a>> {
        let mut terms = Vec::new();
        while !list.is_empty() {
            let count = usize::from(list.as_bytes()[0] - b'0');
            let rest = &list[1..];
            let next_digit = rest.find(|character: char| character.is_ascii_digit()).unwrap_or(rest.len());
            let letters = &rest[..next_digit];
            terms.push(match letters.strip_prefix('-') {
                Some(letters) => HenselTerm { count, excludes: true, letters },
                None => HenselTerm { count, excludes: false, letters },
            });
            list = &rest[next_digit..];
        }
        terms
    }

    /// The rings that the term stands for.
    fn rings(&self) -> Result<Vec<RingBits>, String> {
        if self.letters.is_empty() {
            return Ok(rings_with(self.count).collect());
        }
        let mut named = Vec::new();
        for letter in self.letters.chars() {
            named.extend(symmetric_rings(example_of(self.count, letter)?));
        }
        if self.excludes {
            return Ok(rings_with(self.count).filter(|ring| !named.contains(ring)).collect());
        }
        Ok(named)
    }

    /// Whether this term is ambiguous after an `earlier` one with letters for its count, as in `2a2-k`.
    fn conflicts_with(&self, earlier: &HenselTerm) -> bool {
        !self.letters.is_empty() && (self.excludes || earlier.excludes)
    }
}

/// One of the arrangements that `letter` stands for after `count`.
fn example_of(count: usize, letter: char) -> Result<RingBits, String> {
    let known_letters = letters_of(count);
    if let Some(known) = known_letters.iter().find(|known| known.letter == letter) {
        return Ok(known.example);
    }
    if known_letters.is_empty() {
        return Err(format!("the count {count} takes no letters"));
    }
    let choices: String = known_letters.iter().map(|known| known.letter).collect();
    Err(format!("the count {count} has no letter `{letter}`, only {choices}"))
}

/// The arrangements that one half of a rule string lists.
pub struct RingSet {
    is_member: [bool; 1 << NEIGHBOURS],
}

impl RingSet {
    /// Parses a list such as `2-a3`. It must be in lower case, and be empty or start with a digit.
    /// No digit may be 9.
    pub fn parse(list: &str) -> Result<RingSet, String> {
        let mut is_member = [false; 1 << NEIGHBOURS];
        // For each count, the last term that gave letters for it.
        let mut earlier_terms: [Option<HenselTerm>; NEIGHBOURS + 1] = Default::default();
        for term in HenselTerm::split(list) {
            let count = term.count;
            if earlier_terms[count].as_ref().is_some_and(|earlier| term.conflicts_with(earlier)) {
                return Err(format!(
                    "it gives {count} twice, once with a `-`; put all its letters in one place"
                ));
            }
            for ring in term.rings()? {
                is_member[usize::from(ring)] = true;
            }
            if !term.letters.is_empty() {
                earlier_terms[count] = Some(term);
            }
        }
        Ok(RingSet { is_member })
    }

    pub fn contains(&self, ring: RingBits) -> bool {
        self.is_member[usize::from(ring)]
    }
}

/// Writes the list as Golly does: for each count, the shorter of the letters that are in and those that
/// are out.
impl fmt::Display for RingSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for count in 0..=NEIGHBOURS {
            if !rings_with(count).any(|ring| self.contains(ring)) {
                continue;
            }
            let mut present = String::new();
            let mut absent = String::new();
            for known in letters_of(count) {
                if self.contains(known.example) {
                    present.push(known.letter);
                } else {
                    absent.push(known.letter);
                }
            }
            if absent.is_empty() {
                write!(out, "{count}")?;
            } else if "-".len() + absent.len() < present.len() {
                write!(out, "{count}-{absent}")?;
            } else {
                write!(out, "{count}{present}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_arrangement_has_exactly_one_letter() {
        for count in 1..=7 {
            for ring in rings_with(count) {
                let letters = letters_of(count);
                let matching = letters.iter().filter(|known| symmetric_rings(known.example).contains(&ring));
                assert_eq!(matching.count(), 1, "{ring:08b}");
            }
        }
    }
}
