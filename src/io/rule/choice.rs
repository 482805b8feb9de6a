//! Reads the value of `--rule`: a file's path, a name or a rule string, with an optional grid suffix.

use std::path::Path;

use sim_model::Result;

use super::definition::Rule;
use super::file;
use super::lookup::{Lookup, refusal};
use super::suffix::GridBounds;

/// A rule, and the grid that its suffix gave.
#[derive(Clone, Debug)]
pub struct RuleChoice {
    pub rule: Rule,
    pub bound: Option<GridBounds>,
}

impl RuleChoice {
    /// Whether `argument` is the path of a rule file. The fuzzer asks this, as it must not open files.
    pub fn names_a_file(argument: &str) -> bool {
        path_in(argument).is_some()
    }

    /// Like [`RuleChoice::find`], with only Golly's own folders to look in.
    pub fn from_argument(argument: &str) -> Result<RuleChoice> {
        RuleChoice::find(argument, &Lookup::default())
    }

    /// The rule that `argument` stands for, such as `ox`, `B36/S23:T40,30` or `rules/embers.toml`.
    pub fn find(argument: &str, lookup: &Lookup) -> Result<RuleChoice> {
        match path_in(argument) {
            Some(path) => {
                let after_path = &argument[path.len()..];
                let (_, bound) = GridBounds::split(after_path).map_err(|cause| refusal(argument, cause))?;
                Ok(RuleChoice { rule: load_file(path, lookup)?, bound })
            }
            None => {
                let (name, bound) = GridBounds::split(argument).map_err(|cause| refusal(argument, cause))?;
                Ok(RuleChoice { rule: lookup.find(name)?, bound })
            }
        }
    }
}

/// Loads a `.toml` or a `.rule` file.
fn load_file(path: &str, lookup: &Lookup) -> Result<Rule> {
    let is_toml = has_extension(path, ".toml");
    let path = Path::new(path);
    let rule = if is_toml { file::load(path) } else { lookup.load(path) };
    rule.map_err(|error| error.with_path(path))
}

/// The path of a rule file that `argument` gives, without any suffix.
fn path_in(argument: &str) -> Option<&str> {
    // A path may itself hold colons, so the whole argument is tried first.
    if is_rule_file(argument) {
        return Some(argument);
    }
    let (path, _suffix) = argument.rsplit_once(':')?;
    if is_rule_file(path) { Some(path) } else { None }
}

fn is_rule_file(path: &str) -> bool {
    has_extension(path, ".toml") || has_extension(path, ".rule")
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.to_ascii_lowercase().ends_with(extension)
}
