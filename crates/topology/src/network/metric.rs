//! Exact distances, by the cheapest method that a network allows.

use std::any::Any;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::bits::{deposit, extract, mix};
use crate::field::Field;
use crate::{Faults, MAX_TABLE_NODES, Node, Port, Topology, TopologyError};

/// The most entries that the distance tables of one network hold together.
const MAX_ENTRIES: u64 = 1 << 30;

/// Answers distance queries, from [`Network::metric`](crate::Network::metric).
///
/// A closed form needs no memory, and a Cayley graph one table of a byte for each node. Other
/// networks get a breadth-first search for each destination that symmetry does not give.
#[derive(Debug)]
pub struct Metric {
    topology: Arc<dyn Topology>,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Formula,
    Cayley(Field),
    /// A table for each value of the address bits in `distinct`, filled on first use.
    Tables {
        distinct: u64,
        fields: Vec<OnceLock<Field>>,
    },
    /// Tables for the latest destinations, where all of them would not fit.
    Recent(RwLock<FxHashMap<Node, Arc<Field>>>),
}

impl Metric {
    pub(crate) fn new(topology: Arc<dyn Topology>) -> Result<Self, TopologyError> {
        if topology.distance(Node(0), Node(0)).is_some() {
            return Ok(Self { topology, method: Method::Formula });
        }
        let nodes = topology.nodes();
        TopologyError::check_size("an exact distance", nodes, MAX_TABLE_NODES)?;
        let distinct = distinct_bits(&*topology);
        let classes = 1u64 << distinct.count_ones();
        let method = if topology.cayley().is_some() {
            Method::Cayley(Field::search(&*topology, Node(0)))
        } else if classes * nodes <= MAX_ENTRIES {
            Method::Tables { distinct, fields: (0..classes).map(|_| OnceLock::new()).collect() }
        } else {
            Method::Recent(RwLock::default())
        };
        Ok(Self { topology, method })
    }

    /// The number of links on a shortest path, or `None` if there is no path.
    #[inline]
    pub fn distance(&self, from: Node, to: Node) -> Option<u32> {
        if let Method::Recent(cache) = &self.method
            && let Some(faults) = self.guided_faults()
            && !cache.read().unwrap_or_else(PoisonError::into_inner).contains_key(&to)
            && let Some(distance) = faults.quick_distance(from, to)
        {
            return Some(distance);
        }
        let descent = self.descent(from, to);
        descent.height(descent.start)
    }

    /// Appends the ports of a shortest path, and tells whether there is one. Where such paths part, a
    /// hash of `key` and the node decides, so that different keys spread over them.
    pub fn hashed_word(&self, from: Node, to: Node, key: u64, word: &mut Vec<Port>) -> bool {
        if let Some(found) = self.guided_faults().and_then(|it| it.quick_word(from, to, key)) {
            word.extend(found);
            return true;
        }
        let descent = self.descent(from, to);
        let mut at = descent.start();
        while let Some((port, next)) = descent.steps(at).min_by_key(|(_, next)| mix(key ^ next.0)) {
            word.push(port);
            at = next;
        }
        descent.height(at).is_some()
    }

    /// The faults, if this network is too large for its tables and the intact one is not. The intact
    /// one's distances can then guide a search that spares a table.
    fn guided_faults(&self) -> Option<&Faults> {
        let Method::Recent(_) = self.method else { return None };
        let faults: &Faults = (&*self.topology as &dyn Any).downcast_ref()?;
        (!matches!(faults.intact().metric().ok()?.method, Method::Recent(_))).then_some(faults)
    }

    /// Fails if traffic to this many destinations would search the network again and again.
    pub fn check_destinations(&self, destinations: u64) -> Result<(), TopologyError> {
        let Method::Recent(_) = self.method else { return Ok(()) };
        let entries = destinations.saturating_mul(self.topology.nodes());
        TopologyError::check_size("the distance to so many destinations", entries, MAX_ENTRIES)
    }

    /// All the shortest words from `from` to `to`.
    #[inline]
    pub fn descent(&self, from: Node, to: Node) -> Descent<'_> {
        let topology = &*self.topology;
        let (start, heights) = match &self.method {
            Method::Formula => (from, Heights::Formula(to)),
            Method::Cayley(field) => (
                topology.cayley().map_or(from, |group| group.relative(to, from)),
                Heights::Table(field),
            ),
            Method::Tables { distinct, fields } => {
                let class = extract(to.0, *distinct);
                let root = Node(deposit(class, *distinct));
                let field = fields[class as usize].get_or_init(|| Field::search(topology, root));
                (from ^ (to.0 ^ root.0), Heights::Table(field))
            }
            Method::Recent(cache) => (from, Heights::Shared(recent(cache, topology, to))),
        };
        Descent { topology, start, heights }
    }
}

/// The address bits that XOR symmetry cannot clear.
pub(crate) fn distinct_bits(topology: &dyn Topology) -> u64 {
    (topology.nodes().next_power_of_two() - 1) & !topology.xor_symmetries()
}

fn recent(
    cache: &RwLock<FxHashMap<Node, Arc<Field>>>,
    topology: &dyn Topology,
    root: Node,
) -> Arc<Field> {
    if let Some(field) = cache.read().unwrap_or_else(PoisonError::into_inner).get(&root) {
        return field.clone();
    }
    let field = Arc::new(Field::search(topology, root));
    let mut cache = cache.write().unwrap_or_else(PoisonError::into_inner);
    if (cache.len() * field.bytes()) as u64 > MAX_ENTRIES {
        cache.clear();
    }
    cache.insert(root, field.clone());
    field
}

/// The shortest words between two nodes, as the ways downhill from [`start`](Self::start).
///
/// Symmetry may have moved both ends, so the nodes here are stand-ins. The ports are the real ones.
#[derive(Debug)]
pub struct Descent<'a> {
    topology: &'a dyn Topology,
    start: Node,
    heights: Heights<'a>,
}

#[derive(Debug)]
enum Heights<'a> {
    Formula(Node),
    Table(&'a Field),
    Shared(Arc<Field>),
}

impl Descent<'_> {
    /// The stand-in for the source.
    #[inline]
    pub fn start(&self) -> Node {
        self.start
    }

    /// The hops left from a stand-in, or `None` if there is no path.
    #[inline]
    pub fn height(&self, at: Node) -> Option<u32> {
        match &self.heights {
            Heights::Formula(to) => self.topology.distance(at, *to),
            Heights::Table(field) => field.get(at),
            Heights::Shared(field) => field.get(at),
        }
    }

    /// The ports, ascending, that lead one hop closer from `at`, each with the stand-in reached.
    #[inline]
    pub fn steps(&self, at: Node) -> impl Iterator<Item = (Port, Node)> + '_ {
        let below = self.height(at).and_then(|height| height.checked_sub(1));
        let ports = if below.is_some() { self.topology.ports() } else { 0 };
        (0..ports).map(Port).filter_map(move |port| {
            let next = self.topology.neighbor(at, port)?;
            (self.height(next) == below).then_some((port, next))
        })
    }
}
