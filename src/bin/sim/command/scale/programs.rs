//! The user's own programs in `sim scale`: `--serial`, each `--command`, and their names.

use itertools::Itertools;
use sim_lab::program::Template;
use sim_lab::scale::{ProgramKind, UsersProgram};
use sim_model::wording::{count, printable};
use sim_model::{Result, refuse};

use super::ScaleArguments;

impl ScaleArguments {
    pub(super) fn has_programs(&self) -> bool {
        self.serial.is_some() || !self.command.is_empty()
    }

    /// The serial program, and then the parallel ones, which are to run at these `worker_counts`.
    pub(super) fn programs(&self, worker_counts: &[usize]) -> Result<Vec<UsersProgram>> {
        if self.no_sim && !self.has_programs() {
            refuse!("--no-sim leaves nothing to measure"; help: "give your own program with --command");
        }
        let mut programs = Vec::new();
        if let Some(command) = &self.serial {
            let kind = ProgramKind::Serial;
            programs.push(UsersProgram {
                kind,
                name: kind.to_string(),
                template: Template::parse("--serial", command)?,
            });
        }
        let mut templates = Vec::new();
        for command in &self.command {
            let template = Template::parse("--command", command)?;
            template.check_counts(worker_counts, "give a serial program with --serial")?;
            templates.push(template);
        }
        for (name, template) in self.names(&templates)?.into_iter().zip(templates) {
            programs.push(UsersProgram { kind: ProgramKind::Command, name, template });
        }
        Ok(programs)
    }

    /// A name for each of the `templates`. One that `--name` doesn't reach is called after its program.
    fn names(&self, templates: &[Template]) -> Result<Vec<String>> {
        if self.name.len() > templates.len() {
            refuse!("there is more of --name than of --command: {} for {}",
                count(self.name.len(), "name"), count(templates.len(), "command");
                help: "each --name belongs to a --command, in their order; the program of --serial is called `serial`");
        }
        let mut names: Vec<String> = self.name.iter().map(|name| printable(name.trim())).collect();
        let short_names: Vec<String> = templates[names.len()..].iter().map(Template::short_name).collect();
        for name in &short_names {
            let is_ambiguous = short_names.iter().filter(|&other| other == name).count() > 1
                || names.contains(name)
                || *name == ProgramKind::Sim.to_string()
                || *name == ProgramKind::Serial.to_string();
            names.push(match (is_ambiguous, templates.len()) {
                (false, _) => name.clone(),
                (true, 1) => "command".to_owned(),
                (true, _) => format!("command {}", names.len() + 1),
            });
        }
        self.check_names(&names)?;
        Ok(names)
    }

    fn check_names(&self, names: &[String]) -> Result<()> {
        if names.iter().any(String::is_empty) {
            refuse!("a --name is empty");
        }
        let mut all_names = names.to_vec();
        if !self.no_sim {
            all_names.push(ProgramKind::Sim.to_string());
        }
        if self.serial.is_some() {
            all_names.push(ProgramKind::Serial.to_string());
        }
        if let Some(name) = all_names.iter().duplicates().next() {
            refuse!("two programs are called `{name}`"; help: "give each --command a --name of its own");
        }
        Ok(())
    }
}
