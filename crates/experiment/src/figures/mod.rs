//! Figures, drawn from a result folder and never from a simulation.

mod keys;
mod references;
mod spec;
mod stored;

use std::path::Path;

use cubenet_plot::{Figure, PlotError, PlotKind, Preset, interval_columns};
use cubenet_report::{Picture, ReportError, Show};
use rayon::prelude::*;

pub(crate) use self::references::store as store_references;
pub use self::spec::FigureSpec;
use crate::folder::{Drawn, Manifest, write_file};
use crate::results::{FOLDER, Staged};
use crate::{Error, InputError, Registry, Report, Results};

/// The most points that one `[[plot]]` table pictures, each in a figure of its own.
const MAX_PICTURES: usize = 16;
/// Between the name of a picture and the number of its point.
const OF_POINT: &str = "-point-";
const CASE: &str = "case";
const VERDICT: &str = "verdict";
const BAD_VERDICTS: [&str; 2] = ["saturated", "deadlocked"];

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
    if !asked_for {
        let kind = registry.kind(&results.manifest.experiment.kind).map_err(|error| {
            let help = "use the program that ran it, or give [[plot]] tables with --plots";
            InputError::new(format!("{error} in this program")).help(help)
        })?;
        figures = kind.figures(&results.summary);
    }
    for figure in &mut figures {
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
    let Some(picture) = figure.as_picture() else {
        return Ok(vec![save(figure.name.clone(), chart(figure, results)?, out)?]);
    };
    let staged = results.staged(&figure.plot.filter)?;
    let problem = match staged.len() {
        0 => format!(
            "no point that passes the filter has a stored network: that takes `picture` or `trace`, \
             and at most {} nodes",
            cubenet_report::Scene::MAX_NODES
        ),
        count if count > MAX_PICTURES => {
            format!("{count} points pass the filter, and at most {MAX_PICTURES} are pictured")
        }
        count => {
            let each = staged.iter().map(|one| {
                let (mut name, mut picture) = (figure.name.clone(), picture.clone());
                if count > 1 {
                    let settings = results.summary.describe(one.point);
                    name += &format!("{OF_POINT}{}", one.point);
                    picture.title = Some(
                        picture
                            .title
                            .map_or(settings.clone(), |title| format!("{title}: {settings}")),
                    );
                }
                save(name, picture_of(one, picture, figure, results)?, out)
            });
            return each.collect();
        }
    };
    Ok(vec![(figure.name.clone(), Err(ReportError::Invalid(problem)))])
}

fn chart(figure: &FigureSpec, results: &Results) -> Result<Result<Figure, ReportError>, Error> {
    let mut plot = figure.plot.clone();
    let header = results.manifest.tables.get(&figure.table).map_or(&[][..], Vec::as_slice);
    let has = |name: &str| header.iter().any(|column| column == name);
    // A distribution pools the replications of a point, or in the summary the points themselves.
    let pools = plot.kind == PlotKind::Distribution;
    if !pools || figure.table != "summary" {
        let swept = results.summary.swept();
        // Named cases come first among the swept keys. Unnamed ones, and folders, are no settings.
        let named = swept.first().is_some_and(|key| key == CASE)
            && results.summary.column(CASE).iter().any(|name| name.parse::<u64>().is_err());
        (plot.spare_keys, plot.keys) =
            swept.iter().cloned().partition(|key| key == FOLDER || key == CASE && !named);
        plot.title_key = Some(CASE.to_owned());
        plot.spare_keys.extend((!pools && has("replication")).then(|| "replication".to_owned()));
        let theirs = plot.references.iter().flat_map(|reference| reference.table.columns());
        plot.spare_keys
            .extend(theirs.filter(|name| results.manifest.parameters.contains(name)).cloned());
    }
    if figure.marks_verdicts && has(VERDICT) && matches!(plot.kind, PlotKind::Line | PlotKind::Bars)
    {
        plot.mark.get_or_insert((VERDICT.to_owned(), BAD_VERDICTS.map(str::to_owned).to_vec()));
    }
    let ends = plot.y.iter().flat_map(|y| interval_columns(y));
    let mut names: Vec<String> =
        plot.columns().cloned().chain(ends.filter(|end| has(end))).collect();
    names.sort();
    names.dedup();
    let table = results.summary.select(&results.path, &figure.table, names, &plot.filter)?;
    let partial = match figure.table.as_str() {
        "summary" => results.partial_means(&plot)?,
        _ => None,
    };
    Ok(cubenet_plot::draw(&table, &plot).map(|drawn| drawn.with_notes(partial)).map_err(Into::into))
}

fn picture_of(
    staged: &Staged,
    mut picture: Picture,
    figure: &FigureSpec,
    results: &Results,
) -> Result<Result<Figure, ReportError>, Error> {
    let scene = results.scene(staged)?;
    let wanted = staged.is_traced() && (picture.show != Show::Groups || figure.route.is_some());
    let traffic = wanted.then(|| results.traffic(staged, &scene)).transpose()?;
    if let Some((source, destination)) = figure.route {
        let Some(path) = traffic.as_ref().and_then(|traffic| traffic.path(source, destination))
        else {
            let problem = format!("the trace has no message from {source} to {destination}");
            return Ok(Err(ReportError::Invalid(problem)));
        };
        picture.route = path;
    }
    Ok(picture.draw(&scene, traffic.as_ref()))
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
