//! `sim check --steps`: find the first wrong generation in a folder.

use std::path::Path;

use sim_engine::snapshots::RecordedRun;
use sim_io::format::{Cells, Format, Input, Metadata, ReadOptions, Source};
use sim_io::output::Outputs;
use sim_io::rule::{Bound, Lookup, RuleChoice};
use sim_lab::check::{AnyGrid, Finding, Rulebook, StepFiles, examine_steps};
use sim_model::wording::{count, path_name, printable};
use sim_model::{Cancel, Error, Result, Topology, refuse};

use super::trial::TrialArguments;

pub fn list(folder: &Path) -> Result<StepFiles> {
    StepFiles::list(folder)
        .map_err(|error| Error::refused(format!("can't list {}: {error}", path_name(folder))))
}

/// Returns a finding for each file up to the first wrong one, and the text to print.
pub fn check(
    folder: &Path,
    files: &StepFiles,
    trial: &TrialArguments,
    outputs: &Outputs,
    cancel: &Cancel,
) -> Result<(Vec<Finding>, String)> {
    let (name, record) = (path_name(folder), RecordedRun::read(folder)?);
    let passed_over = files.remark();
    trial.console.warn_all(&passed_over);
    let (start, generation, later) = match (&trial.input[..], &files.steps[..]) {
        (_, [] | [.., (0, _)]) => refuse!("{name} has no time_step_N.dat files beyond generation 0"),
        ([input], all) => (input, 0, all),
        ([], [(generation, first), later @ ..]) if !later.is_empty() => (first, *generation, later),
        _ => {
            refuse!("--steps needs one starting grid: give it with -i, or have it as the folder's first step")
        }
    };
    if generation > 0 && !record.as_ref().is_some_and(|record| record.wrote(generation, start)) {
        refuse!("the first step in {name} is generation {generation}, which may be wrong itself";
            help: "give the starting grid with -i");
    }
    let (metadata, cells) = match &record {
        Some(record) => read_as_recorded(trial, start, record, &name)?,
        None => trial.read(start, &trial.options()?)?,
    };
    outputs.spare(&metadata.rule.file)?;
    let steps = Vec::from_iter(later.iter().map(|(step, path)| (step - generation, path.clone())));
    let findings = examine_steps(&Rulebook::new(metadata), &cells, &steps, cancel)?;
    let text = match findings.last().filter(|last| !last.is_right()) {
        Some(wrong) => {
            let step = later[findings.len() - 1].0;
            let last_right = findings.len().checked_sub(2).map_or(generation, |right| later[right].0);
            let since = match step - last_right {
                0 => String::new(),
                gap => format!(", {} after the last right one", count(gap, "step")),
            };
            format!("the first wrong generation is {step}{since}\n{}", wrong.explanation())
        }
        None => {
            let (files, first, last) = (count(later.len(), "file"), later[0].0, later[later.len() - 1].0);
            let caveat = findings.iter().rfind(|finding| finding.summary != finding.result.name());
            let caveat = caveat.map(Finding::explanation).unwrap_or_default();
            let others = if passed_over.is_some() { "; other files were not checked" } else { "" };
            format!("right in {files}, from generation {first} to {last}{others}\n{caveat}")
        }
    };
    Ok((findings, text))
}

/// With the rule, the symbols and the grid of the run that filled the folder, where the arguments give none.
fn read_as_recorded(
    trial: &TrialArguments,
    start: &Path,
    record: &RecordedRun,
    folder: &str,
) -> Result<(Metadata, AnyGrid)> {
    let given = trial.options()?;
    let lookup = Lookup { rules_dir: given.rules_dir.as_deref(), ..Lookup::default() };
    let named = || lookup.find(record.rule_name()).ok().filter(|rule| record.ran(rule));
    let edges =
        Topology::CHOICES.into_iter().find(|edges| edges.name() == record.edges() && given.bound().is_none());
    let has_its_rule = given.rule.as_ref().is_none_or(|choice| record.ran(&choice.rule));
    let options = ReadOptions {
        rule: given.rule.clone().or_else(|| named().map(|rule| RuleChoice { rule, bound: None })),
        topology: given.topology.or(edges),
        symbols: given.symbols.clone().or(record.symbols().filter(|_| has_its_rule)),
        // A header that ends in what may be a cell is read only on request.
        format: given.format.or(record.format().filter(|&format| format == Format::Coords)),
        ..given.clone()
    };
    let has_own_grid = given.rows.or(given.cols).is_some()
        || given.bound().is_some()
        || given.topology == Some(Topology::Plane);
    let input = if has_own_grid || !start.is_file() {
        Source::open(start).and_then(|source| source.read_cells(&options))
    } else {
        read_on_recorded_grid(start, &options, record)
    };

    let rule = printable(record.rule_name());
    let is_as_recorded = input.as_ref().is_ok_and(|input| record.ran(&input.metadata.rule));
    if options.rule.is_none() && !is_as_recorded && start.is_file() {
        refuse!("{folder} was filled under the rule {rule}, which its record only names"; help: "give its file with --rule");
    }
    let input = input?;
    if !is_as_recorded {
        trial.console.note(format_args!("{folder} was filled under another rule, called {rule}"));
    }
    if !has_own_grid
        && given.topology.is_none()
        && !record.edges().starts_with(input.metadata.topology.name())
    {
        refuse!("{folder} was filled on a grid whose edges are {}", printable(record.edges());
            help: "give that grid as a suffix of --rule, as in B3/S23:K40*,30");
    }
    trial.accept(start, input, &given)
}

/// The run's size came from the file, from `--rows` and `--cols`, or from a suffix on the rule. Each puts a
/// pattern in its own place, and the record says which place it was.
fn read_on_recorded_grid(start: &Path, options: &ReadOptions, record: &RecordedRun) -> Result<Input<Cells>> {
    let read = |options: &ReadOptions| Source::open(start)?.read_cells(options);
    let is_as_recorded = |input: &Input<Cells>| {
        let size = input.metadata.topology.is_bounded().then(|| input.cells.size());
        record.had_grid(&input.metadata, size) && record.had_corner(&input.metadata)
    };
    let (rows, cols) = record.size();
    let as_it_is = read(options);
    let (false, Some(edges)) = (as_it_is.as_ref().is_ok_and(is_as_recorded), options.topology) else {
        return as_it_is;
    };
    let centred = ReadOptions { rows: Some(rows), cols: Some(cols), ..options.clone() };
    let rule =
        options.rule.clone().map(|choice| RuleChoice { bound: Some(Bound { rows, cols, edges }), ..choice });
    for options in [&centred, &ReadOptions { rule, ..options.clone() }] {
        if let Some(input) = read(options).ok().filter(is_as_recorded) {
            return Ok(input);
        }
    }
    // It is a step of the run, or another input than the run's.
    as_it_is.or_else(|_| read(&centred))
}
