//! Chooses the [rule](super::rule) that keeps a routing from deadlock.
//!
//! A router that knows its [`ChannelRule`] is trusted. For any other, all paths are examined. If their dependency
//! graph has no cycle, one class is enough. A router's own rule and the order of the ports
//! come next, where they suit its paths. Any other routing gets [a search](super::search).

use cubenet_routing::{ChannelRule, Classes, Pair, RouteError, Router, UpDown};
use cubenet_topology::{Network, Node, Port};

use super::census::{Census, MAX_ROUTES, Record};
use super::dependencies::Dependencies;
use super::paths::Paths;
use super::rule::{Layers, Rule};
use super::search::{Found, Search, beyond_ports};
use super::shares::Uses;
use super::{PacketsError, ensure};

/// The most classes that a search takes unasked, for a better throughput. BookSim has as many channels.
const AMPLE_CLASSES: u16 = 16;
/// The most hops of one pass over all routes.
const MAX_HOPS: u64 = 1 << 32;
/// The most turns of a dependency graph.
const MAX_TURNS: u64 = 1 << 24;
pub(super) const MAX_PORTS: u16 = 126;

/// What a [`Rule`] borrows.
#[derive(Debug)]
enum Order {
    Single,
    Own,
    Ports(Option<Port>),
    Layers(Layers, Uses),
    Escape(UpDown),
}

/// A way to share the channels of a network among classes, for one routing. Finding it takes every
/// route, so keep it for all runs, and hand it to [`Routing::new`](super::Routing::new).
#[derive(Debug)]
pub struct Discipline {
    order: Order,
    pub(super) classes: u16,
    /// The hops between routers of the longest route.
    pub(super) longest: u32,
}

impl Discipline {
    /// The discipline that a router is made for, or else one [`within`](Self::within) 16 classes. Under faults,
    /// the paths that still work keep the rule of the intact network, and detours add classes to it.
    pub fn usual(network: &Network, router: &dyn Router) -> Result<Self, PacketsError> {
        let Some(usual) = router.without_faults() else {
            return match router.orders_ports() {
                true => Self::by_ports(network, router),
                false => Self::within(network, router, AMPLE_CLASSES),
            };
        };
        let (paths, intact) =
            (Paths::new(network, Some(router)), Self::usual(network.intact(), usual)?);
        let mut found = match intact.order {
            // A searched order is searched again, with room for one class more.
            Order::Layers(..) => return Self::within(network, router, intact.classes + 1),
            Order::Ports(first) if intact.classes > 1 && can_search(paths) => {
                Self::of(beyond_ports(paths, first, intact.classes)?)
            }
            // The paths of a mesh or a torus need so few classes that the detours should add least.
            _ => Self::within(network, router, 1)?,
        };
        if let Order::Layers(_, uses) = &mut found.order {
            uses.intact_classes = intact.classes;
        }
        Ok(found)
    }

    /// Orders links by their ports: ascending, or with the last port first if that needs fewer classes.
    /// It uses symmetry, so it suits even the largest cubes.
    pub fn by_ports(network: &Network, router: &dyn Router) -> Result<Self, PacketsError> {
        let with = |first: Option<Port>| {
            let paths = Paths::new(network, Some(router));
            let Census { classes, longest, .. } =
                Census::take(paths, Rule::Ports { first }, Record::Nothing)?;
            Ok::<_, PacketsError>(Self { order: Order::Ports(first), classes, longest })
        };
        let ascending = with(None)?;
        if ascending.classes == 1 {
            return Ok(ascending);
        }
        // The last port is the external link of an HHC or a dual-cube.
        Ok(ascending.or_fewer(with(network.ports().checked_sub(1).map(Port))?))
    }

    /// The discipline of at most `classes` whose chains of waiting are shortest. If there is none, the
    /// one with the fewest classes that the search finds.
    pub fn within(
        network: &Network,
        router: &dyn Router,
        classes: u16,
    ) -> Result<Self, PacketsError> {
        Self::by_rule(network, router).map_or_else(|| Self::examined(network, router, classes), Ok)
    }

