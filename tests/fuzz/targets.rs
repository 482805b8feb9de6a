//! What the fuzz targets check. `sim` has no library, so its parsers are compiled in from its source.
#![allow(dead_code, unused_imports)]

#[path = "../../src/console.rs"]
mod console;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/format/mod.rs"]
mod format;
#[path = "../../src/grid.rs"]
mod grid;
#[path = "../../src/place.rs"]
mod place;
#[path = "../../src/rule/mod.rs"]
mod rule;
#[path = "../../src/system/mod.rs"]
mod system;
#[path = "../../src/wording.rs"]
mod wording;

use format::{Format, Input, ReadOptions};
use place::Text;
use rule::RuleChoice;

/// Reading never panics, and whatever is read is written and read back with the same cells.
/// The first byte picks the options.
pub fn grid(data: &[u8]) {
    let Some((&choice, bytes)) = data.split_first() else { return };
    // Under a limit, a huge grid is refused at once rather than filled slowly.
    let _ = nix::sys::resource::setrlimit(nix::sys::resource::Resource::RLIMIT_DATA, 400 << 20, 400 << 20);
    let formats = [
        Format::Matrix,
        Format::Counted,
        Format::Board,
        Format::Rle,
        Format::Cells,
        Format::Life105,
        Format::Life106,
    ];
    let options = ReadOptions {
        format: formats.get(usize::from(choice & 15)).copied(),
        pad: choice & 16 != 0,
        ..ReadOptions::default()
    };
    let Ok(Input { scene, cells, .. }) = Input::parse(Text { name: "in", bytes }, "", &options) else {
        return;
    };
    if cells.cells.len() > 1 << 16 {
        return;
    }
    for format in
        [scene.format, Format::Rle].into_iter().filter(|&format| format::check_output(format, &scene).is_ok())
    {
        let mut written = Vec::new();
        format::write_grid(&mut written, format, &scene, &cells, 0).unwrap();
        let options =
            ReadOptions { format: (!format.is_pattern()).then_some(format), ..ReadOptions::default() };
        let again = Input::parse(Text { name: "out", bytes: &written }, "", &options).unwrap();
        assert_eq!(
            (again.cells, again.scene.space, again.scene.rule.table),
            (cells.clone(), scene.space, scene.rule.table.clone())
        );
    }
}

/// Rule strings, conditions and rule files never panic, and a rule's printed file is the same rule.
pub fn rule(data: &[u8]) {
    let compile = |bytes: &[u8]| rule::compile(Text { name: "rule", bytes }, "rule");
    let text = String::from_utf8_lossy(data);
    let in_a_file = format!(
        "[[states]]\nsymbol = '.'\nweight = 0\nnext = [{{ when = '{text}', to = '#' }}]\n[[states]]\nsymbol = '#'\nweight = -2"
    );
    let from_string = (!RuleChoice::names_a_file(&text))
        .then(|| RuleChoice::from_argument(&text).map(|choice| choice.rule));
    for rule in [compile(data), compile(in_a_file.as_bytes())].into_iter().chain(from_string).flatten() {
        if let Ok(file) = rule.to_file() {
            assert_eq!(compile(file.as_bytes()).unwrap().table, rule.table);
        }
    }
}
