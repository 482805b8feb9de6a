//! What a file says for itself, before the user's options are applied.

use sim_model::grid::Point;

use super::cells::Cells;
use super::comments::About;
use super::input::Notices;
use super::metadata::{StatedSize, Style};
use super::symbols::Symbols;
use crate::rule::{GridBounds, Rule};
use crate::text::{Line, Place, TextWindow};

/// What a format's reader returns. It fills in the cells, and leaves what its format lacks at the default.
#[derive(Default)]
pub struct Document {
    pub cells: Cells,
    pub position: StatedPosition,
    /// The rule that the file names, or that its symbols imply.
    pub rule: Option<Rule>,
    /// Rule strings that stand where no rule is read, as in a title.
    pub misplaced_rules: Vec<RuleMention>,
    /// The size and the edges of the grid that a pattern asks for, as in `B3/S23:T40,30`.
    pub bound: Option<GridBounds>,
    /// Which generation the cells are.
    pub generation: u64,
    /// How many generations the file asks to be run.
    pub generations: Option<u64>,
    /// The symbols of a matrix.
    pub symbols: Option<Symbols>,
    /// The dead and the alive symbol in which a `board` file asks to be shown.
    pub display: Option<[char; 2]>,
    pub about: About,
    pub style: Style,
    pub notices: Notices,
}

/// What a file says about where its cells go.
#[derive(Clone, Copy, Default)]
pub enum StatedPosition {
    /// It says nothing.
    #[default]
    Unstated,
    /// The top-left cell goes to this point.
    Corner(Point),
    /// It gives only the size in an RLE header. Golly centres a rectangle of that size.
    CentredBySize(StatedSize),
}

/// The name of a rule or a rule string, as a file has it. It has not been looked up yet.
pub struct RuleMention {
    pub text: String,
    pub place: Place,
}

impl RuleMention {
    /// Copies `mention`, which is a part of `text`.
    pub fn new(text: TextWindow, mention: Line) -> RuleMention {
        RuleMention { text: String::from_utf8_lossy(mention.bytes).into(), place: text.locate(mention.at) }
    }
}
