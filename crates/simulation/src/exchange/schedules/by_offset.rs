//! Schedules with one round for each offset from a source to a destination, shared by all tasks.
//!
//! Both are our own forms of the pairwise exchange. Under [`XorShared`], tasks among {0, 1} and among {4, 6}
//! have the offsets 1 and 2, so each idles in the other's round. Finding the offsets costs O(messages), and
//! far less for cosets; [`Translate`] also routes each offset.

use cubenet_routing::{Pair, Shortest, Words, route_parallel};
use cubenet_topology::bits::Subspace;
use cubenet_topology::{Node, Port};
use rustc_hash::FxHashSet;

use crate::exchange::symmetry::{Products, Receivers};
use crate::exchange::{Exchange, ExchangeError, Rounds, Schedule, Sender, Timetable};

/// One round for each value of `source ^ destination` that occurs in any task, ascending.
///
/// Under `dsp`, aligned groups and flats of any sizes then run together without link collisions.
#[derive(Clone, Copy, Debug)]
pub struct XorShared;

/// One round for each shortest word that any task needs, followed by all sources that need it.
///
/// In a Cayley graph one word from different nodes never meets itself, so nothing collides.
#[derive(Clone, Copy, Debug)]
pub struct Translate;

impl Schedule for XorShared {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        let (mut offsets, mut pairs) = (FxHashSet::default(), 0);
        for task in exchange.tasks {
            // If both sides are cosets of one subspace, one source already meets every offset.
            let differences = |side: &'a [Node]| side.iter().map(|node| node.0 ^ side[0].0);
            let span =
                Subspace::span(differences(task.sources()).chain(differences(task.destinations())));
            let sources =
                if span.size() == task.k() as u64 { &task.sources()[..1] } else { task.sources() };
            pairs += (sources.len() * task.k()) as u64;
            exchange.check_routed(pairs)?;
            for source in sources {
                offsets.extend(task.destinations().iter().map(|&to| to ^ source.0));
                exchange.check_routed(offsets.len() as u64 * sources.len() as u64)?;
            }
        }
        let rounds = ByOffset {
            offsets: ascending(offsets),
            words: None,
            receivers: Receivers::of(exchange.tasks),
            reach: |from: Node, offset: Node| from ^ offset.0,
        };
        Ok(Timetable::Rounds(Box::new(rounds)))
    }
}

impl Schedule for Translate {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        let unsupported = |need: &str| {
            ExchangeError::Unsupported(format!("translate needs {need}; planned takes any"))
        };
        let network = exchange.network;
        let group = network
            .topology()
            .cayley()
            .ok_or_else(|| unsupported("a network that is a Cayley graph, without faults"))?;
        let router = Shortest::new(network)?;
        let mut offsets = FxHashSet::default();
        for task in exchange.tasks {
            let first = task.sources()[0];
            if Products::keeping(network, std::slice::from_ref(task)).orbit(first).len() < task.k()
            {
                return Err(unsupported(
                    "tasks that are cosets of subgroups, such as a subcube of a cluster or a GCS, but not a GCD",
                ));
            }
            offsets.extend(task.destinations().iter().map(|&to| group.relative(first, to)));
        }
        let offsets = ascending(offsets);
        let pairs: Vec<Pair> =
            offsets.iter().map(|&destination| Pair { source: Node(0), destination }).collect();
        let words = Some(route_parallel(network, &router, &pairs)?);
        let reach = move |from, offset| group.compose(from, offset);
        Ok(Timetable::Rounds(Box::new(ByOffset {
            offsets,
            words,
            receivers: Receivers::of(exchange.tasks),
            reach,
        })))
    }

    fn uses_router(&self) -> bool {
        false
    }
}

/// Without 0, the offset of a message that is not sent.
fn ascending(offsets: FxHashSet<Node>) -> Vec<Node> {
    let mut offsets: Vec<Node> = offsets.into_iter().filter(|offset| offset.0 != 0).collect();
    offsets.sort_unstable();
    offsets
}

struct ByOffset<F> {
    offsets: Vec<Node>,
    words: Option<Words>,
    receivers: Receivers,
    reach: F,
}

impl<F: Fn(Node, Node) -> Node + Sync> Rounds for ByOffset<F> {
    fn count(&self) -> u64 {
        self.offsets.len() as u64
    }

    #[inline]
    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        let to = (self.reach)(sender.node, *self.offsets.get(round as usize)?);
        self.receivers.has(sender.task, to).then_some(to)
    }

    fn word(&self, round: u64) -> Option<&[Port]> {
        self.words.as_ref().map(|words| words.word(round as usize))
    }

    fn matches_ranks(&self) -> bool {
        true
    }

    /// Ranks play no part.
    fn is_invariant(&self, _: &[usize]) -> bool {
        true
    }
}
