//! A proof that no schedule without collisions is faster, checked in whole numbers.
//!
//! A certificate gives each directed link a weight. A message must pay at least the weight d of its
//! lightest path, and *pays* if d is above 0. Paying messages cannot reach a link in the first a
//! clocks, nor use it in the last b, where a and b are the hops from the nearest of their sources and
//! to the nearest of their destinations. So in any schedule of T clocks, on any paths,
//!
//! ```text
//! sum over links of weight * max(0, T - a - b)  >=  sum over messages of d
//! ```
//!
//! Where several links claim one resource, it counts once, with their largest weight and their least
//! a and b.

use std::collections::{BTreeMap, VecDeque};

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};
use rustc_hash::FxHashMap;
use thiserror::Error;

use crate::lightest::{Contracted, Sends};
use crate::{CollisionModel, Trace};

/// A certificate that is malformed, or too large to check.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// The two nodes are no neighbours, or their link is dead.
    #[error("there is no link from {0} to {1}")]
    NoLink(Node, Node),
    /// The link has a weight already.
    #[error("the link from {0} to {1} is listed twice")]
    Repeated(Node, Node),
    /// The weight is past the limit.
    #[error("the weight {0} is above the limit of {max}", max = Certificate::MAX_WEIGHT)]
    Heavy(u64),
    /// The check would take too long.
    #[error("{0}")]
    TooLarge(String),
}

/// Whole weights on directed links. A link that is not listed weighs 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Certificate {
    weights: BTreeMap<(Node, Node), u64>,
}

impl Certificate {
    /// Keeps the weight of any path below 2^64.
    pub const MAX_WEIGHT: u64 = 1_000_000_000_000;

    /// The certificate with these weights. If a link is listed twice, its last weight counts.
    pub fn new(
        network: &Network,
        weights: impl IntoIterator<Item = ((Node, Node), u64)>,
    ) -> Result<Self, CertificateError> {
        let checked = |(link, weight)| check_weight(network, link, weight).map(|()| (link, weight));
        Ok(Self { weights: weights.into_iter().map(checked).collect::<Result<_, _>>()? })
    }

    /// Gives a link of the network its weight.
    pub fn insert(
        &mut self,
        network: &Network,
        (from, to): (Node, Node),
        weight: u64,
    ) -> Result<(), CertificateError> {
        check_weight(network, (from, to), weight)?;
        let earlier = self.weights.insert((from, to), weight);
        earlier.map_or(Ok(()), |_| Err(CertificateError::Repeated(from, to)))
    }

    /// The links whose weight is above 0, ascending.
    pub fn iter(&self) -> impl Iterator<Item = ((Node, Node), u64)> + '_ {
        self.weights.iter().map(|(&link, &weight)| (link, weight)).filter(|&(_, weight)| weight > 0)
    }

    /// No schedule of the trace's messages without collisions takes fewer clocks. It is the least T
    /// that the weights allow, or the longest distance if that is more.
    pub fn clocks_proved(
        &self,
        network: &Network,
        trace: &Trace,
        model: CollisionModel,
    ) -> Result<u64, CertificateError> {
        let rows = trace.rows.iter().map(|row| &row.message);
        let mut pairs: Vec<(Node, Node)> = rows.map(|row| (row.source, row.destination)).collect();
        pairs.retain(|&(from, to)| from.max(to).0 < network.nodes());
        pairs.sort_unstable();
        let destinations: Vec<Node> = pairs.iter().map(|&(_, to)| to).collect();
        let (mut sends, mut rest) = (Vec::new(), &destinations[..]);
        for run in pairs.chunk_by(|a, b| a.0 == b.0) {
            sends.extend(rest.split_off(..run.len()).map(|own| (run[0].0, own)));
        }
        let by_weight = self.least_clocks(network, &sends, model)?;

        pairs.sort_unstable_by_key(|&(_, to)| to);
        let distinct = pairs.chunk_by(|a, b| a.1 == b.1).count() as u64;
        let metric = network.metric().ok().filter(|it| it.check_destinations(distinct).is_ok());
        let longest = pairs.iter().filter_map(|&(from, to)| metric?.distance(from, to)).max();
        Ok(by_weight.max(longest.unwrap_or(0).into()))
    }

    /// The least T that the weights allow for these messages.
    pub fn least_clocks(
        &self,
        network: &Network,
        sends: &Sends,
        model: CollisionModel,
    ) -> Result<u64, CertificateError> {
        if network.nodes() > MAX_TABLE_NODES {
            return Err(CertificateError::TooLarge(format!(
                "certificates are checked on networks of up to {MAX_TABLE_NODES} nodes"
            )));
        }
        let islands = Contracted::new(network, &self.iter().collect::<Vec<_>>());
        let paid = islands.pay(sends).map_err(CertificateError::TooLarge)?;
        let (tails, heads): (Vec<Node>, Vec<Node>) = self.iter().map(|(link, _)| link).unzip();
        let (before, after) = rayon::join(
            || hops_from(network, &paid.sources, &tails),
            || hops_from(network, &paid.destinations, &heads),
        );
        let mut resources: FxHashMap<(Node, Node), (u64, u32, u32)> = FxHashMap::default();
        for ((from, to), weight) in self.iter() {
            let resource = match model {
                CollisionModel::Link | CollisionModel::Circuit => (from, to),
                CollisionModel::HalfDuplex => (from.min(to), from.max(to)),
                CollisionModel::Node => (to, to),
            };
            let (a, b) = (before[from.index()], after[to.index()]);
            if a.max(b) != UNREACHED {
                let all = resources.entry(resource).or_insert((weight, a, b));
                *all = (all.0.max(weight), all.1.min(a), all.2.min(b));
            }
        }
        let capacity = |clocks: u64| {
            let of = |&(weight, a, b): &(u64, u32, u32)| {
                u128::from(weight) * u128::from(clocks.saturating_sub(u64::from(a + b)))
            };
            resources.values().map(of).fold(0, u128::saturating_add)
        };
        let (mut low, mut high) = (0, 1 << 62);
        while low < high {
            let middle = u64::midpoint(low, high);
            (low, high) =
                if capacity(middle) >= paid.total { (low, middle) } else { (middle + 1, high) };
        }
        Ok(low)
    }
}

fn check_weight(
    network: &Network,
    (from, to): (Node, Node),
    weight: u64,
) -> Result<(), CertificateError> {
    if from.0 >= network.nodes() || network.port_to(from, to).is_none() {
        return Err(CertificateError::NoLink(from, to));
    }
    if weight > Certificate::MAX_WEIGHT {
        return Err(CertificateError::Heavy(weight));
    }
    Ok(())
}

const UNREACHED: u32 = u32::MAX;

/// The hops from the nearest of `roots`, by address, for at least the nodes that are `wanted`.
fn hops_from(network: &Network, roots: &[Node], wanted: &[Node]) -> Vec<u32> {
    let mut hops = vec![UNREACHED; network.nodes() as usize];
    roots.iter().for_each(|root| hops[root.index()] = 0);
    let mut pending: VecDeque<Node> = roots.iter().copied().collect();
    for node in wanted {
        while hops[node.index()] == UNREACHED
            && let Some(at) = pending.pop_front()
        {
            for (_, next) in network.neighbors(at) {
                if hops[next.index()] == UNREACHED {
                    hops[next.index()] = hops[at.index()] + 1;
                    pending.push_back(next);
                }
            }
        }
    }
    hops
}
