//! `sim check`: compare someone's output with the right one, and explain the difference.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;

use super::arguments::{self, InputArguments};
use crate::console::{self, Console};
use crate::coordinator::steps_in;
use crate::error::{Error, Result, refuse};
use crate::format::{Input, Output, Source};
use crate::grid::Grid;
use crate::rule::builtin;
use crate::study::check::trials::{self, Case, Trials};
use crate::study::check::{Finding, Problem, steps};
use crate::study::program::Template;
use crate::study::sheet::Sheet;
use crate::study::workdir::Workdir;
use crate::system::interrupts::Interrupts;
use crate::wording::{count, path_name};

const USUAL_GENERATIONS: u64 = 100;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).args(["actual", "steps", "command"])))]
pub struct Arguments {
    /// The starting grid; with --command, any number of them
    #[arg(short, long, value_name = "IN", num_args = 1..)]
    input: Vec<PathBuf>,
    /// The output to check; several give one row each
    #[arg(long, value_name = "FILE", num_args = 1..)]
    actual: Vec<PathBuf>,
    /// A folder of time_step_N.dat, in which to find the first wrong generation
    #[arg(long, value_name = "DIR", conflicts_with = "generations")]
    steps: Option<PathBuf>,
    /// A program to try, with {input}, {output}, {p} and {generations}
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// How many generations [default: 100]
    #[arg(short, long, value_name = "N")]
    generations: Option<u64>,
    /// The process counts for --command
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', default_value = "1,2,3,7", value_parser = arguments::workers)]
    processes: Vec<usize>,
    /// Seconds that --command may take each time
    #[arg(long, value_name = "S", default_value = "60", value_parser = arguments::seconds)]
    timeout: Duration,
    /// Write one row a file as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one object a file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    read: InputArguments,
    #[command(flatten)]
    console: Console,
}

impl Arguments {
    pub fn run(&self, interrupts: &Interrupts) -> Result<()> {
        let rule_file = self.read.rule.file();
        let sources: Vec<&PathBuf> = self.input.iter().chain(&self.actual).chain(&rule_file).collect();
        let [csv, json] = Output::create_all([&self.csv, &self.json], &sources, interrupts)?;
        let (findings, text) = match (&self.steps, &self.command) {
            (Some(folder), _) => self.check_steps(folder)?,
            (_, Some(command)) => self.check_command(command, interrupts)?,
            _ => self.check_files()?,
        };
        let is_stdout_free = !csv.iter().chain(&json).any(Output::is_stdout);
        csv.map_or(Ok(()), |csv| {
            csv.save(|out| Sheet(findings.iter().map(Finding::cells).collect()).write_csv(out))
        })?;
        json.map_or(Ok(()), |json| json.save_json(&findings))?;
        let printed = if is_stdout_free { console::print(text) } else { Ok(()) };
        if findings.iter().all(Finding::is_right) { printed } else { Err(Error::WrongResult) }
    }

    fn read(&self, path: &Path) -> Result<Input<Grid>> {
        let input = Source::open(path)?.read(&self.read.options()?)?;
        input.remarks.tell(self.console);
        Ok(input)
    }

    fn check_files(&self) -> Result<(Vec<Finding>, String)> {
        let [path] = &self.input[..] else { refuse!("--actual needs one starting grid, given with -i") };
        let Input { scene, cells, .. } = self.read(path)?;
        let problem = Problem::solve(&scene, cells, self.generations.unwrap_or(USUAL_GENERATIONS))?;
        let findings =
            self.actual.iter().map(|path| problem.examine(path)).collect::<Result<Vec<Finding>>>()?;
        let text = match &findings[..] {
            [only] => only.explanation.clone(),
            _ => Sheet(findings.iter().map(Finding::brief_cells).collect()).aligned(),
        };
        Ok((findings, text))
    }

    fn check_steps(&self, folder: &Path) -> Result<(Vec<Finding>, String)> {
        let name = path_name(folder);
        let found =
            steps_in(folder).map_err(|error| Error::Refused(format!("can't list {name}: {error}")))?;
        let (start, generation, later) = match (&self.input[..], &found[..]) {
            (_, [] | [(0, _)]) => refuse!("{name} has no time_step_N.dat files beyond generation 0"),
            ([input], all) => (input, 0, all),
            ([], [(generation, first), later @ ..]) if !later.is_empty() => (first, *generation, later),
            _ => refuse!(
                "--steps needs one starting grid: give it with -i, or have it as the folder's first step"
            ),
        };
        let Input { scene, cells, .. } = self.read(start)?;
        let (first, last) = (later[0].0, later[later.len() - 1].0);
        let extent = format!("{}, from generation {first} to {last}", count(later.len(), "file"));
        Ok(until_wrong(steps::examine(&scene, cells, generation, later)?, extent))
    }

    fn check_command(&self, command: &str, interrupts: &Interrupts) -> Result<(Vec<Finding>, String)> {
        let template = Template::parse(command)?;
        let given = |path: &PathBuf| {
            self.read(path).map(|input| Case {
                scene: input.scene,
                grid: input.cells,
                path: Some(path.clone()),
            })
        };
        let cases = match &self.input[..] {
            [] => trials::own_cases(&self.read.options()?.new_scene(builtin::ox))?,
            inputs => inputs.iter().map(given).collect::<Result<_>>()?,
        };
        // A single step shows which entries of the rule are wrong, so it goes first if it can.
        let generations = match self.generations {
            None if template.has("{generations}") => vec![1, USUAL_GENERATIONS],
            generations => vec![generations.unwrap_or(USUAL_GENERATIONS)],
        };
        let workers = if template.has("{p}") { &self.processes[..] } else { &[1] };
        let workdir = Workdir::create(None, interrupts)?;
        let trials = Trials {
            template: &template,
            workers,
            generations: &generations,
            timeout: self.timeout,
            workdir: &workdir,
        };
        let findings = trials.run(cases)?;
        let extent = count(findings.len(), "run");
        Ok(until_wrong(findings, extent))
    }
}

/// Words for a series of findings that ends at the first wrong one.
fn until_wrong(findings: Vec<Finding>, extent: String) -> (Vec<Finding>, String) {
    let text = match findings.last().filter(|last| !last.is_right()) {
        Some(wrong) => wrong.explanation.clone(),
        None => {
            let caveat = findings.iter().find(|finding| finding.summary != finding.result);
            format!("right in {extent}\n{}", caveat.map_or("", |finding| &finding.explanation))
        }
    };
    (findings, text)
}
