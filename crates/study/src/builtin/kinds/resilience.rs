//! The properties of a network that say how well it bears faults, each with its witness.

use cubenet_config::{Type, keys};
use cubenet_routing::{Diameters, link_connectivity, node_connectivity};
use cubenet_topology::{Network, Node};

use crate::{Cell, Column, DetailTable, EXACT, Outcome, Point, PointError};

keys! {
    pub(super) struct ResilienceKeys {
        /// also find the fault diameter and the wide diameter, which takes a search for each pair
        fault_tolerance: bool = "false" => Type::Bool;
    }
}

/// For each property: the nodes or links of its cut, or its faults and its paths.
pub(super) const WITNESSES: DetailTable =
    DetailTable::new("witnesses", &["property", "part", "nodes"]);

pub(super) fn columns() -> Vec<Column> {
    let diameter = |name, summary, kind| {
        Column::amount(name, summary).in_unit("hops").qualified_by(kind).headline()
    };
    vec![
        Column::amount("connectivity", "the fewest nodes whose loss splits the network")
            .more_is_better()
            .headline(),
        Column::amount("link_connectivity", "the fewest links whose loss does").more_is_better(),
        diameter(
            "fault_diameter",
            "the largest distance with fewer dead nodes than the connectivity",
            "fault_diameter_kind",
        ),
        Column::text("fault_diameter_kind", "exact, or upper bound with the least that it can be")
            .usually(EXACT)
            .headline(),
        diameter(
            "wide_diameter",
            "the longest of that many disjoint paths, for the worst pair",
            "wide_diameter_kind",
        ),
        Column::text("wide_diameter_kind", "likewise").usually(EXACT).headline(),
    ]
}

fn witness(outcome: &mut Outcome, property: &str, part: &str, nodes: &[Node]) {
    let nodes = Vec::from_iter(nodes.iter().map(Node::to_string)).join(" ");
    outcome.detail(WITNESSES.name, [Cell::from(property), part.into(), nodes.into()]);
}

pub(super) fn record(
    point: &Point,
    network: &Network,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let (by_nodes, by_links) =
        rayon::join(|| node_connectivity(network), || link_connectivity(network));
    for (name, cut) in [("connectivity", by_nodes), ("link_connectivity", by_links)] {
        let Some(cut) = cut else {
            outcome.note(format!("{name} is left out, since the network is too large"));
            continue;
        };
        outcome.set(name, cut.size());
        if !cut.nodes.is_empty() {
            witness(outcome, name, "cut", &cut.nodes);
        }
        cut.links.iter().for_each(|&(a, b)| witness(outcome, name, "link", &[a, b]));
    }
    if !point.settings().read::<ResilienceKeys>()?.fault_tolerance {
        return Ok(());
    }
    let Diameters { fault, wide, .. } = match Diameters::of(network, point.progress()) {
        Ok(diameters) => diameters,
        Err(error) => {
            outcome.note(format!("the fault and wide diameters are left out: {error}"));
            return Ok(());
        }
    };
    for (name, kind, found) in [
        ("fault_diameter", "fault_diameter_kind", fault),
        ("wide_diameter", "wide_diameter_kind", wide),
    ] {
        let bound = || format!("upper bound, and at least {}", found.lower);
        outcome
            .set(name, found.upper)
            .set(kind, if found.lower == found.upper { EXACT.to_owned() } else { bound() });
        if !found.faults.is_empty() {
            witness(outcome, name, "faults", &found.faults);
        }
        found.paths.iter().for_each(|path| witness(outcome, name, "path", path));
    }
    Ok(())
}
