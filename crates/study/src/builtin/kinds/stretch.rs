//! The `stretch` experiment: how many messages a router delivers, and how much longer than necessary its paths are.

use std::sync::Arc;

use cubenet_config::{About, Type, keys};
use cubenet_plot::PlotKind;
use cubenet_routing::{Pair, Router, Stretch};

use super::common::{RouterKey, TopologyKey};
use super::default_figures::figure_of_means;
use super::samples;
use crate::{
    Column, DetailTable, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point, PointError, Summary,
};

/// The most routes to compute: a minute's work.
const MAX_ROUTES: u64 = 1 << 28;
const EXTRA_HOPS: DetailTable = DetailTable::new("extra_hops", &["extra_hops", "pairs", "share"]);

keys! {
    struct SampleKeys {
        /// route only so many pairs, drawn at random; by default all
        pairs: Option<u64> => Type::Integer(1, 1 << 22);
    }
}

pub(super) fn about() -> About {
    About::new(
        "stretch",
        "a router's paths against the distance, over ordered pairs of working processors",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<RouterKey>()
    .with_keys::<SampleKeys>()
    .with_keys::<FaultKeys>()
}

pub(super) struct PathStretch;

fn router(point: &Point) -> Result<(Arc<dyn Router>, String), PointError> {
    let (network, (router, label)) = (point.network()?, point.router()?);
    network.metric()?;
    match Stretch::routes_needed(&network, &*router) {
        _ if point.settings().is_given("pairs") => Ok((router, label)),
        ..=MAX_ROUTES => Ok((router, label)),
        routes => Err(PointError::skipped(format!(
            "this needs {routes} routes, and the limit is {MAX_ROUTES}: give `pairs`, to draw a sample"
        ))),
    }
}

impl ExperimentKind for PathStretch {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::amount("pairs", "ordered pairs of distinct working processors"),
            Column::number("connected", "the share of them that have a path").within(0.0, 1.0).usually("1").more_is_better().headline(),
            Column::number("delivered", "the share that the router delivers").within(0.0, 1.0).usually("1").more_is_better().headline(),
            Column::amount("mean_distance", "the mean distance of the pairs that have a path").in_unit("hops").headline(),
            Column::amount("mean_hops", "the mean length of the router's paths; empty, like the rest, unless it delivers all those pairs")
                .in_unit("hops")
                .headline(),
            Column::number("mean_stretch", "the mean of hops over distance")
                .main()
                .within(1.0, f64::INFINITY)
                .headline(),
            Column::number("max_stretch", "the greatest hops over distance").within(1.0, f64::INFINITY),
            Column::amount("mean_extra_hops", "the mean of hops minus distance").in_unit("hops"),
            Column::amount("max_extra_hops", "the most hops beyond the distance")
                .in_unit("hops")
                .headline(),
            Column::number("share_longer", "the share of paths that are not shortest")
                .within(0.0, 1.0)
                .headline(),
        ]
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![EXTRA_HOPS]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        router(point).map(drop)
    }

    /// A sample is held whole.
    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let pairs = point.settings().optional::<u64>("pairs")?.unwrap_or(0).min(1 << 28);
        Ok(50 * pairs
            + super::common::distance_memory(point, point.topology()?.nodes() as f64)? as u64)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let (router, label) = router(point)?;
        let (network, progress) = (point.network()?, point.progress());
        let stretch = match point.settings().read::<SampleKeys>()?.pairs {
            None => Stretch::measure(&network, &*router, progress)?,
            Some(count) => {
                let ends = samples::draw(point, &network, count, 2)?.into_iter();
                let pairs = ends.map(|ends| Pair { source: ends[0], destination: ends[1] });
                Stretch::of_pairs(&network, &*router, &Vec::from_iter(pairs), progress)?
            }
        };
        let (by_extra_hops, mut outcome) = (stretch.by_extra_hops(), Outcome::default());
        let share = |pairs: u128| pairs as f64 / stretch.pairs() as f64;
        outcome
            .set("router", label)
            .set("pairs", stretch.pairs())
            .set("connected", share(stretch.connected()))
            .set("delivered", share(stretch.delivered()))
            .set("mean_distance", stretch.mean_distance());
        // The messages that arrive are mostly those with short paths, which would flatter the router.
        if stretch.delivered() < stretch.connected().max(1) {
            return Ok(outcome);
        }
        outcome
            .set("max_stretch", stretch.max_stretch())
            .set("mean_hops", stretch.mean(|_, hops| hops))
            .set("mean_stretch", stretch.mean(|distance, hops| hops / distance))
            .set("mean_extra_hops", stretch.mean(|distance, hops| hops - distance))
            .set("max_extra_hops", by_extra_hops.keys().next_back().copied())
            .set("share_longer", stretch.mean(|distance, hops| f64::from(hops > distance)));
        for (extra, pairs) in by_extra_hops {
            outcome.detail(
                EXTRA_HOPS.name,
                [extra.into(), pairs.into(), (pairs as f64 / stretch.delivered() as f64).into()],
            );
        }
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let mut shares = FigureSpec::new(
            "extra-hops",
            EXTRA_HOPS.name,
            PlotKind::Bars,
            "extra_hops",
            &["share"],
        );
        shares.plot.series = vec!["router".to_owned()];
        shares.plot.panel =
            summary.swept().iter().filter(|key| *key == "topology").cloned().collect();
        shares.plot.x_axis.label = Some("hops beyond the distance".to_owned());
        shares.plot.y_axis.label = Some("share of pairs".to_owned());
        let x = ["random_faulty_nodes", "random_faulty_links", "router"];
        let mut stretch =
            figure_of_means(summary, "stretch", &x, &["mean_stretch"], "mean hops over distance");
        stretch.plot.y_axis.min = (stretch.plot.kind == PlotKind::Line).then_some(1.0);
        let loses = summary.numbers("delivered").into_iter().flatten().any(|share| share < 1.0);
        let delivery = || {
            figure_of_means(summary, "delivered", &x, &["delivered"], "share of pairs delivered")
        };
        vec![stretch, if loses { delivery() } else { shares }]
    }
}
