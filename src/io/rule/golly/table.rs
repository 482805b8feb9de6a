//! `@TABLE`: settings, variables, and lines that give a cell, its neighbours and its next state.

use std::collections::{BTreeMap, HashMap};
use std::iter::Peekable;
use std::rc::Rc;

use sim_model::Result;
use sim_model::transition::{CaseTable, Transition};
use sim_model::wording::{count, either, quoted};

use super::expand::diagram;
use super::line::TableLine;
use super::listing::list_cases;
use super::partial::Budget;
use super::symmetry::{LAYOUTS, Layout, Symmetry};
use crate::rule::simplify::simplest;
use crate::text::{Line, Text};

/// How many lines a table may stand for, through the values of its repeated variables.
const MOST_BINDINGS: usize = 1 << 20;
/// For the diagram of a table that could run as a list of cases: a fraction of a second. Snapshot folders
/// know a rule by the form that it took, so a change here keeps some of them from resuming.
const QUICK: Budget = Budget { steps: 1 << 24, mib: 16 };
/// For that of any other table: some seconds.
const THOROUGH: Budget = Budget { steps: 1 << 28, mib: 256 };
const SETTINGS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];
const SIMPLIFY: &str = "a variable that is used twice in a line has one value throughout, and each value makes a \
                        line of its own; give independent cells variables of their own, or use fewer states";

pub fn compile<'a>(
    text: Text<'a>,
    heading: Line,
    lines: impl Iterator<Item = Line<'a>>,
    warnings: &mut Vec<String>,
) -> Result<Transition> {
    let mut lines = lines.peekable();
    let (states, layout, symmetry) = read_settings(text, heading, &mut lines)?;
    let (variables, parsed) = Default::default();
    let mut table =
        Table { text, states, layout, variables, lines: parsed, bindings: 0, first_surplus: None };
    for line in lines {
        match line.strip("var") {
            Some(rest) if rest.at > line.at + "var".len() => table.define(rest)?,
            _ if setting(line).is_some() => {
                return Err(text.error(
                    line.at,
                    "this setting comes too late",
                    "give it once, at the table's start",
                ));
            }
            _ => table.add(line)?,
        }
    }
    let surplus = "what follows the new state is ignored, here and on any later line";
    warnings.extend(table.first_surplus.map(|at| text.error(at, surplus, "").to_string()));

    // A diagram steps faster, but a short table can have a vast one.
    let cases = list_cases(states, layout.ring, symmetry, &table.lines);
    let budget = if cases.is_some() { QUICK } else { THOROUGH };
    match (diagram(states, layout.ring, symmetry, &table.lines, budget), cases) {
        (Ok(diagram), _) => Ok(simplest(diagram)),
        (Err(_), Some(cases)) => Ok(Transition::Cases(cases)),
        (Err(line), None) => {
            let problem = format!(
                "the table expands too far: it has over {} cases, and their decision diagram can't be built \
                 within {} steps and {} MiB",
                CaseTable::MOST_CASES,
                budget.steps,
                budget.mib
            );
            Err(text.error(line.map_or(heading.at, |line| line.at), problem, SIMPLIFY))
        }
    }
}

/// Which of [`SETTINGS`] the line gives, and its value.
fn setting(line: Line) -> Option<(usize, Line)> {
    SETTINGS.iter().enumerate().find_map(|(which, key)| Some((which, line.strip(key)?.strip(":")?)))
}

fn read_settings<'a>(
    text: Text,
    heading: Line,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
) -> Result<(usize, &'static Layout, Symmetry)> {
    let mut values = [None; 3];
    while let Some((which, value)) = lines.peek().copied().and_then(setting) {
        values[which] = Some(value);
        lines.next();
    }
    let [Some(states), Some(layout), Some(symmetry)] = values else {
        let missing = SETTINGS.iter().zip(values).filter(|(_, value)| value.is_none());
        let problem = format!("no {} has been given", either(missing.map(|(key, _)| format!("`{key}:`"))));
        let remedy =
            "a table starts with three lines such as n_states:4, neighborhood:Moore and symmetries:none";
        return Err(text.error(lines.peek().map_or(heading.at, |line| line.at), problem, remedy));
    };
    let fault = |value: Line, key: &str, allowed: String| {
        text.error(value.at, format!("{key} can't be {}", quoted(value.bytes)), allowed)
    };
    let is = |value: Line, name: &str| value.bytes.eq_ignore_ascii_case(name.as_bytes());
    let Some(states) = states.parse().filter(|states| (2..=256).contains(states)) else {
        return Err(fault(states, "n_states", "it is from 2 to 256".into()));
    };
    let Some(layout) = LAYOUTS.iter().find(|known| is(layout, known.name)) else {
        return Err(fault(
            layout,
            "the neighborhood",
            format!("use {}", either(LAYOUTS.map(|known| known.name))),
        ));
    };
    let Some((_, symmetry)) = layout.symmetries().find(|known| is(symmetry, known.0)) else {
        let known = either(layout.symmetries().map(|known| known.0));
        return Err(fault(symmetry, "the symmetries", format!("with {}, use {known}", layout.name)));
    };
    Ok((states, layout, symmetry))
}

