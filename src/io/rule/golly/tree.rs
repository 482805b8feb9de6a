//! `@TREE`: a decision diagram, node by node. Each line has a node's level, and a child for each state.

use sim_model::Result;
use sim_model::transition::{Cell, Diagram};
use sim_model::wording::{count, quoted};

use crate::text::{Line, Text};

const REMAKE: &str = "a tree is written by a program; make it again, or fetch it again";

pub fn compile<'a>(text: Text, heading: Line, lines: impl Iterator<Item = Line<'a>>) -> Result<Diagram> {
    let mut lines = lines.peekable();
    let mut settings = [("num_states", None), ("num_neighbors", None), ("num_nodes", None)];
    while let Some(line) = lines.next_if(|line| !line.bytes[0].is_ascii_digit()) {
        let found = settings.iter_mut().find_map(|(key, value)| Some((value, line.strip(key)?.strip("=")?)));
        let Some((setting, value)) = found else {
            let remedy = "a tree starts with num_states=, num_neighbors= and num_nodes=";
            return Err(text.error(line.at, format!("unknown setting {}", quoted(line.bytes)), remedy));
        };
        *setting = Some(value);
    }
    let setting = |which: usize, is_allowed: fn(&usize) -> bool, allowed: &str| {
        let (key, value) = settings[which];
        let value = value.ok_or_else(|| text.error(heading.at, format!("the tree has no {key}="), REMAKE))?;
        let problem = || format!("{key} can't be {}", quoted(value.bytes));
        value
            .parse()
            .filter(is_allowed)
            .ok_or_else(|| text.error(value.at, problem(), format!("it is {allowed}")))
    };
    let states = setting(0, |states| (2..=256).contains(states), "from 2 to 256")?;
    let neighbours = setting(1, |neighbours| [4, 8].contains(neighbours), "4 or 8")?;
    let nodes = setting(2, |&nodes| nodes > 0, "the number of lines that follow")?;

    let (mut levels, mut children, mut last) = (Vec::new(), Vec::new(), heading);
    for line in lines {
        levels.push(read_node(text, line, states, neighbours + 1, &levels, &mut children)?);
        last = line;
    }
    if levels.len() != nodes {
        let problem = format!("the tree has {}, and num_nodes says {nodes}", count(levels.len(), "node"));
        return Err(text.error(last.at, problem, REMAKE));
    }
    if levels[nodes - 1] != neighbours + 1 {
        return Err(text.error(
            last.at,
            format!("the last node is the root, and needs level {}", neighbours + 1),
            REMAKE,
        ));
    }
    // A tree of four neighbours skips the corners, which come first.
    let read = |&node: &u32, cell: Cell, state: u8| match cell as usize >= 8 - neighbours {
        true => children[node as usize * states + usize::from(state)],
        false => node,
    };
    Diagram::from_automaton(states, nodes as u32 - 1, read, |&next| next as u8)
        .map_err(|error| text.error(heading.at, error, "use fewer states"))
}

/// Adds the node's children, and returns its level. `levels` are those of the earlier nodes.
fn read_node(
    text: Text,
    line: Line,
    states: usize,
    top: usize,
    levels: &[usize],
    children: &mut Vec<u32>,
) -> Result<usize> {
    let words: Vec<Line> = line.words(u8::is_ascii_whitespace).collect();
    if words.len() != 1 + states {
        let problem =
            format!("a node has a level and {states} entries, and this has {}", count(words.len(), "item"));
        return Err(text.error(line.at, problem, REMAKE));
    }
    let fault = |word: Line, wanted: String| {
        text.error(word.at, format!("{} is not {wanted}", quoted(word.bytes)), REMAKE)
    };
    let level = words[0].parse().filter(|level| (1..=top).contains(level));
    let level = level.ok_or_else(|| fault(words[0], format!("a level from 1 to {top}")))?;
    for &word in &words[1..] {
        children.push(match word.parse::<u32>() {
            Some(state) if level == 1 && (state as usize) < states => state,
            _ if level == 1 => return Err(fault(word, format!("a state from 0 to {}", states - 1))),
            Some(node) if levels.get(node as usize) == Some(&(level - 1)) => node,
            _ => return Err(fault(word, format!("an earlier node of level {}", level - 1))),
        });
    }
    Ok(level)
}

pub fn write(diagram: &Diagram) -> String {
    let (states, mut lines) = (diagram.states(), Vec::new());
    let mut first_child = 0;
    for (level, cell) in (1..).zip(Cell::ORDER.into_iter().rev()) {
        let first_node = lines.len();
        for children in diagram.level(cell).chunks(states) {
            let children: String =
                children.iter().map(|&child| format!(" {}", first_child + child as usize)).collect();
            lines.push(format!("{level}{children}\n"));
        }
        first_child = first_node;
    }
    format!("num_states={states}\nnum_neighbors=8\nnum_nodes={}\n{}", lines.len(), lines.concat())
}
