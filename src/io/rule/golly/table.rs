//! The section `@TABLE`: settings, variables, and lines that give a cell, its neighbours and its next state.
//!
//! ```text
//! n_states:3
//! neighborhood:vonNeumann
//! symmetries:rotate4
//! var a={1,2}
//! 0,a,0,0,0,a
//! ```
//!
//! Here an empty cell with exactly one neighbour that isn't empty takes that neighbour's state.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use sim_model::Result;
use sim_model::transition::{CaseTable, MOST_STATES, Transition};
use sim_model::wording::{count, quoted};

use super::expand::build_diagram;
use super::line::TableLine;
use super::listing::{can_be_listed, list_cases};
use super::overlay::DiagramBudget;
use super::settings::{TableSettings, is_setting};
use crate::rule::simplify::simplest;
use crate::text::{Line, Text};

/// How many lines a table may stand for, through the values of its bound variables.
const MOST_BINDINGS: usize = 1 << 20;
/// The budget for a table that could also run as a list of cases: a fraction of a second. Older snapshot
/// folders know a rule by the form that it took, so a change here keeps some of them from resuming.
const QUICK: DiagramBudget = DiagramBudget { steps: 1 << 24, mib: 16 };
/// The budget for any other table: some seconds.
const THOROUGH: DiagramBudget = DiagramBudget { steps: 1 << 28, mib: 256 };
/// With up to this many states, each is one digit, and a line may leave out its commas.
const MOST_ONE_DIGIT_STATES: usize = 10;

const HOW_TO_SIMPLIFY: &str = "a variable that is used twice in a line has one value throughout, and each value \
                               makes a line of its own; give independent cells variables of their own, or use \
                               fewer states";

/// Compiles the `lines` that follow the section's `heading`.
pub fn compile<'a>(
    text: Text<'a>,
    heading: Line,
    lines: impl Iterator<Item = Line<'a>>,
    warnings: &mut Vec<String>,
) -> Result<Transition> {
    let mut lines = lines.peekable();
    let mut setting_lines = Vec::new();
    while let Some(line) = lines.next_if(|&line| is_setting(line)) {
        setting_lines.push(line);
    }
    let after_settings = match lines.peek() {
        Some(line) => line.at,
        None => heading.at,
    };
    let settings = TableSettings::parse(text, &setting_lines, after_settings)?;

    let mut reader = RuleTableReader::new(text, &settings);
    for line in lines {
        reader.read(line)?;
    }
    if let Some(at) = reader.first_surplus_item {
        let problem = "what follows the new state is ignored, here and on any later line";
        warnings.push(text.error(at, problem, "").to_string());
    }
    choose_transition(text, heading, &settings, &reader.lines)
}

/// A diagram if the budget allows one, as it steps faster, and else a list of cases. Even a short table can
/// have a vast diagram.
fn choose_transition(
    text: Text,
    heading: Line,
    settings: &TableSettings,
    lines: &[TableLine],
) -> Result<Transition> {
    let has_few_cases = can_be_listed(settings, lines);
    let budget = if has_few_cases { QUICK } else { THOROUGH };
    match build_diagram(settings, lines, budget) {
        Ok(diagram) => Ok(simplest(diagram)),
        Err(_) if has_few_cases => Ok(Transition::Cases(list_cases(settings, lines))),
        Err(too_large) => {
            let problem = format!(
                "the table expands too far: it has over {} cases, and their decision diagram can't be built \
                 within {} steps and {} MiB",
                CaseTable::MOST_CASES,
                budget.steps,
                budget.mib
            );
            Err(text.error(too_large.line_at.unwrap_or(heading.at), problem, HOW_TO_SIMPLIFY))
        }
    }
}

/// Reads the variables and the transitions that follow the settings.
struct RuleTableReader<'a> {
    text: Text<'a>,
    settings: &'a TableSettings,
    /// The states of each variable, in the order given, without repeats.
    variables: HashMap<&'a [u8], Rc<[u8]>>,
    /// The transitions so far.
    lines: Vec<TableLine>,
    /// How many bindings those lines have together.
    bindings: usize,
    /// The byte at which a line first had an item too many.
    first_surplus_item: Option<usize>,
}

