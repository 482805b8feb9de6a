//! Rules that count the live cells within a range: Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`, or
//! `5,34,45,34,58`) and HROT (`R3,C2,S0,7-12,B8,20-27`).

use std::convert::Infallible;
use std::ops::RangeInclusive;

use sim_model::transition::{Neighborhood, RangeRule, RangeShape, SumTable, Transition};
use sim_model::wording::quoted;

use crate::rule::definition::Rule;

const FORM: &str = "a Larger than Life rule is written as R5,C0,M1,S34..58,B34..45,NM, \
                    and an HROT rule as R3,C2,S0,7-12,B8,20-27";

type Runs = Vec<RangeInclusive<u32>>;

pub fn parse(text: &str) -> Option<Result<Rule, String>> {
    let text = text.to_ascii_uppercase();
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    let range = fields[0].strip_prefix('R').unwrap_or(fields[0]);
    if fields.len() < 2 || range.is_empty() || !range.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(match fields[..] {
        [first, b_low, b_high, s_low, s_high] if first == range => {
            let (survives, born) = (format!("S{s_low}..{s_high}"), format!("B{b_low}..{b_high}"));
            rule(&[&format!("R{range}"), "C0", "M1", &survives, &born])
        }
        _ => rule(&fields),
    })
}

fn rule(fields: &[&str]) -> Result<Rule, String> {
    let mut fields = fields.iter().copied().peekable();
    // What follows `letter`, and the further items of its list.
    let mut field = |letter: char| {
        let mut items = vec![&fields.next_if(|field| field.starts_with(letter))?[1..]];
        while let Some(item) = fields.next_if(|field| field.starts_with(|first: char| first.is_ascii_digit()))
        {
            items.push(item);
        }
        Some(items.join(","))
    };
    let [Some(range), Some(states), middle, Some(survives), Some(born), shape] =
        ['R', 'C', 'M', 'S', 'B', 'N'].map(&mut field)
    else {
        return Err(FORM.into());
    };
    let letter = shape.as_deref().unwrap_or("M");
    let shape = parse_shape(range.parse().unwrap_or(0), letter)?;
    if fields.next().is_some() {
        return Err(FORM.into());
    }
    let states = match states.parse() {
        Ok(states @ 0..=256usize) => states.max(2),
        _ => return Err("the number of states (C) is 256 at most".into()),
    };
    let counts_centre = match middle.as_deref() {
        None | Some("0") => false,
        Some("1") => true,
        Some(_) => return Err("M is 1 if a cell counts itself, and else 0".into()),
    };
    let most = shape.cells() - u32::from(!counts_centre);
    let (survives, born) = (parse_runs(&survives, most)?, parse_runs(&born, most)?);
    let range = shape.range();
    let rule = RangeRule::new(shape, states, counts_centre, &born, &survives);
    let name = match (middle, &survives[..], &born[..]) {
        (Some(middle), [survives], [born]) => {
            let states = if states == 2 { 0 } else { states };
            let [survives, born] = [survives, born].map(|run| format!("{}..{}", run.start(), run.end()));
            format!("R{range},C{states},M{middle},S{survives},B{born},N{letter}")
        }
        _ => {
            let shape = if letter == "M" { String::new() } else { format!(",N{letter}") };
            format!("R{range},C{states},S{},B{}{shape}", spell(rule.survives()), spell(rule.born()))
        }
    };
    Ok(Rule::new(name, simplest(rule)))
}

fn parse_shape(range: usize, letter: &str) -> Result<RangeShape, String> {
    let holds: fn(isize, isize, isize) -> bool = match letter {
        "M" => |_, _, _| true,
        "N" => |r, y, x| x.abs() + y.abs() <= r,
        "C" => |r, y, x| x * x + y * y <= r * r + r,
        "2" => |r, y, x| x * x + y * y <= r * r,
        "+" => |_, y, x| x == 0 || y == 0,
        _ => {
            let known = "NM (Moore), NN (von Neumann), NC (circular), N2 (Euclidean) or N+ (cross)";
            return Err(match unsupported_shape(letter) {
                Some(name) => format!("the {name} neighbourhood is not supported, only {known}"),
                None => format!("the neighbourhood is {known}"),
            });
        }
    };
    RangeShape::new(range, |y, x| holds(range as isize, y, x))
        .ok_or_else(|| format!("the range is from 1 to {}", RangeShape::LARGEST_RANGE))
}

fn unsupported_shape(letter: &str) -> Option<&'static str> {
    Some(match letter.chars().next()? {
        'X' => "saltire",
        '*' => "star",
        '#' => "hash",
        'B' => "checkerboard",
        'D' => "aligned checkerboard",
        'H' => "hexagonal",
        'A' => "asterisk",
        '3' => "tripod",
        'L' => "triangular",
        'G' => "Gaussian",
        '@' => "custom",
        'W' => "weighted",
        _ => return None,
    })
}

/// Counts and ranges of counts, such as `0,7-12` or `34..58`.
fn parse_runs(list: &str, most: u32) -> Result<Runs, String> {
    let run = |item: &str| {
        let (low, high) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let shown = quoted(item.as_bytes());
        match (low.parse::<u32>(), high.parse::<u32>()) {
            (Ok(low), Ok(high)) if low > high => Err(format!("{shown} runs backwards")),
            (Ok(_), Ok(high)) if high > most => {
                Err(format!("{most} cells are counted, so {high} can't occur"))
            }
            (Ok(low), Ok(high)) => Ok(low..=high),
            _ => Err(format!("{shown} is no count, or range of counts such as 34..58")),
        }
    };
    list.split_terminator(',').map(run).collect()
}

fn spell(runs: &[RangeInclusive<u32>]) -> String {
    let spell = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}-{high}"),
    };
    runs.iter().map(spell).collect::<Vec<_>>().join(",")
}

/// At range 1 it is a Life-like or Generations rule, which has faster kernels.
fn simplest(rule: RangeRule) -> Transition {
    let window = match rule.shape().half_widths() {
        [1, 1, 1] => Neighborhood::Moore,
        [0, 1, 0] => Neighborhood::VonNeumann,
        _ => return Transition::Range(rule),
    };
    let weights = (0..rule.states()).map(|state| i8::from(state == 1)).collect();
    let Ok(table) = SumTable::build(window, weights, |state, count, _| {
        Ok::<_, Infallible>(rule.next(state, count as u32))
    });
    Transition::Sum(table)
}

/// The rule in words, as neither kind of rule file can hold it.
pub fn describe_range(name: &str, rule: &RangeRule) -> String {
    let counts =
        |runs: &[_]| if runs.is_empty() { "never".into() } else { format!("with {} live", spell(runs)) };
    format!(
        "rule        {name}\nstates      {}\nneighbours  {}, up to {} cells away, without the cell itself\n\
         born        {}\nsurvives    {}\n",
        rule.states(),
        rule.shape().cells() - 1,
        rule.shape().range(),
        counts(rule.born()),
        counts(rule.survives())
    )
}
