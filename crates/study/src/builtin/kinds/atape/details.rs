//! Where the collisions of an exchange fall: by round, by clock and by link.

use cubenet_simulation::exchange::{Collisions, Exchange, Measures, Resource};

use crate::{Cell, DetailTable, Outcome};

const BY_ROUND: DetailTable = DetailTable::new(
    "by_round",
    &[
        "round",
        "rounds",
        "messages",
        "hops",
        "clocks",
        "clocks_queued",
        "collisions",
        "internal",
        "external",
    ],
);
pub(super) const BY_CLOCK: DetailTable =
    DetailTable::new("by_clock", &["round", "clock", "collisions", "internal", "external"]);
const BY_LINK: DetailTable =
    DetailTable::new("by_link", &["from", "to", "link", "copies", "collisions"]);
pub(super) const TABLES: [DetailTable; 3] = [BY_ROUND, BY_CLOCK, BY_LINK];

/// Past this many links, one row stands for all that symmetry maps onto each other.
const MAX_LINK_ROWS: u64 = 1 << 18;

pub(super) fn record(exchange: &Exchange, measures: &Measures, outcome: &mut Outcome) {
    let split = |found: Collisions| -> [Cell; 3] {
        let external = measures.collisions_external.map(|_| found.external);
        [
            found.total.into(),
            external.map(|external| found.total - external).into(),
            external.into(),
        ]
    };
    for round in &measures.by_round {
        let counts =
            [round.round, round.rounds, round.messages, round.hops, round.clocks].map(Cell::from);
        outcome.detail(
            BY_ROUND.name,
            [&counts[..], &[round.clocks_queued.into()], &split(round.collisions())].concat(),
        );
    }
    for round in &measures.by_round {
        for &(clock, found) in &round.by_clock {
            outcome.detail(
                BY_CLOCK.name,
                [&[round.round.into(), clock.into()][..], &split(found)].concat(),
            );
        }
    }
    let distinct = measures.by_distinct_resource();
    let (resources, copies) =
        if (distinct.len() as u64).saturating_mul(measures.copies()) <= MAX_LINK_ROWS {
            (measures.by_resource(), 1)
        } else {
            (distinct.to_vec(), measures.copies())
        };
    for (resource, collisions) in resources {
        let (from, to) = match resource {
            Resource::Directed(from, to) | Resource::Undirected(from, to) => (Some(from), to),
            Resource::Node(node) => (None, node),
            _ => continue,
        };
        let (network, kind) =
            (exchange.network, |is_external| if is_external { "external" } else { "internal" });
        let clustered = from.filter(|_| network.has_clusters());
        let link = clustered.map(|from| kind(network.topology().is_external(from, to)));
        outcome.detail(
            BY_LINK.name,
            [
                from.map(|from| from.0).into(),
                to.0.into(),
                link.into(),
                copies.into(),
                collisions.into(),
            ],
        );
    }
}
