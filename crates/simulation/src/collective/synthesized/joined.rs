//! From a schedule over single links to the transfers that are timed.
//!
//! A chunk that a node only passes on is not stored there, so its hops join into one transfer. The steps of
//! those transfers are then set by a [`Pace`]. It costs O(hops log hops).

use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use crate::collective::{Action, CollectiveError, Goal, Transfer, TransferList, Transfers};

/// When a transfer leaves. Each pace keeps the order in which data flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// In the step of its first hop. It is due when its last hop was.
    Planned,
    /// In the first step in which its chunk is there and its links are free.
    Earliest,
    /// As soon as its chunk is there. Links are shared, and the fewest latencies are paid.
    Depth,
}

/// One part of one chunk of one task.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Piece {
    task: u32,
    chunk: u32,
    part: u16,
}

/// Hops of one piece, end to end.
struct Chain {
    /// It spans them all.
    transfer: Transfer,
    chunk: u32,
    via: Vec<Node>,
}

/// The hops of a schedule, joined.
pub(super) struct Joined(Vec<Chain>);

/// The hops of one piece and action at a node.
#[derive(Default)]
struct Junction {
    entering: u32,
    leaving: u32,
    /// The place of one that leaves.
    onward: usize,
}

impl Joined {
    pub(super) fn new(goal: &Goal, hops: &Transfers) -> Self {
        let mut moves: Vec<(Piece, usize)> = Vec::with_capacity(hops.moves() as usize);
        for (index, &Transfer { task, part, .. }) in hops.iter().enumerate() {
            moves.extend(
                hops.chunks(index).iter().map(|it| (Piece { task, chunk: it.chunk, part }, index)),
            );
        }
        moves.sort_unstable();
        let by_node = |ranks: &Vec<Node>| ranks.iter().copied().zip(0..).collect();
        let rank_of: Vec<FxHashMap<Node, usize>> = goal.tasks().iter().map(by_node).collect();
        let (mut chains, mut junctions) =
            (Vec::new(), FxHashMap::<(Node, bool), Junction>::default());
        for moves in moves.chunk_by(|a, b| a.0 == b.0) {
            let (Piece { task, chunk, .. }, hop) = (moves[0].0, |at: usize| hops.get(moves[at].1));
            let (ranks, adds) =
                (&rank_of[task as usize], |hop: &Transfer| hop.action == Action::Add);
            junctions.clear();
            for at in 0..moves.len() {
                junctions.entry((hop(at).to, adds(hop(at)))).or_default().entering += 1;
                let start = junctions.entry((hop(at).from, adds(hop(at)))).or_default();
                (start.leaving, start.onward) = (start.leaving + 1, at);
            }
            // A rank adds its own term to a sum, and keeps a copy that it needs.
            let needs = goal.collective().after(ranks.len(), chunk as usize);
            let passes_on = |node: Node, adds: bool| {
                let Junction { entering, leaving, onward } = junctions[&(node, adds)];
                let keeps = ranks.get(&node).is_some_and(|rank| adds || needs.contains(rank));
                (!keeps && (entering, leaving) == (1, 1)).then_some(onward)
            };
            for first in
                (0..moves.len()).map(hop).filter(|it| passes_on(it.from, adds(it)).is_none())
            {
                let (mut last, mut via) = (first, Vec::new());
                while let Some(next) = passes_on(last.to, adds(first)) {
                    via.push(last.to);
                    last = hop(next);
                }
                let mut transfer = *first;
                transfer.span =
                    u16::try_from(last.due() - u64::from(first.step)).unwrap_or(u16::MAX);
                (transfer.step, transfer.to) =
                    (last.due() as u32 - u32::from(transfer.span), last.to);
                chains.push(Chain { transfer, chunk, via });
            }
        }
        chains.sort_by_key(|chain| chain.transfer.step);
        Self(chains)
    }

    /// Whether any hops were joined.
    pub(super) fn has_relays(&self) -> bool {
        self.0.iter().any(|chain| !chain.via.is_empty())
    }

    pub(super) fn transfers(&self, pace: Pace) -> Result<Transfers, CollectiveError> {
        let mut list = TransferList::routed();
        let mut held_from: FxHashMap<(Piece, Node), u32> = FxHashMap::default();
        let mut free_from: FxHashMap<(Node, Node), u32> = FxHashMap::default();
        for &Chain { mut transfer, chunk, ref via } in &self.0 {
            let Transfer { task, part, from, to, .. } = transfer;
            let piece = Piece { task, chunk, part };
            if pace != Pace::Planned {
                (transfer.step, transfer.span) =
                    (held_from.get(&(piece, from)).copied().unwrap_or(0), 1);
                if pace == Pace::Earliest {
                    let links =
                        [from].into_iter().chain(via.clone()).zip(via.iter().copied().chain([to]));
                    let free = links.clone().filter_map(|link| free_from.get(&link).copied());
                    transfer.step = free.fold(transfer.step, u32::max);
                    free_from.extend(links.map(|link| (link, transfer.step + 1)));
                }
                let held = held_from.entry((piece, to)).or_default();
                *held = (transfer.step + 1).max(*held);
            }
            list.push(transfer, via, [chunk])?;
        }
        Ok(list.finish())
    }
}
