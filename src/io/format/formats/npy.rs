//! The `npy` format: a two-dimensional NumPy array of state numbers, as `numpy.save` writes it.
//!
//! After the magic string come a version, the length of the header, and the header itself:
//! `{'descr': '<i8', 'fortran_order': False, 'shape': (3, 4), }`. The cells follow, in binary.

use sim_model::grid::{Grid, check_sides};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result, refuse};

use crate::format::contents::{BitPackedRows, Cells, Document, Metadata};
use crate::format::format_writer::{FormatWriter, GridToWrite, SymbolRows};
use crate::format::options::ReadOptions;
use crate::format::rows::numbers::{state_numbered, state_remedy};
use crate::text::Stream;

/// Every file starts with these bytes.
pub const MAGIC: &[u8] = b"\x93NUMPY";

pub fn read(stream: &mut Stream, options: &ReadOptions) -> Result<Document> {
    let name = stream.name;
    let header = ArrayHeader::read(stream.buffered().bytes).map_err(|error| error.about(name))?;
    let mut states = read_states(stream, &header, options)?;
    let cells = if header.is_fortran_order {
        states.reshape(header.cols, header.rows);
        Cells::Grid(transposed(states).map_err(|error| error.about(name))?)
    } else {
        states.reshape(header.rows, header.cols);
        Cells::BitPacked(states)
    };
    Ok(Document { cells, ..Document::default() })
}

/// Reads all the cells below `header`, in the order in which the file has them.
fn read_states(stream: &mut Stream, header: &ArrayHeader, options: &ReadOptions) -> Result<BitPackedRows> {
    let name = stream.name;
    let ArrayHeader { element, rows, cols, .. } = *header;
    let rule_states = options.states();
    let mut cells = BitPackedRows::default();
    let mut cells_found = 0;
    // A piece may end within a cell. The first bytes of that cell wait here for the next piece.
    let mut bytes = Vec::new();
    let mut states = Vec::new();
    stream.each_piece(header.end, |piece| {
        bytes.extend_from_slice(piece);
        if bytes.len().div_ceil(element.size) > rows * cols - cells_found {
            refuse!("{name}: more data follows the array of {rows} x {cols}"; help: "a file holds one grid");
        }
        states.clear();
        for cell in bytes.chunks_exact(element.size) {
            let value = element.value(cell);
            let Some(state) = state_numbered(value, rule_states) else {
                refuse!("{name}: the cell {} is {value}, which is not the number of a state",
                    header.numpy_index(cells_found); help: "{}", state_remedy(options));
            };
            states.push(state);
            cells_found += 1;
        }
        bytes.drain(..states.len() * element.size);
        cells.push(&states).map_err(|error| error.about(name))
    })?;
    if cells_found < rows * cols {
        refuse!("{name}: the array is {rows} x {cols}, but the file has only {}", count(cells_found, "cell");
            help: "the file is cut short");
    }
    Ok(cells)
}

