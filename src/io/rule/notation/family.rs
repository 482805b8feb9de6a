//! Which family a rule string belongs to, and the rule strings that have names.

use super::window_rule::WindowRule;
use super::{history, life_like, map, range, von_neumann, wolfram};
use crate::rule::definition::Rule;

/// A name, its rule string, and the name in prose.
pub const WELL_KNOWN: [(&str, &str, &str); 12] = [
    ("highlife", "B36/S23", "HighLife"),
    ("seeds", "B2/S", "Seeds"),
    ("daynight", "B3678/S34678", "Day & Night"),
    ("lifewithoutdeath", "B3/S012345678", "Life without Death"),
    ("maze", "B3/S12345", "Maze"),
    ("replicator", "B1357/S1357", "Replicator"),
    ("diamoeba", "B35678/S5678", "Diamoeba"),
    ("2x2", "B36/S125", "2x2"),
    ("morley", "B368/S245", "Morley"),
    ("anneal", "B4678/S35678", "Anneal"),
    ("briansbrain", "/2/3", "Brian's Brain"),
    ("starwars", "345/2/4", "Star Wars"),
];

pub fn parse(text: &str) -> Option<Result<Rule, String>> {
    let plain = window_rule(text).map(|rule| rule.map(|rule| rule.compile()));
    if let Some(Ok(_)) = plain {
        return plain;
    }
    let base = |text: &str| window_rule(if text.eq_ignore_ascii_case("life") { "B3/S23" } else { text });
    history::parse(text, base)
        .or(plain)
        .or_else(|| wolfram::parse(text))
        .or_else(|| range::parse(text))
        .or_else(|| von_neumann::parse(text).map(Ok))
}

fn window_rule(text: &str) -> Option<Result<WindowRule, String>> {
    map::parse(text).or_else(|| life_like::parse(text))
}

/// Letter case, blanks and signs don't matter, and `and` is as good as `&`.
pub fn well_known(name: &str) -> Option<Rule> {
    let letters: String = name.chars().filter(|&letter| !" -_'&".contains(letter)).collect();
    let letters = letters.to_ascii_lowercase().replace("and", "");
    parse(WELL_KNOWN.iter().find(|known| known.0 == letters)?.1)?.ok()
}
