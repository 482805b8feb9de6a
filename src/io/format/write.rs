//! Writes a grid in any text format, one row at a time.

use std::io::{self, Write};

use sim_model::grid::{Grid, Point, Rect, Run, Sparse, check_sides};
use sim_model::{Result, Topology, refuse};

use super::kind::Format;
use super::metadata::Metadata;
use super::runs::Encoder;
use super::separator::Separator;
use super::symbols::Symbols;
use super::translation::Translation;
use super::{board, cells, coords, counted, life, netpbm, npy, rle};
use crate::output::Output;
use crate::rule::{Bound, builtin};

/// Refuses a format that can't hold the rule's states. Returns a warning if the rule will be lost.
pub fn check_output(format: Format, metadata: &Metadata) -> Result<Option<String>> {
    let (format, name, states) = (format.written(), &metadata.rule.name, metadata.rule.transition.states());
    let holds_them = match format {
        Format::Rle | Format::Npy => true,
        _ => states <= 2 || metadata.symbols_in(format).is_some(),
    };
    if !holds_them {
        let picture = if format.is_image() { ", or a picture with --to png" } else { "" };
        refuse!("the rule {name} has {states} states, more than the {} format holds",
            format.name(); help: "write RLE, with --to rle{picture}");
    }
    // A grid format names no rule, which is only news to someone whose input did.
    let reads_back_the_same = || {
        metadata.topology.as_bounded() == Topology::Dead
            && (metadata.rule.is_life() || metadata.rule.transition == builtin::ox().transition)
    };
    let lost = match format.is_pattern() {
        true if metadata.rule.portable_name().is_none() => {
            format!("the rule {name}; read the file back with the same --rule")
        }
        false if metadata.is_from_pattern && !reads_back_the_same() => {
            let edges = metadata.topology.name();
            format!("the rule {name} or {edges} edges; read the file back with --rule and --edges")
        }
        false if metadata.is_from_pattern && !metadata.topology.is_bounded() => {
            "the infinite plane or a position on it; read the file back with --edges unbounded".into()
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("the {} format can't hold {lost}", format.name())))
}

/// How a format whose rows all have one length spells a grid.
pub struct FixedWidth {
    pub header: Vec<u8>,
    /// One for each state.
    pub symbols: Vec<u8>,
    pub line_end: &'static [u8],
}

pub fn fixed_width(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> Option<FixedWidth> {
    let (symbols, line_end): (Vec<u8>, &[u8]) = match format {
        Format::Matrix | Format::Counted if metadata.style.separator.is_none() => {
            (matrix_symbols(format, metadata).as_ascii()?.into(), b"\n")
        }
        Format::Board => (board::SYMBOLS.into(), b"\n"),
        Format::Pgm if !metadata.style.is_plain => (netpbm::SYMBOLS.into(), b""),
        Format::Npy => (metadata.rule.transition.each_state().collect(), b""),
        _ => return None,
    };
    Some(FixedWidth { header: grid_header(format, metadata, rows, cols), symbols, line_end })
}

/// The symbols of a `matrix` or a `counted` file.
fn matrix_symbols(format: Format, metadata: &Metadata) -> Symbols {
    metadata.symbols_in(format).cloned().unwrap_or_else(|| Symbols::Ascii(counted::SYMBOLS.into()))
}

/// What stands above the rows of a format that is no pattern.
fn grid_header(format: Format, metadata: &Metadata, rows: usize, cols: usize) -> Vec<u8> {
    match format {
        Format::Counted => counted::header_text(rows, cols).into(),
        Format::Board => board::header_text(rows, cols, metadata.display).into(),
        Format::Npy => npy::header_bytes(rows, cols),
        _ if format.is_image() => netpbm::header_text(format, metadata, rows, cols).into(),
        _ => Vec::new(),
    }
}

/// Makes room in `output` for a grid whose length is known, so that a disk too small for it shows at once.
pub fn reserve(
    output: &mut Output,
    format: Format,
    metadata: &Metadata,
    (rows, cols): (usize, usize),
) -> Result<()> {
    let Some(layout) = fixed_width(format, metadata, rows, cols) else { return Ok(()) };
    output.reserve((layout.header.len() + rows * (cols + layout.line_end.len())) as u64)
}

/// The rule as a header gives it, with the suffix of a bounded grid.
fn rule_text(metadata: &Metadata, rows: usize, cols: usize) -> String {
    // A name that reads back as no rule at all is safer than one that might be another's.
    let name = metadata.rule.portable_name().unwrap_or_else(|| {
        let letters =
            metadata.rule.name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '-');
        format!("custom-{}", letters.take(40).collect::<String>())
    });
    match metadata.topology {
        Topology::Plane => name,
        edges @ Topology::Strip { rows, cols, .. } => format!("{name}{}", Bound { rows, cols, edges }),
        edges => format!("{name}{}", Bound { rows, cols, edges }),
    }
}

