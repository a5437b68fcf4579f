//! `cubenet completions`: writes a shell's completion script, with the names of the plugins.

use std::io::Write;

use crate::experiment::{Registry, Role};
use clap::Arg;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell to write completions for
    shell: Shell,
}

impl Arguments {
    pub(crate) fn run(
        self,
        command: clap::Command,
        registry: &Registry,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        // The parser itself takes any text, since a plugin may be a shorthand or a file.
        let offer_plugins = |argument: Arg| {
            let role = Role::ALL
                .iter()
                .find(|role| argument.get_id() == role.name() && **role != Role::Topology);
            match role {
                Some(&role) => argument.value_parser(PossibleValuesParser::new(
                    registry.entries(role).map(|about| about.name),
                )),
                None => argument,
            }
        };
        let mut command = command.mut_subcommands(|command| command.mut_args(offer_plugins));
        // Into memory first: the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "cubenet", &mut script);
        Ok(out.write_all(&script)?)
    }
}
