//! `sim completions SHELL`: print the script that completes our options in a shell.

use sim_model::Result;

use crate::console;

#[derive(clap::Args)]
pub struct CompletionsArguments {
    shell: clap_complete::Shell,
}

impl CompletionsArguments {
    /// Prints the script for `cli`, which describes the whole command line.
    pub fn run(&self, mut cli: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "sim", &mut script);
        console::print(script)
    }
}
