//! Writes a grid in any text format, one row at a time.

use std::io::{self, Write};

use sim_worker::model::Edges;

use super::kind::Format;
use super::metadata::Metadata;
use super::runs::Encoder;
use super::translation::Translation;
use super::{board, cells, coords, counted, life, netpbm, rle};
use crate::error::{Result, refuse};
use crate::grid::{Grid, Point, Rect, Run, Sparse, Topology, check_sides};
use crate::os::Output;
use crate::rule::{Bound, builtin};

/// Refuses a format that can't hold the rule's states. Returns a warning if the rule will be lost.
pub fn check_output(format: Format, metadata: &Metadata) -> Result<Option<String>> {
    let (format, name, states) = (format.written(), &metadata.rule.name, metadata.rule.transition.states());
    let holds_them = match format {
        Format::Rle => true,
        Format::Matrix => metadata.symbols.is_some(),
        _ => states <= 2,
    };
    if !holds_them {
        refuse!("the rule {name} has {states} states, more than the {} format holds",
            format.name(); help: "write RLE, with --to rle");
    }
    // A grid format names no rule, which is only news to someone whose input did.
    let reads_back_the_same = || {
        metadata.topology.edges() == Edges::Dead
            && (metadata.rule.is_life() || metadata.rule.transition == builtin::ox().transition)
    };
    let lost = match format.is_pattern() {
        true if metadata.rule.portable_name().is_none() => {
            format!("the rule {name}; read the file back with the same --rule")
        }
        false if metadata.format.is_pattern() && !reads_back_the_same() => {
            let edges = metadata.topology.edges().name();
            format!("the rule {name} or {edges} edges; read the file back with --rule and --edges")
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
    let (header, symbols) = match format {
        Format::Matrix => (String::new(), metadata.symbols.clone()?),
        Format::Counted => (counted::header_text(rows, cols), counted::SYMBOLS.into()),
        Format::Board => (board::header_text(rows, cols, metadata.display), board::SYMBOLS.into()),
        Format::Pgm if !metadata.style.is_plain => {
            (netpbm::header_text(format, metadata, rows, cols), netpbm::SYMBOLS.into())
        }
        _ => return None,
    };
    Some(FixedWidth {
        header: header.into(),
        symbols,
        line_end: if format == Format::Pgm { b"" } else { b"\n" },
    })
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
        Topology::Bounded(edges) => format!("{name}{}", Bound { rows, cols, edges }),
        Topology::Strip { edges, rows, cols } => format!("{name}{}", Bound { rows, cols, edges }),
        Topology::Plane => name,
    }
}

enum Body {
    Symbols {
        symbols: Box<Translation>,
        line_end: &'static [u8],
        line: Vec<u8>,
    },
    Bits,
    Plain {
        alive: &'static str,
    },
    Runs(Encoder),
    Points,
    /// The header counts the live cells, so they wait here.
    Coords(Sparse),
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
        let image = || netpbm::header_text(format, metadata, rows, cols).into();
        let (header, body) = match (fixed_width(format, metadata, rows, cols), format.written()) {
            (Some(layout), _) => (layout.header, spelled(&layout.symbols, layout.line_end)),
            (_, Format::Pgm) => (image(), Body::Plain { alive: "255" }),
            (_, Format::Pbm) => {
                (image(), if metadata.style.is_plain { Body::Plain { alive: "1" } } else { Body::Bits })
            }
            (_, Format::Coords) => (Vec::new(), Body::Coords(Sparse::new())),
            (_, Format::Cells) => {
                (cells::header_text(&rule(), origin, about).into(), spelled(cells::SYMBOLS, b"\n"))
            }
            (_, Format::Life106) => (life::header_text(&rule(), about).into(), Body::Points),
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
            Body::Bits => netpbm::write_bits(&mut self.out, states),
            Body::Plain { alive } => netpbm::write_plain(&mut self.out, states, alive),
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
