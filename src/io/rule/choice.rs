//! The value of `--rule`.

use std::path::Path;

use sim_model::Result;

use super::definition::Rule;
use super::file;
use super::lookup::{Lookup, refusal};
use super::suffix::Bound;

/// A rule, and the grid that its suffix gave.
#[derive(Clone, Debug)]
pub struct RuleChoice {
    pub rule: Rule,
    pub bound: Option<Bound>,
}

impl RuleChoice {
    /// For the fuzzer, which must not open files.
    pub fn names_a_file(argument: &str) -> bool {
        path_in(argument).is_some()
    }

    /// As [`RuleChoice::find`], with only Golly's own folders to look in.
    pub fn from_argument(argument: &str) -> Result<RuleChoice> {
        RuleChoice::find(argument, &Lookup::default())
    }

    /// Reads a file's path, a name or a rule string, with an optional suffix.
    pub fn find(argument: &str, lookup: &Lookup) -> Result<RuleChoice> {
        let split = |text| Bound::split(text).map_err(|cause| refusal(argument, cause));
        let Some(path) = path_in(argument) else {
            let (name, bound) = split(argument)?;
            return Ok(RuleChoice { rule: lookup.find(name)?, bound });
        };
        let (_, bound) = split(&argument[path.len()..])?;
        let rule =
            if ends_with(path, ".toml") { file::load(path.as_ref()) } else { lookup.load(path.as_ref()) };
        Ok(RuleChoice { rule: rule.map_err(|error| error.with_path(Path::new(path)))?, bound })
    }
}

/// A path may itself hold colons.
fn path_in(argument: &str) -> Option<&str> {
    let without_suffix = argument.rsplit_once(':').map(|(path, _)| path);
    [argument]
        .into_iter()
        .chain(without_suffix)
        .find(|path| ends_with(path, ".toml") || ends_with(path, ".rule"))
}

fn ends_with(path: &str, extension: &str) -> bool {
    path.to_ascii_lowercase().ends_with(extension)
}
