//! A `.rule` file as a whole: `@RULE`, and the sections that follow it.

use sim_model::transition::Diagram;
use sim_model::wording::{printable, quoted};
use sim_model::{Error, Result};

use super::{colors, table, tree};
use crate::rule::definition::{Origin, Rule};
use crate::rule::simplify::simplest;
use crate::text::{Line, Text};

pub struct RuleFile<'a> {
    text: Text<'a>,
    /// The `@RULE` line.
    first: Line<'a>,
    is_embedded: bool,
}

/// The name of the section that `line` opens.
fn heading(line: Line) -> Option<Line> {
    line.words(u8::is_ascii_whitespace).next().filter(|word| word.bytes.starts_with(b"@"))
}

fn opens(line: Line, section: &str) -> bool {
    heading(line).is_some_and(|word| word.bytes.eq_ignore_ascii_case(section.as_bytes()))
}

impl<'a> RuleFile<'a> {
    pub fn parse(text: Text<'a>) -> Result<RuleFile<'a>> {
        match text.filled_lines(0).find(|line| !line.bytes.starts_with(b"#")) {
            Some(first) if opens(first, "@RULE") => Ok(RuleFile { text, first, is_embedded: false }),
            other => Err(text.error(
                other.map_or(0, |line| line.at),
                "this is no Golly rule file, as it doesn't start with @RULE",
                "its first line is `@RULE Name`, and an @TABLE or @TREE section follows",
            )),
        }
    }

    /// The rule called `name` in the `text` that follows the pattern of an RLE file.
    pub fn embedded(text: Text<'a>, name: &str) -> Option<RuleFile<'a>> {
        let files = text.filled_lines(0).filter(|&line| opens(line, "@RULE"));
        files
            .map(|first| RuleFile { text, first, is_embedded: true })
            .find(|file| file.name() == name.as_bytes())
    }

    fn name(&self) -> &'a [u8] {
        self.first.words(u8::is_ascii_whitespace).nth(1).map_or(b"", |name| name.bytes)
    }

    /// The lines after `heading`, up to the next one, without comments or blank lines.
    fn body(&self, after: Line<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let lines = self.text.filled_lines(after.end()).take_while(|&line| heading(line).is_none());
        let uncommented = |line: Line<'a>| {
            let len = memchr::memchr(b'#', line.bytes).unwrap_or(line.bytes.len());
            line.before(len).trimmed()
        };
        lines.map(uncommented).filter(|line| !line.bytes.is_empty())
    }

    /// The heading of the first section that is one of `kinds`.
    fn section(&self, kinds: &[&str]) -> Option<Line<'a>> {
        self.text.filled_lines(self.first.end()).find(|&line| kinds.iter().any(|kind| opens(line, kind)))
    }

    /// `None` if the file has neither a table nor a tree.
    pub fn compile(&self, name: &str) -> Result<Option<Rule>> {
        let Some(section) = self.section(&["@TABLE", "@TREE"]) else { return Ok(None) };
        let mut warnings = Vec::new();
        if self.name() != name.as_bytes() {
            warnings.push(format!(
                "{} calls itself {}, but a rule goes by the name of its file; Golly needs the two to match",
                self.text.name,
                quoted(self.name())
            ));
        }
        let transition = if opens(section, "@TABLE") {
            table::compile(self.text, section, self.body(section), &mut warnings)?
        } else {
            simplest(tree::compile(self.text, section, self.body(section))?)
        };
        let lines = self.text.lines_from(self.first.at);
        let text = lines.map(|line| String::from_utf8_lossy(line.bytes) + "\n").collect();
        let origin = Origin::Golly { text, is_embedded: self.is_embedded };
        let mut rule = Rule { origin, warnings, ..Rule::new(printable(name), transition) };
        self.paint(&mut rule);
        Ok(Some(rule))
    }

    /// Gives `rule` the colours that this file has.
    pub fn paint(&self, rule: &mut Rule) {
        if let Some(section) = self.section(&["@COLORS"]) {
            rule.warnings.extend(colors::read(self.text, self.body(section), &mut rule.colors));
        }
    }

    pub fn lacks_a_rule(&self) -> Error {
        let remedy = "the rule itself goes in one of these two sections";
        self.text.error(self.first.at, "this file has no @TABLE or @TREE", remedy)
    }
}

/// A `.rule` file for `diagram`.
pub fn write(name: &str, diagram: &Diagram, colors: &[Option<[u8; 3]>]) -> String {
    let mut file = format!("@RULE {}\n\n@TREE\n{}", name.replace('/', "_"), tree::write(diagram));
    let colors = colors::write(colors);
    if !colors.is_empty() {
        file += &format!("\n@COLORS\n{colors}");
    }
    file
}