enum Body {
    Symbols {
        symbols: Box<Translation>,
        line_end: &'static [u8],
        line: Vec<u8>,
    },
    /// Several bytes for each state, with a separator between two cells.
    Words {
        words: Vec<Vec<u8>>,
        separator: &'static str,
        line_end: &'static [u8],
        line: Vec<u8>,
    },
    Bits,
    Plain(Format),
    Runs(Encoder),
    Points,
    /// The header counts the live cells, so they wait here.
    Coords(Sparse),
}

impl Body {
    /// For a matrix whose cells take more than a byte each.
    fn of_matrix(format: Format, metadata: &Metadata) -> Body {
        let (symbols, style) = (matrix_symbols(format, metadata), &metadata.style);
        let separator = match symbols {
            Symbols::Numbers => style.separator.or(style.layout.separator).or(Some(Separator::Space)),
            _ => style.separator,
        };
        Body::Words {
            words: metadata.rule.transition.each_state().map(|state| symbols.spell(state).into()).collect(),
            separator: separator.map_or("", Separator::text),
            line_end: b"\n",
            line: Vec::new(),
        }
    }
}

/// The format must have passed [`check_output`].
pub struct Writer<'a, W> {
    out: W,
    metadata: &'a Metadata,
    frame: Rect,
    rows_done: i64,
    body: Body,
}

impl<'a, W: Write> Writer<'a, W> {
    /// Starts a bounded grid that is `elapsed` generations on from the metadata's start.
    pub fn bounded(
        out: W,
        format: Format,
        metadata: &'a Metadata,
        (rows, cols): (usize, usize),
        elapsed: u64,
    ) -> io::Result<Self> {
        Writer::new(out, format, metadata, Rect { origin: Point::centring(rows, cols), rows, cols }, elapsed)
    }

    fn new(
        mut out: W,
        format: Format,
        metadata: &'a Metadata,
        frame: Rect,
        elapsed: u64,
    ) -> io::Result<Self> {
        let Rect { origin, rows, cols } = frame;
        let spelled = |symbols: &[u8], line_end| {
            let symbols = Translation::new((0..=u8::MAX).zip(symbols.iter().copied())).into();
            Body::Symbols { symbols, line_end, line: Vec::new() }
        };
        let (rule, about) = (|| rule_text(metadata, rows, cols), &metadata.about);
        let above_rows = || grid_header(format, metadata, rows, cols);
        let has_flashed = metadata.has_flashed(elapsed);
        let (header, body) = match (fixed_width(format, metadata, rows, cols), format.written()) {
            (Some(layout), _) => (layout.header, spelled(&layout.symbols, layout.line_end)),
            (_, Format::Matrix | Format::Counted) => (above_rows(), Body::of_matrix(format, metadata)),
            _ if format.is_image() && metadata.style.is_plain => (above_rows(), Body::Plain(format)),
            (_, Format::Pbm) => (above_rows(), Body::Bits),
            (_, Format::Ppm) => {
                let words = vec![vec![0; 3], vec![255; 3]];
                (above_rows(), Body::Words { words, separator: "", line_end: b"", line: Vec::new() })
            }
            (_, Format::Coords) => (Vec::new(), Body::Coords(Sparse::new())),
            (_, Format::Cells) => (
                cells::header_text(&rule(), origin, has_flashed, about).into(),
                spelled(cells::SYMBOLS, b"\n"),
            ),
            (_, Format::Life106) => (life::header_text(&rule(), has_flashed, about).into(), Body::Points),
            _ => {
                let header = rle::header_text(&rule(), frame, metadata.generation + elapsed, about);
                (header.into(), Body::Runs(Encoder::new(metadata.rule.transition.states(), origin)))
            }
        };
        out.write_all(&header)?;
        Ok(Writer { out, metadata, frame, rows_done: 0, body })
    }

