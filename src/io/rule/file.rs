//! Rule files: TOML in, a table out, and every mistake shown at its place.

use std::path::Path;

use serde::Deserialize;
use sim_model::transition::{Neighborhood, SumTable, Transition};
use sim_model::wording::{either, path_name, printable, quoted};
use sim_model::{Error, Result, Topology, refuse};
use toml::Spanned;

use super::condition::{Condition, Fault};
use super::definition::{Origin, Rule, is_symbol, reachable};
use super::source;
use crate::text::Text;

const LARGEST_FILE_MIB: u64 = 1;
const LARGEST_TABLE: usize = 1 << 24;
/// Values evaluated to fill one table: some seconds' work.
const MOST_WORK: usize = 1 << 29;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleEntry {
    name: Option<String>,
    description: Option<String>,
    #[serde(default)]
    #[serde(deserialize_with = "dead_or_wrap")]
    edges: Topology,
    neighbors: Option<Spanned<Neighbors>>,
    states: Spanned<Vec<StateEntry>>,
}

/// A rule file may name only these two topologies.
fn dead_or_wrap<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Topology, D::Error> {
    match String::deserialize(deserializer)?.as_str() {
        "dead" => Ok(Topology::Dead),
        "wrap" => Ok(Topology::Wrap),
        other => Err(serde::de::Error::unknown_variant(other, &["dead", "wrap"])),
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Neighbors {
    Moore,
    VonNeumann,
    Hexagonal,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StateEntry {
    symbol: Spanned<String>,
    weight: Spanned<i64>,
    /// For whoever reads the file.
    #[serde(rename = "name")]
    _name: Option<String>,
    color: Option<Spanned<String>>,
    #[serde(default)]
    next: Vec<ChangeEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChangeEntry {
    when: Spanned<String>,
    to: Spanned<String>,
}

struct Change<'a> {
    when: &'a Spanned<String>,
    condition: Condition,
    to: u8,
    decides: bool,
}

pub fn load(path: &Path) -> Result<Rule> {
    let mut bytes = source::read(path, LARGEST_FILE_MIB)?;
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let rule = compile(Text { name: &path_name(path), bytes: &bytes }, &stem)?;
    Ok(Rule { file: Some(path.into()), ..rule })
}

pub fn compile(text: Text, default_name: &str) -> Result<Rule> {
    const EXAMPLE: &str = "`sim rules ox` prints a rule file to start from";
    let source = str::from_utf8(text.bytes)
        .map_err(|error| text.error(error.valid_up_to(), "this is not UTF-8", "save the file as UTF-8"))?;
    let entry: RuleEntry = toml::from_str(source).map_err(|error| {
        text.error(error.span().map_or(0, |span| span.start), printable(error.message()), EXAMPLE)
    })?;
    let states = entry.states.get_ref();
    if states.is_empty() {
        return Err(text.error(entry.states.span().start, "the rule has no states", EXAMPLE));
    }
    let (symbols, weights) = (symbols(text, states)?, weights(text, states)?);
    let mut changes =
        states.iter().map(|state| changes(text, state, &symbols)).collect::<Result<Vec<_>>>()?;
    let window = window(text, &entry, changes.iter().flatten().any(|change| change.condition.uses_outer))?;
    let table = fill_table(text, window, weights, &mut changes)?;
    let mut warnings = Vec::new();
    for (changes, &symbol) in changes.iter().zip(&symbols) {
        for change in changes.iter().filter(|change| !change.decides) {
            let when = quoted(change.when.get_ref().as_bytes());
            warnings.push(format!("for `{}`, {when} can never decide: it is never true, or an earlier condition always is first", char::from(symbol)));
        }
    }
    let color = |state: &StateEntry| state.color.as_ref().map(|color| parse_color(text, color)).transpose();
    Ok(Rule {
        name: printable(entry.name.as_deref().unwrap_or(default_name)),
        description: printable(entry.description.as_deref().unwrap_or_default()),
        edges: entry.edges,
        transition: Transition::Sum(table),
        colors: states.iter().map(color).collect::<Result<_>>()?,
        symbols: Some(symbols),
        origin: Origin::Toml(source.to_owned()),
        file: None,
        warnings,
    })
}

fn symbols(text: Text, states: &[StateEntry]) -> Result<Vec<u8>> {
    let mut symbols = Vec::new();
    for StateEntry { symbol, .. } in states {
        let (at, found) = (symbol.span().start, symbol.get_ref().as_bytes());
        match *found {
            [byte] if symbols.contains(&byte) => {
                return Err(text.error(
                    at,
                    format!("two states have the symbol {}", quoted(found)),
                    "give each state its own",
                ));
            }
            [byte] if is_symbol(byte) => symbols.push(byte),
            _ => {
                let remedy = "a symbol is one ASCII letter, digit or sign, other than a comma or a semicolon";
                return Err(text.error(at, format!("{} can't be a symbol", quoted(found)), remedy));
            }
        }
    }
    Ok(symbols)
}

fn weights(text: Text, states: &[StateEntry]) -> Result<Vec<i8>> {
    let weight = |(number, StateEntry { weight, .. }): (usize, &StateEntry)| match (number, *weight.get_ref())
    {
        (_, 0) => Ok(0),
        (0, found) => Err(text.error(
            weight.span().start,
            format!("the first state has weight {found}"),
            "it is the background, and must weigh 0",
        )),
        (_, found @ -127..=127) => Ok(found as i8),
        (_, found) => Err(text.error(
            weight.span().start,
            format!("the weight {found} is out of range"),
            "weights lie within -127 and 127",
        )),
    };
    states.iter().enumerate().map(weight).collect()
}

fn parse_color(text: Text, color: &Spanned<String>) -> Result<[u8; 3]> {
    let digits = color
        .get_ref()
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
        Some([_, rgb @ ..]) => Ok(rgb),
        None => Err(text.error(
            color.span().start,
            format!("{} is not a colour", quoted(color.get_ref().as_bytes())),
            "write it as \"#e65a00\"",
        )),
    }
}

fn changes<'a>(text: Text, state: &'a StateEntry, symbols: &[u8]) -> Result<Vec<Change<'a>>> {
    let change = |ChangeEntry { when, to }: &'a ChangeEntry| {
        let condition = Condition::parse(when.get_ref()).map_err(|fault| place_fault(text, when, fault))?;
        let Some(to) = symbols.iter().position(|&symbol| [symbol] == to.get_ref().as_bytes()) else {
            let known = either(symbols.iter().map(|&symbol| quoted(&[symbol])));
            return Err(text.error(
                to.span().start,
                format!("no state has the symbol {}", quoted(to.get_ref().as_bytes())),
                format!("use {known}"),
            ));
        };
        Ok(Change { when, condition, to: to as u8, decides: false })
    };
    state.next.iter().map(change).collect()
}

