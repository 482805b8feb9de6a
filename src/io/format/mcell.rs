//! `mcell`: the files of Mirek's Cellebration, read as Golly reads them.

use sim_model::grid::{Point, Run, Sparse};
use sim_model::wording::quoted;
use sim_model::{Result, Topology, refuse};

use super::document::{Document, Placement};
use super::options::ReadOptions;
use super::pattern::Pattern;
use super::row_text::side;
use super::runs::Decoder;
use crate::rule::{Bound, Lookup};
use crate::text::{Line, Stream};

/// MCell's own tables for two rules that have names elsewhere.
const LIFE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const HISTORY: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// MCell's families of rules that Golly has no notation for either.
fn is_unknown_game(game: &[u8]) -> bool {
    let unknown = [
        "Weighted Life",
        "Cyclic CA",
        "Margolus",
        "Neumann binary",
        "General binary",
        "1-D totalistic",
        "1-D binary",
    ];
    unknown.iter().any(|name| game.eq_ignore_ascii_case(name.as_bytes()))
}

pub fn read(stream: &mut Stream, start: usize, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
    let (mut pattern, mut decoder) = (Pattern::default(), Decoder::for_mcell());
    let (mut board, mut edges) = (None, Topology::Dead);
    stream.each_line(start, |text, line, _| {
        let key = line.words(u8::is_ascii_whitespace).next().unwrap_or(line);
        let value = line.after(key.bytes.len()).trimmed();
        let word = value.words(u8::is_ascii_whitespace).next();
        match (&key.bytes.to_ascii_uppercase()[..], word) {
            (b"#L", _) => _ = decoder.read(text, value, &mut pattern)?,
            (b"#RULE" | b"#GOLLY", Some(rule)) if pattern.rule.is_none() => pattern.name_rule(text, rule),
            (b"#GAME", Some(_)) if options.rule.is_none() && is_unknown_game(value.bytes) => {
                let problem = format!("sim doesn't run MCell's family of rules {}", quoted(value.bytes));
                return Err(text.error(value.at, problem, "give a rule to run with --rule"));
            }
            (b"#BOARD", _) => {
                let sides: Vec<Line> = value.words(|byte| b"xX \t".contains(byte)).take(3).collect();
                let [cols, rows] = sides[..] else {
                    let remedy = "give the width and the height, as in `#BOARD 60x40`";
                    return Err(text.error(value.at, "this is not a board's size", remedy));
                };
                board = Some((side(text, rows)?, side(text, cols)?));
            }
            (b"#WRAP", _) => {
                edges = match value.bytes {
                    b"0" => Topology::Dead,
                    b"1" => Topology::Wrap,
                    _ => {
                        return Err(text.error(
                            value.at,
                            "this is neither 0 nor 1",
                            "write `#WRAP 1` for a torus",
                        ));
                    }
                }
            }
            (b"#D" | b"#N", _) => pattern.document.about.read_tagged(line),
            ([b'#', ..], _) => {}
            _ => {
                return Err(text.error(
                    line.at,
                    "this line has no keyword",
                    "start each line of cells with `#L `",
                ));
            }
        }
        Ok(())
    })?;

    let mut has_marks = false;
    if let Some((rule, _)) = &mut pattern.rule {
        has_marks = rule.strip_prefix(HISTORY).is_some_and(|more| more.starts_with(','));
        if rule.starts_with(HISTORY) {
            *rule = "LifeHistory".into();
        } else if rule == LIFE {
            *rule = "B3/S23".into();
        }
    }
    pattern.document.bound = board.map(|(rows, cols)| Bound { rows, cols, edges });
    pattern.find_rule(stream.name, lookup, options)?;
    let (states, read) = (pattern.states(options), std::mem::replace(&mut pattern.cells, Sparse::new()));
    for Run { start, len, state } in read.runs() {
        let state = match state {
            8 if has_marks => 4,
            3 | 5 if has_marks => 8 - state,
            _ => state,
        };
        if usize::from(state) >= states {
            refuse!("{}: the cell in row {}, column {} is in state {state}, and the rule has only states 0 to {}",
                stream.name, start.y + 1, start.x + 1, states - 1;
                help: "name a rule with more states, with --rule; a live cell of a two-state rule is `A`");
        }
        pattern.cells.set_run(start, len, state).map_err(|error| error.about(stream.name))?;
    }
    if decoder.is_within_a_run() {
        let (end, remedy) = (stream.window(), "get the whole file");
        return Err(end.error(end.end(), "the file is cut short in the middle of a run", remedy));
    }
    let live = read.bounds();
    let margin = |side: usize, used: usize| (side as i64 + 1 - used as i64).div_euclid(2);
    let centred =
        |(rows, cols)| Point::centring(rows, cols).moved(margin(cols, live.cols), margin(rows, live.rows));
    pattern.document.placement = Placement::At(board.map(centred).unwrap_or_default());
    pattern.finish(stream.name, lookup, options)
}
