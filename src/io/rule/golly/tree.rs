//! The section `@TREE`: a decision diagram, written node by node.
//!
//! After three settings, each line is a node: its level, and then a child for each state. A child is the
//! number of an earlier line, counting from 0. Golly counts levels from the bottom: level 1 asks for the
//! centre, and its children are next states. The last line is the root.

use std::collections::HashMap;

use itertools::Itertools;
use sim_model::transition::{Cell, Diagram, DiagramTooLarge, MOST_STATES, NodeId};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result};

use crate::text::{Line, Text};

const KEYS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];
const MAKE_IT_AGAIN: &str = "a tree is written by a program; make it again, or fetch it again";

/// Compiles the `lines` that follow the section's `heading`.
pub fn compile<'a>(text: Text, heading: Line, lines: impl Iterator<Item = Line<'a>>) -> Result<Diagram> {
    let mut lines = lines.peekable();
    let mut values = HashMap::new();
    while let Some(line) = lines.next_if(|line| !line.bytes[0].is_ascii_digit()) {
        let (key, value) = split_setting(text, line)?;
        values.insert(key, value);
    }
    let settings = TreeSettings::parse(text, heading, &values)?;

    let mut tree = RuleTree { text, settings, levels: Vec::new(), children: Vec::new() };
    let mut last_line = heading;
    for line in lines {
        tree.read_node(line)?;
        last_line = line;
    }
    tree.check_is_complete(last_line)?;
    tree.to_diagram().map_err(|error| text.error(heading.at, error, "use fewer states"))
}

/// Splits a line such as `num_states=3` into its key and its value.
fn split_setting<'a>(text: Text, line: Line<'a>) -> Result<(&'static str, Line<'a>)> {
    for key in KEYS {
        if let Some(after_key) = line.strip(key)
            && let Some(value) = after_key.strip("=")
        {
            return Ok((key, value));
        }
    }
    let remedy = "a tree starts with num_states=, num_neighbors= and num_nodes=";
    Err(text.error(line.at, format!("unknown setting {}", quoted(line.bytes)), remedy))
}

/// The checked values of the settings.
struct TreeSettings {
    states: usize,
    neighbours: usize,
    nodes: usize,
}

impl TreeSettings {
    fn parse(text: Text, heading: Line, values: &HashMap<&str, Line>) -> Result<TreeSettings> {
        let number = |key: &str, is_allowed: fn(usize) -> bool, remedy: &str| {
            let Some(value) = values.get(key) else {
                return Err(text.error(heading.at, format!("the tree has no {key}="), MAKE_IT_AGAIN));
            };
            match value.parse() {
                Some(number) if is_allowed(number) => Ok(number),
                _ => Err(text.error(value.at, format!("{key} can't be {}", quoted(value.bytes)), remedy)),
            }
        };
        Ok(TreeSettings {
            states: number(
                "num_states",
                |states| (2..=MOST_STATES).contains(&states),
                "it is from 2 to 256",
            )?,
            neighbours: number("num_neighbors", |cells| cells == 4 || cells == 8, "it is 4 or 8")?,
            nodes: number("num_nodes", |nodes| nodes > 0, "it is the number of lines that follow")?,
        })
    }

    /// There is a level for each neighbour, and one for the centre.
    fn root_level(&self) -> usize {
        self.neighbours + 1
    }
}

/// The nodes that have been read so far, numbered as in the file.
struct RuleTree<'a> {
    text: Text<'a>,
    settings: TreeSettings,
    /// The level of each node.
    levels: Vec<usize>,
    /// The children of one node after another.
    children: Vec<NodeId>,
}

impl RuleTree<'_> {
    fn read_node(&mut self, line: Line) -> Result<()> {
        let states = self.settings.states;
        let words: Vec<Line> = line.words(u8::is_ascii_whitespace).collect();
        if words.len() != 1 + states {
            let found = count(words.len(), "item");
            let problem = format!("a node has a level and {states} entries, and this has {found}");
            return Err(self.text.error(line.at, problem, MAKE_IT_AGAIN));
        }
        let level = self.read_level(words[0])?;
        for &word in &words[1..] {
            let child = if level == 1 { self.read_state(word)? } else { self.read_child(word, level - 1)? };
            self.children.push(child);
        }
        self.levels.push(level);
        Ok(())
    }

    fn read_level(&self, word: Line) -> Result<usize> {
        let root_level = self.settings.root_level();
        match word.parse() {
            Some(level) if (1..=root_level).contains(&level) => Ok(level),
            _ => Err(self.is_not(word, &format!("a level from 1 to {root_level}"))),
        }
    }

    fn read_state(&self, word: Line) -> Result<NodeId> {
        let states = self.settings.states;
        match word.parse::<NodeId>() {
            Some(state) if (state as usize) < states => Ok(state),
            _ => Err(self.is_not(word, &format!("a state from 0 to {}", states - 1))),
        }
    }

    /// Reads the number of an earlier node, which must be of `level`.
    fn read_child(&self, word: Line, level: usize) -> Result<NodeId> {
        match word.parse::<NodeId>() {
            Some(node) if self.levels.get(node as usize) == Some(&level) => Ok(node),
            _ => Err(self.is_not(word, &format!("an earlier node of level {level}"))),
        }
    }

    /// The error for a `word` that is not what was `wanted`.
    fn is_not(&self, word: Line, wanted: &str) -> Error {
        self.text.error(word.at, format!("{} is not {wanted}", quoted(word.bytes)), MAKE_IT_AGAIN)
    }

    fn check_is_complete(&self, last_line: Line) -> Result<()> {
        let nodes = self.settings.nodes;
        if self.levels.len() != nodes {
            let problem =
                format!("the tree has {}, and num_nodes says {nodes}", count(self.levels.len(), "node"));
            return Err(self.text.error(last_line.at, problem, MAKE_IT_AGAIN));
        }
        let root_level = self.settings.root_level();
        if self.levels[nodes - 1] != root_level {
            let problem = format!("the last node is the root, and needs level {root_level}");
            return Err(self.text.error(last_line.at, problem, MAKE_IT_AGAIN));
        }
        Ok(())
    }

    fn to_diagram(&self) -> std::result::Result<Diagram, DiagramTooLarge> {
        let TreeSettings { states, neighbours, nodes } = self.settings;
        // A tree of four neighbours skips the corners, which come first in `Cell::ORDER`.
        let skipped_cells = Cell::NEIGHBOURS.len() - neighbours;
        let follow = |&node: &NodeId, cell: Cell, state: u8| {
            if (cell as usize) < skipped_cells {
                node
            } else {
                self.children[node as usize * states + usize::from(state)]
            }
        };
        let root = (nodes - 1) as NodeId;
        Diagram::from_automaton(states, root, follow, |&next| next as u8)
    }
}

/// The lines of an `@TREE` section for `diagram`.
pub fn write(diagram: &Diagram) -> String {
    let states = diagram.states();
    let mut lines = Vec::new();
    // A diagram numbers its nodes within each level, and the file numbers them all through.
    let mut first_of_level_below = 0;
    for (index, cell) in Cell::ORDER.into_iter().rev().enumerate() {
        let level = index + 1;
        let first_of_this_level = lines.len();
        for children in diagram.level(cell).chunks(states) {
            let numbers = children.iter().map(|&child| first_of_level_below + child as usize).join(" ");
            lines.push(format!("{level} {numbers}\n"));
        }
        first_of_level_below = first_of_this_level;
    }
    format!("num_states={states}\nnum_neighbors=8\nnum_nodes={}\n{}", lines.len(), lines.concat())
}
