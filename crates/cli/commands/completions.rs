//! `cubenet completions`.

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use cubenet_experiment::{Registry, Role};

use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell to write completions for
    shell: Shell,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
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
        let mut command = crate::arguments::Arguments::command()
            .mut_subcommands(|command| command.mut_args(offer_plugins));
        // Into memory first: the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "cubenet", &mut script);
        Ok(out.write_all(&script)?)
    }
}