fn place_fault(text: Text, when: &Spanned<String>, fault: Fault) -> Error {
    // With escapes in the string its bytes aren't the file's, and the mark goes at its start.
    let inside = memchr::memmem::find(&text.bytes[when.span()], when.get_ref().as_bytes());
    text.error(when.span().start + inside.map_or(0, |start| start + fault.at), fault.problem, fault.remedy)
}

fn window(text: Text, entry: &RuleEntry, uses_outer: bool) -> Result<Neighborhood> {
    match (
        entry.neighbors.as_ref().map(|neighbors| (*neighbors.get_ref(), neighbors.span().start)),
        uses_outer,
    ) {
        (None | Some((Neighbors::Moore, _)), true) => Ok(Neighborhood::FiveByFive),
        (None | Some((Neighbors::Moore, _)), false) => Ok(Neighborhood::Moore),
        (Some((_, at)), true) => {
            Err(text.error(at, "`outer` goes only with the usual 8 neighbours", "remove this line"))
        }
        (Some((Neighbors::VonNeumann, _)), false) => Ok(Neighborhood::VonNeumann),
        (Some((Neighbors::Hexagonal, _)), false) => Ok(Neighborhood::Hexagonal),
    }
}

fn fill_table(
    text: Text,
    window: Neighborhood,
    weights: Vec<i8>,
    changes: &mut [Vec<Change>],
) -> Result<SumTable> {
    let entries = SumTable::entries(window, &weights);
    if entries > LARGEST_TABLE {
        refuse!("{}: its table would have {entries} entries, over the limit of 2^24",
            text.name; help: "use smaller weights or fewer states");
    }
    let work =
        entries / weights.len() * changes.iter().flatten().map(|change| change.condition.size).sum::<usize>();
    if work > MOST_WORK {
        refuse!("{}: filling its table would evaluate {work} values, over the limit of 2^29",
            text.name; help: "use smaller weights or shorter conditions");
    }
    let sums = reachable(&weights, window.inner_cells());
    let outers = reachable(&weights, window.outer_cells());
    SumTable::build(window, weights, |state, sum, outer| {
        let can_occur = || sums.contains(&sum) && outers.contains(&outer);
        for change in &mut changes[usize::from(state)] {
            match change.condition.holds(sum, outer) {
                Ok(true) => {
                    change.decides = change.decides || can_occur();
                    return Ok(change.to);
                }
                Err(fault) if can_occur() => {
                    let outer = if change.condition.uses_outer {
                        format!(" and outer is {outer}")
                    } else {
                        String::new()
                    };
                    let problem = format!("{} when sum is {sum}{outer}", fault.problem);
                    return Err(place_fault(text, change.when, Fault { problem, ..fault }));
                }
                Ok(false) | Err(_) => {}
            }
        }
        Ok(state)
    })
}

/// For each state of a file that compiles, its conditions and the states that they lead to.
pub fn conditions(source: &str) -> Vec<Vec<(String, u8)>> {
    let states = toml::from_str::<RuleEntry>(source).expect("it has been compiled").states.into_inner();
    let change = |ChangeEntry { when, to }: &ChangeEntry| {
        let to = states.iter().position(|state| state.symbol == *to).expect("it has been compiled");
        (when.get_ref().clone(), to as u8)
    };
    states.iter().map(|state| state.next.iter().map(change).collect()).collect()
}
