//! `coords`: the rows, the columns, perhaps the generations, and the number of live cells; then the row
//! and the column of each.

use std::io::{self, Write};

use sim_model::grid::{Point, Rect, Sparse};
use sim_model::wording::{count, quoted};
use sim_model::{Error, Result};

use super::document::Document;
use super::metadata::Metadata;
use super::options::ReadOptions;
use super::row_text::{first_rows, is_number, side, words};
use super::separator::{Separator, is_separator};
use super::store::Cells;
use crate::text::{Line, Stream, Window};

/// `live` has the grid's top-left cell at `frame`'s.
pub fn write(out: &mut impl Write, metadata: &Metadata, frame: Rect, live: &Sparse) -> io::Result<()> {
    let style = &metadata.style;
    let header =
        [Some(frame.rows as u64), Some(frame.cols as u64), metadata.generations, Some(live.population())];
    let header: Vec<u64> = header.into_iter().flatten().collect();
    let mut gaps = style.header_gaps.clone();
    if may_end_in_a_cell(&header, &gaps) {
        gaps[2] = "\n";
    }
    for (nth, number) in header.iter().enumerate().filter(|_| style.unstated_size.is_none()) {
        match gaps.get(nth).copied().unwrap_or("\n") {
            "\n" => writeln!(out, "{number}")?,
            gap => write!(out, "{number}{}", style.separator.map_or(gap, Separator::text))?,
        }
    }
    let gap = style.separator.map(Separator::text).or(style.pair_gap).unwrap_or(" ");
    live.cells().try_for_each(|(cell, _)| {
        writeln!(out, "{}{gap}{}", cell.y - frame.origin.y, cell.x - frame.origin.x)
    })
}

/// Whether the generations and the count have a line to themselves, and could as well be a cell of the grid.
fn may_end_in_a_cell(header: &[u64], gaps: &[&str]) -> bool {
    match (header, gaps) {
        ([rows, cols, generations, count], [_, "\n", gap]) => {
            *gap != "\n" && generations < rows && count < cols
        }
        _ => false,
    }
}

/// The error for lines such as `4 3 1`, which give a state after each place, if the text at `start` has those.
pub fn find_triples(text: Window, start: usize) -> Option<Error> {
    const LONGEST_HEADER: usize = 4;
    let is_triple = |line: &&Line| {
        let words: Vec<Line> = line.words(is_separator).take(4).collect();
        words.len() == 3 && words.iter().all(|word| word.parse::<i64>().is_some()) && words[2].bytes == b"1"
    };
    let lines = first_rows(text, start);
    let header_len = lines.len() - lines.iter().rev().take_while(is_triple).count();
    let triples = &lines[header_len..];
    let is_row = |line: &&Line| line.words(is_separator).all(|word| matches!(word.bytes, b"0" | b"1"));
    let are_places = triples.len() > 1 && 2 * triples.iter().filter(is_row).count() < triples.len();
    (are_places && header_len <= LONGEST_HEADER).then(|| {
        let problem = "these lines have three numbers, as `x y 1` does, and sim reads a cell's place as two";
        let remedy = "remove the third; then give `x y` below `#Life 1.06`, or `row column` below the \
                      rows, the columns and the number of live cells";
        text.error(triples[0].at, problem, remedy)
    })
}

/// How many numbers the header has. The lines tell, if each pair has its own; else the pairs must come out even.
fn header_len(text: Window, start: usize) -> usize {
    let mut lines = text.filled_lines(start).map(|line| line.words(is_separator).count());
    let mut passed = 0;
    while let Some(len) = lines.next().filter(|_| passed <= 4) {
        if passed >= 3 && len == 2 {
            return passed;
        }
        passed += len;
    }
    4 - words(text, start).count() % 2
}

/// Whether the text falls into a header and pairs. With no digit but 0 and 1 after its size, it could be a
/// counted grid: then the header's count must be right, and that is enough only `if_exact`.
pub fn has_header(text: Window, start: usize, if_exact: bool) -> bool {
    let (numbers, len) = (words(text, start), header_len(text, start));
    let Some(claim) =
        numbers.clone().nth(len - 1).filter(|_| numbers.clone().take(len).all(|word| is_number(&word)))
    else {
        return false;
    };
    let (found, mut lines) = (numbers.clone().count() - len, text.filled_lines(claim.end()));
    let is_exact = text.is_last && found % 2 == 0 && claim.parse() == Some(found / 2);
    let has_pairs = lines.next().is_some_and(|line| line.words(is_separator).count() == 2);
    let is_binary = numbers.skip(2).all(|word| !word.bytes.iter().any(|digit| (b'2'..=b'9').contains(digit)));
    if is_binary { is_exact && if_exact } else { is_exact || has_pairs }
}

