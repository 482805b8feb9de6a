//! Rule strings for rules that count the live cells within a range.
//!
//! Larger than Life is written as `R5,C0,M1,S34..58,B34..45,NM`, or as `5,34,45,34,58` for short. HROT
//! allows lists of counts, as in `R3,C2,S0,7-12,B8,20-27`. The fields are the range (R), the number of
//! states (C), whether the middle cell counts itself (M), survival (S), birth (B) and the neighbourhood (N).

use std::ops::RangeInclusive;

use itertools::Itertools;
use sim_model::transition::{MOST_STATES, Neighborhood, RangeRule, RangeShape, SumTable, Transition};
use sim_model::wording::quoted;

use crate::rule::definition::Rule;
use crate::rule::simplify::weights_counting_live_cells;

const EXPECTED_FORM: &str = "a Larger than Life rule is written as R5,C0,M1,S34..58,B34..45,NM, \
                             and an HROT rule as R3,C2,S0,7-12,B8,20-27";

/// The letter after `N` for the Moore neighbourhood, which is the default.
const MOORE: &str = "M";

/// Parses a rule string of any of the three forms, in any letter case.
pub fn parse(text: &str) -> Option<Result<Rule, String>> {
    let text = text.to_ascii_uppercase();
    let items: Vec<&str> = text.split(',').map(str::trim).collect();
    let range = items[0].strip_prefix('R').unwrap_or(items[0]);
    if items.len() < 2 || range.is_empty() || !range.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let is_labelled = items[0].starts_with('R');
    if !is_labelled && let [_, born_low, born_high, survives_low, survives_high] = items[..] {
        let survives = format!("S{survives_low}..{survives_high}");
        let born = format!("B{born_low}..{born_high}");
        return Some(parse_labelled(&[&format!("R{range}"), "C0", "M1", &survives, &born]));
    }
    Some(parse_labelled(&items))
}

/// Parses the `items` between the commas of a rule string with labels.
fn parse_labelled(mut items: &[&str]) -> Result<Rule, String> {
    let range = take_field(&mut items, 'R').ok_or(EXPECTED_FORM)?;
    let states = take_field(&mut items, 'C').ok_or(EXPECTED_FORM)?;
    let middle = take_field(&mut items, 'M');
    let survives = take_field(&mut items, 'S').ok_or(EXPECTED_FORM)?;
    let born = take_field(&mut items, 'B').ok_or(EXPECTED_FORM)?;
    let shape_letter = take_field(&mut items, 'N').unwrap_or(MOORE.to_owned());

    let shape = parse_shape(&range, &shape_letter)?;
    if !items.is_empty() {
        return Err(EXPECTED_FORM.into());
    }
    let states = parse_states(&states)?;
    let counts_centre = match middle.as_deref() {
        None | Some("0") => false,
        Some("1") => true,
        Some(_) => return Err("M is 1 if a cell counts itself, and else 0".into()),
    };
    let counted_cells = if counts_centre { shape.cells() } else { shape.neighbour_count() };
    let survives = parse_intervals(&survives, counted_cells)?;
    let born = parse_intervals(&born, counted_cells)?;

    let rule = RangeRule::new(shape, states, counts_centre, &born, &survives);
    let name = match middle {
        Some(middle) if survives.len() == 1 && born.len() == 1 => {
            larger_than_life_name(&rule, &middle, &survives[0], &born[0], &shape_letter)
        }
        _ => hrot_name(&rule, &shape_letter),
    };
    Ok(Rule::new(name, simplest(rule)))
}

/// If the first of the `items` starts with `label`, takes that field off and returns it without the label.
/// Items that start with a digit continue the field, so `S0`, `7-12` gives `0,7-12`.
fn take_field(items: &mut &[&str], label: char) -> Option<String> {
    let mut field = items.first()?.strip_prefix(label)?.to_owned();
    *items = &items[1..];
    while let Some(item) = items.first()
        && item.starts_with(|first: char| first.is_ascii_digit())
    {
        field += ",";
        field += item;
        *items = &items[1..];
    }
    Some(field)
}

/// Parses the field C, in which 0 and 1 also mean two states.
fn parse_states(field: &str) -> Result<usize, String> {
    match field.parse() {
        Ok(states @ 0..=MOST_STATES) => Ok(states.max(2)),
        _ => Err("the number of states (C) is 256 at most".into()),
    }
}

/// Parses the fields R and N.
fn parse_shape(range: &str, letter: &str) -> Result<RangeShape, String> {
    // What is no number gets the same message as the range 0.
    let range: usize = range.parse().unwrap_or(0);
    let r = range as isize;
    let shape = match letter {
        MOORE => RangeShape::new(range, |_, _| true),
        "N" => RangeShape::new(range, |y, x| x.abs() + y.abs() <= r),
        "C" => RangeShape::new(range, |y, x| x * x + y * y <= r * r + r),
        "2" => RangeShape::new(range, |y, x| x * x + y * y <= r * r),
        "+" => RangeShape::new(range, |y, x| x == 0 || y == 0),
        _ => return Err(unknown_shape(letter)),
    };
    shape.ok_or_else(|| format!("the range is from 1 to {}", RangeShape::LARGEST_RANGE))
}

