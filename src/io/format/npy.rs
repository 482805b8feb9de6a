//! `npy`: a two-dimensional NumPy array of state numbers, as `numpy.save` writes it.
//!
//! After the magic string come a version, the length of the header, and the header itself:
//! `{'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }`. The cells follow.

use sim_model::grid::{Grid, check_sides};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result, refuse};

use super::document::Document;
use super::long_cells::{state_numbered, state_remedy};
use super::options::ReadOptions;
use super::packed::Packed;
use super::store::Cells;
use crate::text::Stream;

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Version 1.0, for an array of bytes.
pub fn header_bytes(rows: usize, cols: usize) -> Vec<u8> {
    /// With the ten bytes before it, a multiple of 64, as the format asks.
    const LEN: u16 = 118;
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    let padded = format!("{fields:width$}\n", width = usize::from(LEN) - 1);
    [MAGIC, &[1, 0], &LEN.to_le_bytes(), padded.as_bytes()].concat()
}

/// How one cell is stored.
#[derive(Clone, Copy)]
pub struct Element {
    /// NumPy's letter: `b`ool, `i`nteger, `u`nsigned or `f`loat.
    kind: u8,
    pub size: usize,
    is_big_endian: bool,
}

impl Element {
    fn parse(description: &str) -> Option<Element> {
        let &[order @ (b'<' | b'>' | b'|'), kind, size] = description.as_bytes() else { return None };
        let is_known = matches!(
            (kind, size),
            (b'b', b'1') | (b'i' | b'u', b'1' | b'2' | b'4' | b'8') | (b'f', b'4' | b'8')
        );
        is_known.then(|| Element { kind, size: usize::from(size - b'0'), is_big_endian: order == b'>' })
    }

    fn value(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        let spare_bits = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', _) => ((bits << spare_bits) as i64 >> spare_bits) as f64,
            _ => bits as f64,
        }
    }
}

pub struct Header {
    pub element: Element,
    /// Whether the cells come column by column.
    pub is_fortran_order: bool,
    pub rows: usize,
    pub cols: usize,
    /// Where the cells start.
    pub end: usize,
}

/// What stands between `open` and `close` after the field's `name`.
fn field<'a>(fields: &'a str, name: &str, open: char, close: &[char]) -> Option<&'a str> {
    let (_, rest) = fields.split_once(&format!("'{name}'"))?;
    Some(rest.split_once(open)?.1.split_once(close)?.0.trim())
}

pub fn header(file: &[u8]) -> Result<Header> {
    let damaged = || {
        Error::refused("it doesn't start with the header of a NumPy array")
            .with_help("write it with numpy.save")
    };
    let (start, len) = match *file.strip_prefix(MAGIC).ok_or_else(damaged)? {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high]).into()),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(damaged()),
    };
    let fields = String::from_utf8_lossy(file.get(start..start + len).ok_or_else(damaged)?);

    let description = field(&fields, "descr", '\'', &['\'']).ok_or_else(damaged)?;
    let Some(element) = Element::parse(description) else {
        refuse!("its cells have the type {}, and a cell is a state number", quoted(description.as_bytes());
            help: "save the array after .astype('uint8')");
    };
    let is_fortran_order = match field(&fields, "fortran_order", ':', &[',', '}']) {
        Some("True") => true,
        Some("False") => false,
        _ => return Err(damaged()),
    };
    let shape = field(&fields, "shape", '(', &[')']).ok_or_else(damaged)?;
    let sides: Vec<Option<usize>> =
        shape.split_terminator(',').map(|side| side.trim().parse().ok()).collect();
    let [Some(rows @ 1..), Some(cols @ 1..)] = sides[..] else {
        refuse!("a grid has rows and columns, and this array's shape is {}", quoted(format!("({shape})").as_bytes());
            help: "save a two-dimensional array with at least one cell");
    };
    check_sides(rows, cols)?;
    Ok(Header { element, is_fortran_order, rows, cols, end: start + len })
}

pub fn read(stream: &mut Stream, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let header = header(stream.buffered().bytes).map_err(|error| error.about(name))?;
    let Header { element, is_fortran_order, rows, cols, end } = header;
    let (mut cells, mut found) = (Packed::default(), 0);
    // A piece may end within a cell.
    let (mut bytes, mut states) = (Vec::new(), Vec::new());
    stream.each_piece(end, |piece| {
        bytes.extend_from_slice(piece);
        if bytes.len().div_ceil(element.size) > rows * cols - found {
            refuse!("{name}: more data follows the array of {rows} x {cols}"; help: "a file holds one grid");
        }
        states.clear();
        for value in bytes.chunks_exact(element.size).map(|cell| element.value(cell)) {
            let Some(state) = state_numbered(value, options.states()) else {
                let (row, col) = if is_fortran_order {
                    (found % rows, found / rows)
                } else {
                    (found / cols, found % cols)
                };
                refuse!("{name}: the cell [{row}, {col}] is {value}, which is not the number of a state";
                    help: "{}", state_remedy(options));
            };
            states.push(state);
            found += 1;
        }
        bytes.drain(..states.len() * element.size);
        cells.push(&states).map_err(|error| error.about(name))
    })?;
    if found < rows * cols {
        refuse!("{name}: the array is {rows} x {cols}, but the file has only {}", count(found, "cell");
            help: "the file is cut short");
    }
    let cells = if is_fortran_order {
        cells.reshape(cols, rows);
        Cells::Grid(transposed(Cells::Packed(cells)).map_err(|error| error.about(name))?)
    } else {
        cells.reshape(rows, cols);
        Cells::Packed(cells)
    };
    Ok(Document { cells, ..Document::default() })
}

fn transposed(columns: Cells) -> Result<Grid> {
    let (cols, rows) = columns.size();
    let (mut grid, mut col) = (Grid::new(rows, cols)?, 0);
    columns.drain_rows(&mut |states| {
        for column in states.chunks(rows) {
            for (row, &state) in column.iter().enumerate() {
                grid.row_mut(row)[col] = state;
            }
            col += 1;
        }
        Ok(())
    })?;
    Ok(grid)
}
