//! Warnings of options that were given, and can have no effect.

use sim_io::format::{Format, Metadata, ReadOptions, Separator, Target};
use sim_model::Topology;

pub fn warning(option: &str, reason: &str) -> String {
    format!("{option} has no effect: {reason}")
}

/// Of the `options` with which a file was read as `metadata`. The result goes to `target`, if there is one.
pub fn in_reading(options: &ReadOptions, metadata: &Metadata, target: Option<Target>) -> Vec<String> {
    let (format, mut warnings) = (metadata.format, Vec::new());
    if options.pad && !format.takes_symbols() && format != Format::Board {
        warnings.push(warning("--pad", &format!("the {} format has no short rows to fill", format.name())));
    }
    let writes_symbols = target.and_then(Target::format).is_some_and(Format::takes_symbols);
    if options.symbols.is_some() && !format.takes_symbols() && !writes_symbols {
        warnings.push(warning("--symbols", "no matrix is read or written"));
    }
    if options.rules_dir.is_some() && metadata.rule.file.is_none() {
        warnings.push(warning("--rules-dir", &format!("the rule {} needs no file", metadata.rule.name)));
    }
    warnings
}

/// Of a `--separator`.
pub fn of_separator(given: Option<Separator>, target: Target) -> Option<String> {
    let is_unused = given.is_some() && !target.format().is_some_and(Format::takes_separator);
    is_unused
        .then(|| warning("--separator", &format!("the {} format has none between its cells", target.name())))
}

/// Of `--edges`, where no generation is stepped. Only the plane changes a grid, which it crops.
pub fn of_edges(given: Option<Topology>, target: Target) -> Option<String> {
    let is_unused =
        given.is_some_and(Topology::is_bounded) && !target.format().is_some_and(Format::is_pattern);
    is_unused.then(|| {
        let reason =
            format!("the {} format can't hold edges; give them to the run, or write RLE", target.name());
        warning("--edges", &reason)
    })
}
