//! The reference page and the JSON Schema, both written from what the plugins declare.

use cubenet_config::{Parameter, Role};

use crate::{FigureSpec, Registry};

impl Registry {
    /// A schema (draft 7) for editors. It knows the usual spellings; cubenet itself takes more.
    pub fn json_schema(&self) -> serde_json::Value {
        self.catalog.json_schema(&FigureSpec::parameters())
    }

    /// Every plugin, key and column, in Markdown.
    pub fn reference(&self) -> String {
        let mut lines = vec!["# Reference\n\nWritten by `cubenet list --markdown`.".to_owned()];
        for &role in Role::ALL.iter().filter(|&&role| role != Role::Experiment) {
            lines.push(format!("\n## {role}\n\n| name | what it is |\n| --- | --- |"));
            lines.extend(
                self.entries(role).map(|about| format!("| `{}` | {} |", about.name, about.summary)),
            );
            let keys = self
                .entries(role)
                .flat_map(|about| key_rows(&format!("{}: ", about.name), &about.parameters));
            lines.extend(key_table(keys.collect()));
        }
        for about in self.entries(Role::Experiment) {
            lines.push(format!("\n## experiment `{}`\n\nMeasures: {}.", about.name, about.summary));
            lines.extend(key_table(key_rows("", &about.parameters)));
            let Ok(kind) = self.kind(about.name) else { continue };
            lines.push("\n| column | meaning |\n| --- | --- |".to_owned());
            lines.extend(
                kind.columns()
                    .iter()
                    .map(|column| format!("| `{}` | {} |", column.name, column.meaning.help)),
            );
            lines.extend(kind.details().iter().map(|table| {
                format!("\n`details/{}.csv`: {}.", table.name, table.columns.join(", "))
            }));
        }
        lines.push("\n## `[[plot]]`".to_owned());
        lines.extend(key_table(key_rows("", &FigureSpec::parameters())));
        lines.join("\n") + "\n"
    }
}

fn key_table(rows: Vec<String>) -> Vec<String> {
    let header = (!rows.is_empty())
        .then(|| "\n| key | takes | default | meaning |\n| --- | --- | --- | --- |".to_owned());
    header.into_iter().chain(rows).collect()
}

fn key_rows(prefix: &str, parameters: &[Parameter]) -> Vec<String> {
    let row = |(name, parameter): (String, &Parameter)| {
        let default = if parameter.required { "required" } else { parameter.default.unwrap_or("") };
        format!("| {prefix}`{name}` | {} | {default} | {} |", parameter.takes, parameter.summary)
    };
    parameters.iter().flat_map(Parameter::with_inner_keys).map(row).collect()
}
