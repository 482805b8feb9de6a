//! What the user says about a file, which overrules what it says for itself.

use std::path::PathBuf;

use super::kind::Format;
use super::metadata::Metadata;
use crate::grid::Topology;
use crate::rule::{Bound, Rule, RuleChoice};

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub rule: Option<RuleChoice>,
    /// Overrides the edges of the rule and of the file, and for the plane their size too.
    pub topology: Option<Topology>,
    pub rows: Option<usize>,
    pub cols: Option<usize>,
    pub pad: bool,
    /// Where named Golly rules are looked for, after the pattern's own folder.
    pub rules_dir: Option<PathBuf>,
    /// The only symbols that a matrix may have.
    pub symbols: Option<Vec<u8>>,
    /// Whether to refuse what may be cut short, rather than warn.
    pub is_strict: bool,
}

impl ReadOptions {
    /// For reading back what was written of `metadata`, in `format` or else as detected.
    pub fn like(metadata: &Metadata, format: Option<Format>) -> ReadOptions {
        let rule = Some(RuleChoice { rule: metadata.rule.clone(), bound: None });
        let (format, symbols) = (format.map(Format::written), metadata.symbols.clone());
        let (rows, cols) = metadata.style.unstated_size.filter(|_| format == Some(Format::Coords)).unzip();
        ReadOptions { format, rule, symbols, rows, cols, is_strict: true, ..ReadOptions::default() }
    }

    /// The metadata of a grid that is made rather than read.
    pub fn new_metadata(&self, usual_rule: fn() -> Rule) -> Metadata {
        let rule = self.rule().cloned().unwrap_or_else(usual_rule);
        let edges = self.bound().map_or(rule.edges, |bound| bound.edges);
        let topology = self.topology.unwrap_or(Topology::Bounded(edges));
        let usual_format = if rule.symbols.is_some() { Format::Matrix } else { Format::Rle };
        Metadata { topology, ..Metadata::new(self.format.unwrap_or(usual_format), rule) }
    }

    pub(super) fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref().map(|choice| &choice.rule)
    }

    pub fn bound(&self) -> Option<Bound> {
        self.rule.as_ref().and_then(|choice| choice.bound)
    }

    /// The rows and the columns, as given or else as the rule's suffix has them. There, 0 means no bound.
    pub fn sides(&self) -> [Option<usize>; 2] {
        let [rows, cols] = self
            .bound()
            .map_or([None; 2], |bound| [bound.rows, bound.cols].map(|side| (side > 0).then_some(side)));
        [self.rows.or(rows), self.cols.or(cols)]
    }
}
