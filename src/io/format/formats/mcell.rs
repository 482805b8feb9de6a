//! The `mcell` format: the files of Mirek's Cellebration, read as Golly reads them. We don't write it.
//!
//! ```text
//! #MCell 4.20
//! #RULE 23/3
//! #BOARD 60x40
//! #WRAP 1
//! #L .A$..A$3A
//! ```

use sim_model::grid::{Point, Rect, Run, Sparse};
use sim_model::wording::quoted;
use sim_model::{Result, Topology, refuse};

use crate::format::contents::{Document, StatedPosition, StatedSize};
use crate::format::options::ReadOptions;
use crate::format::patterns::Pattern;
use crate::format::patterns::run_length::{RunDecoder, RunDialect};
use crate::format::rows::parse_side;
use crate::rule::{GridBounds, Lookup};
use crate::text::{Line, Stream, TextWindow};

/// MCell's own table for Life.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
/// MCell's own table for LifeHistory. The table goes on if the rule has states for marked cells.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
/// MCell's families of rules that Golly has no notation for either.
const UNKNOWN_FAMILIES: [&str; 7] = [
    "Weighted Life",
    "Cyclic CA",
    "Margolus",
    "Neumann binary",
    "General binary",
    "1-D totalistic",
    "1-D binary",
];

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let mut reader = MCellReader {
        pattern: Pattern::default(),
        decoder: RunDecoder::new(RunDialect::MCell),
        board: None,
        edges: Topology::Dead,
    };
    stream.each_line(start, |text, line, _blanks| reader.read_line(text, line, options))?;
    let MCellReader { mut pattern, mut decoder, board, edges } = reader;
    decoder.flush(stream.window(), &mut pattern)?;

    let mut numbering = StateNumbering::AsInGolly;
    if let Some(rule) = &mut pattern.named_rule {
        numbering = StateNumbering::of_rule(&rule.text);
        if let Some(usual_name) = name_of_table(&rule.text) {
            rule.text = usual_name.into();
        }
    }
    pattern.document.bound = board.map(|StatedSize { rows, cols }| GridBounds { rows, cols, edges });
    pattern.look_up_rule(name, lookup, options)?;
    pattern.cells = renumbered(name, &pattern.cells, numbering, pattern.states(options))?;

    if decoder.is_within_a_run() {
        let tail = stream.window();
        let problem = "the file is cut short in the middle of a run";
        return Err(tail.error(tail.end(), problem, "get the whole file"));
    }
    let corner = match board {
        Some(board) => centred_on(board, pattern.cells.bounds()),
        None => Point::default(),
    };
    pattern.document.position = StatedPosition::Corner(corner);
    pattern.finish(name, lookup, options)
}

/// An MCell file, as far as it has been read.
struct MCellReader {
    pattern: Pattern,
    decoder: RunDecoder,
    board: Option<StatedSize>,
    edges: Topology,
}

impl MCellReader {
    /// Takes in a line, which is a keyword and a value. Keywords that we don't know are skipped.
    fn read_line(&mut self, text: TextWindow, line: Line, options: &ReadOptions) -> Result<()> {
        if line.bytes[0] != b'#' {
            return Err(text.error(
                line.at,
                "this line has no keyword",
                "start each line of cells with `#L `",
            ));
        }
        let keyword = first_word(line);
        let value = line.after(keyword.len()).trimmed();
        match keyword.bytes.to_ascii_uppercase().as_slice() {
            b"#L" => {
                self.decoder.read_line(text, value, &mut self.pattern)?;
            }
            b"#RULE" | b"#GOLLY" if !value.is_empty() && self.pattern.named_rule.is_none() => {
                self.pattern.name_rule(text, first_word(value));
            }
            b"#GAME" if options.rule.is_none() => check_family(text, value)?,
            b"#BOARD" => self.board = Some(parse_board(text, value)?),
            b"#WRAP" => self.edges = parse_wrap(text, value)?,
            b"#D" | b"#N" => self.pattern.document.about.read_tagged(line),
            _ => {}
        }
        Ok(())
    }
}

