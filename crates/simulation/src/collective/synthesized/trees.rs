//! A tree for each piece from its source to its targets, such that no link has much more to carry
//! than it must. Each is grown target by target, on links whose cost rises steeply with their load.
//!
//! This is the shortest-path heuristic for Steiner trees (Takahashi and Matsuyama, 1980), with prices of
//! our own. A fast link costs 1 + (load / dear)^4, so one at twice the dear load costs 17, and a long
//! detour over idle links is cheaper. A tree costs O(targets) runs of Dijkstra's search at worst.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::region::{Piece, Region};
use crate::Progress;

/// A node as the search for one tree sees it.
#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    /// The link over which it was reached.
    link: u32,
    /// Its steps from the source, once it is in the tree.
    depth: Option<u32>,
    is_target: bool,
}

const UNSEEN: Label = Label { cost: f64::INFINITY, link: 0, depth: None, is_target: false };

pub(super) struct Trees<'a> {
    region: &'a Region,
    /// The steps for which each link is busy.
    loads: Vec<u32>,
    /// The highest of those, or the bound on the steps if that is more.
    highest: f64,
    /// The share of it at which a link costs double.
    dear: f64,
    /// From 0 for the lightest tree, to 1 for the shallowest.
    haste: f64,
    labels: Vec<Label>,
    seen: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> Trees<'a> {
    /// The links of each piece's tree. Every tree is grown a second time, knowing all the others.
    pub(super) fn balanced(
        region: &'a Region,
        pieces: &[Piece],
        bound: f64,
        dear: f64,
        haste: f64,
        progress: Progress,
    ) -> Vec<Vec<u32>> {
        let (loads, labels) = (vec![0; region.links.len()], vec![UNSEEN; region.nodes.len()]);
        let mut search = Self {
            region,
            loads,
            highest: bound,
            dear,
            haste,
            labels,
            seen: Vec::new(),
            queue: BinaryHeap::new(),
        };
        let mut trees: Vec<Vec<u32>> = vec![Vec::new(); pieces.len()];
        let all = pieces.len() as u64;
        for first in [0, all] {
            for (done, (piece, tree)) in (first..).zip(pieces.iter().zip(&mut trees)) {
                progress(done, 2 * all);
                for link in tree.drain(..) {
                    search.loads[link as usize] -= u32::from(region.links[link as usize].span);
                }
                search.grow(piece, tree);
            }
        }
        trees
    }

    fn grow(&mut self, piece: &Piece, tree: &mut Vec<u32>) {
        self.seen.drain(..).for_each(|node| self.labels[node as usize] = UNSEEN);
        self.queue.clear();
        self.seen.extend(piece.targets);
        piece.targets.iter().for_each(|&node| self.labels[node as usize].is_target = true);
        let mut missing = piece.targets.iter().filter(|&&node| node != piece.source).count();
        self.labels[piece.source as usize].depth = Some(0);
        self.reach(piece.source, 0.0);

        let dear = self.dear * self.highest;
        while missing > 0
            && let Some(Reverse((bits, node))) = self.queue.pop()
        {
            let label = self.labels[node as usize];
            if label.cost.to_bits() != bits {
                continue;
            }
            if label.is_target && label.depth.is_none() {
                missing -= self.attach(node, tree);
                continue;
            }
            for entering in &self.region.links[self.region.entering(node)] {
                let (next, link, span) = (entering.from, entering.back, f64::from(entering.span));
                let load = (f64::from(self.loads[link as usize]) + span) / dear;
                let cost = label.cost + span * (1.0 + load * load * load * load);
                let known = &mut self.labels[next as usize];
                if known.depth.is_none() && cost < known.cost {
                    known.link = link;
                    self.reach(next, cost);
                }
            }
        }
    }

    fn reach(&mut self, node: u32, cost: f64) {
        self.labels[node as usize].cost = cost;
        self.seen.push(node);
        self.queue.push(Reverse((cost.to_bits(), node)));
    }

    /// Adds the path to a target to the tree, and counts the targets on it.
    fn attach(&mut self, target: u32, tree: &mut Vec<u32>) -> usize {
        let first = tree.len();
        let mut node = target;
        let mut depth = loop {
            let label = self.labels[node as usize];
            if let Some(depth) = label.depth {
                break depth;
            }
            tree.push(label.link);
            node = self.region.links[label.link as usize].from;
        };
        let mut targets = 0;
        for &number in tree[first..].iter().rev() {
            let link = &self.region.links[number as usize];
            depth += u32::from(link.span);
            self.loads[number as usize] += u32::from(link.span);
            self.highest = self.highest.max(self.loads[number as usize].into());
            self.labels[link.to as usize].depth = Some(depth);
            targets += usize::from(self.labels[link.to as usize].is_target);
            self.reach(link.to, self.haste * f64::from(depth));
        }
        targets
    }
}