struct Table<'a> {
    text: Text<'a>,
    states: usize,
    layout: &'static Layout,
    /// The states of each, in the order given, without repeats.
    variables: HashMap<&'a [u8], Rc<[u8]>>,
    lines: Vec<TableLine>,
    bindings: usize,
    first_surplus: Option<usize>,
}

impl<'a> Table<'a> {
    /// `line` is what follows `var`: `a={0,1,b}`.
    fn define(&mut self, line: Line<'a>) -> Result<()> {
        let mut words = line.words(|byte| b"={}, \t".contains(byte));
        let name = words.next();
        let (mut members, mut is_member) = (Vec::new(), [false; 256]);
        for word in words {
            let is_new = |&state: &u8| !std::mem::replace(&mut is_member[usize::from(state)], true);
            members.extend(self.states_of(word)?.iter().copied().filter(is_new));
        }
        match name {
            Some(name) if !members.is_empty() => self.variables.insert(name.bytes, members.into()),
            _ => {
                return Err(self.text.error(
                    line.at,
                    "this variable has no states",
                    "write it as var a={0,1,2}",
                ));
            }
        };
        Ok(())
    }

    /// The states that a number or a variable stands for.
    fn states_of(&self, word: Line) -> Result<Rc<[u8]>> {
        let shown = || quoted(word.bytes);
        match (self.variables.get(word.bytes), word.parse::<u8>()) {
            (Some(members), _) => Ok(members.clone()),
            (_, Some(state)) if usize::from(state) < self.states => Ok([state].into()),
            _ if word.bytes.iter().all(u8::is_ascii_digit) => {
                let remedy =
                    format!("with n_states:{}, the states are 0 to {}", self.states, self.states - 1);
                Err(self.text.error(word.at, format!("there is no state {}", shown()), remedy))
            }
            _ => {
                let remedy = "define it above this line, as in var a={0,1,2}";
                Err(self.text.error(word.at, format!("unknown variable {}", shown()), remedy))
            }
        }
    }

    /// The centre, the neighbours and the new state.
    fn items(&mut self, line: Line<'a>) -> Result<Vec<Line<'a>>> {
        let wanted = self.layout.ring.len() + 2;
        let mut items: Vec<Line> = line.words(|byte| b", \t".contains(byte)).take(wanted + 1).collect();
        if let Some(&digits) = items.first()
            && self.states <= 10
            && items.len() < wanted
            && digits.bytes.len() > 1
            && digits.bytes.iter().all(u8::is_ascii_digit)
        {
            let digit = |at| Line { at: digits.at + at, bytes: &digits.bytes[at..=at] };
            items = (0..digits.bytes.len().min(wanted + 1)).map(digit).collect();
        }
        if items.len() < wanted {
            let (name, neighbours) = (self.layout.name, self.layout.ring.len());
            let remedy =
                format!("with {name}, a line has the cell, its {neighbours} neighbours and its new state");
            let problem = format!("this line has {}, and needs {wanted}", count(items.len(), "item"));
            return Err(self.text.error(line.at, problem, remedy));
        }
        self.first_surplus = self.first_surplus.or(items.get(wanted).map(|surplus| surplus.at));
        items.truncate(wanted);
        Ok(items)
    }

    fn add(&mut self, line: Line<'a>) -> Result<()> {
        let items = self.items(line)?;
        let sets = items.iter().map(|&item| self.states_of(item)).collect::<Result<Vec<_>>>()?;
        let last = items.len() - 1;

        // A variable that is used twice is *bound*: it has one value throughout the line.
        let mut bound: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
        for (place, item) in items.iter().enumerate().filter(|&(place, _)| sets[place].len() > 1) {
            bound.entry(item.bytes).or_default().push(place);
        }
        if bound.get(items[last].bytes).is_some_and(|places| places.len() == 1) {
            let remedy = "the new state is a number, or a variable that the line has used before";
            let problem = format!("{} could be any of its states", quoted(items[last].bytes));
            return Err(self.text.error(items[last].at, problem, remedy));
        }
        // As in Golly, the variable that is first in ASCII order changes fastest.
        let bound = bound.into_values().filter(|places| places.len() > 1).collect();
        let parsed = TableLine { at: line.at, sets, bound };
        self.bindings += parsed.binding_count();
        if self.bindings > MOST_BINDINGS {
            let problem = format!(
                "here the table expands to {} lines, over the limit of {MOST_BINDINGS}",
                self.bindings
            );
            return Err(self.text.error(line.at, problem, SIMPLIFY));
        }
        self.lines.push(parsed);
        Ok(())
    }
}
