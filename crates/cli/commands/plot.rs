//! `cubenet plot`: draws the figures of result folders again, without simulating.

use std::io::Write;
use std::path::PathBuf;

use cubenet_results::{Redraw, Results};
use cubenet_study::Registry;

use super::PresetArgument;
use crate::failure::Failure;
use crate::outcome;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Result folders. Several of one kind follow each other, with a column `folder`; those of
    /// different kinds are joined side by side, by the settings that they share
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Draw the plot tables of this TOML file, which may be an edited experiment
    #[arg(long, value_name = "FILE")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    presets: PresetArgument,
    /// A new result folder for the tables and figures [default: DIR, or results/combined]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let mut redraw = Redraw::default();
        (redraw.plots, redraw.presets) = (self.plots, self.presets.preset);
        let (report, folder) = match (&self.folders[..], self.out) {
            ([only], None) => (Results::plot(only, registry, &redraw)?, only.clone()),
            (folders, target) => {
                let target = target.unwrap_or_else(|| PathBuf::from("results/combined"));
                (Results::combine(folders, &target, registry, &redraw)?, target)
            }
        };
        let printed = outcome::print_figures(&report, &folder, out);
        outcome::conclude(&report, printed, out)
    }
}
