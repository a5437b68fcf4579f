//! The `search` experiment: what one search costs, in sequence and in parallel.

use cubenet_allocation::parallel::{self, Algorithm};
use cubenet_allocation::{Group, GroupKind, Occupancy};
use cubenet_config::{About, Type, keys};
use cubenet_topology::Layout;

use super::busy::{Busy, BusyKeys};
use super::common::TopologyKey;
use super::default_figures::figure_of_means;
use crate::{Column, ExperimentKind, FigureSpec, Outcome, Point, PointError, Summary};

const ALGORITHMS: [(&str, Algorithm); 9] = [
    ("buddy", Algorithm::Buddy),
    ("gray", Algorithm::Gray),
    ("modified-gray", Algorithm::ModifiedGray),
    ("multiple-gray", Algorithm::MultipleGray),
    ("tree-collapsing", Algorithm::TreeCollapsing),
    ("complete-1", Algorithm::Complete1),
    ("complete-2", Algorithm::Complete2),
    ("weight", Algorithm::Weight),
    ("distributed", Algorithm::Distributed(0)),
];

keys! {
    struct SearchKeys {
        /// the strategy and its parallel form
        algorithm: String => Type::Choice(ALGORITHMS.map(|(name, _)| name).into());
        /// of the subcube asked for
        dimension: u32 => Type::Integer(0, parallel::MAX_N.into());
        /// the free processors that share a distributed search
        searchers: u32 = "8" => Type::Integer(1, 4096);
        /// read every member of every candidate, and let every pass run
        worst_case: bool = "false" => Type::Bool;
    }
}

pub(super) fn about() -> About {
    About::new("search", "one search for a subcube of a hypercube, in sequence and in parallel")
        .with_keys::<TopologyKey>()
        .with_keys::<SearchKeys>()
        .with_keys::<BusyKeys>()
}

pub(super) struct SearchCosts;

fn prepare(point: &Point) -> Result<(Algorithm, u32, u32), PointError> {
    let SearchKeys { algorithm: name, dimension: d, searchers, .. } = point.settings().read()?;
    let algorithm = match ALGORITHMS.iter().find(|entry| entry.0 == name) {
        Some((_, Algorithm::Distributed(_))) | None => Algorithm::Distributed(searchers),
        Some(&(_, algorithm)) => algorithm,
    };
    let network = point.network()?;
    if network.faults().is_some() {
        return Err(PointError::skipped(
            "the parallel searches need every link: make nodes busy, not faulty",
        ));
    }
    match network.layout() {
        Layout::Hypercube(cube) if d > cube.n() => {
            Err(PointError::skipped(format!("the dimension is {d}, but the cube has {}", cube.n()))
                .about("dimension"))
        }
        Layout::Hypercube(cube) if cube.n() <= parallel::MAX_N => Ok((algorithm, cube.n(), d)),
        _ => Err(PointError::skipped(format!(
            "the parallel searches run on a hypercube of n up to {}",
            parallel::MAX_N
        ))),
    }
}

impl ExperimentKind for SearchCosts {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::yes_or_no("found", "1 if a subcube was found, otherwise 0").headline(),
            Column::amount("sequential_reads", "status bits that the sequential form reads")
                .main()
                .headline(),
            Column::amount("sequential_passes", "masks or codes that it tries after the first"),
            Column::amount(
                "parallel_steps",
                "the busiest processor's reads, plus each round's most messages received",
            )
            .headline(),
            Column::amount("rounds", "rounds of messages").headline(),
            Column::amount("messages", "messages sent").headline(),
            Column::amount("parallel_reads", "status bits read by all processors"),
            Column::amount("reports", "distinct subcubes reported to the host"),
            Column::amount("max_load", "the most subcubes that one processor leads"),
            Column::amount(
                "storage_words",
                "Chuang and Tzeng's count: d + 1 for tree-collapsing, every code in full for multiple-gray",
            ),
        ]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        prepare(point).map(drop)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let ((algorithm, n, d), SearchKeys { worst_case, .. }) =
            (prepare(point)?, point.settings().read()?);
        let mut occupancy = Occupancy::new(1 << n);
        let busy = Busy::of(point)?.all();
        if worst_case && !busy.is_empty() {
            return Err(PointError::skipped(
                "the worst case is measured on an empty machine: remove the busy nodes",
            )
            .about("worst_case"));
        }
        occupancy.take(&Group::listed(GroupKind::Listed, busy))?;
        let costs =
            if worst_case { algorithm.worst_case(n, d) } else { algorithm.costs(&occupancy, d) }?;
        let search = costs.parallel;
        let mut outcome = Outcome::default();
        outcome
            .set("found", u32::from(search.found.is_some()))
            .set("sequential_reads", costs.sequential.reads)
            .set("sequential_passes", costs.sequential.further_passes)
            .set("parallel_steps", search.steps)
            .set("rounds", search.rounds)
            .set("messages", search.messages)
            .set("parallel_reads", search.reads)
            .set("reports", search.reported.len())
            .set("max_load", search.max_load)
            .set("storage_words", algorithm.storage_words(n, d));
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let x = ["dimension", "busy_fraction", "algorithm"];
        vec![
            figure_of_means(summary, "sequential", &x, &["sequential_reads"], "status bits read"),
            figure_of_means(summary, "parallel", &x, &["parallel_steps"], "parallel steps"),
        ]
    }
}
