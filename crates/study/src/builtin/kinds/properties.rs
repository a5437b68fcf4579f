//! The `properties` experiment: networks side by side.

use cubenet_config::{About, PointError};
use cubenet_plot::PlotKind;
use cubenet_topology::Bisection;

use super::common::TopologyKey;
use super::default_figures::figure_of_means;
use crate::{Column, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point, Summary};

pub(super) fn about() -> About {
    About::new("properties", "degree, links, distances, cost and bisection of a network")
        .with_keys::<TopologyKey>()
        .with_keys::<FaultKeys>()
}

pub(super) struct Properties;

impl ExperimentKind for Properties {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::amount("nodes", "working nodes").headline(),
            Column::amount("processors", "those of them that are not switches"),
            Column::amount("links", "working links").headline(),
            Column::amount("degree", "the most links of one node").headline(),
            Column::amount("mean_degree", "twice the links over the nodes"),
            Column::yes_or_no("connected", "1 if every working processor reaches every other"),
            Column::amount("diameter", "the longest distance between connected processors")
                .headline(),
            Column::amount("mean_distance", "over connected pairs of distinct processors")
                .headline(),
            Column::amount("cost", "degree times diameter").headline(),
            Column::amount("bisection", "the links of the best cut in half that was found")
                .headline(),
            Column::text("bisection_kind", "exact, or upper bound").headline(),
            Column::amount(
                "bisection_lower",
                "no cut has fewer links; known for small networks and Cayley graphs",
            ),
        ]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        point.network().map(drop)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let (network, mut outcome) = (point.network()?, Outcome::default());
        let (nodes, links) = (network.living_nodes(), network.topology().links());
        if nodes == 0 {
            return Err(PointError::skipped("every node is dead"));
        }
        let degree = usize::from(network.degree());
        let profile = network
            .distance_profile_with(point.progress())
            .inspect_err(|error| outcome.note(format!("distances are left out: {error}")))
            .ok();
        let bisection = Bisection::of(&network);
        outcome
            .set("nodes", nodes)
            .set("processors", network.living_processors())
            .set("links", links)
            .set("degree", degree)
            .set("mean_degree", 2.0 * links as f64 / nodes as f64)
            .set(
                "connected",
                profile
                    .as_ref()
                    .map(|profile| u32::from(profile.connects(network.living_processors()))),
            )
            .set("diameter", profile.as_ref().map(|profile| profile.diameter()))
            .set("mean_distance", profile.as_ref().and_then(|profile| profile.mean_distance()))
            .set("cost", profile.as_ref().map(|profile| degree * profile.diameter() as usize))
            .set("bisection", bisection.map(|bisection| bisection.upper))
            .set(
                "bisection_kind",
                bisection
                    .map(|bisection| if bisection.is_exact() { "exact" } else { "upper bound" }),
            )
            .set("bisection_lower", bisection.and_then(|bisection| bisection.lower));
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let x = ["random_faulty_nodes", "random_faulty_links", "topology"];
        let mut distances =
            figure_of_means(summary, "distances", &x, &["diameter", "mean_distance"], "hops");
        if distances.plot.kind == PlotKind::Bars {
            distances.plot.x_axis.label = Some(String::new());
        }
        vec![distances, figure_of_means(summary, "cost", &x, &["cost"], "degree times diameter")]
    }
}
