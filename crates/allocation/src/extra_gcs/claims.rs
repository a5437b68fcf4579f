//! How many messages of paired tasks need each link at each hop.
//!
//! Two messages of one round cannot use the same link at the same hop. So k rounds are enough only if at
//! most k messages make any one such *claim*, whichever direction of dSPordering they take.

use cubenet_routing::{Direction, Dsp, RouteError, Router};
use cubenet_topology::{Hhc, Network, Node, Port};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Claim {
    from: Node,
    port: Port,
    hop: u16,
}

/// Counts of one claim, or sums over claims. The first field matters more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Count {
    /// The messages that make it in both directions.
    forced: i64,
    /// The paths that make it, of which each message has two.
    paths: i64,
}

/// The claims of some tasks, in each of which the first half of a list of nodes sends to the second.
#[derive(Clone, Debug)]
pub(super) struct Claims {
    network: Network,
    routers: [Dsp; 2],
    counts: FxHashMap<Claim, Count>,
    /// How far the counts have risen past what k rounds allow, summed over all changes: k forced messages,
    /// or their 2k paths. Only a difference between two readings for one task has a meaning.
    pub(super) excess: Count,
    /// The messages routed so far.
    pub(super) routed: usize,
}

impl Claims {
    pub(super) fn new(hhc: Hhc) -> Result<Self, RouteError> {
        let network = Network::new(hhc);
        let routers =
            [Dsp::new(&network, Direction::Forward)?, Dsp::new(&network, Direction::Backward)?];
        let counts = FxHashMap::default();
        Ok(Self { network, routers, counts, excess: Count::default(), routed: 0 })
    }

    /// Adds all messages of a task if `sign` is 1, and takes them away if it is -1.
    pub(super) fn count_task(&mut self, nodes: &[Node], sign: i64) -> Result<(), RouteError> {
        (0..nodes.len() / 2).try_for_each(|source| self.count_member(nodes, source, sign))
    }

    /// Likewise the messages of the processor at one place of the list.
    pub(super) fn count_member(
        &mut self,
        nodes: &[Node],
        at: usize,
        sign: i64,
    ) -> Result<(), RouteError> {
        let k = nodes.len() / 2;
        let over = |count: Count| Count {
            forced: (count.forced - k as i64).max(0),
            paths: (count.paths - 2 * k as i64).max(0),
        };
        let (mut word, mut paths) = (Vec::new(), [Vec::new(), Vec::new()]);
        for other in 0..k {
            let (source, destination) = if at < k { (at, k + other) } else { (other, at) };
            for (router, claims) in self.routers.iter().zip(&mut paths) {
                let mut from = nodes[source];
                router.route(from, nodes[destination], &mut word)?;
                claims.clear();
                for (hop, port) in (0..).zip(word.drain(..)) {
                    claims.push(Claim { from, port, hop });
                    from = self.network.neighbor(from, port).unwrap_or(from);
                }
            }
            let is_forced = |claim: &Claim| {
                paths.iter().all(|path| path.get(usize::from(claim.hop)) == Some(claim))
            };
            let [forward, backward] = &paths;
            for claim in forward.iter().chain(backward.iter().filter(|claim| !is_forced(claim))) {
                let (count, forced) =
                    (self.counts.entry(*claim).or_default(), i64::from(is_forced(claim)));
                let before = over(*count);
                count.forced += sign * forced;
                count.paths += sign * (1 + forced);
                let after = over(*count);
                self.excess.forced += after.forced - before.forced;
                self.excess.paths += after.paths - before.paths;
                if count.paths == 0 {
                    self.counts.remove(claim);
                }
            }
        }
        self.routed += k;
        Ok(())
    }
}
