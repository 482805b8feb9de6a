//! The name by which other programs know a rule.

use super::builtin;
use super::definition::{Origin, Rule};
use super::notation::{self, Counts};

impl Rule {
    /// The name under which a pattern file gives this rule, if there is one that reads back as it.
    pub fn portable_name(&self) -> Option<String> {
        let is_own_name_portable = match self.origin {
            Origin::Notation => true,
            Origin::Golly { .. } => self.is_found_by_name(),
            Origin::Toml(_) | Origin::Table => false,
        };
        if is_own_name_portable {
            return Some(self.name.clone());
        }
        let built_in =
            || builtin::all().find(|rule| rule.transition == self.transition).map(|rule| rule.name);
        self.transition.as_sum().and_then(Counts::of).map(|counts| counts.to_string()).or_else(built_in)
    }

    /// Whether a header can hold the name of this `.rule` file, and nothing else answers to it first.
    fn is_found_by_name(&self) -> bool {
        let rival = builtin::find(&self.name).or_else(|| notation::parse(&self.name)?.ok());
        !self.name.is_empty()
            && !self.name.contains(|letter: char| letter.is_whitespace() || ",:#!\\".contains(letter))
            && rival.is_none_or(|rival| rival.transition == self.transition)
    }

    pub fn is_life(&self) -> bool {
        self.transition.states() == 2 && self.transition == builtin::life().transition
    }
}
