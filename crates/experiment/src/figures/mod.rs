//! Figures, drawn from the CSV files and never from a simulation.

mod source;
mod spec;

use std::fs;
use std::path::Path;

use cubenet_plot::PlotError;
use rayon::prelude::*;

pub use self::source::Summary;
pub use self::spec::FigureSpec;
use crate::{Error, Experiment, Report};

/// Draws the experiment's `[[plot]]` tables, or else its kind's default figures, into `plots/`.
pub(crate) fn draw_all(
    experiment: &Experiment,
    folder: &Path,
    report: &mut Report,
) -> Result<(), Error> {
    let summary = Summary::read(folder, &experiment.tables.keys)?;
    let asked_for = !experiment.plots.is_empty();
    let mut figures: Vec<FigureSpec> = if asked_for {
        experiment.plots.iter().map(|(_, figure)| figure.clone()).collect()
    } else {
        experiment.kind.figures(&summary)
    };
    for FigureSpec { name, plot, .. } in &mut figures {
        report.figure_notes.extend(
            summary.respell_filters(plot).iter().map(|note| format!("figure {name}: {note}")),
        );
    }
    let drawn: Vec<_> = figures.par_iter().map(|figure| draw(figure, &summary, folder)).collect();
    for (FigureSpec { name, .. }, result) in figures.into_iter().zip(drawn) {
        match result? {
            Ok(notes) => {
                report
                    .figure_notes
                    .extend(notes.iter().map(|note| format!("figure {name}: {note}")));
                report.figures.push(name);
            }
            Err(error) => {
                let serious = asked_for && !matches!(error, PlotError::NoData { .. });
                let list =
                    if serious { &mut report.figure_errors } else { &mut report.figure_notes };
                list.push(format!("figure {name} was not drawn: {error}"));
            }
        }
    }
    Ok(())
}

/// The outer error ends the run. The inner one, or the notes, concern this figure alone.
fn draw(
    figure: &FigureSpec,
    summary: &Summary,
    folder: &Path,
) -> Result<Result<Vec<String>, PlotError>, Error> {
    let mut plot = figure.plot.clone();
    plot.keys.clone_from(&summary.swept);
    let table = summary.select(folder, &figure.table, &mut plot)?;
    let rendered =
        cubenet_plot::draw(&table, &plot).and_then(|drawn| Ok((drawn.pdf()?, drawn.png()?, drawn)));
    let (pdf, png, drawn) = match rendered {
        Ok(rendered) => rendered,
        Err(error) => return Ok(Err(error)),
    };
    let plots = folder.join("plots");
    fs::create_dir_all(&plots).map_err(Error::at(&plots))?;
    for (extension, bytes) in [("svg", drawn.svg().as_bytes()), ("pdf", &pdf), ("png", &png)] {
        let path = plots.join(format!("{}.{extension}", figure.name));
        fs::write(&path, bytes).map_err(Error::at(&path))?;
    }
    Ok(Ok(drawn.notes().to_vec()))
}
