//! `cubenet new`: writes an experiment file to start from.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::named;
use crate::failure::Failure;

const STARTERS: &[(&str, &str)] = &[
    ("atape", include_str!("starters/atape.toml")),
    ("collective", include_str!("starters/collective.toml")),
    ("packets", include_str!("starters/packets.toml")),
    ("jobs", include_str!("starters/jobs.toml")),
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment's name; the file is NAME.toml
    name: PathBuf,
    /// The kind of experiment
    #[arg(long = "kind", value_name = "KIND", default_value = "atape", ignore_case = true, value_parser = named(STARTERS))]
    starter: &'static str,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let mut path = self.name;
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml")) {
            path.add_extension("toml");
        }
        let created =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&path));
        let written = created.and_then(|mut file| {
            file.write_all(self.starter.as_bytes()).inspect_err(|_| drop(fs::remove_file(&path)))
        });
        written.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::Bad(format!("{} exists already; choose another name", path.display()))
            }
            _ => Failure::Bad(format!("cannot write {}: {error}", path.display())),
        })?;
        Ok(writeln!(out, "Wrote {0}. Edit it, then: cubenet run {0}", path.display())?)
    }
}
