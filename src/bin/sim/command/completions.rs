//! `sim completions SHELL`.

use sim_model::Result;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(&self, mut cli: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "sim", &mut script);
        console::print(script)
    }
}
