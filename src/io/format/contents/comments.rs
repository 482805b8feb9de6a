//! A pattern's name, author and comments, which are kept from the input to the output.
//!
//! The formats mark them in one of two ways:
//!
//! | | name | author | comment |
//! | --- | --- | --- | --- |
//! | *tagged*, as in RLE | `#N Glider` | `#O Richard Guy` | `#C It moves.` |
//! | *labelled*, as in `cells` | `!Name: Glider` | `!Author: Richard Guy` | `!It moves.` |

use sim_model::wording::printable_line;

use crate::text::Line;

/// Comments beyond this many bytes are dropped, so that endless ones can't fill the memory.
pub const MOST_COMMENT_BYTES: usize = 4 << 20;

/// A labelled comment that starts with one of these would be read back as something else.
const RESERVED_LABELS: [&str; 6] = ["Name:", "Author:", "Comment:", "Position:", "Background:", "Rule"];

/// What a file says about its pattern in words. Every string is one line, and safe to print.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// How many bytes of comments have been read, including those that were dropped.
    comment_bytes: usize,
}

impl About {
    /// Whether some comments were dropped.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.comment_bytes > MOST_COMMENT_BYTES
    }

    /// Takes in a line that starts with `#`. A second name or author becomes a comment.
    pub(crate) fn read_tagged(&mut self, line: Line) {
        let (tag, text) = match line.bytes {
            [_, tag] => (*tag, line.after(2)),
            [_, tag @ (b'N' | b'O' | b'C' | b'c' | b'D'), b' ' | b'\t', ..] => (*tag, line.after(3)),
            // A line without a tag that we know is a comment.
            [b'#', b' ', ..] => (b'C', line.after(2)),
            _ => (b'C', line.after(1)),
        };
        match tag {
            b'N' | b'O' if text.is_empty() => {}
            b'N' if self.name.is_none() => self.name = Some(printable_line(text.trimmed().bytes)),
            b'O' if self.author.is_none() => self.author = Some(printable_line(text.trimmed().bytes)),
            // The Life formats have only `#D`, for "description", and use labels after it.
            b'D' => self.read_labelled(text),
            _ => self.add_comment(text),
        }
    }

    /// Takes in the `text` of a comment, which may start with a label such as `Name:`.
    pub(crate) fn read_labelled(&mut self, text: Line) {
        let trimmed = text.trimmed();
        if self.name.is_none()
            && let Some(name) = trimmed.strip("Name:")
        {
            self.name = Some(printable_line(name.bytes));
        } else if self.author.is_none()
            && let Some(author) = trimmed.strip("Author:")
        {
            self.author = Some(printable_line(author.bytes));
        } else {
            self.add_comment(trimmed.strip("Comment:").unwrap_or(text));
        }
    }

    /// Takes in text from after the `!` that ends an RLE pattern. Some editors leave only control
    /// characters there, which are dropped.
    pub(crate) fn read_trailing(&mut self, line: Line) {
        if line.bytes.starts_with(b"#") {
            self.read_tagged(line);
        } else if !line.bytes.iter().all(u8::is_ascii_control) {
            self.add_comment(line);
        }
    }

    fn add_comment(&mut self, text: Line) {
        // The line end counts too, so that endless empty comments reach the limit.
        self.comment_bytes += text.len() + 1;
        let is_leading_blank = text.is_empty() && self.comments.is_empty();
        if !self.is_cut_short() && !is_leading_blank {
            self.comments.push(printable_line(text.bytes));
        }
    }

    /// Writes everything as tagged lines.
    pub(crate) fn tagged_lines(&self) -> String {
        let mut lines = String::new();
        if let Some(name) = &self.name {
            push_line(&mut lines, &format!("#N {name}"));
        }
        if let Some(author) = &self.author {
            push_line(&mut lines, &format!("#O {author}"));
        }
        for comment in &self.comments {
            push_line(&mut lines, &format!("#C {comment}"));
        }
        lines
    }

    /// Writes everything as labelled lines that start with `mark`. A comment gets a label only if it could
    /// pass for something else.
    pub(crate) fn labelled_lines(&self, mark: &str) -> String {
        let mut lines = String::new();
        if let Some(name) = &self.name {
            push_line(&mut lines, &format!("{mark}Name: {name}"));
        }
        if let Some(author) = &self.author {
            push_line(&mut lines, &format!("{mark}Author: {author}"));
        }
        for comment in &self.comments {
            let label = if starts_with_reserved_label(comment) { "Comment: " } else { "" };
            push_line(&mut lines, &format!("{mark}{label}{comment}"));
        }
        lines
    }
}

fn starts_with_reserved_label(comment: &str) -> bool {
    let comment = Line { at: 0, bytes: comment.trim_start().as_bytes() };
    RESERVED_LABELS.iter().any(|label| comment.strip(label).is_some())
}

fn push_line(lines: &mut String, line: &str) {
    lines.push_str(line.trim_end());
    lines.push('\n');
}
