//! Folders of commit fc31e63 and before, whose manifests give neither the meanings of columns nor their types.
//! This is the only place that infers them from names and from text.

use std::collections::BTreeMap;

use cubenet_study::{Content, Meaning, Outline};
use cubenet_table::{Cell, ColumnType};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Described {
    help: BTreeMap<String, String>,
    units: BTreeMap<String, String>,
}

/// Gives each column the meaning that its name had.
pub(super) fn declare_columns(outline: &mut Outline, manifest: &[u8]) -> serde_json::Result<()> {
    let Described { mut help, mut units } = serde_json::from_slice(manifest)?;
    let has = |table: &str, name: &str| outline.header(table).iter().any(|column| column == name);
    let meaning = |name: &String| {
        let content = match name.as_str() {
            "task" => Content::Tables,
            "router" => Content::SettingOfCase,
            "network_file" => Content::Scene,
            "certificate_file" => Content::File,
            "trace_file" if has("results", "transfers") => {
                Content::Trace { hops: "transfers".to_owned(), model: None }
            }
            "trace_file" => Content::Trace {
                hops: "hops".to_owned(),
                model: Some("collision_model".to_owned()),
            },
            _ if has("summary", &format!("{name}_mean")) => Content::Number,
            _ if outline.parameters.contains(name) => Content::Setting,
            _ => Content::Words,
        };
        let mut meaning = Meaning::of(content, &help.remove(name).unwrap_or_default());
        meaning.unit = units.remove(name).unwrap_or_default();
        match name.as_str() {
            "status" => meaning.usual = "ok".to_owned(),
            "served" | "connected" => meaning.usual = "1".to_owned(),
            "undeliverable" => meaning.usual = "0".to_owned(),
            "verdict" => meaning.marks = ["saturated", "deadlocked"].map(String::from).to_vec(),
            "bisection" if has("results", "bisection_kind") => {
                meaning.qualifier = Some("bisection_kind".to_owned());
            }
            "accepted_load" | "saturation_load" | "utilization" | "processors_used" => {
                meaning.more_is_better = true;
            }
            _ => {}
        }
        (name.clone(), meaning)
    };
    let own = Outline::own_columns().map(|(name, meaning)| (name.to_owned(), meaning));
    outline.columns =
        own.into_iter().chain(outline.header("results").iter().map(meaning)).collect();
    Ok(())
}

/// The narrowest cell that prints as this text.
pub(crate) fn infer(text: &str) -> Cell {
    let mut cells =
        [ColumnType::Bool, ColumnType::Count, ColumnType::Real].into_iter().map(|it| it.read(text));
    let is_exact = |cell: &Cell| {
        !matches!(cell, Cell::Text(_))
            && cell.number().is_none_or(f64::is_finite)
            && cell.to_string() == text
    };
    cells.find(is_exact).unwrap_or_else(|| text.into())
}
