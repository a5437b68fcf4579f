//! Classes of virtual channels that keep a routing from deadlock, and the search for few of them.
//!
//! The links are put in an order, and a packet moves up one class whenever its next link does not come
//! after its last. So (class, link) rises along every path, and no cycle of packets can wait on itself.
//!
//! One order goes by port numbers alone. A better one comes from the *dependency graph*, which has an
//! edge from each link to each that some path takes next. A depth-first search orders it so that few
//! edges lead backward, and none do if it has no cycle. A packet that leaves a strongly connected part
//! of it can never return, so there it starts again at class 0. So a ring needs 2 classes.

use cubenet_routing::{Pair, RouteError, Router, UpDown};
use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Network, Node, Port};
use rayon::prelude::*;

use super::dependencies::{Dependencies, Rank};
use super::paths::{Link, Paths};
use super::{PacketsError, ensure};

/// The most routes that are examined to count the classes, and the most hops of them all.
const MAX_ROUTES: u64 = 1 << 26;
const MAX_HOPS: u64 = 1 << 32;
pub(super) const MAX_PORTS: u16 = 126;

/// How the class of a packet changes along its path.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule<'a> {
    /// It does not, and the routing may deadlock.
    Unguarded,
    /// It does not, since the dependency graph has no cycle.
    Single,
    /// By ascending ports, with `first` before all others.
    Ports { first: Option<Port> },
    /// By the rank of each link, at `router * ports + port`.
    Links { ranks: &'a [Rank], ports: usize },
    /// As the router itself says for each pair and port.
    Own,
    /// Channel 0 follows this router, and a packet that enters it stays. The others are adaptive.
    Escape(&'a UpDown),
}

impl Rule<'_> {
    /// The class on the link `next` of a packet that had `class` on `last`.
    #[inline]
    pub(super) fn after(self, last: Link, class: u16, next: Link) -> u16 {
        match self {
            Self::Ports { first } => class.saturating_add(u16::from(
                Some(next.1) == first || Some(last.1) != first && next.1 <= last.1,
            )),
            Self::Links { ranks, ports } => {
                let [last, next] =
                    [last, next].map(|(router, port)| ranks[router.index() * ports + port.index()]);
                if last.part == next.part {
                    class.saturating_add(u16::from(next.finished >= last.finished))
                } else {
                    0
                }
            }
            Self::Unguarded | Self::Single | Self::Own | Self::Escape(_) => 0,
        }
    }

    fn classes(self, path: &[Link]) -> u16 {
        let classes = path.windows(2).scan(0, |class, hops| {
            *class = self.after(hops[0], *class, hops[1]);
            Some(*class)
        });
        classes.max().unwrap_or(0).min(999) + 1
    }
}

#[derive(Debug)]
enum Order {
    Single,
    Own,
    Ports(Option<Port>),
    Links(Vec<Rank>, usize),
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
    /// Orders links by their ports: ascending, or with the last port first if that needs fewer classes.
    /// It uses symmetry, so it suits even the largest cubes.
    pub fn by_ports(network: &Network, router: &dyn Router) -> Result<Self, PacketsError> {
        let (first, classes, longest) = best_port_order(network, router)?;
        Ok(Self { order: Order::Ports(first), classes, longest })
    }

    /// The fewest classes that the ports, the dependency graph or the router give. That is 1 if the graph has no cycle.
    pub fn fewest_classes(network: &Network, router: &dyn Router) -> Result<Self, PacketsError> {
        let (paths, ports) = (Paths::new(network, Some(router)), usize::from(network.ports()));
        if network.processors().saturating_pow(2) > MAX_ROUTES || network.ports() > MAX_PORTS {
            return Self::by_ports(network, router);
        }
        let hops = (0..network.processors()).try_fold(0, |hops, source| {
            let mut word = Vec::new();
            paths
                .word(Pair { source: Node(source), destination: Node(0) }, &mut word, true)
                .map(|_| hops + word.len() as u64)
        })?;
        ensure(hops * network.processors() <= MAX_HOPS, || {
            format!(
                "its routes have over {MAX_HOPS} hops, too many to count the channel classes: use a smaller network"
            )
        })?;

        let graph = Dependencies::new(network, 1);
        let (first, classes, longest) = order_ports(paths, 0, |path| graph.add(path, |_| 0))?;
        let by_ports = Self { order: Order::Ports(first), classes, longest };
        let Some(ranks) = graph.ranks() else {
            return Ok(Self { order: Order::Single, classes: 1, longest });
        };
        if router
            .takes_upper_class(Pair { source: Node(0), destination: Node(0) }, Port(0))
            .is_some()
        {
            let graph = Dependencies::new(network, 2);
            most_of_all_routes(paths, 0, |pair, path| {
                graph.add(path, |port| paths.own_class(pair, port).into());
                []
            })?;
            if graph.ranks().is_none() {
                return Ok(Self { order: Order::Own, classes: 2, longest });
            }
        }
        if by_ports.classes == 2 {
            return Ok(by_ports);
        }
        let [classes] = most_of_all_routes(paths, 0, |_, path| {
            [Rule::Links { ranks: &ranks, ports }.classes(path).into()]
        })?;
        Ok(match classes < by_ports.classes.into() {
            true => Self { order: Order::Links(ranks, ports), classes: classes as u16, longest },
            false => by_ports,
        })
    }

