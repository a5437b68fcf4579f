//! The `search` experiment: what one search costs, in sequence and in parallel.

use std::ops::ControlFlow;

use cubenet_allocation::cube::{Family, gray_codes};
use cubenet_allocation::parallel::{self, Algorithm};
use cubenet_allocation::{Group, GroupKind, Occupancy};
use cubenet_topology::Layout;

use super::busy::{self, Busy};
use super::{figure_of_means, topology_parameter};
use crate::{
    About, Column, ExperimentKind, FigureSpec, Outcome, Parameter, Point, PointError, Summary, Type,
};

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

pub(super) fn about() -> About {
    let parameters = [
        topology_parameter(),
        Parameter::required(
            "algorithm",
            Type::Choice(ALGORITHMS.map(|(name, _)| name).into()),
            "the strategy and its parallel form",
        ),
        Parameter::required(
            "dimension",
            Type::Integer(0, parallel::MAX_N.into()),
            "of the subcube asked for",
        ),
        Parameter::defaulted(
            "searchers",
            Type::Integer(1, 4096),
            "8",
            "the free processors that share a distributed search",
        ),
        Parameter::defaulted(
            "worst_case",
            Type::Bool,
            "false",
            "read every member of every candidate, and let every pass run",
        ),
    ];
    let about = About::new(
        "search",
        "one search for a subcube of a hypercube, in sequence and in parallel",
    );
    parameters.into_iter().chain(busy::parameters()).fold(about, About::with)
}

pub(super) struct SearchCosts;

fn prepare(point: &Point) -> Result<(Algorithm, u32, u32), PointError> {
    let settings = point.settings();
    let (name, d): (&str, u32) = (settings.get("algorithm")?, settings.get("dimension")?);
    let algorithm = match ALGORITHMS.iter().find(|entry| entry.0 == name) {
        Some((_, Algorithm::Distributed(_))) | None => {
            Algorithm::Distributed(settings.get("searchers")?)
        }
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
        let ((algorithm, n, d), worst_case): (_, bool) =
            (prepare(point)?, point.settings().get("worst_case")?);
        let mut occupancy = Occupancy::new(1 << n);
        let busy = Busy::of(point)?.all();
        if worst_case && !busy.is_empty() {
            return Err(PointError::skipped(
                "the worst case is measured on an empty machine: remove the busy nodes",
            )
            .about("worst_case"));
        }
        occupancy.take(&Group::listed(GroupKind::Listed, busy))?;
        let search = if worst_case {
            algorithm.search_all(&occupancy, d)
        } else {
            algorithm.search(&occupancy, d)
        }?;
        let (reads, passes) = match algorithm.family() {
            Some(family) if worst_case && algorithm != Algorithm::Complete2 => {
                walk_all(family, n, d)
            }
            // The sequential weight search stops early on an empty machine. Its leaders do not.
            None if worst_case => (search.reads, 0),
            _ => {
                let mut sequential = algorithm.sequential(n)?;
                sequential.count_reads();
                sequential.find(&occupancy, 1 << d)?;
                sequential.search_cost().map_or((0, 0), |cost| (cost.reads, cost.further_passes))
            }
        };
        let storage = match algorithm {
            Algorithm::TreeCollapsing => Some(u64::from(d) + 1),
            Algorithm::MultipleGray => Some((gray_codes(n).count() as u64) << n),
            _ => None,
        };
        let mut outcome = Outcome::default();
        outcome
            .set("found", u32::from(search.found.is_some()))
            .set("sequential_reads", reads)
            .set("sequential_passes", passes)
            .set("parallel_steps", search.steps)
            .set("rounds", search.rounds)
            .set("messages", search.messages)
            .set("parallel_reads", search.reads)
            .set("reports", search.reported.len())
            .set("max_load", search.max_load)
            .set("storage_words", storage);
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

/// The members of all candidates, and the passes after the first. The papers take this as the
/// worst case, although no one set of busy nodes need force it.
fn walk_all(family: Family, n: u32, d: u32) -> (u64, u64) {
    let (mut reads, mut passes) = (0, 0);
    let _ = family.visit::<()>(n, d, |subcube, before| {
        (reads, passes) = (reads + subcube.size(), before);
        ControlFlow::Continue(())
    });
    (reads, passes)
}