    /// The discipline that the router knows, if it does.
    pub(super) fn by_rule(network: &Network, router: &dyn Router) -> Option<Self> {
        let ChannelRule { classes, longest } =
            router.channel_rule().filter(|_| network.faults().is_none())?;
        let (order, classes) = match classes {
            Classes::One => (Order::Single, 1),
            Classes::Own => (Order::Own, 2),
            Classes::ByPorts(classes) => (Order::Ports(None), classes),
            _ => return None,
        };
        Some(Self { order, classes, longest })
    }

    /// As [`within`](Self::within), but always from all the paths.
    fn examined(
        network: &Network,
        router: &dyn Router,
        classes: u16,
    ) -> Result<Self, PacketsError> {
        let paths = Paths::new(network, Some(router));
        if !can_search(paths) {
            return Self::by_ports(network, router);
        }
        check_hops(paths)?;
        let by_ports = Self::by_ports(network, router)?;
        if by_ports.classes == 1 {
            return Ok(by_ports);
        }
        let search = match search(paths)? {
            Ok(search) => search,
            Err(single) => return Ok(single),
        };
        let first = Pair { source: Node(0), destination: Node(0) };
        if router.takes_upper_class(first, Port(0)).is_some() {
            let own = Census::take(paths, Rule::Own, Record::OwnTurns)?;
            if own.turns.is_some_and(|turns| turns.cyclic_parts().is_none()) {
                return Ok(Self { order: Order::Own, classes: 2, longest: own.longest });
            }
        }
        if by_ports.classes == 2 {
            return Ok(by_ports);
        }
        // Paths that follow a symmetry are regular enough for long chains to do no harm, as round a torus.
        let is_regular = network.topology().cayley().is_some();
        if is_regular {
            let deep = search.peel(None, 2)?;
            if deep.census.classes <= 2 {
                return Ok(Self::of(deep));
            }
        }
        let found = Self::of(search.within(classes)?);
        Ok(if is_regular { by_ports.or_fewer(found) } else { found.or_fewer(by_ports) })
    }

    /// For adaptive routing: the fewest classes that the search finds for all shortest paths, or on a
    /// network too large to search, a class for each hop.
    pub fn adaptive(network: &Network) -> Result<Self, PacketsError> {
        let (paths, per_hop) = (Paths::new(network, None), Self::per_hop(network)?);
        if !can_search(paths) {
            return Ok(per_hop);
        }
        search(paths)?.map_or_else(Ok, |search| search.within(1).map(Self::of))
    }

    /// For adaptive routing: as many classes as the longest shortest path has hops.
    fn per_hop(network: &Network) -> Result<Self, PacketsError> {
        let diameter = network.distance_profile().map_err(RouteError::from)?.longest();
        network
            .metric()
            .and_then(|metric| metric.check_destinations(network.processors()))
            .map_err(RouteError::from)?;
        let are_terminals =
            (0..network.processors()).all(|node| network.topology().is_terminal(Node(node)));
        let longest = diameter.saturating_sub(2 * u32::from(are_terminals));
        Ok(Self {
            order: Order::Ports(None),
            classes: longest.clamp(1, u16::MAX.into()) as u16,
            longest,
        })
    }

    /// For adaptive routing on two channels or more. One is an *escape channel* under up*/down* routing,
    /// which a packet takes when no other has room for it (after Duato, 1993).
    pub fn escape(network: &Network) -> Result<Self, PacketsError> {
        let escape = UpDown::new(network)?;
        Ok(Self {
            order: Order::Escape(escape),
            classes: 2,
            // An escape path goes up and then down, each at most the diameter.
            longest: 2 * Self::per_hop(network)?.longest,
        })
    }

    /// The least number of virtual channels.
    pub fn classes(&self) -> u16 {
        self.classes
    }

    fn or_fewer(self, other: Self) -> Self {
        if other.classes < self.classes { other } else { self }
    }

