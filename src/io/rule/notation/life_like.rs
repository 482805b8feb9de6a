//! Lists for birth and survival: `B36/S23`, `B2-a/S12`, `345/2/4`.

use sim_model::transition::{Cell, Neighborhood};

use super::counts::spell;
use super::hensel::{Ring, RingSet};
use super::window_rule::{Arrangement, WindowRule, bit, index, parse_states};
use crate::rule::simplify::is_neighbour;

/// The cells of a [`Ring`], from its highest bit.
const RING: [Cell; 8] = {
    use Cell::*;
    [NorthWest, West, SouthWest, South, SouthEast, East, NorthEast, North]
};

/// Hensel's letters, and those of the hexagonal variant.
const LETTERS: &str = "-aceijknqrtwyzomp";

pub fn parse(text: &str) -> Option<Result<WindowRule, String>> {
    let text = text.to_ascii_lowercase();
    let (lists, window) = match text.as_bytes().last()? {
        b'v' => (&text[..text.len() - 1], Neighborhood::VonNeumann),
        b'h' => (&text[..text.len() - 1], Neighborhood::Hexagonal),
        _ => (&text[..], Neighborhood::Moore),
    };
    let [survives, born, states] = split_lists(lists)?;
    Some(rule([born, survives].map(Option::unwrap_or_default), states, window))
}

fn rule(lists: [&str; 2], states: Option<&str>, window: Neighborhood) -> Result<WindowRule, String> {
    let states = states.map_or(Ok(2), parse_states)?;
    let most = window.inner_cells() as u32;
    for letter in lists.iter().flat_map(|list| list.chars()) {
        match (letter.to_digit(10), window) {
            (Some(count), _) if count > most => {
                return Err(format!("a cell has {most} neighbours, so it can't count {count}"));
            }
            (None, Neighborhood::Hexagonal) => {
                return Err("hexagonal rules with letters (hexagonal Hensel rules) are not supported".into());
            }
            (None, Neighborhood::VonNeumann) => return Err("Hensel's letters don't go with `V`".into()),
            _ => {}
        }
    }
    let (born, survives) = (RingSet::parse(lists[0])?, RingSet::parse(lists[1])?);
    let neighbours: Arrangement = RING.into_iter().filter(|&cell| is_neighbour(window, cell)).map(bit).sum();
    let lives = std::array::from_fn(|live| {
        let set = if live as Arrangement & bit(Cell::Centre) == 0 { &born } else { &survives };
        set.contains(index(live as Arrangement & neighbours, &RING) as Ring)
    });
    Ok(WindowRule { name: spell(born, survives, states, window), window, states, lives })
}

/// The lists for survival and birth, and the number of states, each if it is given.
fn split_lists(text: &str) -> Option<[Option<&str>; 3]> {
    let mut lists = [None; 3];
    let mut unlabelled = Vec::new();
    for (number, mut part) in text.split(['/', '_']).enumerate() {
        if list_len(part) == part.len() {
            unlabelled.push((number, part));
            continue;
        }
        while let Some(letter) = part.chars().next() {
            let which = ["s", "b", "cg"].iter().position(|labels| labels.contains(letter))?;
            let rest = &part[1..];
            let len =
                if which == 2 { rest.bytes().take_while(u8::is_ascii_digit).count() } else { list_len(rest) };
            if lists[which].replace(&rest[..len]).is_some() {
                return None;
            }
            part = &rest[len..];
        }
    }
    if lists[..2] == [None; 2] && unlabelled.len() < 2 {
        return None;
    }
    // A list without a label is the first that is missing, and a third part is the number of states.
    for (number, part) in unlabelled {
        let first = if number == 2 { 2 } else { 0 };
        if number == 2 || !part.is_empty() || lists[..2].contains(&None) {
            *lists[first..].iter_mut().find(|list| list.is_none())? = Some(part);
        }
    }
    Some(lists)
}

/// How much of `text` is counts, each with any letters.
fn list_len(text: &str) -> usize {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.chars().take_while(|&letter| letter.is_ascii_digit() || LETTERS.contains(letter)).count()
}