fn first_word(line: Line<'_>) -> Line<'_> {
    line.leading(|byte| !byte.is_ascii_whitespace())
}

/// Refuses a `family` of rules that we can't run.
fn check_family(text: TextWindow, family: Line) -> Result<()> {
    if UNKNOWN_FAMILIES.iter().any(|unknown| family.bytes.eq_ignore_ascii_case(unknown.as_bytes())) {
        let problem = format!("sim doesn't run MCell's family of rules {}", quoted(family.bytes));
        return Err(text.error(family.at, problem, "give a rule to run with --rule"));
    }
    Ok(())
}

/// Reads a size such as `60x40`.
fn parse_board(text: TextWindow, value: Line) -> Result<StatedSize> {
    let sides: Vec<Line> = value.words(|byte| b"xX \t".contains(byte)).take(3).collect();
    let [width, height] = sides[..] else {
        let remedy = "give the width and the height, as in `#BOARD 60x40`";
        return Err(text.error(value.at, "this is not a board's size", remedy));
    };
    Ok(StatedSize { rows: parse_side(text, height)?, cols: parse_side(text, width)? })
}

fn parse_wrap(text: TextWindow, value: Line) -> Result<Topology> {
    match value.bytes {
        b"0" => Ok(Topology::Dead),
        b"1" => Ok(Topology::Wrap),
        _ => Err(text.error(value.at, "this is neither 0 nor 1", "write `#WRAP 1` for a torus")),
    }
}

/// The usual name of a `rule` that MCell gives as a table.
fn name_of_table(rule: &str) -> Option<&'static str> {
    if rule.starts_with(HISTORY_TABLE) {
        Some("LifeHistory")
    } else if rule == LIFE_TABLE {
        Some("B3/S23")
    } else {
        None
    }
}

/// How a file numbers its states.
#[derive(Clone, Copy)]
enum StateNumbering {
    AsInGolly,
    /// MCell's LifeHistory has other numbers than Golly's for the marked cells.
    MarkedHistory,
}

impl StateNumbering {
    fn of_rule(rule: &str) -> StateNumbering {
        match rule.strip_prefix(HISTORY_TABLE) {
            Some(rest) if rest.starts_with(',') => StateNumbering::MarkedHistory,
            _ => StateNumbering::AsInGolly,
        }
    }

    /// Golly's number for the file's `state`.
    fn in_golly(self, state: u8) -> u8 {
        match (self, state) {
            (StateNumbering::MarkedHistory, 3) => 5,
            (StateNumbering::MarkedHistory, 5) => 3,
            (StateNumbering::MarkedHistory, 8) => 4,
            _ => state,
        }
    }
}

/// Copies the `cells` of the file `name` with Golly's state numbers. Refuses any beyond the rule's `states`.
fn renumbered(name: &str, cells: &Sparse, numbering: StateNumbering, states: usize) -> Result<Sparse> {
    let mut copy = Sparse::new();
    for Run { start, len, state } in cells.runs() {
        let state = numbering.in_golly(state);
        if usize::from(state) >= states {
            refuse!("{name}: the cell in row {}, column {} is in state {state}, and the rule has only states \
                     0 to {}", start.y + 1, start.x + 1, states - 1;
                help: "name a rule with more states, with --rule; a live cell of a two-state rule is `A`");
        }
        copy.set_run(start, len, state).map_err(|error| error.about(name))?;
    }
    Ok(copy)
}

/// Where the pattern's corner goes, so that a rectangle the size of `live` is in the middle of `board`.
fn centred_on(board: StatedSize, live: Rect) -> Point {
    Point::centring(board.rows, board.cols)
        .moved(margin(board.cols, live.cols), margin(board.rows, live.rows))
}

/// Half of what is left of a `side` beside `used` cells, rounded up.
fn margin(side: usize, used: usize) -> i64 {
    (side as i64 + 1 - used as i64).div_euclid(2)
}
