//! Warnings about options that were given, and can have no effect.

use sim_io::format::{Format, Metadata, ReadOptions, Separator, Target};
use sim_model::Topology;

/// The text of such a warning.
pub fn warning(option: &str, reason: &str) -> String {
    format!("{option} has no effect: {reason}")
}

/// The warnings about the `options` with which a file was read, which gave `metadata`. The result goes to
/// `target`, if there is one.
pub fn in_reading(options: &ReadOptions, metadata: &Metadata, target: Option<Target>) -> Vec<String> {
    let format = metadata.format;
    let mut warnings = Vec::new();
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

/// The warning about a `--separator` that `target` can't use.
pub fn of_separator(given: Option<Separator>, target: Target) -> Option<String> {
    let takes_separator = target.format().is_some_and(Format::takes_separator);
    if given.is_none() || takes_separator {
        return None;
    }
    Some(warning("--separator", &format!("the {} format has none between its cells", target.name())))
}

/// The warning about `--edges` where no generation is stepped, and `target` can't store the edges. Only
/// `--edges unbounded` has an effect even then, since it crops the grid.
pub fn of_edges(given: Option<Topology>, target: Target) -> Option<String> {
    let stores_edges = target.format().is_some_and(Format::is_pattern);
    if !given.is_some_and(Topology::is_bounded) || stores_edges {
        return None;
    }
    let reason = format!("the {} format can't hold edges; give them to the run, or write RLE", target.name());
    Some(warning("--edges", &reason))
}