/// The message for a neighbourhood that we lack. It names those that other programs have.
fn unknown_shape(letter: &str) -> String {
    const SUPPORTED: &str = "NM (Moore), NN (von Neumann), NC (circular), N2 (Euclidean) or N+ (cross)";
    let name = match letter.chars().next() {
        Some('X') => "saltire",
        Some('*') => "star",
        Some('#') => "hash",
        Some('B') => "checkerboard",
        Some('D') => "aligned checkerboard",
        Some('H') => "hexagonal",
        Some('A') => "asterisk",
        Some('3') => "tripod",
        Some('L') => "triangular",
        Some('G') => "Gaussian",
        Some('@') => "custom",
        Some('W') => "weighted",
        _ => return format!("the neighbourhood is {SUPPORTED}"),
    };
    format!("the {name} neighbourhood is not supported, only {SUPPORTED}")
}

/// Parses a list of counts and intervals of counts, such as `0,7-12` or `34..58`.
fn parse_intervals(list: &str, counted_cells: u32) -> Result<Vec<RangeInclusive<u32>>, String> {
    list.split_terminator(',').map(|item| parse_interval(item, counted_cells)).collect()
}

fn parse_interval(item: &str, counted_cells: u32) -> Result<RangeInclusive<u32>, String> {
    let shown = quoted(item.as_bytes());
    let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
    let not_a_count = |_| format!("{shown} is no count, or range of counts such as 34..58");
    let low: u32 = low.parse().map_err(not_a_count)?;
    let high: u32 = high.parse().map_err(not_a_count)?;
    if low > high {
        return Err(format!("{shown} runs backwards"));
    }
    if high > counted_cells {
        return Err(format!("{counted_cells} cells are counted, so {high} can't occur"));
    }
    Ok(low..=high)
}

/// The rule string in Larger than Life's form, with the counts as they were given.
fn larger_than_life_name(
    rule: &RangeRule,
    middle: &str,
    survives: &RangeInclusive<u32>,
    born: &RangeInclusive<u32>,
    shape_letter: &str,
) -> String {
    let range = rule.shape().range();
    let states = if rule.states() == 2 { 0 } else { rule.states() };
    let survives = format!("{}..{}", survives.start(), survives.end());
    let born = format!("{}..{}", born.start(), born.end());
    format!("R{range},C{states},M{middle},S{survives},B{born},N{shape_letter}")
}

/// The rule string in HROT's form, in which a cell never counts itself.
fn hrot_name(rule: &RangeRule, shape_letter: &str) -> String {
    let range = rule.shape().range();
    let survives = write_intervals(rule.survives());
    let born = write_intervals(rule.born());
    let mut name = format!("R{range},C{},S{survives},B{born}", rule.states());
    if shape_letter != MOORE {
        name += &format!(",N{shape_letter}");
    }
    name
}

/// Writes a list such as `0,7-12`.
fn write_intervals(intervals: &[RangeInclusive<u32>]) -> String {
    intervals.iter().map(write_interval).join(",")
}

fn write_interval(interval: &RangeInclusive<u32>) -> String {
    if interval.start() == interval.end() {
        interval.start().to_string()
    } else {
        format!("{}-{}", interval.start(), interval.end())
    }
}

/// At range 1, the rule is a Life-like or Generations rule. It then becomes a table of sums, which has
/// faster kernels.
fn simplest(rule: RangeRule) -> Transition {
    let neighborhood = match rule.shape().half_widths() {
        [1, 1, 1] => Neighborhood::Moore,
        [0, 1, 0] => Neighborhood::VonNeumann,
        _ => return Transition::Range(rule),
    };
    let weights = weights_counting_live_cells(rule.states());
    let table =
        SumTable::from_fn(neighborhood, weights, |state, count, _outer| rule.next(state, count as u32));
    Transition::Sum(table)
}

/// The rule in words, as neither kind of rule file can hold it.
pub fn describe_range(name: &str, rule: &RangeRule) -> String {
    let states = rule.states();
    let neighbours = rule.shape().neighbour_count();
    let range = rule.shape().range();
    let born = describe_counts(rule.born());
    let survives = describe_counts(rule.survives());
    format!(
        "rule        {name}\n\
         states      {states}\n\
         neighbours  {neighbours}, up to {range} cells away, without the cell itself\n\
         born        {born}\n\
         survives    {survives}\n"
    )
}

fn describe_counts(intervals: &[RangeInclusive<u32>]) -> String {
    if intervals.is_empty() { "never".into() } else { format!("with {} live", write_intervals(intervals)) }
}
