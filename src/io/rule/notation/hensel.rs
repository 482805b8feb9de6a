//! Hensel's letters, which tell apart the ways in which so many neighbours can be arranged.
//!
//! `2a` is two live neighbours that are adjacent, and `2-a` is any other two. A letter stands for an
//! arrangement in all its rotations and reflections.

use std::fmt;

/// The live neighbours, a bit each, clockwise from north.
pub type Ring = u8;

const N: Ring = 1;
const NE: Ring = 2;
const E: Ring = 4;
const SE: Ring = 8;
const S: Ring = 16;
const SW: Ring = 32;
const W: Ring = 64;
const NW: Ring = 128;

/// For 0 to 4 live neighbours, each letter and one of its arrangements. For 5 to 8, live and dead change places.
#[rustfmt::skip]
const LETTERS: [&[(char, Ring)]; 5] = [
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

/// The letters of a count, in alphabetical order.
fn letters(count: usize) -> impl Iterator<Item = (char, Ring)> + Clone {
    let invert = move |&(letter, ring): &(char, Ring)| (letter, if count > 4 { !ring } else { ring });
    LETTERS[count.min(8 - count)].iter().map(invert)
}

fn rotations_and_reflections(ring: Ring) -> impl Iterator<Item = Ring> {
    let mirrored = ring.reverse_bits().rotate_left(1);
    (0..4).flat_map(move |turns| [ring, mirrored].map(|ring| ring.rotate_left(2 * turns)))
}

fn with_count(count: usize) -> impl Iterator<Item = Ring> {
    (0..=Ring::MAX).filter(move |ring| ring.count_ones() as usize == count)
}

/// The arrangements that one half of a rule string lists.
pub struct RingSet([bool; 256]);

impl RingSet {
    /// `list` is in lower case, and is empty or starts with a digit from 0 to 8.
    pub fn parse(list: &str) -> Result<RingSet, String> {
        let mut set = RingSet([false; 256]);
        let mut was_excluding = [None; 9];
        let counts = list.matches(|letter: char| letter.is_ascii_digit());
        for (count, given) in counts.zip(list.split(|letter: char| letter.is_ascii_digit()).skip(1)) {
            let count = usize::from(count.as_bytes()[0] - b'0');
            let (excludes, given) = given.strip_prefix('-').map_or((false, given), |rest| (true, rest));
            if !given.is_empty() && was_excluding[count].replace(excludes).is_some_and(|was| was || excludes)
            {
                return Err(format!(
                    "it gives {count} twice, once with a `-`; put all its letters in one place"
                ));
            }
            let mut named = Vec::new();
            for letter in given.chars() {
                let Some((_, ring)) = letters(count).find(|known| known.0 == letter) else {
                    return Err(match letters(count).map(|known| known.0).collect::<String>() {
                        known if known.is_empty() => format!("the count {count} takes no letters"),
                        known => format!("the count {count} has no letter `{letter}`, only {known}"),
                    });
                };
                named.extend(rotations_and_reflections(ring));
            }
            for ring in with_count(count).filter(|ring| given.is_empty() || named.contains(ring) != excludes)
            {
                set.0[usize::from(ring)] = true;
            }
        }
        Ok(set)
    }

    pub fn contains(&self, ring: Ring) -> bool {
        self.0[usize::from(ring)]
    }
}

/// As Golly writes it: for each count, the shorter of the letters that are in and those that are out.
impl fmt::Display for RingSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for count in (0..=8).filter(|&count| with_count(count).any(|ring| self.contains(ring))) {
            let [present, absent] = [true, false].map(|is_in| {
                letters(count)
                    .filter(|known| self.contains(known.1) == is_in)
                    .map(|known| known.0)
                    .collect::<String>()
            });
            match absent.len() {
                0 => write!(out, "{count}")?,
                len if len + 1 < present.len() => write!(out, "{count}-{absent}")?,
                _ => write!(out, "{count}{present}")?,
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
            for ring in with_count(count) {
                let names =
                    |known: &(char, Ring)| rotations_and_reflections(known.1).any(|same| same == ring);
                assert_eq!(letters(count).filter(names).count(), 1, "{ring:08b}");
            }
        }
    }
}
