//! Figures, drawn from the tables of results and never from a simulation.

mod chart;
mod pictures;

use cubenet_config::InputError;
use cubenet_plot::{Figure, PlotError, Preset};
use cubenet_report::ReportError;
use cubenet_study::{Error, FigureSpec, Registry, Report};
use rayon::prelude::*;

use crate::Results;
use crate::redraw::{Attempted, Output};

/// The name of a figure, and its notes or why it is not there.
type Attempt = (String, Result<Vec<String>, ReportError>);

impl Results {
    /// Draws `figures`, or with none the default ones.
    pub(crate) fn draw_all(
        &self,
        mut figures: Vec<FigureSpec>,
        registry: &Registry,
        presets: &[Preset],
        out: Output,
        report: &mut Report,
    ) -> Result<Vec<Attempted>, Error> {
        let asked_for = !figures.is_empty();
        if !asked_for && !self.manifest.experiment.no_plots {
            let kind = registry.kind(&self.manifest.experiment.kind).map_err(|error| {
                let help = "use the program that ran it, or give [[plot]] tables with --plots";
                InputError::new(format!("{error} in this program")).help(help)
            })?;
            figures = kind.figures(&self.summary);
        }
        for figure in &mut figures {
            if let Ok(kind) = registry.kind(&self.manifest.experiment.kind) {
                kind.annotate(&self.summary, figure);
            }
            figure.notes.extend(self.summary.respell(&mut figure.plot.filter));
            figure.notes.extend(self.summary.respell(figure.plot.mark.as_mut_slice()));
            presets.iter().for_each(|&preset| figure.plot.style.apply(preset));
            report
                .figure_notes
                .extend(figure.notes.iter().map(|note| format!("figure {}: {note}", figure.name)));
        }
        let attempts: Vec<_> = figures.par_iter().map(|figure| draw(figure, self, out)).collect();
        let mut attempted = Vec::new();
        for (name, attempt) in attempts.into_iter().collect::<Result<Vec<_>, _>>()?.concat() {
            match attempt {
                Ok(notes) => {
                    report
                        .figure_notes
                        .extend(notes.iter().map(|note| format!("figure {name}: {note}")));
                    report.figures.push(name.clone());
                    attempted.push((name, Some(notes)));
                }
                Err(error) => {
                    let empty = matches!(error, ReportError::Plot(PlotError::NoData { .. }));
                    let list = if asked_for && !empty {
                        &mut report.figure_errors
                    } else {
                        &mut report.figure_notes
                    };
                    list.push(format!("figure {name} was not drawn: {error}"));
                    attempted.push((name, None));
                }
            }
        }
        Ok(attempted)
    }
}

/// The outer error ends the command. An inner one concerns its figure alone.
fn draw(figure: &FigureSpec, results: &Results, out: Output) -> Result<Vec<Attempt>, Error> {
    match pictures::of(figure) {
        Some(picture) => pictures::draw(&picture, figure, results, out),
        None => Ok(vec![save(figure.name.clone(), chart::draw(figure, results)?, out)?]),
    }
}

fn save(name: String, drawn: Result<Figure, ReportError>, out: Output) -> Result<Attempt, Error> {
    let (files, drawn) = match drawn.and_then(|drawn| Ok((drawn.files()?, drawn))) {
        Ok(encoded) => encoded,
        Err(error) => return Ok((name, Err(error))),
    };
    for (extension, bytes) in files {
        out(format!("plots/{name}.{extension}"), bytes)?;
    }
    Ok((name, Ok(drawn.notes().to_vec())))
}
