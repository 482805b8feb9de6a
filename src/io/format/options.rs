//! What the user says about a file, which overrules what it says for itself.

use std::path::PathBuf;

use sim_model::{Result, Topology};

use super::kind::Format;
use super::metadata::Metadata;
use super::symbols::Symbols;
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
    pub symbols: Option<Symbols>,
    /// Whether to refuse what may be cut short, rather than warn.
    pub is_strict: bool,
}

impl ReadOptions {
    /// For reading back what was written of `metadata`, in `format` or else as detected.
    pub fn like(metadata: &Metadata, format: Option<Format>) -> ReadOptions {
        let rule = Some(RuleChoice { rule: metadata.rule.clone(), bound: None });
        let format = format.map(Format::written);
        let symbols = format.and_then(|format| metadata.symbols_in(format)).cloned();
        let (rows, cols) = metadata.style.unstated_size.filter(|_| format == Some(Format::Coords)).unzip();
        ReadOptions { format, rule, symbols, rows, cols, is_strict: true, ..ReadOptions::default() }
    }

    /// The metadata of a grid that is made rather than read.
    pub fn new_metadata(&self, usual_rule: fn() -> Rule) -> Result<Metadata> {
        let rule = match (self.rule(), &self.symbols) {
            (Some(rule), _) => rule.clone(),
            (None, Some(symbols)) => symbols.usual_rule(),
            (None, None) => usual_rule(),
        };
        let edges = self.bound().map_or(rule.edges, |bound| bound.edges);
        let topology = self.topology.unwrap_or(edges);
        let has_symbols = rule.symbols.is_some() || self.symbols.is_some();
        let usual_format = if has_symbols { Format::Matrix } else { Format::Rle };
        let mut metadata = Metadata { topology, ..Metadata::new(self.format.unwrap_or(usual_format), rule) };
        metadata.is_topology_stated = self.topology.is_some() || self.bound().is_some();
        self.impose_symbols(&mut metadata)?;
        Ok(metadata)
    }

    /// Has the output use the symbols that were given, if any were.
    pub(super) fn impose_symbols(&self, metadata: &mut Metadata) -> Result<()> {
        if let Some(symbols) = &self.symbols {
            symbols.check_count(&metadata.rule)?;
            metadata.symbols = symbols.clone();
            metadata.style.counts_in_symbols = true;
        }
        Ok(())
    }

    /// How many states a grid may have that names no rule and has numbers for cells.
    pub(super) fn states(&self) -> usize {
        self.rule().map_or(2, |rule| rule.transition.states())
    }

    /// Whether 0 and 1 are the only digits that can be cells.
    pub(super) fn has_binary_digits(&self) -> bool {
        self.symbols.is_none() && self.states() == 2
    }

    /// The symbols that were given, or else the rule's. Only those of one byte.
    pub(super) fn ascii_symbols(&self) -> Option<&[u8]> {
        match &self.symbols {
            Some(symbols) => symbols.as_ascii(),
            None => self.rule()?.symbols.as_deref(),
        }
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
