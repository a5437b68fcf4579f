//! dSPordering, the greedy router of the HHC (GetParallelSPathHHC of Phisutthangkoon and Siripanth,
//! 2022). The way that it breaks ties is our reconstruction.
//!
//! Let *mu* be the XOR of the two alphas. A message must take the external link of each beta whose bit
//! is set in mu. It walks to the nearest such beta, crosses, and repeats: a nearest-neighbour *tour*.
//! Last it walks to the destination's beta. A [`Direction`] round the Gray ring of betas breaks ties.
//! The path ignores faults, and is not always a shortest one. A route costs O(m 2^m).
//!
//! From 0 to 61 at m = 2, mu is 1111 and the ring is 0, 1, 3, 2. After the first crossing, the betas
//! 1 and 2 are equally near (`=` is an external link):
//!
//! ```text
//! forward,  betas 0 1 3 2:  0 = 4 - 5 = 13 - 15 = 47 - 46 = 62 - 63 - 61   9 hops
//! backward, betas 0 2 3 1:  0 = 4 - 6 = 22 - 23 = 55 - 53 = 61             7 hops
//! ```

use std::sync::OnceLock;

use cubenet_topology::bits::{gray, gray_rank, low, ones};
use cubenet_topology::{Hhc, Network, Node, Port, Topology};

use crate::cube::correct_bits;
use crate::router::route_each;
use crate::{Pair, RouteError, Router, Words};

/// Which way round the Gray ring of betas dSPordering looks when candidates are equally near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// `dsp`: forward if the source's own external link is needed, otherwise backward.
    BySource,
    /// `dsp-forward`: the first candidate after the current beta.
    Forward,
    /// `dsp-backward`: the first candidate before it.
    Backward,
    /// `dsp-best`: whichever gives the shorter path, forward on a tie.
    Best,
    /// The direction that `dsp` does not take.
    Opposite,
}

/// The dSPordering router of the HHC: always crosses the nearest external link still needed.
///
/// Takes time linear in the path. The order is greedy, so the path is not always a shortest one.
#[derive(Clone, Debug)]
pub struct Dsp {
    hhc: Hhc,
    direction: Direction,
    /// `shells[beta][d]`: the ring positions of the betas at Hamming distance `d`.
    shells: Vec<[u32; Hhc::MAX_M as usize + 1]>,
    ring_positions: Vec<u32>,
    /// Tours by (mu, source beta), where there are few enough to keep in cache.
    tours: &'static [Tour],
}

/// The ports of a word up to its last external link. Words of a fixed size copy without a loop.
#[derive(Clone, Copy, Debug)]
struct Tour {
    ports: [Port; TOUR_PORTS],
    len: u8,
    last_beta: u8,
}

/// A word that has been looked up, but not yet copied.
#[derive(Clone, Copy)]
struct PendingWord<'a> {
    tour: &'a Tour,
    /// Its offset among the ports of its block.
    start: usize,
    /// The bits of beta that are still wrong after the tour.
    correction: usize,
}

/// The largest m whose tours are tabulated.
const TABLE_M: u32 = 3;
/// At m = 3 a tour has at most 8 external links and 14 hops between them.
const TOUR_PORTS: usize = 24;

/// By m, the bits of alpha and the direction. A table takes longer to make than a small exchange to count.
static TOURS: [[[OnceLock<Vec<Tour>>; 5]; (1 << TABLE_M) + 1]; TABLE_M as usize + 1] =
    [const { [const { [const { OnceLock::new() }; _] }; _] }; _];

/// `CORRECTIONS[x]`: the ports that flip the bits of `x`, lowest first, and how many they are.
static CORRECTIONS: [([Port; 4], usize); 8] = {
    let (mut table, mut x) = ([([Port(0); 4], 0); 8], 1);
    while x < table.len() {
        let highest = x.ilog2();
        let (mut ports, count) = table[x ^ 1 << highest];
        ports[count] = Port(highest as u16);
        table[x] = (ports, count + 1);
        x += 1;
    }
    table
};

impl Dsp {
    /// Fails unless the network is an HHC.
    pub fn new(network: &Network, direction: Direction) -> Result<Self, RouteError> {
        let hhc = network
            .layout()
            .hhc()
            .ok_or(RouteError::WrongNetwork { router: "dSPordering", needs: "an HHC" })?;
        let betas = 0..hhc.cluster_size();
        let ring_positions: Vec<u32> = betas.clone().map(|beta| gray_rank(beta) as u32).collect();
        let shell = |beta: u64| {
            let mut shell = [0; Hhc::MAX_M as usize + 1];
            for other in betas.clone() {
                shell[(beta ^ other).count_ones() as usize] |= 1 << ring_positions[other as usize];
            }
            shell
        };
        let shells = betas.clone().map(shell).collect();
        let mut router = Self { hhc, direction, shells, ring_positions, tours: &[] };
        if hhc.m() <= TABLE_M && direction != Direction::Best {
            let table = &TOURS[hhc.m() as usize][hhc.alpha_bits() as usize][direction as usize];
            router.tours = table
                .get_or_init(|| (0..hhc.nodes()).map(|key| router.tabulate(Node(key))).collect());
        }
        Ok(router)
    }

