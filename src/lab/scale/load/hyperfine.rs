//! Reads what `hyperfine --export-json` wrote for a scan of one parameter, which is the number of processes.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use sim_io::format::Notices;
use sim_io::text::Text;
use sim_model::wording::{count, quoted};
use sim_model::{Result, refuse};

use super::imported::{self, ImportedRun};
use super::{json, numbered};
use crate::scale::experiment::Experiment;

const HELP: &str =
    "scan the number of processes alone, as in `hyperfine -L p 1,2,4 './life {p}' --export-json times.json`";

#[derive(Deserialize)]
struct Export<'a> {
    #[serde(borrow)]
    results: Vec<Benchmark<'a>>,
}

/// One command at one value of the parameter. A [`RawValue`] is parsed later, so that an error can point at it.
#[derive(Deserialize)]
struct Benchmark<'a> {
    /// The command with the value filled in, or the name that `-n` gave it.
    command: String,
    #[serde(borrow)]
    times: &'a RawValue,
    /// A run that a signal ended has `null`.
    #[serde(default)]
    exit_codes: Vec<Option<i32>>,
    #[serde(default, borrow)]
    parameters: BTreeMap<String, &'a RawValue>,
}

/// Whether a JSON object is hyperfine's. Ours have no `results`.
pub fn is_its_export(text: Text) -> bool {
    let fields: serde_json::Result<HashMap<String, IgnoredAny>> = serde_json::from_slice(text.bytes);
    fields.is_ok_and(|fields| fields.contains_key("results"))
}

pub fn parse(text: Text, notices: &mut Notices) -> Result<Experiment> {
    let Export { results } = json::parse(text, "what hyperfine exports")?;
    if results.is_empty() {
        refuse!("{} has no results", text.name; help: "{HELP}");
    }
    // At each value, the commands come in the same order. That tells which results belong to one program.
    let mut programs: Vec<Vec<(usize, &Benchmark)>> = Vec::new();
    let mut results_so_far: HashMap<usize, usize> = HashMap::new();
    for benchmark in &results {
        let processes = benchmark.processes(text)?;
        let position = results_so_far.entry(processes).or_default();
        programs.resize(programs.len().max(*position + 1), Vec::new());
        programs[*position].push((processes, benchmark));
        *position += 1;
    }
    if let Some(incomplete) = programs.iter().find(|benchmarks| benchmarks.len() < results_so_far.len()) {
        let (processes, benchmark) = incomplete[0];
        let problem = format!(
            "there are more results at {processes} than at another value, so the commands can't be matched"
        );
        return Err(text.error(json::offset_of(benchmark.times, text), problem, HELP));
    }

    let mut names: Vec<String> = programs.iter().map(|benchmarks| shared_name(benchmarks)).collect();
    if !names.iter().all_unique() {
        names = numbered(&names);
    }
    let mut runs = Vec::new();
    for (name, benchmarks) in names.iter().zip(&programs) {
        if benchmarks.len() > 1 && !name.contains("{p}") {
            notices.warnings.push(format!(
                "{}: {} reads the same at every count; if it ignores the parameter, its rows all time one thing",
                text.name,
                quoted(name.as_bytes())
            ));
        }
        for &(processes, benchmark) in benchmarks {
            for seconds in benchmark.outcomes(text)? {
                runs.push(ImportedRun { program: Some(name.clone()), processes, seconds });
            }
        }
    }
    Ok(imported::experiment(text.name, &runs))
}

impl Benchmark<'_> {
    /// The value of its one parameter.
    fn processes(&self, text: Text) -> Result<usize> {
        let Ok(value) = self.parameters.values().exactly_one() else {
            let problem = format!(
                "the result of {} has {}, and needs just one",
                quoted(self.command.as_bytes()),
                count(self.parameters.len(), "parameter")
            );
            return Err(text.error(json::offset_of(self.times, text), problem, HELP));
        };
        imported::parse_processes(value.get().trim_matches('"')).ok_or_else(|| {
            let problem = format!("{} is no number of processes", quoted(value.get().as_bytes()));
            text.error(json::offset_of(value, text), problem, HELP)
        })
    }

    /// The time of each run, or else how one of them failed. hyperfine keeps such runs under `--ignore-failure`.
    fn outcomes(&self, text: Text) -> Result<Vec<std::result::Result<f64, String>>> {
        match self.exit_codes.iter().find(|&&code| code != Some(0)) {
            Some(Some(code)) => return Ok(vec![Err(format!("the program exited with code {code}"))]),
            Some(None) => return Ok(vec![Err("the program was killed by a signal".into())]),
            None => {}
        }
        let times: Vec<&RawValue> = serde_json::from_str(self.times.get()).unwrap_or_default();
        if times.is_empty() {
            return Err(text.error(json::offset_of(self.times, text), "this is no list of times", HELP));
        }
        let mut outcomes = Vec::new();
        for time in times {
            let Some(seconds) = imported::parse_seconds(time.get()) else {
                let problem = format!("{} is no time of a run", quoted(time.get().as_bytes()));
                let remedy =
                    "time a longer job: hyperfine writes 0 for a run that is quicker than starting a shell";
                return Err(text.error(json::offset_of(time, text), problem, remedy));
            };
            outcomes.push(Ok(seconds));
        }
        Ok(outcomes)
    }
}

/// The command that all these `benchmarks` share, with `{p}` in the words that differ among them.
fn shared_name(benchmarks: &[(usize, &Benchmark)]) -> String {
    // The largest count is the least likely to occur in a word by chance.
    let Some(&(processes, largest)) = benchmarks.iter().max_by_key(|(processes, _)| processes) else {
        return String::new();
    };
    let mut words = Vec::new();
    for (index, word) in largest.command.split(' ').enumerate() {
        let is_shared = benchmarks.iter().all(|(_, other)| other.command.split(' ').nth(index) == Some(word));
        words.push(if is_shared { word.to_owned() } else { word.replace(&processes.to_string(), "{p}") });
    }
    words.join(" ")
}
