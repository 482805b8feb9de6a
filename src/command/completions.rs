//! `sim completions SHELL`.

use clap::CommandFactory;

use crate::console;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "sim", &mut script);
        console::print(script)
    }
}