    fn of(Found { layers, census }: Found) -> Self {
        let uses = Uses { weights: census.uses, intact_classes: 1 };
        Self {
            order: if census.classes == 1 { Order::Single } else { Order::Layers(layers, uses) },
            classes: census.classes,
            longest: census.longest,
        }
    }

    pub(super) fn rule(&self) -> Rule<'_> {
        match &self.order {
            Order::Single => Rule::Single,
            Order::Own => Rule::Own,
            Order::Ports(first) => Rule::Ports { first: *first },
            Order::Layers(layers, _) => Rule::Layers(layers),
            Order::Escape(router) => Rule::Escape(router),
        }
    }

    /// `None` if the classes share every link evenly.
    pub(super) fn uses(&self) -> Option<&Uses> {
        if let Order::Layers(_, uses) = &self.order { Some(uses) } else { None }
    }
}

fn can_search(paths: Paths) -> bool {
    let network = paths.network;
    let routes = match paths.fixed() {
        Some(_) => network.processors().saturating_pow(2),
        None => (network.nodes() - terminals(network)).saturating_mul(2 * network.router_links()),
    };
    routes <= MAX_ROUTES && network.ports() <= MAX_PORTS && Dependencies::size(network) <= MAX_TURNS
}

/// The terminals with a working link.
fn terminals(network: &Network) -> u64 {
    network.topology().links() - network.router_links()
}

/// Estimates the hops of all routes from those to one destination.
fn check_hops(paths: Paths) -> Result<(), PacketsError> {
    let (processors, mut word, mut hops) = (paths.network.processors(), Vec::new(), 0);
    let nodes = || (0..processors).map(Node);
    let destination = nodes().find(|&node| paths.network.is_alive(node)).unwrap_or_default();
    for source in nodes() {
        paths.word(Pair { source, destination }, 0, &mut word, true)?;
        hops += word.len() as u64;
    }
    ensure(hops * processors <= MAX_HOPS, || {
        format!(
            "its routes have over {MAX_HOPS} hops, too many to count the channel classes: use a smaller network"
        )
    })
}

/// The search for orders or, if the dependency graph has no cycle, the discipline of one class.
fn search(paths: Paths<'_>) -> Result<Result<Search<'_>, Discipline>, PacketsError> {
    let Census { turns, longest, .. } = Census::take(paths, Rule::Single, Record::TurnsFrom(0))?;
    let single = Discipline { order: Order::Single, classes: 1, longest };
    Ok(turns.and_then(|turns| Search::new(paths, turns)).ok_or(single))
}

#[cfg(test)]
mod tests {
    use cubenet_routing::{Ascent, DimensionOrder, Minimal, Nca};
    use cubenet_topology::{Dragonfly, FatTree, Grid};

    use super::*;
    use crate::Routing;

    fn check(network: &Network, router: &dyn Router) {
        let known = Discipline::by_rule(network, router).unwrap();
        let found = Discipline::examined(network, router, AMPLE_CLASSES).unwrap();
        assert_eq!((known.classes, known.longest), (found.classes, found.longest), "{network:?}");
        assert_eq!(Routing::new(network, Some(router), &known).dependency_cycle(), Ok(None));
    }

    #[test]
    fn each_rule_is_what_all_the_paths_need() {
        for sides in
            (2..8).flat_map(|a| (2..8).flat_map(move |b| [vec![a, b], vec![b, 3, a], vec![a + b]]))
        {
            for network in [Grid::mesh, Grid::torus].map(|grid| Network::new(grid(&sides).unwrap()))
            {
                check(&network, &DimensionOrder::new(&network).unwrap());
            }
        }
        for (a, b) in (2..5).flat_map(|a| (1..4).map(move |b| (a, b))) {
            let tree = Network::new(FatTree::new(a, b).unwrap());
            check(&tree, &Nca::new(&tree, Ascent::Hashed).unwrap());
            check(&tree, &Nca::new(&tree, Ascent::ByDestination).unwrap());
            let dragonfly = Network::new(Dragonfly::new(2, a, b).unwrap());
            check(&dragonfly, &Minimal::new(&dragonfly).unwrap());
        }
    }
}
