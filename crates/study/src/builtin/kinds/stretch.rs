//! The `stretch` experiment: how much longer than necessary a router's paths are.

use std::sync::Arc;

use cubenet_config::About;
use cubenet_plot::PlotKind;
use cubenet_routing::{Router, Stretch};

use super::common::{RouterKey, TopologyKey, refuse_faults};
use super::default_figures::figure_of_means;
use crate::{Column, DetailTable, ExperimentKind, FigureSpec, Outcome, Point, PointError, Summary};

/// The most routes to compute: a minute's work.
const MAX_ROUTES: u64 = 1 << 28;
const EXTRA_HOPS: DetailTable = DetailTable::new("extra_hops", &["extra_hops", "pairs", "share"]);

pub(super) fn about() -> About {
    About::new(
        "stretch",
        "a router's paths against the distance, over all ordered pairs of distinct nodes",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<RouterKey>()
}

pub(super) struct PathStretch;

fn router(point: &Point) -> Result<(Arc<dyn Router>, String), PointError> {
    let (network, (router, label)) = (point.network()?, point.router()?);
    refuse_faults(&network)?;
    network.metric()?;
    match Stretch::routes_needed(&network, &*router) {
        ..=MAX_ROUTES => Ok((router, label)),
        routes => Err(PointError::skipped(format!(
            "this needs {routes} routes, and the limit is {MAX_ROUTES}: use a smaller network"
        ))),
    }
}

impl ExperimentKind for PathStretch {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::amount("pairs", "ordered pairs of distinct nodes"),
            Column::amount("mean_distance", "their mean distance").in_unit("hops").headline(),
            Column::amount("mean_hops", "the mean length of the router's paths")
                .in_unit("hops")
                .headline(),
            Column::number("mean_stretch", "the mean of hops over distance")
                .main()
                .within(1.0, f64::INFINITY)
                .headline(),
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

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let (router, label) = router(point)?;
        let stretch = Stretch::measure(&point.network()?, &*router)?;
        let by_extra_hops = stretch.by_extra_hops();
        let mut outcome = Outcome::default();
        outcome
            .set("router", label)
            .set("pairs", stretch.pairs())
            .set("mean_distance", stretch.mean(|distance, _| distance))
            .set("mean_hops", stretch.mean(|_, hops| hops))
            .set("mean_stretch", stretch.mean(|distance, hops| hops / distance))
            .set("mean_extra_hops", stretch.mean(|distance, hops| hops - distance))
            .set("max_extra_hops", by_extra_hops.keys().next_back().copied())
            .set("share_longer", stretch.mean(|distance, hops| f64::from(hops > distance)));
        for (extra, pairs) in by_extra_hops {
            outcome.detail(
                EXTRA_HOPS.name,
                [extra.into(), pairs.into(), (pairs as f64 / stretch.pairs() as f64).into()],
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
        vec![
            figure_of_means(
                summary,
                "stretch",
                &["router"],
                &["mean_extra_hops"],
                "mean hops beyond the distance",
            ),
            shares,
        ]
    }
}