    /// `key` holds mu in the place of alpha.
    fn tabulate(&self, key: Node) -> Tour {
        let (mu, beta) = (self.hhc.alpha(key), self.hhc.beta(key));
        let mut word = Vec::new();
        let last_beta = self.tour(mu, beta, self.goes_forward(mu, beta), &mut word) as u8;
        let ports = std::array::from_fn(|hop| word.get(hop).copied().unwrap_or_default());
        Tour { ports, len: word.len() as u8, last_beta }
    }

    fn goes_forward(&self, mu: u64, beta: u64) -> bool {
        match self.direction {
            Direction::BySource => mu >> beta & 1 == 1,
            Direction::Opposite => mu >> beta & 1 == 0,
            Direction::Forward | Direction::Best => true,
            Direction::Backward => false,
        }
    }

    /// Appends the ports that cross every member of `mu`, and returns the beta where they end.
    fn tour(&self, mu: u64, mut beta: u64, forward: bool, word: &mut Vec<Port>) -> u64 {
        let mut left = ones(mu)
            .filter_map(|b| self.ring_positions.get(b as usize))
            .fold(0u32, |set, p| set | 1 << p);
        while let Some(nearest) =
            self.shells[beta as usize].iter().map(|shell| shell & left).find(|&set| set != 0)
        {
            // Rotating all 32 bits serves any smaller ring too, since the spare bits are 0.
            let here = self.ring_positions[beta as usize];
            let from_here = nearest.rotate_right(here);
            let offset = if forward { from_here.trailing_zeros() } else { from_here.ilog2() };
            let position = (here + offset) % u32::BITS;
            left ^= 1 << position;
            let next = gray(position.into());
            correct_bits(beta ^ next, word);
            word.push(self.hhc.external_port());
            beta = next;
        }
        beta
    }

    /// The betas whose external links a message must take, as bits.
    #[inline]
    fn mu(&self, source: Node, destination: Node) -> u64 {
        self.hhc.alpha(source ^ destination.0) & low(self.hhc.alpha_bits())
    }

    /// Routes from the table: each word is a tour and then a correction of beta. All offsets of a
    /// block are computed before any word is copied, so that the copies are independent.
    fn look_up(&self, pairs: &[Pair], words: &mut Words) {
        const BLOCK: usize = 32;
        let (mut ports, mut ends) = ([Port(0); BLOCK * (TOUR_PORTS + 4)], [0; BLOCK]);
        let tours = self.tours;
        let beta_mask = self.hhc.cluster_size() as usize - 1;
        let mut parts = [PendingWord { tour: &tours[0], start: 0, correction: 0 }; BLOCK];
        for block in pairs.chunks(BLOCK) {
            let mut end = 0;
            for ((pair, part), word_end) in block.iter().zip(&mut parts).zip(&mut ends) {
                let (from, to) = (pair.source.index(), pair.destination.index());
                let tour = &tours[(from ^ to & !beta_mask) & (tours.len() - 1)];
                let correction = (usize::from(tour.last_beta) ^ to & beta_mask) % CORRECTIONS.len();
                *part = PendingWord { tour, start: end, correction };
                end += usize::from(tour.len) + CORRECTIONS[correction].1;
                *word_end = end;
            }
            for &PendingWord { tour, start, correction } in &parts[..block.len()] {
                let middle = start + usize::from(tour.len);
                ports[start..start + TOUR_PORTS].copy_from_slice(&tour.ports);
                ports[middle..middle + 4].copy_from_slice(&CORRECTIONS[correction].0);
            }
            words.extend(&ports[..end], &ends[..block.len()]);
        }
    }
}

impl Router for Dsp {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let mu = self.mu(source, destination);
        let (from, to) = (self.hhc.beta(source), self.hhc.beta(destination));
        if let Some(tour) = self.tours.get((mu << self.hhc.m() | from) as usize) {
            word.extend_from_slice(&tour.ports[..tour.len.into()]);
            correct_bits(u64::from(tour.last_beta) ^ to, word);
            return Ok(());
        }
        let start = word.len();
        let last = self.tour(mu, from, self.goes_forward(mu, from), word);
        correct_bits(last ^ to, word);
        if self.direction == Direction::Best {
            let middle = word.len();
            let last = self.tour(mu, from, false, word);
            correct_bits(last ^ to, word);
            if word.len() - middle < middle - start {
                word.drain(start..middle);
            } else {
                word.truncate(middle);
            }
        }
        Ok(())
    }

    fn route_batch(&self, pairs: &[Pair], words: &mut Words) -> Result<(), RouteError> {
        if self.tours.is_empty() {
            return route_each(self, pairs, words);
        }
        self.look_up(pairs, words);
        Ok(())
    }

    fn xor_symmetries(&self) -> u64 {
        self.hhc.xor_symmetries()
    }

    fn orders_ports(&self) -> bool {
        true
    }
}
