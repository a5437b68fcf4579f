//! What the manifest says of an experiment before it has run.

use serde_json::{Value, json};

use crate::Experiment;
use crate::folder::{Described, Input, Manifest};
use crate::input::Axis;

impl Experiment {
    /// The tables and their columns, which is all that a figure is checked against.
    pub(crate) fn outline(&self) -> Manifest {
        let tables = &self.tables;
        let headline = tables.measures.iter().filter(|column| column.headline);
        let details = tables.details.iter().map(|table| (table.name, tables.detail_header(table)));
        let headers = [("summary", tables.summary_header()), ("results", tables.results_header())];
        Manifest {
            experiment: Described { kind: self.kind_name.to_owned(), ..Described::default() },
            parameters: tables.parameters.clone(),
            swept: tables.keys.clone(),
            headline: headline.map(|column| column.name.to_owned()).collect(),
            tables: details
                .chain(headers)
                .map(|(name, header)| (name.to_owned(), header))
                .collect(),
            ..Manifest::new()
        }
    }

    pub(super) fn manifest(&self) -> Manifest {
        let values = |axis: &Axis| axis.values.iter().map(|(value, _)| value.to_json()).collect();
        let cases = self.sweep.cases.iter().map(|case| {
            let sweep: Value =
                case.axes.iter().map(|axis| -> (_, Value) { (&*axis.key, values(axis)) }).collect();
            json!({ "name": case.name, "sweep": sweep })
        });
        let inputs = self.files.iter().map(|file| Input {
            path: file.path.display().to_string(),
            sha256: file.sha256.clone(),
        });
        let experiment = Described {
            name: self.name.clone(),
            kind: self.kind_name.to_owned(),
            replications: self.replications,
            cases: cases.collect(),
            plots: self.plots.iter().map(|figure| figure.to_json()).collect(),
            no_plots: self.no_plots,
            source: self.source.source_text().to_owned(),
            overrides: self.overrides.clone(),
        };
        Manifest {
            experiment,
            inputs: inputs.collect(),
            fingerprint: self.fingerprint(),
            shard: self.options.shard,
            points: self.points(),
            ..self.outline()
        }
    }
}
