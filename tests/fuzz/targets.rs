//! What the fuzz targets check.

use sim_io::format::{self, Format, Input, ReadOptions};
use sim_io::rule::{self, Lookup, RuleChoice};
use sim_io::text::Text;

/// Reading never panics, and whatever is read is written and read back with the same cells and comments.
/// The first byte picks the options. Returns the format, if the rest was read.
pub fn grid(data: &[u8]) -> Option<Format> {
    let (&choice, bytes) = data.split_first()?;
    let options = ReadOptions {
        format: Format::ALL.get(usize::from(choice & 31)).copied(),
        pad: choice & 32 != 0,
        rows: (choice & 64 != 0).then_some(9),
        cols: (choice & 64 != 0).then_some(12),
        ..ReadOptions::default()
    };
    let Input { metadata, cells, .. } =
        Input::parse(Text { name: "in", bytes }, "", &options).ok()?.into_grid("in").ok()?;
    let is_worth_writing =
        |&format: &Format| cells.cells().len() <= 1 << 16 && format::check_output(format, &metadata).is_ok();
    for format in [metadata.format, Format::Rle].into_iter().filter(is_worth_writing) {
        let mut written = Vec::new();
        format::write_grid(&mut written, format, &metadata, &cells, 0).unwrap();
        let options = if format.is_pattern() {
            ReadOptions::default()
        } else {
            ReadOptions::like(&metadata, Some(format))
        };
        let again = Input::parse(Text { name: "out", bytes: &written }, "", &options)
            .unwrap()
            .into_grid("out")
            .unwrap();
        assert_eq!((&again.cells, again.metadata.topology), (&cells, metadata.topology));
        assert_eq!(again.metadata.rule.transition, metadata.rule.transition);
        assert_eq!(again.metadata.about.comments.len(), metadata.about.comments.len());
    }
    Some(metadata.format)
}

/// Rule strings, conditions and rule files of both kinds never panic, and a rule's printed file is the same rule.
pub fn rule(data: &[u8]) {
    let compile = |bytes: &[u8]| rule::compile(Text { name: "rule", bytes }, "rule");
    let golly_file = [b"@RULE r\n", data].concat();
    let _ = Lookup { embedded: Some(Text { name: "in", bytes: &golly_file }), ..Lookup::default() }.find("r");
    let text = String::from_utf8_lossy(data);
    let in_a_file = format!(
        "[[states]]\nsymbol = '.'\nweight = 0\nnext = [{{ when = '{text}', to = '#' }}]\n[[states]]\nsymbol = '#'\nweight = -2"
    );
    let from_string = (!RuleChoice::names_a_file(&text))
        .then(|| RuleChoice::from_argument(&text).map(|choice| choice.rule));
    for rule in [compile(data), compile(in_a_file.as_bytes())].into_iter().chain(from_string).flatten() {
        if let Ok(file) = rule.to_file() {
            assert_eq!(compile(file.as_bytes()).unwrap().transition, rule.transition);
        }
    }
}
