//! The `disjoint` experiment: how often random ends have disjoint paths, and how long the longest is.

use std::sync::atomic::{AtomicU64, Ordering};

use cubenet_config::{About, Type, keys};
use cubenet_routing::{Ends, Minimize, disjoint_paths, node_connectivity};
use cubenet_topology::Node;
use rayon::prelude::*;
use serde::Deserialize;

use super::common::TopologyKey;
use super::default_figures::figure_of_means;
use super::samples;
use crate::{Column, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point, PointError, Summary};

keys! {
    struct DisjointKeys {
        /// one source and one destination, one source and many, many matched freely, or many in pairs
        problem: Problem = "node-to-node" => Type::choice::<Problem>();
        /// by default the connectivity without faults, or for pairwise half of it, rounded up
        paths: Option<usize> => Type::Integer(1, 256);
        /// the sets of ends that are drawn
        samples: u64 = "100" => Type::Integer(1, 1 << 20);
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Problem {
    NodeToNode,
    NodeToSet,
    SetToSet,
    Pairwise,
}

impl Problem {
    /// The processors that so many paths end at.
    fn size(self, paths: usize) -> usize {
        match self {
            Self::NodeToNode => 2,
            Self::NodeToSet => paths + 1,
            Self::SetToSet | Self::Pairwise => 2 * paths,
        }
    }

    fn ends(self, paths: usize, nodes: &[Node]) -> Ends {
        let sides = || (nodes[..paths].to_vec(), nodes[paths..].to_vec());
        match self {
            Self::NodeToNode => Ends::NodeToNode(nodes[0], nodes[1], Some(paths)),
            Self::NodeToSet => Ends::NodeToSet(nodes[0], nodes[1..].to_vec()),
            Self::SetToSet => Ends::SetToSet(sides().0, sides().1),
            Self::Pairwise => Ends::Pairwise(sides().0, sides().1),
        }
    }
}

pub(super) fn about() -> About {
    About::new(
        "disjoint",
        "paths between random ends that share no node, with the longest made short",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<DisjointKeys>()
    .with_keys::<FaultKeys>()
}

pub(super) struct Disjoint;

fn paths(point: &Point, keys: &DisjointKeys) -> Result<usize, PointError> {
    if let Some(paths) = keys.paths {
        return Ok(paths);
    }
    let cut = node_connectivity(point.topology()?.intact()).ok_or_else(|| {
        PointError::skipped("the connectivity of a network this large is not known: give `paths`")
    })?;
    Ok(if keys.problem == Problem::Pairwise { cut.size().div_ceil(2) } else { cut.size() }.max(1))
}

impl ExperimentKind for Disjoint {
    fn columns(&self) -> Vec<Column> {
        let hops = |name, summary| Column::amount(name, summary).in_unit("hops");
        let share = |name, summary| {
            Column::number(name, summary).within(0.0, 1.0).more_is_better().headline()
        };
        vec![
            share("found", "the share of samples in which all paths were found"),
            hops(
                "mean_longest",
                "the mean of the longest path; empty, like the rest, unless all were found",
            )
            .main()
            .headline(),
            hops("max_longest", "the longest path of any sample").headline(),
            hops("mean_longest_bound", "the mean of its lower bound"),
            share("share_optimal", "the share of samples whose longest path meets that bound"),
        ]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        Ok(point.network()?.intact().metric().map(drop)?)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let (keys, network): (DisjointKeys, _) = (point.settings().read()?, point.network()?);
        let (paths, done, progress) = (paths(point, &keys)?, AtomicU64::new(0), point.progress());
        let solve = |nodes: &Vec<Node>| {
            progress(done.fetch_add(1, Ordering::Relaxed), keys.samples);
            let found =
                disjoint_paths(&network, &keys.problem.ends(paths, nodes), Minimize::Longest)?;
            Ok(found.longest().zip(found.longest_bound).filter(|_| found.paths.len() == paths))
        };
        let drawn = samples::draw(point, &network, keys.samples, keys.problem.size(paths))?;
        let solved: Vec<Result<_, PointError>> = drawn.par_iter().map(solve).collect();
        let found: Vec<(u32, u32)> =
            solved.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
        let mean = |value: fn(&(u32, u32)) -> u32| {
            found.iter().map(|it| f64::from(value(it))).sum::<f64>() / keys.samples as f64
        };
        let mut outcome = Outcome::default();
        outcome.set("paths", paths).set("found", mean(|_| 1));
        if found.len() as u64 == keys.samples {
            outcome
                .set("mean_longest", mean(|&(longest, _)| longest))
                .set("max_longest", found.iter().map(|&(longest, _)| longest).max())
                .set("mean_longest_bound", mean(|&(_, bound)| bound))
                .set("share_optimal", mean(|(longest, bound)| u32::from(longest == bound)));
        }
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let x = ["random_faulty_nodes", "random_faulty_links", "paths", "topology"];
        let mut figures = vec![figure_of_means(
            summary,
            "longest",
            &x,
            &["mean_longest"],
            "mean longest path (hops)",
        )];
        if summary.numbers("found").into_iter().flatten().any(|share| share < 1.0) {
            figures.push(figure_of_means(summary, "found", &x, &["found"], "share with all paths"));
        }
        figures
    }
}
