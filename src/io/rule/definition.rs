//! A rule: its table, and what people know it by.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sim_model::transition::{SumTable, Transition};
use sim_model::{Result, Topology, refuse};

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub description: String,
    pub edges: Topology,
    pub transition: Transition,
    /// The author's, for each state.
    pub colors: Vec<Option<[u8; 3]>>,
    /// One for each state. A rule may have more states than there are symbols.
    pub symbols: Option<Vec<u8>>,
    pub(super) origin: Origin,
    /// The file that it was read from, which no output may replace.
    pub file: Option<PathBuf>,
    /// Of what its author probably didn't mean.
    pub warnings: Vec<String>,
}

/// How a rule was written down.
#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// The text of a rule file of ours.
    Toml(String),
    /// The text of a `.rule` file, which may have been embedded in an RLE file.
    Golly { text: String, is_embedded: bool },
    /// A rule string, which is the rule's name.
    Notation,
    /// Only the table is known.
    Table,
}

impl Rule {
    /// The rule that the rule string `name` stands for.
    pub(super) fn new(name: String, transition: Transition) -> Rule {
        let states = transition.states();
        let letters = (b'A'..=b'Z').chain(b'a'..=b'z');
        let signs = (b'0'..=b'~')
            .chain(b'!'..b'0')
            .filter(|&byte| is_symbol(byte) && !byte.is_ascii_alphabetic() && byte != b'.');
        let symbols: Vec<u8> = match states {
            2 => b"01".into(),
            _ => [b'.'].into_iter().chain(letters).chain(signs).take(states).collect(),
        };
        Rule {
            name,
            description: String::new(),
            edges: Topology::Dead,
            transition,
            colors: vec![None; states],
            symbols: (symbols.len() == states).then_some(symbols),
            origin: Origin::Notation,
            file: None,
            warnings: Vec::new(),
        }
    }

    /// Refuses a grid on which the rule has no meaning.
    pub fn check_grid(&self, edges: Topology, rows: usize, cols: usize) -> Result<()> {
        let radius = self.transition.radius();
        if !edges.allows_radius(radius) {
            refuse!("{} edges are joined only one cell deep, and the rule {} looks {radius} cells away",
                edges.name(), self.name; help: "use --edges dead or --edges wrap");
        }
        if !edges.allows_size(rows, cols) {
            refuse!("a sphere is square, and this grid is {rows} x {cols}";
                help: "give it as many rows as columns, or other --edges");
        }
        Ok(())
    }

    /// Whether empty space stays empty.
    pub fn keeps_background(&self) -> bool {
        self.transition.next_of_uniform(0) == 0
    }

    /// Whether empty space comes to life and dies again in turn.
    pub fn flashes(&self) -> bool {
        self.transition.next_of_uniform(0) == 1 && self.transition.next_of_uniform(1) == 0
    }

    /// Every `sum` that some neighbourhood has.
    pub fn reachable_sums(&self) -> BTreeSet<i32> {
        let sums = |table: &SumTable| reachable(table.weights(), table.neighborhood().inner_cells());
        self.transition.as_sum().map(sums).unwrap_or_default()
    }

    /// A state as a message names it: its symbol, or else its number.
    pub fn state_label(&self, state: u8) -> String {
        self.symbols
            .as_ref()
            .map_or(state.to_string(), |symbols| char::from(symbols[usize::from(state)]).to_string())
    }

    /// The `@RULE` text to write after the `!` of an RLE file, if the rule came from there.
    pub fn embedded_text(&self) -> Option<&str> {
        match &self.origin {
            Origin::Golly { text, is_embedded: true } => Some(text),
            _ => None,
        }
    }
}

/// Whether a matrix can hold `byte` as a cell: commas and semicolons separate cells.
pub fn is_symbol(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b",;".contains(&byte)
}

/// The totals of `cells` cells.
pub fn reachable(weights: &[i8], cells: i32) -> BTreeSet<i32> {
    let weights: BTreeSet<i32> = weights.iter().map(|&weight| i32::from(weight)).collect();
    let add_a_cell = |totals: BTreeSet<i32>, _| {
        totals.iter().flat_map(|total| weights.iter().map(move |weight| total + weight)).collect()
    };
    (0..cells).fold(BTreeSet::from([0]), add_a_cell)
}
