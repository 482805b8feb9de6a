//! All that a file and the options say about a grid, beside its cells.

use std::borrow::Cow;

use sim_model::grid::Point;
use sim_model::{Result, Topology, refuse};

use super::about::About;
use super::kind::Format;
use super::separator::Separator;
use super::symbols::Symbols;
use crate::rule::Rule;

const USUAL_GENERATIONS: u64 = 100;

#[derive(Clone, Debug)]
pub struct Metadata {
    /// The format that it was read in.
    pub format: Format,
    /// Whether the cells came from a pattern file, which holds a rule and edges.
    pub is_from_pattern: bool,
    pub rule: Rule,
    pub topology: Topology,
    /// Whether the file or the options gave it, and not the rule.
    pub is_topology_stated: bool,
    /// Of the cells as they were read, from `#CXRLE Gen=`.
    pub generation: u64,
    /// How many generations the file asks for: the default of `-g`.
    pub generations: Option<u64>,
    /// How a matrix spells the states: as the input did, or else as the rule does.
    pub symbols: Symbols,
    /// The dead and the alive symbol in which a `board` file asks to be shown.
    pub display: Option<[char; 2]>,
    /// Where on a bounded grid a pattern's top-left cell was put.
    pub corner: Point,
    pub about: About,
    pub style: Style,
}

/// How the input used the freedom of its format, for the output to do likewise.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// Whether an image has its pixels as decimal text.
    pub is_plain: bool,
    /// What follows each number of a `coords` header.
    pub header_gaps: Vec<&'static str>,
    /// What stands between a row and a column in `coords`.
    pub pair_gap: Option<&'static str>,
    /// The rows and columns of a `coords` file that has no header.
    pub unstated_size: Option<(usize, usize)>,
    /// Whether a `counted` file has the matrix's symbols, in place of `0` and `1`.
    pub counts_in_symbols: bool,
    /// What an output has between its cells.
    pub separator: Option<Separator>,
    /// How the input laid its rows out. An output of ours doesn't follow it, but a student's may.
    pub layout: RowLayout,
}

/// What a file has that the plainest one with its cells lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowLayout {
    pub separator: Option<Separator>,
    /// A title, or the names of the columns.
    pub has_title: bool,
    /// White space before a row, or before the first.
    pub is_indented: bool,
    /// Cells such as `1.0` or `True`.
    pub has_long_numbers: bool,
    /// Pixels of 0 and 1, in an image whose white is brighter.
    pub has_faint_pixels: bool,
}

impl Metadata {
    /// A bounded grid with the rule's own edges and symbols.
    pub fn new(format: Format, rule: Rule) -> Metadata {
        Metadata {
            format,
            is_from_pattern: format.is_pattern(),
            topology: rule.edges,
            is_topology_stated: false,
            generation: 0,
            generations: None,
            symbols: Symbols::of(&rule),
            display: None,
            corner: Point::default(),
            about: About::default(),
            style: Style::default(),
            rule,
        }
    }

    /// How `format` spells the states, if it is one that leaves that open.
    pub fn symbols_in(&self, format: Format) -> Option<&Symbols> {
        let is_binary = !self.style.counts_in_symbols && self.rule.transition.states() <= 2;
        let has_them = format == Format::Matrix || format == Format::Counted && !is_binary;
        has_them.then_some(&self.symbols)
    }

    /// For an output that has `separator` between its cells.
    pub fn separated_by(&self, separator: Option<Separator>) -> Cow<'_, Metadata> {
        if separator == self.style.separator {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Metadata { style: Style { separator, ..self.style.clone() }, ..self.clone() })
    }

    /// For another input of a program that could read this one.
    pub fn separated_like_input(&self) -> Cow<'_, Metadata> {
        self.separated_by(self.style.layout.separator)
    }

    /// Whether the background of the plane is alive, `elapsed` generations on.
    pub fn has_flashed(&self, elapsed: u64) -> bool {
        let is_odd = self.generation % 2 != elapsed % 2;
        is_odd && !self.topology.is_bounded() && self.rule.flashes()
    }

    /// The number that the user has `given`, else the file's own, else the usual one.
    pub fn generations_to_run(&self, given: Option<u64>) -> u64 {
        given.or(self.generations).unwrap_or(USUAL_GENERATIONS)
    }

    /// Refuses `more` generations, after `done` of them, if a file couldn't give the last one's number.
    pub fn check_generations(&self, done: u64, more: u64) -> Result<()> {
        if (self.generation + done).checked_add(more).is_none() {
            refuse!("generation {} and {more} more is past the limit of 2^64 - 1", self.generation + done);
        }
        Ok(())
    }
}
