//! `manifest.json`: what was run, on what, and for how long.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Report;
use crate::{Error, Experiment};

pub(super) const NAME: &str = "manifest.json";
/// The version of the result folder as a whole.
pub(super) const FORMAT_VERSION: u64 = 1;
const PRODUCT: &str = "cubenet";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    product: String,
    pub(super) format_version: u64,
    /// What only people and scripts read.
    #[serde(flatten)]
    record: Value,
    /// The files that the run wrote, relative to the folder.
    #[serde(default)]
    pub(super) files: Vec<String>,
}

impl Manifest {
    /// `None` unless the folder has a manifest that cubenet wrote.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        let manifest: Self = serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?).ok()?;
        (manifest.product == PRODUCT).then_some(manifest)
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(NAME);
        let text = serde_json::to_string_pretty(self).map_err(Error::at(&path))?;
        fs::write(&path, text + "\n").map_err(Error::at(&path))
    }
}

pub(super) fn describe(
    experiment: &Experiment,
    report: &Report,
    simulated: Duration,
    total: Duration,
) -> Manifest {
    let cases = experiment.sweep.cases.iter().map(|case| {
        let values = |axis: &crate::input::Axis| axis.values.iter().map(|(value, _)| value.to_json()).collect::<Value>();
        json!({ "name": case.name, "sweep": case.axes.iter().map(|axis| (&*axis.key, values(axis))).collect::<Value>() })
    });
    let inputs = experiment
        .files
        .iter()
        .map(|file| json!({ "path": file.path.display().to_string(), "sha256": file.sha256 }));
    let record = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "experiment": {
            "name": experiment.name,
            "kind": experiment.kind_name,
            "replications": experiment.replications,
            "cases": cases.collect::<Value>(),
            "plots": experiment.plots.iter().map(|(written, _)| written.to_json()).collect::<Value>(),
        },
        "parameters": experiment.tables.parameters,
        "swept": experiment.tables.keys,
        "inputs": inputs.collect::<Value>(),
        "points_computed": report.points,
        "points_reused": 0,
        "timings": { "simulation_seconds": simulated.as_secs_f64(), "total_seconds": total.as_secs_f64() },
    });
    Manifest {
        product: PRODUCT.to_owned(),
        format_version: FORMAT_VERSION,
        record,
        files: Vec::new(),
    }
}
