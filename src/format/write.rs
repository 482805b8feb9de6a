//! Writes a grid in any text format, one row at a time.

use std::io::{self, Write};

use sim_worker::table::Edges;

use super::pattern::{Extent, rule_text};
use super::{Format, Scene, board, cells, counted, life, rle};
use crate::error::{Result, refuse};
use crate::grid::{Grid, Point};
use crate::rule::builtin;

/// Refuses a format that can't hold the rule's states. Returns a warning if the rule will be lost.
pub fn check_output(format: Format, scene: &Scene) -> Result<Option<String>> {
    let (name, states) = (&scene.rule.name, scene.rule.table.states());
    let holds_them = match format {
        Format::Rle => true,
        Format::Matrix => scene.symbols.is_some(),
        _ => states <= 2,
    };
    if !holds_them {
        refuse!(
            "the rule {name} has {states} states, more than the {} format holds\nhelp: write RLE, with --to rle",
            format.name()
        );
    }
    // A grid format names no rule, which is only news to someone whose input did.
    let reads_back_the_same = || {
        scene.space.edges() == Edges::Dead
            && (scene.rule.is_life() || scene.rule.table == builtin::ox().table)
    };
    let lost = match format.is_pattern() {
        true if scene.rule.portable_name().is_none() => {
            format!("the rule {name}; read the file back with the same --rule")
        }
        false if scene.format.is_pattern() && !reads_back_the_same() => {
            let edges = scene.space.edges().name();
            format!("the rule {name} or {edges} edges; read the file back with --rule and --edges")
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("the {} format can't hold {lost}", format.name())))
}

/// The header and the symbols of a format whose rows all have one length.
pub fn fixed_width(format: Format, scene: &Scene, rows: usize, cols: usize) -> Option<(String, Vec<u8>)> {
    match format {
        Format::Matrix => Some((String::new(), scene.symbols.clone()?)),
        Format::Counted => Some((counted::header_text(rows, cols), counted::SYMBOLS.into())),
        Format::Board => Some((board::header_text(rows, cols, scene.display), board::SYMBOLS.into())),
        Format::Rle | Format::Cells | Format::Life105 | Format::Life106 => None,
    }
}

enum Body {
    Symbols { symbols: Box<[u8; 256]>, line: Vec<u8> },
    Runs(rle::Encoder),
    Coordinates { row_start: Point },
}

/// The format must have passed [`check_output`].
pub struct Writer<W> {
    out: W,
    body: Body,
}

impl<W: Write> Writer<W> {
    /// Starts a bounded grid that is `elapsed` generations on from the scene's start.
    pub fn bounded(
        out: W,
        format: Format,
        scene: &Scene,
        (rows, cols): (usize, usize),
        elapsed: u64,
    ) -> io::Result<Writer<W>> {
        Writer::new(out, format, scene, Extent { origin: Point::centring(rows, cols), rows, cols }, elapsed)
    }

    fn new(
        mut out: W,
        format: Format,
        scene: &Scene,
        Extent { origin, rows, cols }: Extent,
        elapsed: u64,
    ) -> io::Result<Writer<W>> {
        let spelled = |symbols: &[u8]| Body::Symbols {
            symbols: Box::new(std::array::from_fn(|state| *symbols.get(state).unwrap_or(&0))),
            line: Vec::new(),
        };
        let rule = || rule_text(scene, rows, cols);
        let (header, body) = match (fixed_width(format, scene, rows, cols), format) {
            (Some((header, symbols)), _) => (header, spelled(&symbols)),
            (None, Format::Cells) => (cells::header_text(&rule(), origin), spelled(cells::SYMBOLS)),
            (None, Format::Life105 | Format::Life106) => {
                (life::header_text(&rule()), Body::Coordinates { row_start: origin })
            }
            (None, _) => {
                let header = rle::header_text(&rule(), origin, scene.generation + elapsed, rows, cols);
                (header, Body::Runs(rle::Encoder::new(scene.rule.table.states())))
            }
        };
        out.write_all(header.as_bytes())?;
        Ok(Writer { out, body })
    }

    pub fn row(&mut self, states: &[u8]) -> io::Result<()> {
        match &mut self.body {
            Body::Symbols { symbols, line } => {
                line.clear();
                line.extend(states.iter().map(|&state| symbols[usize::from(state)]));
                line.push(b'\n');
                self.out.write_all(line)
            }
            Body::Runs(encoder) => encoder.row(&mut self.out, states),
            Body::Coordinates { row_start } => {
                *row_start = row_start.moved(0, 1);
                life::write_row(&mut self.out, row_start.moved(0, -1), states)
            }
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        match &mut self.body {
            Body::Runs(encoder) => encoder.finish(&mut self.out),
            Body::Symbols { .. } | Body::Coordinates { .. } => Ok(()),
        }
    }
}

/// Writes `grid`, which is `elapsed` generations on from the scene's start.
pub fn write_grid(
    out: impl Write,
    format: Format,
    scene: &Scene,
    grid: &Grid,
    elapsed: u64,
) -> io::Result<()> {
    // These formats have no way to say "no cells".
    let one_dead_cell = Grid { rows: 1, cols: 1, origin: grid.origin, cells: vec![0] };
    let grid = if grid.cells.is_empty() && !format.is_pattern() { &one_dead_cell } else { grid };
    let mut writer = Writer::new(
        out,
        format,
        scene,
        Extent { origin: grid.origin, rows: grid.rows, cols: grid.cols },
        elapsed,
    )?;
    grid.each_row().try_for_each(|row| writer.row(row))?;
    writer.finish()
}