/// The nearest of the usual separators to what follows `word`.
fn gap_after(text: Window, word: Line) -> &'static str {
    let rest = text.lines_from(word.end()).next().map_or(&[][..], |line| line.bytes);
    let gap = [", ", ",", "; ", ";", "\t"].into_iter().find(|gap| rest.starts_with(gap.as_bytes()));
    if rest.iter().all(is_separator) { "\n" } else { gap.unwrap_or(" ") }
}

fn number<N: std::str::FromStr>(text: Window, word: Line, what: &str) -> Result<N> {
    let problem = || format!("{} is not {what}", quoted(word.bytes));
    word.parse().ok_or_else(|| text.error(word.at, problem(), "give a whole number, from 0"))
}

pub fn read(stream: &mut Stream, start: usize, options: &ReadOptions) -> Result<Document> {
    const NO_HEADER: &str = "for a file without a header, give --rows and --cols";
    let (head, mut document) = (stream.window(), Document::default());
    let is_only_pairs = head.filled_lines(start).take(3).all(|line| line.words(is_separator).count() == 2);
    document.style.unstated_size = options.rows.zip(options.cols).filter(|_| is_only_pairs);
    let (mut body, mut claim) = (start, None);
    let (rows, cols) = match document.style.unstated_size {
        Some(size) => size,
        None => {
            let header: Vec<Line> = words(head, start).take(header_len(head, start)).collect();
            let [rows, cols, ref generations @ .., cells] = header[..] else {
                let remedy =
                    format!("start with the rows, the columns and the number of live cells; {NO_HEADER}");
                return Err(head.error(head.end(), "the header is incomplete", remedy));
            };
            let side = |word| {
                side(head, word)
                    .map_err(|error| if is_only_pairs { error.with_help(NO_HEADER) } else { error })
            };
            let size = (side(rows)?, side(cols)?);
            document.generations =
                generations.first().map(|&word| number(head, word, "a number of generations")).transpose()?;
            document.style.header_gaps =
                header[..header.len() - 1].iter().map(|&word| gap_after(head, word)).collect();
            let numbers: Vec<u64> = header.iter().filter_map(|word| word.parse()).collect();
            if may_end_in_a_cell(&numbers, &document.style.header_gaps) {
                const DOUBT: &str =
                    "the second line could be the first live cell, or the generations and a count";
                if options.format.is_none() {
                    let remedy = format!(
                        "if it is a cell, put the number of live cells after the size; \
                         if not, give --from coords; {NO_HEADER}"
                    );
                    return Err(head.error(header[2].at, DOUBT, remedy));
                }
                document.notices.warnings.push(format!("{}: {DOUBT}; it was read as the latter", head.name));
            }
            (body, claim) = (
                cells.end(),
                Some((number::<usize>(head, cells, "a number of cells")?, head.locate(cells.at))),
            );
            size
        }
    };
    document.style.pair_gap =
        words(head, body).next().map(|word| gap_after(head, word)).filter(|&gap| gap != "\n");

    let (mut live, mut pairs, mut row) = (Sparse::new(), 0, None);
    stream.each_line(body, |text, line, _| {
        for word in line.words(is_separator) {
            let (what, side) = if row.is_none() { ("row", rows) } else { ("column", cols) };
            let Some(place) = word.parse::<i64>().filter(|&place| (0..side as i64).contains(&place)) else {
                let problem = format!(
                    "{} is not a {what} of this grid, which has {}",
                    quoted(word.bytes),
                    count(side, what)
                );
                let remedy = match claim.is_some() && is_only_pairs {
                    true => format!("the first numbers were taken for the grid's size; {NO_HEADER}"),
                    false => format!("give the row and then the column; {what}s go from 0 to {}", side - 1),
                };
                return Err(text.error(word.at, problem, remedy));
            };
            match row.take() {
                None => row = Some(place),
                Some(y) => {
                    pairs += 1;
                    live.set_run(Point { x: place, y }, 1, 1).map_err(|error| error.about(text.name))?;
                }
            }
        }
        // A number that has lost its partner would shift all the pairs after it.
        if row.is_some() && line.words(is_separator).nth(1).is_some() {
            return Err(text.error(
                line.end(),
                "the last row on this line has no column",
                "give both for each cell",
            ));
        }
        Ok(())
    })?;
    let end = stream.window();
    if row.is_some() {
        return Err(end.error(
            end.end(),
            "the last row has no column",
            "give both for each cell; the file may be cut short",
        ));
    } else if let Some((claim, place)) = claim.filter(|(claim, _)| *claim != pairs) {
        let problem = format!("the header says {}, but the file has {pairs}", count(claim, "live cell"));
        return Err(place.refusal(
            end.name,
            problem,
            if is_only_pairs { NO_HEADER } else { "correct the number" },
        ));
    }
    Ok(Document { cells: Cells::Framed(live, Rect { origin: Point::default(), rows, cols }), ..document })
}
