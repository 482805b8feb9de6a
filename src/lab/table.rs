//! A table of results, for a terminal, a spreadsheet or a Markdown report.

use std::io::{self, Write};

use sim_model::wording::printable;
use unicode_width::UnicodeWidthStr;

#[derive(Clone)]
pub enum Cell {
    /// Anyone's words. They stay words wherever they go.
    Text(String),
    /// A value, and how it is shown to people.
    Number(f64, String),
    Empty,
}

impl Cell {
    pub fn text(text: impl AsRef<str>) -> Cell {
        Cell::Text(printable(text.as_ref()))
    }

    pub fn count(count: impl Into<Option<usize>>) -> Cell {
        count.into().map_or(Cell::Empty, |count| Cell::Number(count as f64, count.to_string()))
    }

    pub fn decimal(value: impl Into<Option<f64>>, places: usize) -> Cell {
        value.into().map_or(Cell::Empty, |value| Cell::Number(value, format!("{value:.places$}")))
    }

    pub fn percent(share: impl Into<Option<f64>>) -> Cell {
        share.into().map_or(Cell::Empty, |share| Cell::Number(share, format!("{:.0}%", 100.0 * share)))
    }

    fn shown(&self) -> &str {
        match self {
            Cell::Text(shown) | Cell::Number(_, shown) => shown,
            Cell::Empty => "",
        }
    }
}

/// Rows of cells under their headings. Every row has the same headings.
pub struct Table<Heading = &'static str>(pub Vec<Vec<(Heading, Cell)>>);

/// `text` with no character left that Markdown or HTML would act on.
pub fn markdown_text(text: &str) -> String {
    let escape = |letter: char| match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

impl<Heading: AsRef<str>> Table<Heading> {
    fn headings(&self) -> Vec<&str> {
        self.0.first().into_iter().flatten().map(|(heading, _)| heading.as_ref()).collect()
    }

    fn column(&self, number: usize) -> impl Iterator<Item = &Cell> {
        self.0.iter().map(move |row| &row[number].1)
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.column(column).any(|cell| matches!(cell, Cell::Number(..)))
    }

    /// The headings and the rows as people see them, without the columns that are empty.
    fn lines(&self, show: impl Fn(usize, &str) -> String) -> Vec<Vec<String>> {
        let headings = self.headings();
        let columns =
            || (0..headings.len()).filter(|&column| self.column(column).any(|cell| !cell.shown().is_empty()));
        let rows =
            self.0.iter().map(|row| columns().map(|column| show(column, row[column].1.shown())).collect());
        std::iter::once(columns().map(|column| show(column, headings[column])).collect())
            .chain(rows)
            .collect()
    }

    pub fn aligned(&self) -> String {
        let headings = self.headings();
        let pad = |column: usize, text: &str| {
            let width =
                self.column(column).map(|cell| cell.shown().width()).fold(headings[column].len(), usize::max);
            let gap = " ".repeat(width - text.width());
            if self.is_numeric(column) { gap + text } else { format!("{text}{gap}") }
        };
        self.lines(pad).iter().map(|cells| cells.join("  ").trim_end().to_owned() + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let mut lines = self.lines(|_, text| markdown_text(text));
        let rulers = self.lines(|column, _| if self.is_numeric(column) { "---:" } else { "---" }.into());
        lines.insert(1, rulers[0].clone());
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    /// Numbers go in full. Text that a spreadsheet would run as a formula gets a leading `'`.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let field = |cell: &Cell| match cell {
            Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Cell::Number(value, _) => value.to_string(),
            other => other.shown().to_owned(),
        };
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(self.headings())?;
        self.0.iter().try_for_each(|row| csv.write_record(row.iter().map(|(_, cell)| field(cell))))?;
        csv.flush()
    }
}
