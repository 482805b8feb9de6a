//! A table of results, for a terminal, a spreadsheet or a Markdown report.

use std::io::{self, Write};

use sim_model::wording::printable;
use unicode_width::UnicodeWidthStr;

/// One value in a table.
#[derive(Clone)]
pub enum TableCell {
    /// Text, which may come from anyone. No format treats it as markup or as a formula.
    Text(String),
    /// A number. CSV gets the `exact` text, and people see the rounded one.
    Number {
        exact: String,
        rounded: String,
    },
    Empty,
}

impl TableCell {
    /// Text, with its control characters escaped.
    pub fn text(text: impl AsRef<str>) -> TableCell {
        TableCell::Text(printable(text.as_ref()))
    }

    /// A whole number. `None` gives an empty cell.
    pub fn count(count: impl Into<Option<usize>>) -> TableCell {
        match count.into() {
            Some(count) => TableCell::large_count(count as u128),
            None => TableCell::Empty,
        }
    }

    pub fn large_count(count: u128) -> TableCell {
        TableCell::Number { exact: count.to_string(), rounded: count.to_string() }
    }

    /// A number that people see with so many decimal `places`. `None` gives an empty cell.
    pub fn decimal(value: impl Into<Option<f64>>, places: usize) -> TableCell {
        match value.into() {
            Some(value) => {
                TableCell::Number { exact: value.to_string(), rounded: format!("{value:.places$}") }
            }
            None => TableCell::Empty,
        }
    }

    /// A number that people see with so many significant `digits`. `None` gives an empty cell.
    pub fn significant(value: impl Into<Option<f64>>, digits: usize) -> TableCell {
        match value.into() {
            Some(value) => {
                TableCell::Number { exact: value.to_string(), rounded: significant(value, digits) }
            }
            None => TableCell::Empty,
        }
    }

    /// A share such as 0.25, which people see as `25%`. `None` gives an empty cell.
    pub fn percent(share: impl Into<Option<f64>>) -> TableCell {
        match share.into() {
            Some(share) => {
                TableCell::Number { exact: share.to_string(), rounded: format!("{:.0}%", 100.0 * share) }
            }
            None => TableCell::Empty,
        }
    }

    /// The cell as the terminal and Markdown show it.
    fn for_people(&self) -> &str {
        match self {
            TableCell::Text(text) => text,
            TableCell::Number { rounded, .. } => rounded,
            TableCell::Empty => "",
        }
    }

    /// Numbers go in full. Text that a spreadsheet would run as a formula gets a leading `'`.
    fn for_csv(&self) -> String {
        match self {
            TableCell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            TableCell::Text(text) => text.clone(),
            TableCell::Number { exact, .. } => exact.clone(),
            TableCell::Empty => String::new(),
        }
    }
}

/// Writes `value` with as many decimal places as give it so many significant `digits`: `0.00123`, `1.23`, `1235`.
pub fn significant(value: f64, digits: usize) -> String {
    // Scientific notation rounds first, so 0.9996 counts as 1.00.
    let scientific = format!("{value:.*e}", digits - 1);
    let exponent: i32 =
        scientific.split_once('e').and_then(|(_, exponent)| exponent.parse().ok()).unwrap_or(0);
    let places = (digits as i32 - 1 - exponent).max(0) as usize;
    format!("{value:.places$}")
}

/// The cells of one row, each after the heading of its column.
pub type TableRow<Heading = &'static str> = Vec<(Heading, TableCell)>;

/// A list of rows that all have the same headings.
pub struct Table<Heading = &'static str>(pub Vec<TableRow<Heading>>);

/// One column of a table, as people see it.
struct ShownColumn<'a> {
    /// The heading, and then the text of each row.
    lines: Vec<&'a str>,
    /// Numbers are aligned to the right, with their decimal points under each other.
    is_numeric: bool,
}

impl ShownColumn<'_> {
    /// The lines, padded with spaces to one width.
    fn padded(&self) -> Vec<String> {
        let lines = self.with_points_aligned();
        let width = lines.iter().map(|text| text.width()).max().unwrap_or(0);
        let mut padded = Vec::new();
        for text in &lines {
            let gap = " ".repeat(width - text.width());
            padded.push(if self.is_numeric { format!("{gap}{text}") } else { format!("{text}{gap}") });
        }
        padded
    }

    /// The lines, with spaces after each number that has fewer decimal places than another.
    fn with_points_aligned(&self) -> Vec<String> {
        let length_from_point = |text: &str| match text.find('.') {
            Some(point) if self.is_numeric => text.len() - point,
            _ => 0,
        };
        let numbers = &self.lines[1..];
        let longest = numbers.iter().map(|number| length_from_point(number)).max().unwrap_or(0);
        let mut lines = vec![self.lines[0].to_owned()];
        for number in numbers {
            lines.push(format!("{number}{}", " ".repeat(longest - length_from_point(number))));
        }
        lines
    }
}

impl<Heading: AsRef<str>> Table<Heading> {
    /// A table with one row for each of `items`.
    pub fn of<T>(items: &[T], row_of: impl Fn(&T) -> TableRow<Heading>) -> Table<Heading> {
        Table(items.iter().map(row_of).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.rows().is_empty()
    }

    fn rows(&self) -> &[TableRow<Heading>] {
        &self.0
    }

    fn headings(&self) -> Vec<&str> {
        match self.rows().first() {
            Some(row) => row.iter().map(|(heading, _)| heading.as_ref()).collect(),
            None => Vec::new(),
        }
    }

    /// The columns that people see: those that have a value in some row.
    fn shown_columns(&self) -> Vec<ShownColumn<'_>> {
        let mut columns = Vec::new();
        for (index, heading) in self.headings().into_iter().enumerate() {
            let mut column = ShownColumn { lines: vec![heading], is_numeric: false };
            let mut has_value = false;
            for row in self.rows() {
                let (_, cell) = &row[index];
                column.lines.push(cell.for_people());
                column.is_numeric |= matches!(cell, TableCell::Number { .. });
                has_value |= !cell.for_people().is_empty();
            }
            if has_value {
                columns.push(column);
            }
        }
        columns
    }

    /// The table as text for a terminal, with its columns lined up.
    pub fn aligned(&self) -> String {
        let columns: Vec<Vec<String>> = self.shown_columns().iter().map(ShownColumn::padded).collect();
        let mut text = String::new();
        for line in 0..=self.rows().len() {
            let cells: Vec<&str> = columns.iter().map(|column| column[line].as_str()).collect();
            text += cells.join("  ").trim_end();
            text += "\n";
        }
        text
    }

    /// The table in Markdown, with a line of `---` under its headings.
    pub fn markdown(&self) -> String {
        let columns = self.shown_columns();
        let mut text = String::new();
        for line in 0..=self.rows().len() {
            let cells: Vec<String> = columns.iter().map(|column| markdown_text(column.lines[line])).collect();
            text += &format!("| {} |\n", cells.join(" | "));
            if line == 0 {
                let rulers: Vec<&str> =
                    columns.iter().map(|column| if column.is_numeric { "---:" } else { "---" }).collect();
                text += &format!("| {} |\n", rulers.join(" | "));
            }
        }
        text
    }

    /// Writes every column, even an empty one, since scripts depend on them.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(self.headings())?;
        for row in self.rows() {
            csv.write_record(row.iter().map(|(_, cell)| cell.for_csv()))?;
        }
        csv.flush()
    }
}

/// Escapes every character of `text` that Markdown or HTML would act on.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => {
                escaped.push('\\');
                escaped.push(letter);
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