/// Makes a grid whose columns are the rows of `columns`.
fn transposed(columns: BitPackedRows) -> Result<Grid> {
    let (cols, rows) = columns.size();
    let mut grid = Grid::new(rows, cols)?;
    let mut col = 0;
    columns.drain(&mut |states| {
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

/// What the header of a file says.
pub struct ArrayHeader {
    pub element: ArrayElement,
    /// Whether the cells come column by column.
    pub is_fortran_order: bool,
    pub rows: usize,
    pub cols: usize,
    /// The offset at which the cells start.
    pub end: usize,
}

impl ArrayHeader {
    /// Reads the header at the start of `file`.
    pub fn read(file: &[u8]) -> Result<ArrayHeader> {
        // The version takes two bytes. The length then takes two in version 1, and four in later ones.
        let (start, len) = match file.strip_prefix(MAGIC) {
            Some(&[1, _, low, high, ..]) => (MAGIC.len() + 4, u16::from_le_bytes([low, high]).into()),
            Some(&[2 | 3, _, low, second, third, high, ..]) => {
                (MAGIC.len() + 6, u32::from_le_bytes([low, second, third, high]) as usize)
            }
            _ => return Err(damaged_header()),
        };
        let end = start + len;
        let fields = String::from_utf8_lossy(file.get(start..end).ok_or_else(damaged_header)?);

        let description = field(&fields, "descr", '\'', &['\'']).ok_or_else(damaged_header)?;
        let Some(element) = ArrayElement::parse(description) else {
            refuse!("its cells have the type {}, and a cell is a state number", quoted(description.as_bytes());
                help: "save the array after .astype('uint8')");
        };
        let is_fortran_order = match field(&fields, "fortran_order", ':', &[',', '}']) {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(damaged_header()),
        };
        let shape = field(&fields, "shape", '(', &[')']).ok_or_else(damaged_header)?;
        let sides: Vec<Option<usize>> =
            shape.split_terminator(',').map(|side| side.trim().parse().ok()).collect();
        let [Some(rows @ 1..), Some(cols @ 1..)] = sides[..] else {
            refuse!("a grid has rows and columns, and this array's shape is {}",
                quoted(format!("({shape})").as_bytes());
                help: "save a two-dimensional array with at least one cell");
        };
        check_sides(rows, cols)?;
        Ok(ArrayHeader { element, is_fortran_order, rows, cols, end })
    }

    /// The `[row, col]` by which NumPy knows the cell at this `position` in the file.
    fn numpy_index(&self, position: usize) -> String {
        if self.is_fortran_order {
            format!("[{}, {}]", position % self.rows, position / self.rows)
        } else {
            format!("[{}, {}]", position / self.cols, position % self.cols)
        }
    }
}

fn damaged_header() -> Error {
    Error::refused("it doesn't start with the header of a NumPy array").with_help("write it with numpy.save")
}

/// The value of the field `name` in the header: what stands between the next `open` and any of `close`.
fn field<'a>(fields: &'a str, name: &str, open: char, close: &[char]) -> Option<&'a str> {
    let (_, after_name) = fields.split_once(&format!("'{name}'"))?;
    let (_, after_open) = after_name.split_once(open)?;
    let (value, _) = after_open.split_once(close)?;
    Some(value.trim())
}

/// How one cell is stored.
#[derive(Clone, Copy)]
pub struct ArrayElement {
    number_type: NumberType,
    /// How many bytes it takes.
    pub size: usize,
    is_big_endian: bool,
}

/// The types of NumPy that a cell may have. A `bool` is an unsigned byte.
#[derive(Clone, Copy)]
enum NumberType {
    Unsigned,
    Signed,
    Float32,
    Float64,
}

impl ArrayElement {
    /// Reads a description such as `<i8`: the byte order, a letter for the type, and the size.
    fn parse(description: &str) -> Option<ArrayElement> {
        let &[order @ (b'<' | b'>' | b'|'), letter, size] = description.as_bytes() else { return None };
        let number_type = match (letter, size) {
            (b'b', b'1') | (b'u', b'1' | b'2' | b'4' | b'8') => NumberType::Unsigned,
            (b'i', b'1' | b'2' | b'4' | b'8') => NumberType::Signed,
            (b'f', b'4') => NumberType::Float32,
            (b'f', b'8') => NumberType::Float64,
            _ => return None,
        };
        Some(ArrayElement { number_type, size: usize::from(size - b'0'), is_big_endian: order == b'>' })
    }

    /// The number that the `bytes` of one cell stand for.
    fn value(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| (bits << 8) | u64::from(byte);
        let bits =
            if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
        match self.number_type {
            NumberType::Unsigned => bits as f64,
            NumberType::Signed => {
                // Shifting the sign bit to the top and back extends it.
                let spare_bits = 64 - 8 * self.size;
                ((bits << spare_bits) as i64 >> spare_bits) as f64
            }
            NumberType::Float32 => f32::from_bits(bits as u32).into(),
            NumberType::Float64 => f64::from_bits(bits),
        }
    }
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    let header = header_bytes(grid.frame.rows, grid.frame.cols);
    FormatWriter::by_rows(header, SymbolRows::new(&symbols(grid.metadata), b""))
}

/// The byte that we write for each state, which is simply its number.
pub fn symbols(metadata: &Metadata) -> Vec<u8> {
    metadata.rule.transition.each_state().collect()
}

/// The header of an array of bytes, in version 1.0.
pub fn header_bytes(rows: usize, cols: usize) -> Vec<u8> {
    const VERSION: [u8; 2] = [1, 0];
    /// With the ten bytes before it, this makes a multiple of 64, as the format asks.
    const FIELDS_LEN: u16 = 118;
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, {cols}), }}");
    let padded = format!("{fields:width$}\n", width = usize::from(FIELDS_LEN) - 1);
    [MAGIC, &VERSION, &FIELDS_LEN.to_le_bytes(), padded.as_bytes()].concat()
}
