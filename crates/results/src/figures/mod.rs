//! Figures, drawn from a result folder and never from a simulation.

mod chart;
mod pictures;

use std::path::Path;

use cubenet_config::InputError;
use cubenet_plot::{Figure, PlotError, Preset};
use cubenet_report::ReportError;
use cubenet_study::{Error, FigureSpec, Registry, Report};
use rayon::prelude::*;

use crate::Results;
use crate::folder::{Drawn, Manifest, write_file};

/// The name of a figure, and its notes or why it is not there.
type Attempt = (String, Result<Vec<String>, ReportError>);

/// Draws `figures`, or with none the default ones, into `plots/` under `out`.
pub(crate) fn draw_all(
    results: &mut Results,
    mut figures: Vec<FigureSpec>,
    registry: &Registry,
    presets: &[Preset],
    out: &Path,
    report: &mut Report,
) -> Result<(), Error> {
    let asked_for = !figures.is_empty();
    if !asked_for && !results.manifest.experiment.no_plots {
        let kind = registry.kind(&results.manifest.experiment.kind).map_err(|error| {
            let help = "use the program that ran it, or give [[plot]] tables with --plots";
            InputError::new(format!("{error} in this program")).help(help)
        })?;
        figures = kind.figures(&results.summary);
    }
    for figure in &mut figures {
        if let Ok(kind) = registry.kind(&results.manifest.experiment.kind) {
            kind.annotate(&results.summary, figure);
        }
        figure.notes.extend(results.summary.respell(&mut figure.plot.filter));
        figure.notes.extend(results.summary.respell(figure.plot.mark.as_mut_slice()));
        presets.iter().for_each(|&preset| figure.plot.style.apply(preset));
        report
            .figure_notes
            .extend(figure.notes.iter().map(|note| format!("figure {}: {note}", figure.name)));
    }
    let attempts: Vec<_> = figures.par_iter().map(|figure| draw(figure, results, out)).collect();
    for (name, attempt) in attempts.into_iter().collect::<Result<Vec<_>, _>>()?.concat() {
        match attempt {
            Ok(notes) => {
                report
                    .figure_notes
                    .extend(notes.iter().map(|note| format!("figure {name}: {note}")));
                report.figures.push(name.clone());
                let listed = &mut results.manifest.figures;
                match listed.iter_mut().find(|known| known.name == name) {
                    Some(known) => known.notes = notes,
                    None => listed.push(Drawn { name, notes }),
                }
            }
            Err(error) => {
                // An earlier figure of this name must not pass for it.
                let Manifest { files, figures, .. } = &mut results.manifest;
                files.retain(|file| {
                    file.rsplit_once('.').is_none_or(|(stem, _)| stem != format!("plots/{name}"))
                });
                figures.retain(|figure| figure.name != name);
                let empty = matches!(error, ReportError::Plot(PlotError::NoData { .. }));
                let list = if asked_for && !empty {
                    &mut report.figure_errors
                } else {
                    &mut report.figure_notes
                };
                list.push(format!("figure {name} was not drawn: {error}"));
            }
        }
    }
    Ok(())
}

/// The outer error ends the command. An inner one concerns its figure alone.
fn draw(figure: &FigureSpec, results: &Results, out: &Path) -> Result<Vec<Attempt>, Error> {
    match pictures::of(figure) {
        Some(picture) => pictures::draw(&picture, figure, results, out),
        None => Ok(vec![save(figure.name.clone(), chart::draw(figure, results)?, out)?]),
    }
}

fn save(name: String, drawn: Result<Figure, ReportError>, out: &Path) -> Result<Attempt, Error> {
    let (files, drawn) = match drawn.and_then(|drawn| Ok((drawn.files()?, drawn))) {
        Ok(encoded) => encoded,
        Err(error) => return Ok((name, Err(error))),
    };
    for (extension, bytes) in files {
        write_file(&out.join(format!("plots/{name}.{extension}")), &bytes)?;
    }
    Ok((name, Ok(drawn.notes().to_vec())))
}
