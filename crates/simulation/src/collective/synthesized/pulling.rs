//! Step by step, each node matches its free links to pieces that it lacks and its neighbours hold.
//! The piece that the most nodes still lack goes first.
//!
//! The method is ours, and resembles BitTorrent's "rarest first". If a node has one free link, and its
//! neighbour holds a piece that five nodes lack and one that two lack, it pulls the former. For a node in
//! one step it costs O(links × pieces / 64) to list the offers, plus one [`Matching`].

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::hops::Hop;
use super::matching::{Matching, Offer};
use super::region::{Piece, Region};
use crate::Progress;

/// A link chooses among this many pieces, or as many as its node has links.
const CHOICE: usize = 48;

/// A set of pieces for each node or link.
#[derive(Clone)]
struct Sets {
    words: usize,
    bits: Vec<u64>,
}

impl Sets {
    fn new(sets: usize, pieces: usize) -> Self {
        Self { words: pieces.div_ceil(64), bits: vec![0; sets * pieces.div_ceil(64)] }
    }

    fn of(&self, set: u32) -> &[u64] {
        &self.bits[set as usize * self.words..][..self.words]
    }

    /// Says whether that changed the set.
    fn put(&mut self, set: u32, piece: u32, is_in: bool) -> bool {
        let (word, bit) =
            (&mut self.bits[set as usize * self.words + piece as usize / 64], 1 << (piece % 64));
        let changes = (*word & bit != 0) != is_in;
        *word ^= if changes { bit } else { 0 };
        changes
    }
}

struct Pulling<'a> {
    region: &'a Region,
    holds: Sets,
    /// What a node must get, and is not yet being sent.
    wants: Sets,
    /// What each link may carry, if not everything.
    carries: Option<Sets>,
    /// The number of nodes that want each piece.
    wanted_by: Vec<u32>,
    free_from: Vec<u32>,
    noise: ChaCha8Rng,
}

/// The hops that spread the pieces, in the order of their steps.
///
/// With `trees`, a piece keeps to its tree, but for a fast link into one of its targets.
pub(super) fn spread(
    region: &Region,
    pieces: &[Piece],
    trees: Option<&[Vec<u32>]>,
    seed: u64,
    progress: Progress,
) -> Vec<Hop> {
    let mut pulling = Pulling::new(region, pieces, trees, seed);
    let (mut hops, mut matching) = (Vec::new(), Matching::default());
    let mut arrivals: BTreeMap<u32, Vec<(u32, u32)>> = BTreeMap::new();
    arrivals.insert(0, pieces.iter().map(|piece| piece.source).zip(0..).collect());
    let mut woken_in = vec![u32::MAX; region.nodes.len()];
    let all = pulling.wanted_by.iter().map(|&nodes| u64::from(nodes)).sum();
    while let Some((step, arrived)) = arrivals.pop_first() {
        progress(hops.len() as u64, all);
        // Only a node with a link that is free again, or a neighbour with news, has anything new to pull.
        let mut awake = Vec::new();
        let mut news: Vec<u32> = arrived.iter().map(|&(node, _)| node).collect();
        arrived.into_iter().for_each(|(node, piece)| _ = pulling.holds.put(node, piece, true));
        news.dedup();
        for node in news {
            let near =
                region.links[region.entering(node)].iter().map(|link| link.from).chain([node]);
            awake.extend(
                near.filter(|&near| std::mem::replace(&mut woken_in[near as usize], step) != step),
            );
        }
        awake.shuffle(&mut pulling.noise);
        for node in awake {
            pulling.offer(node, step, &mut matching);
            for &(piece, place) in matching.solve() {
                let link = region.entering(node).start + place;
                let span = region.links[link].span;
                pulling.wants.put(node, piece, false);
                pulling.wanted_by[piece as usize] -= 1;
                pulling.free_from[link] = step + u32::from(span);
                arrivals.entry(step + u32::from(span)).or_default().push((node, piece));
                hops.push(Hop { step, span, piece, link: link as u32 });
            }
        }
    }
    if trees.is_some() {
        drop_dead_ends(region, pieces, &mut hops);
    }
    hops
}

impl<'a> Pulling<'a> {
    fn new(region: &'a Region, pieces: &[Piece], trees: Option<&[Vec<u32>]>, seed: u64) -> Self {
        let holds = Sets::new(region.nodes.len(), pieces.len());
        let (mut wants, mut wanted_by) = (holds.clone(), vec![0; pieces.len()]);
        let mut carries = trees.map(|_| Sets::new(region.links.len(), pieces.len()));
        for (number, piece) in (0..).zip(pieces) {
            let tree = trees.map_or(&[][..], |trees| &trees[number as usize]);
            let relays = tree.iter().map(|&link| region.links[link as usize].to);
            for node in
                piece.targets.iter().copied().chain(relays).filter(|&node| node != piece.source)
            {
                wanted_by[number as usize] += u32::from(wants.put(node, number, true));
            }
            if let Some(carries) = &mut carries {
                let into_targets = piece.targets.iter().flat_map(|&node| region.entering(node));
                let fast = into_targets
                    .filter(|&link| region.links[link].span == 1)
                    .map(|link| link as u32);
                tree.iter()
                    .copied()
                    .chain(fast)
                    .for_each(|link| _ = carries.put(link, number, true));
            }
        }
        let (free_from, noise) = (vec![0; region.links.len()], ChaCha8Rng::seed_from_u64(seed));
        Self { region, holds, wants, carries, wanted_by, free_from, noise }
    }

    /// Lists what each free link could bring a node, from a random place in the sets on.
    fn offer(&mut self, node: u32, step: u32, matching: &mut Matching) {
        let (links, wants) = (self.region.entering(node), self.wants.of(node));
        let choice = CHOICE.max(links.len());
        matching.reset(links.len());
        for (link, offers) in
            links.zip(&mut matching.offers).filter(|(link, _)| self.free_from[*link] <= step)
        {
            let holds = self.holds.of(self.region.links[link].from);
            let carries = self.carries.as_ref().map_or(holds, |carries| carries.of(link as u32));
            let draw: u32 = self.noise.random();
            let (first, turn) = ((draw / 64) as usize % wants.len(), draw % 64);
            for word in (first..wants.len()).chain(0..first) {
                let mut bits = (holds[word] & wants[word] & carries[word]).rotate_right(turn);
                while bits != 0 {
                    let piece = word as u32 * 64 + (bits.trailing_zeros() + turn) % 64;
                    offers.push(Offer { urgency: self.wanted_by[piece as usize], piece });
                    bits &= bits - 1;
                }
                if offers.len() >= choice {
                    break;
                }
            }
        }
    }
}

/// A relay's hop is of no use if the targets behind it got the piece another way.
fn drop_dead_ends(region: &Region, pieces: &[Piece], hops: &mut Vec<Hop>) {
    let mut needs = Sets::new(region.nodes.len(), pieces.len());
    for (number, piece) in (0..).zip(pieces) {
        piece.targets.iter().for_each(|&node| _ = needs.put(node, number, true));
    }
    hops.reverse();
    hops.retain(|hop| {
        let link = &region.links[hop.link as usize];
        let is_needed = needs.put(link.to, hop.piece, false);
        if is_needed {
            needs.put(link.from, hop.piece, true);
        }
        is_needed
    });
    hops.reverse();
}
