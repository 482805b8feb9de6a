//! All that a file and the options say about a grid, beside its cells.

use super::about::About;
use super::kind::Format;
use crate::error::{Result, refuse};
use crate::grid::{Point, Topology};
use crate::rule::Rule;

const USUAL_GENERATIONS: u64 = 100;

#[derive(Clone, Debug)]
pub struct Metadata {
    /// The format that it was read in.
    pub format: Format,
    pub rule: Rule,
    pub topology: Topology,
    /// Of the cells as they were read, from `#CXRLE Gen=`.
    pub generation: u64,
    /// How many generations the file asks for: the default of `-g`.
    pub generations: Option<u64>,
    /// How a matrix spells the states: as the input did, or else as the rule does.
    pub symbols: Option<Vec<u8>>,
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
}

impl Metadata {
    /// A bounded grid with the rule's own edges and symbols.
    pub fn new(format: Format, rule: Rule) -> Metadata {
        Metadata {
            format,
            topology: Topology::Bounded(rule.edges),
            generation: 0,
            generations: None,
            symbols: rule.symbols.clone(),
            display: None,
            corner: Point::default(),
            about: About::default(),
            style: Style::default(),
            rule,
        }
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