impl<'a> RuleTableReader<'a> {
    fn new(text: Text<'a>, settings: &'a TableSettings) -> RuleTableReader<'a> {
        RuleTableReader {
            text,
            settings,
            variables: HashMap::new(),
            lines: Vec::new(),
            bindings: 0,
            first_surplus_item: None,
        }
    }

    fn read(&mut self, line: Line<'a>) -> Result<()> {
        // A gap must follow `var`, as a transition may start with a variable called `variant`.
        if let Some(definition) = line.strip("var")
            && definition.at > line.at + "var".len()
        {
            return self.read_variable(definition);
        }
        if is_setting(line) {
            let remedy = "give it once, at the table's start";
            return Err(self.text.error(line.at, "this setting comes too late", remedy));
        }
        self.read_transition(line)
    }

    /// Reads what follows `var`, such as `a={0,1,b}`.
    fn read_variable(&mut self, definition: Line<'a>) -> Result<()> {
        let mut words = definition.words(|byte| b"={}, \t".contains(byte));
        let name = words.next();
        let mut members = Vec::new();
        let mut is_member = [false; MOST_STATES];
        for word in words {
            for &state in self.states_of(word)?.iter() {
                if !is_member[usize::from(state)] {
                    is_member[usize::from(state)] = true;
                    members.push(state);
                }
            }
        }
        match name {
            Some(name) if !members.is_empty() => {
                self.variables.insert(name.bytes, members.into());
                Ok(())
            }
            _ => Err(self.text.error(
                definition.at,
                "this variable has no states",
                "write it as var a={0,1,2}",
            )),
        }
    }

    fn read_transition(&mut self, line: Line<'a>) -> Result<()> {
        let words = self.split_into_items(line)?;
        let mut items = Vec::with_capacity(words.len());
        for &word in &words {
            items.push(self.states_of(word)?);
        }
        let bound_variables = self.find_bound_variables(&words, &items)?;
        let table_line = TableLine { at: line.at, items, bound_variables };

        self.bindings += table_line.binding_count();
        if self.bindings > MOST_BINDINGS {
            let problem = format!(
                "here the table expands to {} lines, over the limit of {MOST_BINDINGS}",
                self.bindings
            );
            return Err(self.text.error(line.at, problem, HOW_TO_SIMPLIFY));
        }
        self.lines.push(table_line);
        Ok(())
    }

    /// The words for the centre, for each neighbour, and for the new state.
    fn split_into_items(&mut self, line: Line<'a>) -> Result<Vec<Line<'a>>> {
        let neighborhood = self.settings.neighborhood;
        let neighbours = neighborhood.ring.len();
        let wanted = neighbours + 2;
        // One item more than is wanted shows whether the line has too many.
        let mut words: Vec<Line> = line.words(|byte| b", \t".contains(byte)).take(wanted + 1).collect();
        if words.len() < wanted
            && let Some(&first) = words.first()
            && self.is_written_without_commas(first)
        {
            let digits = first.bytes.len().min(wanted + 1);
            words = (0..digits).map(|place| first.after(place).before(1)).collect();
        }

        if words.len() < wanted {
            let problem = format!("this line has {}, and needs {wanted}", count(words.len(), "item"));
            let remedy = format!(
                "with {}, a line has the cell, its {neighbours} neighbours and its new state",
                neighborhood.name
            );
            return Err(self.text.error(line.at, problem, remedy));
        }
        if words.len() > wanted && self.first_surplus_item.is_none() {
            self.first_surplus_item = Some(words[wanted].at);
        }
        words.truncate(wanted);
        Ok(words)
    }

    /// Whether `word` is several states in a row, such as `010001`.
    fn is_written_without_commas(&self, word: Line) -> bool {
        self.settings.states <= MOST_ONE_DIGIT_STATES && word.bytes.len() > 1 && is_all_digits(word)
    }

    /// The states that a number or a variable stands for.
    fn states_of(&self, word: Line) -> Result<Rc<[u8]>> {
        let states = self.settings.states;
        if let Some(members) = self.variables.get(word.bytes) {
            return Ok(Rc::clone(members));
        }
        if let Some(state) = word.parse::<u8>()
            && usize::from(state) < states
        {
            return Ok(Rc::new([state]));
        }
        let shown = quoted(word.bytes);
        if is_all_digits(word) {
            let remedy = format!("with n_states:{states}, the states are 0 to {}", states - 1);
            Err(self.text.error(word.at, format!("there is no state {shown}"), remedy))
        } else {
            let remedy = "define it above this line, as in var a={0,1,2}";
            Err(self.text.error(word.at, format!("unknown variable {shown}"), remedy))
        }
    }

    /// The places of each variable that stands twice or more among the `words`, whose states are `items`.
    fn find_bound_variables(&self, words: &[Line], items: &[Rc<[u8]>]) -> Result<Vec<Vec<usize>>> {
        // The map is sorted because, in Golly, the variable that is first in ASCII order changes fastest.
        let mut places_by_name: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
        for (place, word) in words.iter().enumerate() {
            if items[place].len() > 1 {
                places_by_name.entry(word.bytes).or_default().push(place);
            }
        }
        let new_state = words[words.len() - 1];
        if let Some(places) = places_by_name.get(new_state.bytes)
            && places.len() == 1
        {
            let problem = format!("{} could be any of its states", quoted(new_state.bytes));
            let remedy = "the new state is a number, or a variable that the line has used before";
            return Err(self.text.error(new_state.at, problem, remedy));
        }
        Ok(places_by_name.into_values().filter(|places| places.len() > 1).collect())
    }
}

fn is_all_digits(word: Line) -> bool {
    word.bytes.iter().all(u8::is_ascii_digit)
}
