//! The three settings at the start of an `@TABLE`, such as `n_states:4`, `neighborhood:Moore` and
//! `symmetries:none`.

use std::ops::RangeInclusive;

use sim_model::transition::MOST_STATES;
use sim_model::wording::{either, quoted};
use sim_model::{Error, Result};

use super::symmetry::{NEIGHBORHOODS, Symmetry, TableNeighborhood};
use crate::text::{Line, Text};

const KEYS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];

/// The checked values of the settings.
pub struct TableSettings {
    pub states: usize,
    pub neighborhood: &'static TableNeighborhood,
    pub symmetry: Symmetry,
}

impl TableSettings {
    /// Reads the settings from their `lines`. If one is missing, the error is at the byte `missing_at`.
    pub fn parse(text: Text, lines: &[Line], missing_at: usize) -> Result<TableSettings> {
        let [Some(states), Some(neighborhood), Some(symmetries)] = KEYS.map(|key| last_value(lines, key))
        else {
            let missing = KEYS.iter().filter(|key| last_value(lines, key).is_none());
            let problem = format!("no {} has been given", either(missing.map(|key| format!("`{key}:`"))));
            let remedy =
                "a table starts with three lines such as n_states:4, neighborhood:Moore and symmetries:none";
            return Err(text.error(missing_at, problem, remedy));
        };
        let states = parse_states(text, states)?;
        let neighborhood = parse_neighborhood(text, neighborhood)?;
        let symmetry = parse_symmetry(text, symmetries, neighborhood)?;
        Ok(TableSettings { states, neighborhood, symmetry })
    }

    /// Every state, background first.
    pub fn each_state(&self) -> RangeInclusive<u8> {
        0..=(self.states - 1) as u8
    }
}

/// Whether `line` gives one of the settings.
pub fn is_setting(line: Line) -> bool {
    KEYS.iter().any(|key| value_of(line, key).is_some())
}

/// The value, if `line` is `key:value`.
fn value_of<'a>(line: Line<'a>, key: &str) -> Option<Line<'a>> {
    line.strip(key)?.strip(":")
}

/// The value that `lines` give for `key`. If they give several, the last one counts.
fn last_value<'a>(lines: &[Line<'a>], key: &str) -> Option<Line<'a>> {
    lines.iter().rev().find_map(|&line| value_of(line, key))
}

fn parse_states(text: Text, value: Line) -> Result<usize> {
    match value.parse() {
        Some(states @ 2..=MOST_STATES) => Ok(states),
        _ => Err(wrong_value(text, "n_states", value, "it is from 2 to 256")),
    }
}

fn parse_neighborhood(text: Text, value: Line) -> Result<&'static TableNeighborhood> {
    if let Some(neighborhood) = NEIGHBORHOODS.iter().find(|known| is_named(value, known.name)) {
        return Ok(neighborhood);
    }
    let names = either(NEIGHBORHOODS.iter().map(|known| known.name));
    Err(wrong_value(text, "the neighborhood", value, &format!("use {names}")))
}

fn parse_symmetry(text: Text, value: Line, neighborhood: &TableNeighborhood) -> Result<Symmetry> {
    if let Some(named) = neighborhood.symmetries.iter().find(|known| is_named(value, known.name)) {
        return Ok(named.symmetry);
    }
    let names = either(neighborhood.symmetries.iter().map(|known| known.name));
    Err(wrong_value(text, "the symmetries", value, &format!("with {}, use {names}", neighborhood.name)))
}

fn is_named(value: Line, name: &str) -> bool {
    value.bytes.eq_ignore_ascii_case(name.as_bytes())
}

fn wrong_value(text: Text, setting: &str, value: Line, remedy: &str) -> Error {
    text.error(value.at, format!("{setting} can't be {}", quoted(value.bytes)), remedy)
}
