//! The `properties` experiment: networks side by side.

use cubenet_config::{About, Role};
use cubenet_plot::{PlotKind, Scale};
use cubenet_topology::{Bisection, Hypercube, MAX_TABLE_NODES};

use super::bisection;
use super::common::TopologyKey;
use super::default_figures::figure_of_means;
use super::resilience::{self, ResilienceKeys};
use super::throughput::{self, ThroughputKeys};
use crate::{
    Column, DetailTable, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point, PointError, Summary,
};

pub(super) fn about() -> About {
    About::new(
        "properties",
        "degree, links, distances, cost, bisection and throughput of a network",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<ThroughputKeys>()
    .with_keys::<ResilienceKeys>()
    .with_keys::<FaultKeys>()
}

pub(super) struct Properties;

/// `nodes` is the mean number of processors at a distance from one of them.
const DISTANCES: DetailTable = DetailTable::new("distances", &["distance", "nodes", "pairs"]);

impl ExperimentKind for Properties {
    fn columns(&self) -> Vec<Column> {
        let own = vec![
            Column::amount("nodes", "working nodes").headline(),
            Column::amount("processors", "those of them that are not switches"),
            Column::amount("links", "working links").headline(),
            Column::amount("degree", "the most links of one node").headline(),
            Column::amount("mean_degree", "twice the links over the nodes"),
            Column::yes_or_no("connected", "1 if every working processor reaches every other")
                .usually("1")
                .headline(),
            Column::amount(
                "diameter",
                "the longest distance between processors; empty unless connected",
            )
            .in_unit("hops")
            .headline(),
            Column::amount("mean_distance", "over pairs of distinct processors; likewise")
                .in_unit("hops")
                .headline(),
            Column::amount("cost", "degree times diameter").main().headline(),
            bisection::width_column().headline(),
            bisection::kind_column().headline(),
            Column::amount(
                "bisection_lower",
                "no cut has fewer links; unknown for a large network without symmetry",
            )
            .more_is_better(),
        ];
        let family = Column::text("family", "the network's name, file or kind, whatever its size")
            .family_of("topology");
        [own, throughput::columns(), resilience::columns(), vec![family]].concat()
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![DISTANCES, throughput::WEIGHTS, resilience::WITNESSES]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        point.network().map(drop)
    }

    /// Distances take tables of the nodes, and in a small network cuts and flows take some of the links.
    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let network = point.topology()?;
        let has_table =
            network.nodes() <= MAX_TABLE_NODES && network.downcast::<Hypercube>().is_none();
        let cuts = if network.nodes() <= 1 << 17 { 30 * network.topology().links() } else { 0 };
        Ok(cuts + if has_table { 100 * network.nodes() } else { 0 })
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
        let diameter = profile.as_ref().and_then(|profile| profile.diameter());
        let counted =
            profile.iter().filter(|_| point.replication() == 0).flat_map(|profile| profile.pairs());
        for (distance, &pairs) in counted.enumerate() {
            let each = pairs as f64 / network.living_processors() as f64;
            outcome.detail(DISTANCES.name, [distance.into(), each.into(), pairs.into()]);
        }
        let cut = Bisection::with_flow(
            &network,
            throughput::record(point, &network, &mut outcome)?.as_ref(),
        );
        bisection::record(cut, &mut outcome);
        outcome
            .set("family", point.plugin_or("topology", Role::Topology, "")?.family)
            .set("nodes", nodes)
            .set("processors", network.living_processors())
            .set("links", links)
            .set("degree", degree)
            .set("mean_degree", 2.0 * links as f64 / nodes as f64)
            .set("connected", profile.as_ref().map(|profile| u32::from(profile.is_connected())))
            .set("diameter", diameter)
            .set("mean_distance", profile.as_ref().and_then(|profile| profile.mean_distance()))
            .set("cost", diameter.map(|diameter| degree * diameter as usize))
            .set("bisection_lower", cut.and_then(|cut| cut.lower));
        resilience::record(point, &network, &mut outcome)?;
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let has_faults = summary.swept().iter().any(|key| key.starts_with("random_faulty"));
        if !has_faults && summary.distinct(&["family"]) < summary.distinct(&["family", "nodes"]) {
            return ["degree", "diameter", "cost", "throughput"].map(against_size).into();
        }
        let x = ["random_faulty_nodes", "random_faulty_links", "topology"];
        let mut distances =
            figure_of_means(summary, "distances", &x, &["diameter", "mean_distance"], "hops");
        if distances.plot.kind == PlotKind::Bars {
            distances.plot.x_axis.label = Some(String::new());
        }
        vec![distances, figure_of_means(summary, "cost", &x, &["cost"], "degree times diameter")]
    }
}

/// A curve for each family of networks.
fn against_size(measure: &str) -> FigureSpec {
    let mut figure = FigureSpec::new(measure, "summary", PlotKind::Line, "nodes", &[measure]);
    figure.plot.x_axis.scale = Scale::Log;
    figure
}
