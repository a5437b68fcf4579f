//! Placement by load: any free processors, chosen to keep the links evenly and lightly used.
//!
//! The search starts from the best of a few groups around the first free processor, from dense to
//! scattered. It then moves one member at a time to a free processor nearby, and keeps each move
//! that lowers the cost of the [`Loads`].
//!
//! The method is ours, a local search. A link costs (messages + 12)³, so two links of 4 messages each
//! (8,192) beat one of 8 and an idle one (9,728). A request for k costs O(k²) paths to price each start,
//! plus a fixed budget of paths for the moves.

mod loads;
mod nearby;
mod paths;
mod pattern;

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use self::loads::Loads;
use self::nearby::{nearest_free, spaced, wander};
use self::paths::Paths;
use self::pattern::Pattern;
use crate::{AllocationError, Allocator, Group, GroupKind, Occupancy};

/// The places that are tried for a member in one move.
const TRIES: usize = 4;
/// The moves of one request end after this many paths, or after this many moves for each member.
const MAX_PATHS: usize = 20_000;
const MAX_SWEEPS: usize = 16;
/// Under faults, the runs of free addresses that are tried as a start.
const BLOCKS: usize = 8;

/// Serves a request exactly, on any network, so that its exchange and the running ones are fast.
///
/// Each group that it gave out is taken to run an all-to-all exchange until it is released. Other
/// busy processors are taken to be silent. Messages go round dead links.
/// It draws on no seed: the same history gives the same group.
#[derive(Clone, Debug)]
pub struct LeastLoad {
    network: Network,
    paths: Paths,
    loads: Loads,
    /// By the first rank of their groups.
    running: FxHashMap<Node, Pattern>,
    /// Whether the latest request was for a pair, and so whether the next group taken is one.
    paired: bool,
    links: Vec<usize>,
}

impl LeastLoad {
    /// Fails on a network that is too large for a table of its links.
    pub fn new(network: &Network) -> Result<Self, AllocationError> {
        if network.nodes() > MAX_TABLE_NODES {
            let needs = format!("networks of up to {MAX_TABLE_NODES} nodes");
            return Err(AllocationError::WrongNetwork { allocator: "least-load", needs });
        }
        Ok(Self {
            network: network.clone(),
            paths: Paths::new(network),
            loads: Loads::new(network),
            running: FxHashMap::default(),
            paired: false,
            links: Vec::new(),
        })
    }

    fn search(&mut self, occupancy: &Occupancy, size: u64, paired: bool) -> Option<Group> {
        self.paired = paired;
        if size > occupancy.free() {
            return None;
        }
        let pattern = Pattern::new(size as usize, paired);
        let mut random = ChaCha8Rng::seed_from_u64(occupancy.free());
        let mut members = self.start(occupancy, pattern, &mut random);
        if size > 1 && size < occupancy.free() {
            self.improve(occupancy, pattern, &mut members, &mut random);
        }
        Some(Group::listed(GroupKind::LeastLoad, members))
    }

    /// The cheapest of the lowest free addresses, and of groups from ever more of the nearest ones.
    fn start(
        &mut self,
        occupancy: &Occupancy,
        pattern: Pattern,
        random: &mut ChaCha8Rng,
    ) -> Vec<Node> {
        let size = pattern.size();
        let pool = nearest_free(&self.network, occupancy, (size * 64).min(size + (1 << 16)));
        let mut reaches = [1, 4, 16, 64].map(|times| (times * size).min(pool.len())).to_vec();
        reaches.dedup();
        // Moving one member at a time seldom leaves a damaged neighbourhood, so faults need more starts.
        let blocks = if self.network.faults().is_some() { BLOCKS } else { 1 };
        let lowest: Vec<Node> = occupancy.free_nodes().take(blocks * size).collect();
        let mut groups: Vec<Vec<Node>> = lowest.chunks_exact(size).map(<[Node]>::to_vec).collect();
        groups.extend(
            reaches.iter().map(|&reach| spaced(&self.network, &pool[..reach], size, random)),
        );
        let priced = groups.into_iter().map(|members: Vec<Node>| {
            self.route(&members, pattern.all());
            (self.loads.price(&self.links, pattern.weight()), members)
        });
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    fn improve(
        &mut self,
        occupancy: &Occupancy,
        pattern: Pattern,
        members: &mut [Node],
        random: &mut ChaCha8Rng,
    ) {
        let (size, weight) = (members.len(), pattern.weight());
        let mut held: FxHashSet<Node> = members.iter().copied().collect();
        let mut best_links = Vec::new();
        self.add(members, pattern);
        let moves = (MAX_PATHS / pattern.degree() / (TRIES + 1)).min(MAX_SWEEPS * size);
        for rank in (0..size).cycle().take(moves) {
            self.route(members, pattern.of_rank(rank));
            std::mem::swap(&mut self.links, &mut best_links);
            self.loads.remove(&best_links, weight);
            let (mut least, mut best) = (self.loads.price(&best_links, weight), members[rank]);
            held.remove(&best);
            for _ in 0..TRIES {
                let is_open =
                    |node: Node| occupancy.is_free(node) && node != best && !held.contains(&node);
                let Some(node) = wander(&self.network, members, random, is_open) else { continue };
                members[rank] = node;
                self.route(members, pattern.of_rank(rank));
                let cost = self.loads.price(&self.links, weight);
                if cost < least {
                    (least, best) = (cost, node);
                    std::mem::swap(&mut self.links, &mut best_links);
                }
            }
            members[rank] = best;
            held.insert(best);
            self.loads.add(&best_links, weight);
        }
        self.remove(members, pattern);
    }

    /// Finds the links of the messages between some pairs of ranks.
    fn route(&mut self, members: &[Node], ranks: impl Iterator<Item = (usize, usize)>) {
        self.paths.route(ranks.map(|(from, to)| (members[from], members[to])), &mut self.links);
    }

    fn add(&mut self, members: &[Node], pattern: Pattern) {
        self.route(members, pattern.all());
        self.loads.add(&self.links, pattern.weight());
    }

    fn remove(&mut self, members: &[Node], pattern: Pattern) {
        self.route(members, pattern.all());
        self.loads.remove(&self.links, pattern.weight());
    }
}

impl Allocator for LeastLoad {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        Ok(self.search(occupancy, size, false))
    }

    fn find_pair(
        &mut self,
        occupancy: &Occupancy,
        k: u64,
    ) -> Result<Option<Group>, AllocationError> {
        Ok(self.search(occupancy, 2 * k, true))
    }

    fn taken(&mut self, _: &Occupancy, group: &Group) {
        if group.kind() == GroupKind::LeastLoad
            && let Some(first) = group.nodes().next()
        {
            let members: Vec<Node> = group.nodes().collect();
            let pattern = Pattern::new(members.len(), self.paired);
            self.add(&members, pattern);
            self.running.insert(first, pattern);
        }
    }

    fn released(&mut self, _: &Occupancy, group: &Group) {
        let members: Vec<Node> = group.nodes().collect();
        if group.kind() == GroupKind::LeastLoad
            && let Some(pattern) = members.first().and_then(|first| self.running.remove(first))
        {
            self.remove(&members, pattern);
        }
    }

    fn takes_any(&self) -> bool {
        true
    }
}
