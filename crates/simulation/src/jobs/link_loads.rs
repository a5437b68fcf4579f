//! The messages that a job's all-to-all exchange puts on each directed link.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use cubenet_allocation::Group;
use cubenet_routing::{Pair, RouteError, Router, check_word};
use cubenet_topology::bits::low;
use cubenet_topology::{Network, Node, Port};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::JobsError;
use crate::timing::Hardware;

/// Up to this many nodes, each path is worked out once and kept, and the counts are a plain array.
const MAX_TABLED: u64 = 1 << 12;
/// What one thread counts in one go.
const SOURCES_AT_ONCE: usize = 128;
/// The most links and nodes of the groups that are remembered.
const MAX_KEPT: usize = 1 << 22;

/// The loads of one group. A link is its node's address, followed by the bits of its port.
pub(super) struct Loads {
    /// Each with its time, in what one message takes on an internal link.
    pub(super) links: Vec<(u64, f64)>,
    /// The longest of those times, or that of a processor's sends if their bandwidth is limited.
    pub(super) busiest: f64,
}

/// The links of the paths from one source, end to end. A destination without a route has none.
struct PathsFrom {
    starts: Vec<u32>,
    links: Vec<u32>,
}

#[derive(Default)]
struct Memory {
    /// By the sorted processors, moved by symmetry so that translates of a group agree.
    groups: FxHashMap<Vec<Node>, Arc<Loads>>,
    kept: usize,
    paths: FxHashMap<Node, PathsFrom>,
}

/// Works out the loads of groups under a router, and remembers them.
pub struct LinkLoads<'a> {
    pub(super) network: &'a Network,
    router: &'a dyn Router,
    hardware: Option<Hardware>,
    symmetries: u64,
    port_bits: u32,
    memory: Mutex<Memory>,
}

impl<'a> LinkLoads<'a> {
    /// The most processors of a job, whose exchange then has 2^26 messages.
    pub const MAX_SIZE: u64 = 1 << 13;

    /// For the routes of `router`.
    pub fn new(network: &'a Network, router: &'a dyn Router) -> Self {
        let symmetries = network.topology().xor_symmetries() & router.xor_symmetries();
        let symmetries = if network.has_symmetric_speeds() { symmetries } else { 0 };
        let port_bits = u32::from(network.ports()).next_power_of_two().ilog2();
        Self { network, router, hardware: None, symmetries, port_bits, memory: Mutex::default() }
    }

    /// Counts a message on a slower link as more, and heeds a limit on what a processor sends.
    pub fn with_hardware(self, hardware: Hardware) -> Self {
        Self { hardware: Some(hardware), ..self }
    }

    /// From the messages on each link, among these processors.
    fn timed(&self, counts: Vec<(u64, u32)>, nodes: &[Node]) -> Loads {
        let slowness = |bandwidth: &dyn Fn(Hardware) -> Option<f64>| {
            self.hardware.and_then(|it| Some(it.speed(false).bandwidth() / bandwidth(it)?))
        };
        let differ = self.hardware.is_some_and(|it| {
            self.network.has_speeds() || it.speed(true).bandwidth() != it.speed(false).bandwidth()
        });
        let time = |(link, messages): (u64, u32)| {
            let (node, port) =
                (Node(link >> self.port_bits), Port((link & low(self.port_bits)) as u16));
            let own = |it: Hardware| {
                Some(it.link(self.network, (node, self.network.neighbor(node, port)?)).bandwidth())
            };
            (link, f64::from(messages) * differ.then(|| slowness(&own)).flatten().unwrap_or(1.0))
        };
        let links: Vec<(u64, f64)> = counts.into_iter().map(time).collect();
        let injecting = slowness(&|it| it.injection(self.network, *nodes.first()?));
        let sends = injecting.map_or(0.0, |slowness| (nodes.len() - 1) as f64 * slowness);
        Loads { busiest: links.iter().map(|link| link.1).fold(sends, f64::max), links }
    }

