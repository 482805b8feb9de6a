//! The `coords` format. Its header has the rows, the columns, perhaps the generations to run, and the number
//! of live cells. Then come the row and the column of each live cell.
//!
//! ```text
//! 10 20
//! 2
//! 4 7
//! 4 8
//! ```
//!
//! With `--rows` and `--cols`, a file may have no header. The output is laid out as the input was.

use std::io::{self, Write};

use sim_model::grid::{Point, Rect, Run, Sparse};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result};

use crate::format::contents::{Cells, Document, Separator, StatedSize, is_separator};
use crate::format::format_writer::{FormatWriter, GridToWrite, RunWriter};
use crate::format::options::ReadOptions;
use crate::format::rows::{first_rows, is_digits, parse_side, word_count, words};
use crate::text::{Line, Place, Stream, TextWindow};

/// A header has this many numbers without the generations.
const SHORT_HEADER: usize = 3;
/// A header has this many numbers with the generations.
const LONG_HEADER: usize = 4;
const NO_HEADER_REMEDY: &str = "for a file without a header, give --rows and --cols";

/// What is known about a file before its pairs are read.
struct CoordsHeader {
    size: StatedSize,
    /// The offset at which the pairs start.
    end: usize,
    /// The number of live cells that the header gives, and its place. A file without a header has none.
    claimed_cells: Option<(usize, Place)>,
    /// Whether the first lines all have two numbers. What we took for a header may then be cells.
    may_be_missing: bool,
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    let head = stream.window();
    let mut document = Document::default();
    let header = if let (Some(rows), Some(cols)) = (options.rows, options.cols)
        && starts_with_pairs(head, start)
    {
        let size = StatedSize { rows, cols };
        document.style.unstated_size = Some(size);
        CoordsHeader { size, end: start, claimed_cells: None, may_be_missing: false }
    } else {
        read_header(head, start, options, &mut document)?
    };
    if let Some(first_row) = words(head, header.end).next() {
        document.style.pair_gap = Some(gap_after(head, first_row)).filter(|&gap| gap != "\n");
    }

    let mut live = Sparse::new();
    let pairs = read_pairs(stream, &header, &mut live)?;
    if let Some((claimed, place)) = header.claimed_cells
        && claimed != pairs
    {
        let problem = format!("the header says {}, but the file has {pairs}", count(claimed, "live cell"));
        let remedy = if header.may_be_missing { NO_HEADER_REMEDY } else { "correct the number" };
        return Err(place.refusal(stream.name, problem, remedy));
    }
    let StatedSize { rows, cols } = header.size;
    document.cells = Cells::Framed(live, Rect { origin: Point::default(), rows, cols });
    Ok(document)
}

/// Whether the first lines have two words each, as those of a file without a header do.
fn starts_with_pairs(text: TextWindow, start: usize) -> bool {
    text.filled_lines(start).take(3).all(|line| word_count(line) == 2)
}

/// Reads the header at `start`. Its generations and its layout go into `document`.
fn read_header(
    head: TextWindow,
    start: usize,
    options: &ReadOptions,
    document: &mut Document,
) -> Result<CoordsHeader> {
    let header_words: Vec<Line> = words(head, start).take(header_len(head, start)).collect();
    let (rows, cols, generations, cells) = match header_words[..] {
        [rows, cols, cells] => (rows, cols, None, cells),
        [rows, cols, generations, cells] => (rows, cols, Some(generations), cells),
        _ => {
            let remedy =
                format!("start with the rows, the columns and the number of live cells; {NO_HEADER_REMEDY}");
            return Err(head.error(head.end(), "the header is incomplete", remedy));
        }
    };

    let may_be_missing = starts_with_pairs(head, start);
    let advise = |error: Error| if may_be_missing { error.with_help(NO_HEADER_REMEDY) } else { error };
    let size = StatedSize {
        rows: parse_side(head, rows).map_err(advise)?,
        cols: parse_side(head, cols).map_err(advise)?,
    };
    let all_but_last = &header_words[..header_words.len() - 1];
    document.style.header_gaps = all_but_last.iter().map(|&word| gap_after(head, word)).collect();

    if let Some(generations) = generations {
        document.generations = Some(parse_whole_number(head, generations, "a number of generations")?);
        let numbers: Vec<u64> = header_words.iter().filter_map(|word| word.parse()).collect();
        if may_end_in_a_cell(&numbers, &document.style.header_gaps) {
            document.notices.warnings.push(doubt_about_second_line(head, generations, options)?);
        }
    }
    let claimed = parse_whole_number(head, cells, "a number of cells")? as usize;
    let claimed_cells = Some((claimed, head.locate(cells.at)));
    Ok(CoordsHeader { size, end: cells.end(), claimed_cells, may_be_missing })
}

