//! `cubenet report`: writes the HTML page of a result folder.

use std::io::Write;
use std::path::PathBuf;

use crate::experiment::Results;

use super::{AddressArgument, refuse_to_replace_other, write_whole};
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The traced points for the player [default: all that fit]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    point: Vec<u64>,
    /// The file to write [default: DIR/report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    addresses: AddressArgument,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        // In its usual place it is one of the folder's files, which a later run removes.
        let is_usual = |path: &PathBuf| {
            let parent =
                std::path::absolute(path).ok().and_then(|path| path.parent()?.canonicalize().ok());
            path.ends_with("report.html") && parent == self.folder.canonicalize().ok()
        };
        let (path, notes) = match self.out.filter(|path| !is_usual(path)) {
            None => Results::write_report(&self.folder, &self.point, self.addresses.in_binary)?,
            Some(path) => {
                let page =
                    Results::open(&self.folder)?.page(&self.point, self.addresses.in_binary)?;
                let html = page.html();
                refuse_to_replace_other(&path, html.as_bytes())?;
                write_whole(&path, html.as_bytes())?;
                (path, page.notes)
            }
        };
        notes.iter().for_each(diagnose);
        Ok(writeln!(out, "Report:  {}", path.display())?)
    }
}