    /// Fails for a job that is past [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn check_size(size: u64) -> Result<(), JobsError> {
        if size <= Self::MAX_SIZE { Ok(()) } else { Err(JobsError::TooLargeToRoute(size)) }
    }

    /// The time of the busiest link, counted in messages, when the lowest `size` ranks of a group exchange.
    pub fn busiest(&self, group: &Group, size: u64) -> Result<f64, JobsError> {
        Ok(self.of(group, size)?.0.busiest)
    }

    /// The loads of a translate of the group, and what to XOR its links with to get the group's own.
    pub(super) fn of(&self, group: &Group, size: u64) -> Result<(Arc<Loads>, u64), JobsError> {
        Self::check_size(size)?;
        let offset = group.nodes().next().map_or(0, |first| first.0 & self.symmetries);
        let mut nodes: Vec<Node> =
            group.nodes().take(size as usize).map(|node| node ^ offset).collect();
        nodes.sort_unstable();
        let memory = &mut *self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = memory.groups.get(&nodes) {
            return Ok((known.clone(), offset << self.port_bits));
        }
        let links = match self.network.nodes() {
            ..=MAX_TABLED if 32 * size >= self.network.nodes() => {
                self.count_from_tables(&nodes, &mut memory.paths)?
            }
            _ => self.count_by_routing(&nodes)?,
        };
        memory.kept += links.len() + nodes.len();
        if memory.kept > MAX_KEPT {
            (memory.groups, memory.kept) = (FxHashMap::default(), links.len() + nodes.len());
        }
        let loads = Arc::new(self.timed(links, &nodes));
        memory.groups.insert(nodes, loads.clone());
        Ok((loads, offset << self.port_bits))
    }

    fn walk(
        &self,
        pair: Pair,
        word: &mut Vec<Port>,
        mut visit: impl FnMut(u64),
    ) -> Result<(), JobsError> {
        word.clear();
        let routed = self.router.route(pair.source, pair.destination, word);
        let path =
            routed.and_then(|()| check_word(self.network, pair, word)).map_err(
                |error| match error {
                    RouteError::NoPath { .. }
                    | RouteError::Blocked { .. }
                    | RouteError::Dropped { .. } => JobsError::Unreachable,
                    _ => JobsError::Exchange(error.into()),
                },
            )?;
        path.iter()
            .zip(word)
            .for_each(|(node, port)| visit(node.0 << self.port_bits | u64::from(port.0)));
        Ok(())
    }

    fn count_by_routing(&self, nodes: &[Node]) -> Result<Vec<(u64, u32)>, JobsError> {
        let (mut counts, mut word) = (FxHashMap::<u64, u32>::default(), Vec::new());
        for &source in nodes {
            for &destination in nodes.iter().filter(|&&node| node != source) {
                self.walk(Pair { source, destination }, &mut word, |link| {
                    *counts.entry(link).or_default() += 1
                })?;
            }
        }
        let mut links = Vec::from_iter(counts);
        links.sort_unstable();
        Ok(links)
    }

    fn count_from_tables(
        &self,
        nodes: &[Node],
        paths: &mut FxHashMap<Node, PathsFrom>,
    ) -> Result<Vec<(u64, u32)>, JobsError> {
        for source in nodes.iter().map(|node| Node(node.0 & !self.symmetries)) {
            if let Entry::Vacant(slot) = paths.entry(source) {
                slot.insert(self.paths_from(source)?);
            }
        }
        let count = |sources: &[Node]| {
            let mut counts = vec![0u32; (self.network.nodes() as usize) << self.port_bits];
            for &source in sources {
                let offset = source.0 & self.symmetries;
                let (PathsFrom { starts, links }, flip) =
                    (&paths[&(source ^ offset)], (offset << self.port_bits) as u32);
                for to in nodes
                    .iter()
                    .filter(|&&node| node != source)
                    .map(|&node| (node ^ offset).index())
                {
                    let path = Some(&links[starts[to] as usize..starts[to + 1] as usize])
                        .filter(|path| !path.is_empty())?;
                    path.iter().for_each(|&link| counts[(link ^ flip) as usize] += 1);
                }
            }
            Some(counts)
        };
        let sum = |a: Vec<u32>, b: Vec<u32>| Some(a.iter().zip(b).map(|(a, b)| a + b).collect());
        let counts = nodes.par_chunks(SOURCES_AT_ONCE).map(count).try_reduce_with(sum).flatten();
        Ok((0..)
            .zip(counts.ok_or(JobsError::Unreachable)?)
            .filter(|&(_, count)| count > 0)
            .collect())
    }

    fn paths_from(&self, source: Node) -> Result<PathsFrom, JobsError> {
        let (mut starts, mut links, mut word) = (vec![0], Vec::new(), Vec::new());
        for destination in (0..self.network.processors()).map(Node) {
            if destination != source && self.network.is_alive(destination) {
                match self
                    .walk(Pair { source, destination }, &mut word, |link| links.push(link as u32))
                {
                    Err(JobsError::Unreachable) => {}
                    other => other?,
                }
            }
            starts.push(links.len() as u32);
        }
        links.shrink_to_fit();
        Ok(PathsFrom { starts, links })
    }
}
