//! What a file says for itself.

use sim_model::grid::Point;

use super::about::About;
use super::metadata::Style;
use super::store::Cells;
use super::symbols::Symbols;
use crate::rule::{Bound, Rule};
use crate::text::Place;

/// What the user should hear about how a file was read.
#[derive(Debug, Default)]
pub struct Notices {
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// Where a file wants its cells.
#[derive(Clone, Copy, Default)]
pub enum Placement {
    #[default]
    Free,
    /// The place of the top-left cell.
    At(Point),
    /// The rows and columns in an RLE header, by which Golly places it.
    Claimed(usize, usize),
}

#[derive(Default)]
pub struct Document {
    pub cells: Cells,
    pub placement: Placement,
    pub rule: Option<Rule>,
    /// Rule strings that stand where no rule is read, as in a title.
    pub stray_rules: Vec<(String, Place)>,
    pub bound: Option<Bound>,
    pub generation: u64,
    pub generations: Option<u64>,
    pub symbols: Option<Symbols>,
    pub display: Option<[char; 2]>,
    pub about: About,
    pub style: Style,
    pub notices: Notices,
}