/// How many numbers the header has. The lines tell, if each pair has its own. If not, the numbers after the
/// header must come out even.
fn header_len(text: TextWindow, start: usize) -> usize {
    let mut numbers_above = 0;
    for line in text.filled_lines(start) {
        if numbers_above > LONG_HEADER {
            break;
        }
        let numbers = word_count(line);
        if numbers_above >= SHORT_HEADER && numbers == 2 {
            return numbers_above;
        }
        numbers_above += numbers;
    }
    if words(text, start).count().is_multiple_of(2) { LONG_HEADER } else { SHORT_HEADER }
}

/// Whether the generations and the count have a line to themselves, and could as well be a cell of the grid.
/// `gaps` has what follows each of the header's `numbers`, but for the last.
fn may_end_in_a_cell(numbers: &[u64], gaps: &[&str]) -> bool {
    let [rows, cols, generations, cells] = numbers else { return false };
    let [_, after_size, after_generations] = *gaps else { return false };
    after_size == "\n" && after_generations != "\n" && generations < rows && cells < cols
}

/// Refuses a header that may end in a cell. If the user has named the format, returns a warning instead.
fn doubt_about_second_line(head: TextWindow, generations: Line, options: &ReadOptions) -> Result<String> {
    const DOUBT: &str = "the second line could be the first live cell, or the generations and a count";
    if options.format.is_some() {
        return Ok(format!("{}: {DOUBT}; it was read as the latter", head.name));
    }
    let remedy = format!(
        "if it is a cell, put the number of live cells after the size; if not, give --from coords; \
         {NO_HEADER_REMEDY}"
    );
    Err(head.error(generations.at, DOUBT, remedy))
}

/// Reads a number of the header. An error says that the word is not `what`.
fn parse_whole_number(text: TextWindow, word: Line, what: &str) -> Result<u64> {
    word.parse().ok_or_else(|| {
        text.error(word.at, format!("{} is not {what}", quoted(word.bytes)), "give a whole number, from 0")
    })
}

/// What follows `word`: a line end, or else the nearest of the usual separators.
fn gap_after(text: TextWindow, word: Line) -> &'static str {
    let rest = text.rest_of_line(word.end()).bytes;
    if rest.iter().all(is_separator) {
        return "\n";
    }
    [", ", ",", "; ", ";", "\t"].into_iter().find(|gap| rest.starts_with(gap.as_bytes())).unwrap_or(" ")
}

/// Adds the cells below `header` to `live`, and returns how many pairs there were.
fn read_pairs(stream: &mut Stream, header: &CoordsHeader, live: &mut Sparse) -> Result<usize> {
    let mut pairs = 0;
    let mut waiting_row = None;
    stream.each_line(header.end, |text, line, _blanks| {
        for word in line.words(is_separator) {
            if let Some(y) = waiting_row.take() {
                let x = parse_index(text, word, "column", header.size.cols, header)?;
                live.set_run(Point { x, y }, 1, 1).map_err(|error| error.about(text.name))?;
                pairs += 1;
            } else {
                waiting_row = Some(parse_index(text, word, "row", header.size.rows, header)?);
            }
        }
        // A number that has lost its partner would shift all the pairs after it.
        if waiting_row.is_some() && word_count(line) > 1 {
            let problem = "the last row on this line has no column";
            return Err(text.error(line.end(), problem, "give both for each cell"));
        }
        Ok(())
    })?;
    if waiting_row.is_some() {
        let tail = stream.window();
        let remedy = "give both for each cell; the file may be cut short";
        return Err(tail.error(tail.end(), "the last row has no column", remedy));
    }
    Ok(pairs)
}

/// Reads the index of a row or a column, as `what` says, of which the grid has `limit`.
fn parse_index(text: TextWindow, word: Line, what: &str, limit: usize, header: &CoordsHeader) -> Result<i64> {
    if let Some(index) = word.parse::<i64>()
        && (0..limit as i64).contains(&index)
    {
        return Ok(index);
    }
    let problem =
        format!("{} is not a {what} of this grid, which has {}", quoted(word.bytes), count(limit, what));
    let remedy = if header.may_be_missing {
        format!("the first numbers were taken for the grid's size; {NO_HEADER_REMEDY}")
    } else {
        format!("give the row and then the column; {what}s go from 0 to {}", limit - 1)
    };
    Err(text.error(word.at, problem, remedy))
}

/// How much a text looks like a header and pairs.
pub enum CoordsEvidence {
    /// It has a digit above 1 after its size, and the right count or a line with a pair.
    Strong,
    /// Its count is right, but with only zeros and ones after its size, it could be a counted grid too.
    OnlyZerosAndOnes,
    Lacking,
}

