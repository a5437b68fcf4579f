//! Improves a cut by the method of Fiduccia and Mattheyses (1982).
//!
//! A pass moves one node after another to the other side, each at most once. It always takes the node of the heavier
//! side whose move *gains* the most links, even if that is a loss, and in the end goes back to the best cut that it saw.
//! So on the path a, b, c, d with the halves {a, c} and {b, d}, moving b and then c lowers the cut from 3 to 1.
//! With a heap in place of their buckets, a pass costs O(links log nodes).

use std::collections::BinaryHeap;

use crate::arcs::Arcs;
use crate::bits::mix;
use crate::{Network, Node};

/// A pass gives up after so many moves without a better cut, or a quarter of the nodes if that is more.
const PATIENCE: usize = 100;
const MAX_PASSES: usize = 20;

/// A graph whose nodes and links may each stand for several.
pub(super) struct Weighted {
    pub(super) arcs: Arcs,
    /// By link, the links that it stands for.
    pub(super) widths: Vec<u32>,
    /// By node, its processors.
    pub(super) sizes: Vec<u32>,
    /// By node, what it costs more on the side `true`.
    pub(super) pulls: Vec<i64>,
}

/// Lower is better. Balance comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// How much the sides differ, beyond the size of the largest node.
    excess: i64,
    width: i64,
}

impl Weighted {
    pub(super) fn of(network: &Network) -> Self {
        let arcs = Arcs::of(network);
        let size = |node| u32::from(node < network.processors() && network.is_alive(Node(node)));
        Self {
            widths: vec![1; arcs.ends.len()],
            pulls: vec![0; arcs.nodes()],
            sizes: (0..network.nodes()).map(size).collect(),
            arcs,
        }
    }

    /// Each node's side, if the first nodes of an order make one half.
    pub(super) fn first_half(&self, order: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let (mut sides, mut room) =
            (vec![false; self.sizes.len()], self.sizes.iter().sum::<u32>() / 2);
        for node in order {
            sides[node] = room > 0;
            room = room.saturating_sub(self.sizes[node]);
        }
        sides
    }

    /// The links between the sides.
    pub(super) fn width(&self, sides: &[bool]) -> u64 {
        let links =
            (0..sides.len()).filter(|&node| sides[node]).flat_map(|node| self.arcs.around(node));
        links.filter(|&(next, _)| !sides[next]).map(|(_, link)| u64::from(self.widths[link])).sum()
    }

    /// Balances and improves the sides, and gives their width plus their pulls.
    pub(super) fn refine(&self, sides: &mut [bool]) -> i64 {
        for pass in 0..MAX_PASSES {
            if !self.pass(sides, pass as u64) {
                break;
            }
        }
        let pulls = self.pulls.iter().zip(&*sides).map(|(pull, &side)| pull * i64::from(side));
        self.width(sides) as i64 + pulls.sum::<i64>()
    }

    /// Tells whether it found a better cut.
    fn pass(&self, sides: &mut [bool], seed: u64) -> bool {
        let nodes = sides.len();
        let sign = |flag: bool| if flag { 1 } else { -1 };
        let gain = |node: usize| -> i64 {
            let of = |(next, link): (usize, usize)| {
                sign(sides[next] != sides[node]) * i64::from(self.widths[link])
            };
            self.arcs.around(node).map(of).sum::<i64>() + sign(sides[node]) * self.pulls[node]
        };
        let mut gains = Vec::from_iter((0..nodes).map(gain));
        // A heap for each side, and one for the nodes without processors. Of equal gains, the latest goes first.
        let mut heaps: [BinaryHeap<(i64, u64, usize)>; 3] = Default::default();
        let heap_of =
            |node: usize, side: bool| if self.sizes[node] == 0 { 2 } else { usize::from(side) };
        for node in 0..nodes {
            heaps[heap_of(node, sides[node])].push((
                gains[node],
                mix(seed << 32 | node as u64) >> 32,
                node,
            ));
        }
        let mut lead: i64 =
            sides.iter().zip(&self.sizes).map(|(&side, &size)| sign(side) * i64::from(size)).sum();
        let tolerance = i64::from(self.sizes.iter().copied().max().unwrap_or(0));
        let score =
            |lead: i64, width: i64| Score { excess: (lead.abs() - tolerance).max(0), width };
        let (mut width, mut stamps) = (0, 1 << 32..);
        let (mut best, mut kept) = (score(lead, width), 0);
        let (mut moves, mut is_moved) = (Vec::new(), vec![false; nodes]);
        while moves.len() - kept <= PATIENCE.max(nodes / 4) {
            for heap in &mut heaps {
                while heap
                    .peek()
                    .is_some_and(|&(gain, _, node)| is_moved[node] || gain != gains[node])
                {
                    heap.pop();
                }
            }
            let allowed = [lead <= 0, lead >= 0, true];
            let tops = heaps
                .iter()
                .zip(allowed)
                .filter_map(|(heap, is_allowed)| heap.peek().filter(|_| is_allowed));
            let Some(&(gain, _, node)) = tops.max() else { break };
            (sides[node], is_moved[node], width) = (!sides[node], true, width - gain);
            lead += 2 * sign(sides[node]) * i64::from(self.sizes[node]);
            moves.push(node);
            for (next, link) in self.arcs.around(node).filter(|&(next, _)| !is_moved[next]) {
                gains[next] += 2 * sign(sides[next] != sides[node]) * i64::from(self.widths[link]);
                heaps[heap_of(next, sides[next])].push((
                    gains[next],
                    stamps.next().unwrap_or(0),
                    next,
                ));
            }
            if score(lead, width) < best {
                (best, kept) = (score(lead, width), moves.len());
            }
        }
        moves[kept..].iter().for_each(|&node| sides[node] = !sides[node]);
        kept > 0
    }
}
