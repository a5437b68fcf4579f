//! One pass over every path that a packet can take, under a rule: the classes that they need, how much
//! each class uses each link, and the turns that they make.
//!
//! For a router with fixed paths, it costs O(all their hops). Adaptive routing, and a router that
//! draws, can take any shortest path. Those are too many to list, so traffic is let flow down to each
//! destination, and splits evenly wherever it has a choice. That costs O(destinations × turns).

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Node, Port};
use rayon::prelude::*;

use super::dependencies::Dependencies;
use super::paths::{Link, Paths};
use super::rule::Rule;
use super::{MAX_CHANNELS, PacketsError, ensure};

/// The most routes that are examined.
pub(super) const MAX_ROUTES: u64 = 1 << 26;
/// The weight of one pair where traffic splits. Shares are rounded up, so no possible turn has weight 0.
const WHOLE: u64 = 1 << 10;

/// What a pass records besides the classes and the longest path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Record {
    /// Nothing, so it may skip the routes that symmetry gives.
    Nothing,
    /// The uses, and the turns that packets make from this class or a higher one.
    TurnsFrom(u16),
    /// The turns between the two classes of a router's own rule.
    OwnTurns,
}

#[derive(Clone)]
pub(super) struct Census<'a> {
    pub(super) classes: u16,
    /// The hops between routers of the longest path.
    pub(super) longest: u32,
    /// The work that the pass took.
    pub(super) hops: u64,
    /// By class, and then by `router * ports + port`: the weight of the paths there.
    pub(super) uses: Vec<Vec<u64>>,
    pub(super) turns: Option<Dependencies<'a>>,
    paths: Paths<'a>,
    ports: usize,
    record: Record,
}

/// Some traffic on a link.
#[derive(Clone, Copy)]
struct Flow {
    link: Link,
    class: u16,
    weight: u64,
}

impl<'a> Census<'a> {
    pub(super) fn take(paths: Paths<'a>, rule: Rule, record: Record) -> Result<Self, PacketsError> {
        let (network, served) = (paths.network, served(paths));
        let destinations = match paths.fixed() {
            Some(router) => {
                let symmetries = network.topology().xor_symmetries() & router.xor_symmetries();
                distinct_processors(paths, if record == Record::Nothing { symmetries } else { 0 })?
            }
            None => {
                // Adaptive routing has a discipline that needs no pass, but a router has not.
                if paths.router.is_some() {
                    distinct_processors(paths, 0)?;
                }
                (0..network.nodes()).map(Node).filter(|it| served[it.index()] > 0).collect()
            }
        };
        let to_some = |destinations: &[Node]| {
            let mut census = Self::empty(paths, record);
            for &destination in destinations {
                match paths.fixed() {
                    Some(_) => census.add_routes(rule, destination)?,
                    None => census.add_shortest_paths(rule, destination, &served),
                }
            }
            Ok::<_, RouteError>(census)
        };
        let each = destinations.len().div_ceil(rayon::current_num_threads()).max(1);
        let mut all = Self::empty(paths, record);
        for part in destinations.par_chunks(each).map(to_some).collect::<Vec<_>>() {
            all.merge(part?);
        }
        Ok(all)
    }

    fn empty(paths: Paths<'a>, record: Record) -> Self {
        let turns = match record {
            Record::Nothing => None,
            Record::TurnsFrom(_) => Some(Dependencies::new(paths, 1)),
            Record::OwnTurns => Some(Dependencies::new(paths, 2)),
        };
        let ports = paths.network.ports().into();
        Self { classes: 1, longest: 0, hops: 0, uses: Vec::new(), turns, paths, ports, record }
    }

    fn merge(&mut self, other: Self) {
        self.classes = self.classes.max(other.classes);
        self.longest = self.longest.max(other.longest);
        self.hops += other.hops;
        for (class, more) in other.uses.into_iter().enumerate() {
            self.uses_of(class).iter_mut().zip(more).for_each(|(own, more)| *own += more);
        }
        if let Some((own, more)) = self.turns.as_mut().zip(other.turns) {
            own.merge(&more);
        }
    }

    #[inline]
    fn uses_of(&mut self, class: usize) -> &mut [u64] {
        if class >= self.uses.len() {
            self.uses.resize(class + 1, vec![0; self.paths.network.nodes() as usize * self.ports]);
        }
        &mut self.uses[class]
    }

