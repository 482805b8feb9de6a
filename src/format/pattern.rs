//! What the pattern formats share: rules in headers, coordinates, and cells given as streaks.

use super::input::Document;
use super::{ReadOptions, Scene, Space};
use crate::error::Result;
use crate::grid::{FARTHEST, Grid, Point};
use crate::place::{Line, Text};
use crate::rule::{Bound, Rule};
use crate::wording::quoted;

/// `len` cells of one state that isn't dead, from `start` eastwards.
pub struct Streak {
    pub start: Point,
    pub len: usize,
    pub state: u8,
}

/// The smallest rectangle around some cells.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub origin: Point,
    pub rows: usize,
    pub cols: usize,
}

impl Extent {
    fn include(&mut self, streak: &Streak) {
        let Extent { origin, rows, cols } =
            if self.rows == 0 { Extent { origin: streak.start, rows: 1, cols: 1 } } else { *self };
        self.origin = Point { x: origin.x.min(streak.start.x), y: origin.y.min(streak.start.y) };
        self.rows = ((origin.y + rows as i64).max(streak.start.y + 1) - self.origin.y) as usize;
        self.cols =
            ((origin.x + cols as i64).max(streak.start.x + streak.len as i64) - self.origin.x) as usize;
    }
}

/// Makes a grid that covers `extent` and all the streaks. `each_streak` is called twice, first to measure.
pub fn plot(
    text: Text,
    mut extent: Extent,
    mut each_streak: impl FnMut(&mut dyn FnMut(Streak)) -> Result<()>,
) -> Result<Grid> {
    each_streak(&mut |streak| extent.include(&streak))?;
    let Extent { origin, rows, cols } = extent;
    let mut grid = Grid { origin, ..Grid::new(rows, cols).map_err(|error| error.about(text.name))? };
    each_streak(&mut |Streak { start, len, state }| {
        grid.row_mut((start.y - origin.y) as usize)[(start.x - origin.x) as usize..][..len].fill(state)
    })?;
    Ok(grid)
}

/// Gives `visit` the live cells of a row drawn in `.` and `O` or `*`.
pub fn drawn_row(text: Text, row: Line, start: Point, visit: &mut dyn FnMut(Streak)) -> Result<()> {
    for (col, symbol) in row.bytes.iter().enumerate() {
        match symbol {
            b'.' => {}
            b'O' | b'o' | b'*' => visit(Streak { start: start.moved(col as i64, 0), len: 1, state: 1 }),
            _ => {
                let at = row.at + col;
                return Err(text.error(
                    at,
                    format!("unknown symbol {}", text.found(at)),
                    "a cell is `.` (dead), or `O` or `*` (alive)",
                ));
            }
        }
    }
    Ok(())
}

/// Two coordinates, `x` first.
pub fn point(text: Text, line: Line) -> Result<Point> {
    let mut numbers = line
        .words(|byte| b" \t,".contains(byte))
        .map(|word| word.parse().filter(|number| (-FARTHEST..=FARTHEST).contains(number)));
    match [numbers.next(), numbers.next(), numbers.next()] {
        [Some(Some(x)), Some(Some(y)), None] => Ok(Point { x, y }),
        _ => Err(text.error(
            line.at,
            format!("{} is not a position", quoted(line.bytes)),
            "give x and y, two whole numbers within 2^61 of 0",
        )),
    }
}

/// Takes in the rule that a file names. With `--rule`, only its suffix matters.
pub(super) fn read_rule(
    text: Text,
    value: Line,
    options: &ReadOptions,
    document: &mut Document,
) -> Result<()> {
    const OTHER_GRID: &str = "correct it, or give a rule and a grid to run on, as in --rule B3/S23:T100,100";
    let refused =
        |cause, remedy| text.error(value.at, format!("the rule {}: {cause}", quoted(value.bytes)), remedy);
    let string = String::from_utf8_lossy(value.bytes);
    let name = string.split(':').next().unwrap_or_default();
    let rule = options.rule.is_none().then(|| Rule::named(name)).transpose();
    let bound =
        if options.bound().is_some() { Ok(None) } else { Bound::split(&string).map(|(_, bound)| bound) };
    (document.rule, document.bound) = match (rule, bound) {
        (Ok(rule), Ok(bound)) => (rule, bound),
        (Err(first), Err(second)) => return Err(refused(format!("{second}, and {first}"), OTHER_GRID)),
        (_, Err(cause)) => return Err(refused(cause, OTHER_GRID)),
        (Err(cause), _) => return Err(refused(cause, "correct it, or give the rule to run with --rule")),
    };
    Ok(())
}

/// What a pattern file means when it names no rule.
pub const USUAL_RULE: &str = "B3/S23";

/// The rule as a header gives it, with the suffix of a bounded grid.
pub fn rule_text(scene: &Scene, rows: usize, cols: usize) -> String {
    // A name that reads back as no rule at all is safer than one that might be another's.
    let name = scene.rule.portable_name().unwrap_or_else(|| {
        let letters =
            scene.rule.name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '-');
        format!("custom-{}", letters.take(40).collect::<String>())
    });
    match scene.space {
        Space::Bounded(edges) => format!("{name}{}", Bound { rows, cols, edges }),
        Space::Plane => name,
    }
}