/// Judges whether the text at `start` is in this format.
pub fn evidence(text: TextWindow, start: usize) -> CoordsEvidence {
    let header_len = header_len(text, start);
    let header: Vec<Line> = words(text, start).take(header_len).collect();
    if header.len() < header_len || !header.iter().all(|&word| is_digits(word)) {
        return CoordsEvidence::Lacking;
    }
    let claimed_cells = header[header_len - 1];
    let numbers_below = words(text, start).count() - header_len;
    let is_count_right =
        text.is_last && numbers_below.is_multiple_of(2) && claimed_cells.parse() == Some(numbers_below / 2);
    let has_a_pair = text.filled_lines(claimed_cells.end()).next().is_some_and(|line| word_count(line) == 2);
    let mut bytes_after_size = words(text, start).skip(2).flat_map(|word| word.bytes);
    let has_higher_digits = bytes_after_size.any(|byte| (b'2'..=b'9').contains(byte));

    if has_higher_digits && (is_count_right || has_a_pair) {
        CoordsEvidence::Strong
    } else if is_count_right {
        CoordsEvidence::OnlyZerosAndOnes
    } else {
        CoordsEvidence::Lacking
    }
}

/// Refuses a text whose lines are like `4 3 1`, with a state after each cell's coordinates.
pub fn check_no_triples(text: TextWindow, start: usize) -> Result<()> {
    let lines = first_rows(text, start);
    let triple_count = lines.iter().rev().take_while(|&&line| is_triple(line)).count();
    let (header, triples) = lines.split_at(lines.len() - triple_count);
    // Lines such as `0 1 1` may just as well be rows of a matrix.
    let possible_rows = triples.iter().filter(|&&line| has_only_zeros_and_ones(line)).count();
    let are_coordinates = triple_count > 1 && 2 * possible_rows < triple_count;
    if are_coordinates && header.len() <= LONG_HEADER {
        let problem = "these lines have three numbers, as `x y 1` does, and sim reads a cell's place as two";
        let remedy = "remove the third; then give `x y` below `#Life 1.06`, or `row column` below the \
                      rows, the columns and the number of live cells";
        return Err(text.error(triples[0].at, problem, remedy));
    }
    Ok(())
}

/// Whether `line` has two whole numbers and then a 1.
fn is_triple(line: Line) -> bool {
    let words: Vec<Line> = line.words(is_separator).take(4).collect();
    let [x, y, state] = words[..] else { return false };
    x.parse::<i64>().is_some() && y.parse::<i64>().is_some() && state.bytes == b"1"
}

fn has_only_zeros_and_ones(line: Line) -> bool {
    line.words(is_separator).all(|word| matches!(word.bytes, b"0" | b"1"))
}

pub fn writer(grid: GridToWrite<'_>) -> FormatWriter<'_> {
    FormatWriter::by_runs("", CoordsWriter { grid, live: Sparse::new() })
}

/// The header counts the live cells, so they are collected first, and everything is written at the end.
struct CoordsWriter<'a> {
    grid: GridToWrite<'a>,
    live: Sparse,
}

impl CoordsWriter<'_> {
    fn write_header(&self, out: &mut dyn Write) -> io::Result<()> {
        let GridToWrite { metadata, frame, .. } = self.grid;
        let mut numbers = vec![frame.rows as u64, frame.cols as u64];
        numbers.extend(metadata.generations);
        numbers.push(self.live.population());

        let mut gaps = metadata.style.header_gaps.clone();
        if may_end_in_a_cell(&numbers, &gaps) {
            // Put the count on a line of its own, so that the file can be read back without doubt.
            gaps[2] = "\n";
        }
        for (index, number) in numbers.iter().enumerate() {
            match gaps.get(index).copied() {
                None | Some("\n") => writeln!(out, "{number}")?,
                Some(gap) => write!(out, "{number}{}", self.chosen_separator().unwrap_or(gap))?,
            }
        }
        Ok(())
    }

    /// The separator that the user has asked for. It replaces those of the input.
    fn chosen_separator(&self) -> Option<&'static str> {
        self.grid.metadata.style.separator.map(Separator::text)
    }
}

impl RunWriter for CoordsWriter<'_> {
    fn write_run(&mut self, _out: &mut dyn Write, run: Run) -> io::Result<()> {
        Ok(self.live.set_run(run.start, run.len, run.state)?)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let style = &self.grid.metadata.style;
        if style.unstated_size.is_none() {
            self.write_header(out)?;
        }
        let gap = self.chosen_separator().or(style.pair_gap).unwrap_or(" ");
        let corner = self.grid.frame.origin;
        for (cell, _state) in self.live.cells() {
            writeln!(out, "{}{gap}{}", cell.y - corner.y, cell.x - corner.x)?;
        }
        Ok(())
    }
}
