//! The search for [orders of the links](super::rule::Layers) that keep a routing from deadlock.
//!
//! The classes are *peeled* off the dependency graph, as in layered routing (LASH, Skeie and others, 2002).
//! Class 0 gets an order of the links that most turns follow. Class 1 gets one for what is left of the paths
//! that had to move up, and so on. Each class costs one pass over all paths. The result is safe, but not
//! proved to be the least.
//!
//! An order that gives every link its own rank needs the fewest classes. But packets then wait for each other
//! in long chains, whose far ends starve, and an overloaded network loses most of its throughput. So an order
//! of few *levels* is better wherever there are channels for its classes.

use cubenet_topology::{Network, Node, Port};

use super::census::{Census, Record, downhill};
use super::dependencies::Dependencies;
use super::levels::into_levels;
use super::paths::Paths;
use super::rule::{Layers, Rule};
use super::{MAX_CHANNELS, PacketsError};

/// Peeling ends after this many hops. The last order then serves the remaining classes too.
const MAX_PEELED_HOPS: u64 = 1 << 29;
/// The levels that are tried between two and a rank for every link.
const LEVELS: [u32; 2] = [4, 8];

/// Orders, and what all paths need under them.
pub(super) struct Found<'a> {
    pub(super) layers: Layers,
    pub(super) census: Census<'a>,
}

/// A routing whose dependency graph has cycles.
pub(super) struct Search<'a> {
    paths: Paths<'a>,
    turns: Dependencies<'a>,
    parts: Vec<u32>,
}

impl<'a> Search<'a> {
    /// `None` if the turns of all paths have no cycle.
    pub(super) fn new(paths: Paths<'a>, turns: Dependencies<'a>) -> Option<Self> {
        Some(Self { paths, parts: turns.cyclic_parts()?, turns })
    }

    /// The fewest levels that need at most `classes`, or else the fewest classes.
    pub(super) fn within(&self, classes: u16) -> Result<Found<'a>, PacketsError> {
        let alternating = Found::under(self.paths, self.layers(by_parity(self.paths)), u16::MAX)?;
        if alternating.census.classes <= classes {
            return Ok(alternating);
        }
        let deep = self.peel(None, MAX_CHANNELS)?;
        let classes = classes.max(deep.census.classes);
        if alternating.census.classes <= classes {
            return Ok(alternating);
        }
        for levels in LEVELS {
            let shallow = self.peel(Some(levels), classes)?;
            if shallow.census.classes <= classes {
                return Ok(shallow);
            }
        }
        Ok(deep)
    }

    /// Finds orders of so many levels, or with a rank for every link. It gives up after `classes` orders, so
    /// the result may need more classes than that.
    pub(super) fn peel(
        &self,
        levels: Option<u32>,
        classes: u16,
    ) -> Result<Found<'a>, PacketsError> {
        peel(self.paths, self.layers(order(&self.turns, &self.parts, levels)), levels, classes)
    }

    fn layers(&self, first: Vec<u32>) -> Layers {
        let ports = self.paths.network.ports().into();
        Layers { ports, parts: self.parts.clone(), orders: vec![first] }
    }
}

impl<'a> Found<'a> {
    /// Also records the turns that packets make from the class `open` or a higher one; none if it is `u16::MAX`.
    fn under(paths: Paths<'a>, layers: Layers, open: u16) -> Result<Self, PacketsError> {
        let census = Census::take(paths, Rule::Layers(&layers), Record::TurnsFrom(open))?;
        Ok(Self { layers, census })
    }
}

/// Keeps [`Rule::Ports`] for some classes, and finds orders for the paths that need more.
pub(super) fn beyond_ports(
    paths: Paths<'_>,
    first: Option<Port>,
    classes: u16,
) -> Result<Found<'_>, PacketsError> {
    peel(paths, in_port_order(paths.network, first, classes), None, MAX_CHANNELS)
}

fn order(turns: &Dependencies, parts: &[u32], levels: Option<u32>) -> Vec<u32> {
    let ranks = turns.order(parts);
    match levels {
        Some(levels) => into_levels(turns, parts, &ranks, levels),
        None => ranks,
    }
}

/// Adds an order for one class after another, and gives the first result with the fewest classes.
fn peel(
    paths: Paths<'_>,
    mut layers: Layers,
    levels: Option<u32>,
    classes: u16,
) -> Result<Found<'_>, PacketsError> {
    let (mut best, mut hops) = (None::<Found>, 0);
    loop {
        let ordered = layers.orders.len() as u16;
        let mut found = Found::under(paths, layers.clone(), ordered)?;
        hops += found.census.hops;
        let left = found.census.turns.take();
        let found = best.filter(|it| it.census.classes <= found.census.classes).unwrap_or(found);
        // Some paths leave every class that has its order, so one class more is the least that can come.
        let is_done = found.census.classes <= ordered + 1 || ordered >= classes;
        match left.filter(|_| !is_done && hops <= MAX_PEELED_HOPS) {
            Some(turns) => layers.orders.push(order(&turns, &layers.parts, levels)),
            None => return Ok(found),
        }
        best = Some(found);
    }
}

/// Two levels: links from routers at an even distance from the first come before the others. On a bipartite network a
/// packet then moves up only at every second hop (the negative-hop scheme of Boppana and Chalasani).
fn by_parity(paths: Paths) -> Vec<u32> {
    let ports = usize::from(paths.network.ports());
    let nodes = paths.network.nodes() as usize;
    let (mut ranks, mut is_ranked) = (vec![0; nodes * ports], vec![false; nodes]);
    // Faults may have cut the network into pieces, and each needs a first router of its own.
    for node in (0..paths.network.processors()).map(Node) {
        let first = paths.router_of(node);
        if is_ranked[first.index()] {
            continue;
        }
        for slope in downhill(paths, first) {
            ranks[slope.router.index() * ports..][..ports].fill(slope.distance % 2);
            is_ranked[slope.router.index()] = true;
        }
    }
    ranks
}

/// [`Rule::Ports`] for the first few classes.
fn in_port_order(network: &Network, first: Option<Port>, classes: u16) -> Layers {
    let rank = |port: u16| if Some(Port(port)) == first { 0 } else { u32::from(port) + 1 };
    let ranks = Vec::from_iter((0..network.ports()).map(rank)).repeat(network.nodes() as usize);
    Layers {
        ports: network.ports().into(),
        parts: vec![0; ranks.len()],
        orders: vec![ranks; classes.into()],
    }
}
