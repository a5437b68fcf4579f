//! Pictures of single points: their network, or their schedule.

use cubenet_plot::Figure;
use cubenet_report::{Picture, ReportError, Show};
use cubenet_study::{Error, FigureSpec, OF_POINT};

use super::{Attempt, save};
use crate::Results;
use crate::redraw::Output;
use crate::scenes::Staged;

/// The most points that one `[[plot]]` table pictures, each in a figure of its own.
const MAX_PICTURES: usize = 16;

/// The picture that a figure describes, unless it is a chart.
pub(super) fn of(figure: &FigureSpec) -> Option<Picture> {
    let (mut picture, plot) = (Picture::default(), figure.plot.clone());
    (picture.show, picture.title, picture.style) = (figure.show?, plot.title, plot.style);
    (picture.x_axis, picture.value_axis) = (plot.x_axis, plot.value_axis);
    picture.in_binary = figure.in_binary;
    Some(picture)
}

pub(super) fn draw(
    picture: &Picture,
    figure: &FigureSpec,
    results: &Results,
    out: Output,
) -> Result<Vec<Attempt>, Error> {
    let mut staged = results.staged(&figure.plot.filter)?;
    staged.retain(|one| one.replication == 0 && one.has_scene());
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
                    name += &format!("{OF_POINT}{}", one.point);
                }
                let caption = caption(results, one.point);
                picture.title = Some(match picture.title {
                    Some(title) if count > 1 => format!("{title}: {caption}"),
                    title => title.unwrap_or(caption),
                });
                save(name, picture_of(one, picture, figure, results)?, out)
            });
            return each.collect();
        }
    };
    Ok(vec![(figure.name.clone(), Err(ReportError::Invalid(problem)))])
}

/// The network, and the settings that tell a point from the others.
fn caption(results: &Results, point: usize) -> String {
    let summary = &results.summary;
    let network = summary
        .swept()
        .iter()
        .all(|key| key != "topology")
        .then(|| summary.text(point, "topology").to_owned());
    let replication =
        (results.manifest.experiment.replications > 1).then(|| "first replication".to_owned());
    let parts = network.into_iter().chain([summary.describe(point)]).chain(replication);
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", ")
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
    if let Some(None) = traffic {
        let problem = "its messages share links and keep to no clock, so they cannot be pictured";
        return Ok(Err(ReportError::Invalid(problem.to_owned())));
    }
    let traffic = traffic.flatten();
    if let Some((source, destination)) = figure.route {
        let Some(path) = traffic.as_ref().and_then(|traffic| traffic.path(source, destination))
        else {
            let problem = format!("the trace has no message from {source} to {destination}");
            return Ok(Err(ReportError::Invalid(problem)));
        };
        picture.routes = vec![path];
    }
    Ok(picture.draw(&scene, traffic.as_ref()))
}