    /// For adaptive routing: as many classes as the longest shortest path has hops.
    pub fn per_hop(network: &Network) -> Result<Self, PacketsError> {
        let diameter = network.distance_profile().map_err(RouteError::from)?.diameter();
        network
            .metric()
            .and_then(|metric| metric.check_destinations(network.processors()))
            .map_err(RouteError::from)?;
        let are_terminals =
            (0..network.processors()).all(|node| network.topology().is_terminal(Node(node)));
        let longest = diameter.saturating_sub(2 * u32::from(are_terminals));
        Ok(Self { order: Order::Ports(None), classes: longest.clamp(1, 999) as u16, longest })
    }

    /// For adaptive routing on two channels or more. One is an *escape channel* under up*/down* routing,
    /// which a packet takes when no other has room for it (after Duato, 1993).
    pub fn escape(network: &Network) -> Result<Self, PacketsError> {
        let escape = UpDown::new(network)?;
        Ok(Self {
            order: Order::Escape(escape),
            classes: 2,
            longest: 2 * Self::per_hop(network)?.longest,
        })
    }

    /// The least number of virtual channels.
    pub fn classes(&self) -> u16 {
        self.classes
    }

    pub(super) fn rule(&self) -> Rule<'_> {
        match &self.order {
            Order::Single => Rule::Single,
            Order::Own => Rule::Own,
            Order::Ports(first) => Rule::Ports { first: *first },
            Order::Links(ranks, ports) => Rule::Links { ranks, ports: *ports },
            Order::Escape(router) => Rule::Escape(router),
        }
    }
}

/// The port that comes first, the classes, and the longest route.
pub(super) fn best_port_order(
    network: &Network,
    router: &dyn Router,
) -> Result<(Option<Port>, u16, u32), PacketsError> {
    let symmetries = network.topology().xor_symmetries() & router.xor_symmetries();
    order_ports(Paths::new(network, Some(router)), symmetries, |_| {})
}

/// As [`best_port_order`]. `visit` sees each path too, which spares a second walk over all routes.
fn order_ports(
    paths: Paths,
    symmetries: u64,
    visit: impl Fn(&[Link]) + Sync,
) -> Result<(Option<Port>, u16, u32), PacketsError> {
    // The last port is the external link of an HHC or a dual-cube.
    let orders = [None, paths.network.ports().checked_sub(1).map(Port)];
    let [ascending, last_first, longest] = most_of_all_routes(paths, symmetries, |_, path| {
        visit(path);
        let [a, b] = orders.map(|first| Rule::Ports { first }.classes(path).into());
        [a, b, path.len() as u32]
    })?;
    Ok((
        orders[usize::from(last_first < ascending)],
        ascending.min(last_first).max(1) as u16,
        longest,
    ))
}

/// The greatest value of each measure, over all routes that the symmetries do not give.
fn most_of_all_routes<const N: usize>(
    paths: Paths,
    symmetries: u64,
    measure: impl Fn(Pair, &[Link]) -> [u32; N] + Sync,
) -> Result<[u32; N], PacketsError> {
    let processors = paths.network.processors();
    let (distinct, destinations) =
        (low(paths.network.processor_bits()) & !symmetries, processors >> symmetries.count_ones());
    let routes = destinations.saturating_mul(processors);
    ensure(routes <= MAX_ROUTES, || {
        format!(
            "counting the channel classes needs {routes} routes, and the limit is {MAX_ROUTES}: use a smaller network, or adaptive routing"
        )
    })?;
    let greater = |a: [u32; N], b: [u32; N]| std::array::from_fn(|at| a[at].max(b[at]));
    let to_one = |index: u64| {
        let (destination, mut word, mut path, mut most) =
            (Node(deposit(index, distinct)), Vec::new(), Vec::new(), [0; N]);
        for source in (0..processors).map(Node) {
            if paths.word(Pair { source, destination }, &mut word, true)? {
                path.clear();
                path.extend(paths.links(source, &word));
                most = greater(most, measure(Pair { source, destination }, &path));
            }
        }
        Ok::<_, RouteError>(most)
    };
    // A router that fails would otherwise fail for every destination before the first error is known.
    let first = to_one(0)?;
    let others = (1..destinations).into_par_iter().map(to_one);
    Ok(others.reduce(|| Ok(first), |a, b| Ok(greater(a?, b?)))?)
}
