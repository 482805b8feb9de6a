//! What the fuzz targets check. The tests in `tests/cli/formats/damaged.rs` call these functions too.

use sim_io::format::{self, Format, Input, Metadata, ReadOptions};
use sim_io::rule::{self, Lookup, RuleChoice};
use sim_io::text::Text;
use sim_model::grid::Grid;

/// A larger grid would take too long to write.
const MOST_CELLS_TO_WRITE: usize = 1 << 16;

/// Reading never panics, and whatever is read is written and read back with the same cells and comments.
/// The first byte picks the options. Returns the format, if the rest was read.
pub fn grid(data: &[u8]) -> Option<Format> {
    let (&choice, bytes) = data.split_first()?;
    let input = Input::parse(Text { name: "in", bytes }, "", &read_options(choice)).ok()?;
    let Input { metadata, cells, .. } = input.into_grid("in").ok()?;
    for format in [metadata.format, Format::Rle] {
        if cells.cells().len() <= MOST_CELLS_TO_WRITE && format::check_output(format, &metadata).is_ok() {
            assert_reads_back(format, &metadata, &cells);
        }
    }
    Some(metadata.format)
}

/// The low five bits of `choice` are `--from`, or leave it out if there is no such format.
/// The next bit is `--pad`, and the one after that gives `--rows` and `--cols`.
fn read_options(choice: u8) -> ReadOptions {
    let mut options = ReadOptions {
        format: Format::ALL.get(usize::from(choice & 0b1_1111)).copied(),
        pad: choice & 0b10_0000 != 0,
        ..ReadOptions::default()
    };
    if choice & 0b100_0000 != 0 {
        options.rows = Some(9);
        options.cols = Some(12);
    }
    options
}

fn assert_reads_back(format: Format, metadata: &Metadata, cells: &Grid) {
    let mut written = Vec::new();
    format::write_grid(&mut written, format, metadata, cells, 0).unwrap();
    // A pattern file says all about itself. For another file, the rule and the edges must be given again.
    let options =
        if format.is_pattern() { ReadOptions::default() } else { ReadOptions::like(metadata, Some(format)) };
    let again =
        Input::parse(Text { name: "out", bytes: &written }, "", &options).unwrap().into_grid("out").unwrap();
    assert_eq!(&again.cells, cells);
    assert_eq!(again.metadata.topology, metadata.topology);
    assert_eq!(again.metadata.rule.transition, metadata.rule.transition);
    assert_eq!(again.metadata.about.comments.len(), metadata.about.comments.len());
}

/// Rule strings, conditions and rule files of both kinds never panic, and a rule's printed file is
/// the same rule.
pub fn rule(data: &[u8]) {
    let golly_file = [b"@RULE r\n", data].concat();
    let _ = Lookup { embedded: Some(Text { name: "in", bytes: &golly_file }), ..Lookup::default() }.find("r");

    // The same data are tried as one of our files, as a condition in such a file, and as a rule string.
    let compile = |bytes: &[u8]| rule::compile(Text { name: "rule", bytes }, "rule");
    let text = String::from_utf8_lossy(data);
    let dead_state =
        format!("[[states]]\nsymbol = '.'\nweight = 0\nnext = [{{ when = '{text}', to = '#' }}]\n");
    let file_with_condition = dead_state + "[[states]]\nsymbol = '#'\nweight = -2";
    let mut attempts = vec![compile(data), compile(file_with_condition.as_bytes())];
    if !RuleChoice::names_a_file(&text) {
        attempts.push(RuleChoice::from_argument(&text).map(|choice| choice.rule));
    }
    for attempt in attempts {
        if let Ok(rule) = attempt
            && let Ok(file) = rule.to_file()
        {
            assert_eq!(compile(file.as_bytes()).unwrap().transition, rule.transition);
        }
    }
}
