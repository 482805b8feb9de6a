//! A pattern's name, author and comments, on their way from one format to another.

use sim_model::wording::printable_line;

use crate::text::Line;

/// Bytes of comments beyond this are dropped, so that endless ones can't fill the memory.
pub const MOST_BYTES: usize = 4 << 20;

/// Every string is one line, and safe to print.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    bytes: usize,
}

impl About {
    pub(super) fn is_cut_short(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// Takes in a line that starts with `#`, as RLE and the Life formats tag them.
    pub(super) fn read_tagged(&mut self, line: Line) {
        let (tag, text) = match line.bytes {
            [_, tag] => (*tag, line.after(2)),
            [_, tag, b' ' | b'\t', ..] if b"NOCcD".contains(tag) => (*tag, line.after(3)),
            _ => (b'C', line.after(if line.bytes.starts_with(b"# ") { 2 } else { 1 })),
        };
        match tag {
            b'N' | b'O' if text.bytes.is_empty() => {}
            b'N' if self.name.is_none() => self.name = Some(printable_line(text.trimmed().bytes)),
            b'O' if self.author.is_none() => self.author = Some(printable_line(text.trimmed().bytes)),
            b'D' => self.read_labelled(text),
            _ => self.comment(text),
        }
    }

    /// Takes in a comment of a format that has no tags, where a label may stand for one.
    pub(super) fn read_labelled(&mut self, text: Line) {
        match ["Name:", "Author:", "Comment:"].map(|label| text.trimmed().strip(label)) {
            [Some(name), ..] if self.name.is_none() => self.name = Some(printable_line(name.bytes)),
            [_, Some(author), _] if self.author.is_none() => self.author = Some(printable_line(author.bytes)),
            [.., comment] => self.comment(comment.unwrap_or(text)),
        }
    }

    /// Takes in text from after an RLE's `!`. Some editors leave only control characters there.
    pub(super) fn read_note(&mut self, line: Line) {
        if line.bytes.starts_with(b"#") {
            self.read_tagged(line);
        } else if !line.bytes.iter().all(u8::is_ascii_control) {
            self.comment(line);
        }
    }

    fn comment(&mut self, text: Line) {
        self.bytes += text.bytes.len() + 1;
        let is_leading_blank = text.bytes.is_empty() && self.comments.is_empty();
        if !self.is_cut_short() && !is_leading_blank {
            self.comments.push(printable_line(text.bytes));
        }
    }

    pub(super) fn tagged(&self) -> String {
        self.lines("#", ["N ", "O "], |_| "C ")
    }

    /// Each line starts with `mark`. A comment that could pass for something else gets a label too.
    pub(super) fn labelled(&self, mark: &str) -> String {
        self.lines(mark, ["Name: ", "Author: "], |comment| {
            let comment = Line { at: 0, bytes: comment.trim_start().as_bytes() };
            let labels = ["Name:", "Author:", "Comment:", "Position:", "Background:", "Rule"];
            if labels.iter().any(|label| comment.strip(label).is_some()) { "Comment: " } else { "" }
        })
    }

    fn lines(&self, mark: &str, [name, author]: [&str; 2], label: fn(&str) -> &'static str) -> String {
        let heads =
            self.name.iter().map(|text| (name, text)).chain(self.author.iter().map(|text| (author, text)));
        let lines = heads.chain(self.comments.iter().map(|text| (label(text), text)));
        lines.map(|(label, text)| format!("{mark}{label}{text}").trim_end().to_owned() + "\n").collect()
    }
}
