//! `[[plot.reference]]`: series from a CSV file.

use cubenet_config::{InputError, InputFile, Settings};
use cubenet_formats::series;
use cubenet_plot::{Reference, interval_columns};
use cubenet_table::Table;

use super::FigureSpec;
use super::keys::ReferenceKeys;
use crate::PointError;

const MAX_BYTES: u64 = 16 << 20;

fn tables(figure: &FigureSpec) -> Vec<&Settings> {
    figure.written.optional("reference").ok().flatten().unwrap_or_default()
}

/// Reads a figure's files, whose columns may be any that it uses, or any parameter.
pub(super) fn read(figure: &mut FigureSpec, parameters: &[String]) -> Result<(), InputError> {
    let (mut references, mut notes) = (Vec::new(), Vec::new());
    for settings in tables(figure) {
        let located = |error: PointError| {
            settings.origin("file").into_iter().fold(InputError::new(error), InputError::or_at)
        };
        references.push(read_one(settings, figure, parameters, &mut notes).map_err(located)?);
    }
    figure.plot.references = references;
    figure.notes.extend(notes);
    Ok(())
}

fn read_one(
    settings: &Settings,
    figure: &FigureSpec,
    parameters: &[String],
    notes: &mut Vec<String>,
) -> Result<Reference, PointError> {
    let (ReferenceKeys { file, name, x, y }, plot) = (settings.read()?, &figure.plot);
    let required = if plot.y.len() == 1 || y.is_some() { 2 } else { 1 };
    let ends = plot.y.iter().flat_map(|y| interval_columns(y));
    let mut ours: Vec<String> =
        [plot.x.clone()].into_iter().chain(plot.y.clone()).chain(ends).collect();
    let numeric = 1..ours.len();
    for name in plot.columns().chain(parameters) {
        if !ours.contains(name) {
            ours.push(name.clone());
        }
    }
    let mut theirs = ours.clone();
    if let Some(x) = x {
        theirs[0] = x;
    }
    if let Some((y, _)) = y.zip(plot.y.first()) {
        let ends = 1 + plot.y.len();
        theirs[ends..ends + 2].clone_from_slice(&interval_columns(&y));
        theirs[1] = y;
    }

    let read = file.read(|input| series::read(input, MAX_BYTES, &theirs, required, numeric))?;

    let stem = file.path.file_stem().unwrap_or_default().display().to_string();
    let name = name.unwrap_or(stem);
    notes.extend(read.notes.iter().map(|note| format!("{name}: {note}")));
    let mut table = Table::new(read.columns.iter().map(|&at| ours[at].clone()).collect());
    for row in &read.rows {
        let row = Vec::from_iter(row.iter().map(|cell| cell.trim()));
        table.push_text(&row).map_err(PointError::skipped)?;
    }
    Ok(Reference::new(name, table))
}

/// Where a result folder keeps its copy of a file. The name stays, since it may label the series.
pub(super) fn stored_name(file: &InputFile) -> String {
    format!("references/{}/{}", &file.sha256[..12], file.name())
}

impl FigureSpec {
    /// The files of its references, each with the name under which [`to_json`](Self::to_json) expects a copy.
    pub fn reference_files(&self) -> impl Iterator<Item = (&InputFile, String)> {
        let files =
            tables(self).into_iter().filter_map(|table| table.get::<&InputFile>("file").ok());
        files.map(|file| (file, stored_name(file)))
    }
}