    /// Counts one hop, and the turn into it.
    #[inline]
    fn count(&mut self, last: Option<Flow>, Flow { link, class, weight }: Flow) {
        self.classes = self.classes.max(class.saturating_add(1));
        self.hops += 1;
        if matches!(self.record, Record::TurnsFrom(_)) && class < MAX_CHANNELS {
            let index = link.0.index() * self.ports + link.1.index();
            self.uses_of(class.into())[index] += weight;
        }
        let Some((turns, last)) = self.turns.as_mut().zip(last) else { return };
        match self.record {
            Record::TurnsFrom(lowest) if last.class >= lowest => {
                turns.add((last.link, 0), (link, 0), weight);
            }
            Record::OwnTurns => {
                turns.add((last.link, last.class.into()), (link, class.into()), weight);
            }
            _ => {}
        }
    }

    fn add_routes(&mut self, rule: Rule, destination: Node) -> Result<(), RouteError> {
        let (paths, mut word) = (self.paths, Vec::new());
        for source in (0..paths.network.processors()).map(Node) {
            let pair = Pair { source, destination };
            if !paths.word(pair, 0, &mut word, true)? {
                continue;
            }
            self.longest = self.longest.max(word.len() as u32);
            let mut last: Option<Flow> = None;
            for link in paths.links(source, &word) {
                let class = match rule {
                    Rule::Own => paths.own_class(pair, link.1),
                    _ => class_after(rule, last, link),
                };
                let flow = Flow { link, class, weight: 1 };
                self.count(last.replace(flow), flow);
            }
        }
        Ok(())
    }

    /// `destination` is a router, and `served` has the processors of each router.
    fn add_shortest_paths(&mut self, rule: Rule, destination: Node, served: &[u64]) {
        let downhill = downhill(self.paths, destination);
        let mut arriving: Vec<Vec<Flow>> = vec![Vec::new(); served.len()];
        for Slope { router, distance, exits } in downhill.iter().rev() {
            let arrived = std::mem::take(&mut arriving[router.index()]);
            let created = served[router.index()] * served[destination.index()] * WHOLE;
            if created > 0 {
                self.longest = self.longest.max(*distance);
            }
            for &(port, next) in exits {
                let (link, onward) = ((*router, port), &mut arriving[next.index()]);
                let older = onward.len();
                for last in arrived.iter().copied().map(Some).chain((created > 0).then_some(None)) {
                    let weight = last.map_or(created, |it| it.weight).div_ceil(exits.len() as u64);
                    let flow = Flow { link, class: class_after(rule, last, link), weight };
                    self.count(last, flow);
                    match onward[older..].iter_mut().find(|known| known.class == flow.class) {
                        Some(known) => known.weight += weight,
                        None => onward.push(flow),
                    }
                }
            }
        }
    }
}

#[inline]
fn class_after(rule: Rule, last: Option<Flow>, link: Link) -> u16 {
    last.map_or(0, |last| rule.after(last.link, last.class, link))
}

/// For each node, the working processors whose router it is. Only a pass over all shortest paths needs them.
fn served(paths: Paths) -> Vec<u64> {
    if paths.fixed().is_some() {
        return Vec::new();
    }
    let mut served = vec![0; paths.network.nodes() as usize];
    for node in (0..paths.network.processors()).map(Node) {
        served[paths.router_of(node).index()] += u64::from(paths.network.is_alive(node));
    }
    served
}

/// One of each set of processors that the symmetries map onto each other.
fn distinct_processors(paths: Paths, symmetries: u64) -> Result<Vec<Node>, PacketsError> {
    let processors = paths.network.processors();
    let destinations = processors >> symmetries.count_ones();
    let routes = destinations.saturating_mul(processors);
    ensure(routes <= MAX_ROUTES, || {
        format!(
            "counting the channel classes needs {routes} routes, and the limit is {MAX_ROUTES}: use a smaller network, or adaptive routing"
        )
    })?;
    let distinct = low(paths.network.processor_bits()) & !symmetries;
    Ok((0..destinations).map(|index| Node(deposit(index, distinct))).collect())
}

/// A router, with its links that lead closer to a destination.
pub(super) struct Slope {
    pub(super) router: Node,
    pub(super) distance: u32,
    exits: Vec<(Port, Node)>,
}

/// The routers that reach `destination`, nearest first, by breadth-first search.
pub(super) fn downhill(paths: Paths, destination: Node) -> Vec<Slope> {
    let mut distances = vec![u32::MAX; paths.network.nodes() as usize];
    distances[destination.index()] = 0;
    let mut slopes = vec![Slope { router: destination, distance: 0, exits: Vec::new() }];
    let mut done = 0;
    while let Some(&Slope { router, distance, .. }) = slopes.get(done) {
        for (port, next) in paths.network.neighbors(router) {
            if distances[next.index()] < distance {
                slopes[done].exits.push((port, next));
            } else if distances[next.index()] == u32::MAX && paths.router_of(next) == next {
                distances[next.index()] = distance + 1;
                slopes.push(Slope { router: next, distance: distance + 1, exits: Vec::new() });
            }
        }
        done += 1;
    }
    slopes
}