    pub fn row(&mut self, states: &[u8]) -> io::Result<()> {
        let mut start = self.frame.origin.moved(0, self.rows_done);
        self.rows_done += 1;
        match &mut self.body {
            Body::Symbols { symbols, line_end, line } => {
                symbols.apply(states, line);
                self.out.write_all(line)?;
                self.out.write_all(line_end)
            }
            Body::Words { words, separator, line_end, line } => {
                line.clear();
                for &state in states {
                    line.extend_from_slice(&words[usize::from(state)]);
                    line.extend_from_slice(separator.as_bytes());
                }
                self.out.write_all(&line[..line.len() - separator.len()])?;
                self.out.write_all(line_end)
            }
            Body::Bits => netpbm::write_bits(&mut self.out, states),
            Body::Plain(format) => netpbm::write_plain(&mut self.out, states, *format),
            Body::Runs(_) | Body::Points | Body::Coords(_) => states.chunk_by(u8::eq).try_for_each(|cells| {
                let run = Run { start, len: cells.len(), state: cells[0] };
                start.x += cells.len() as i64;
                if run.state == 0 { Ok(()) } else { self.run(run) }
            }),
        }
    }

    /// For the formats that list only the live cells.
    fn run(&mut self, run: Run) -> io::Result<()> {
        match &mut self.body {
            Body::Runs(encoder) => encoder.run(&mut self.out, run),
            Body::Coords(live) => Ok(live.set_run(run.start, run.len, run.state)?),
            _ => life::write_run(&mut self.out, run),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        match &mut self.body {
            Body::Runs(encoder) => {
                encoder.finish(&mut self.out)?;
                self.metadata
                    .rule
                    .embedded_text()
                    .map_or(Ok(()), |rule| writeln!(self.out, "{}", rule.trim_end()))
            }
            Body::Coords(live) => coords::write(&mut self.out, self.metadata, self.frame, live),
            _ => Ok(()),
        }
    }
}

/// Writes `grid`, which is `elapsed` generations on from the metadata's start.
pub fn write_grid(
    out: impl Write,
    format: Format,
    metadata: &Metadata,
    grid: &Grid,
    elapsed: u64,
) -> io::Result<()> {
    if grid.cells.is_empty() {
        return write_sparse(out, format, metadata, &Sparse::new(), elapsed);
    }
    let frame = Rect { origin: grid.origin, rows: grid.rows, cols: grid.cols };
    let mut writer = Writer::new(out, format, metadata, frame, elapsed)?;
    grid.each_row().try_for_each(|row| writer.row(row))?;
    writer.finish()
}

/// Writes the bounding box of `pattern`, which is `elapsed` generations on from the metadata's start.
pub fn write_sparse(
    out: impl Write,
    format: Format,
    metadata: &Metadata,
    pattern: &Sparse,
    elapsed: u64,
) -> io::Result<()> {
    let mut frame = pattern.bounds();
    if frame.is_empty() && !format.is_pattern() {
        // These formats have no way to say "no cells".
        (frame.rows, frame.cols) = (1, 1);
    }
    if !matches!(format.written(), Format::Rle | Format::Life106) {
        check_sides(frame.rows, frame.cols).map_err(|error| error.with_help("write RLE, with --to rle"))?;
    }
    let (mut writer, mut runs) =
        (Writer::new(out, format, metadata, frame, elapsed)?, pattern.runs().peekable());
    if matches!(writer.body, Body::Runs(_) | Body::Points | Body::Coords(_)) {
        runs.try_for_each(|run| writer.run(run))?;
        return writer.finish();
    }
    let mut row = Grid::new(1, frame.cols)?.cells;
    for y in frame.origin.y..frame.end().y {
        row.fill(0);
        while let Some(run) = runs.next_if(|run| run.start.y == y) {
            row[(run.start.x - frame.origin.x) as usize..][..run.len].fill(run.state);
        }
        writer.row(&row)?;
    }
    writer.finish()
}
