//! First fit over all subcubes by AND-folding the bitmap, with exactly the plain search's answer.
//!
//! Both orders of masks choose directions from the highest down, so masks with the same high
//! directions share their folds, and a fold with too few bits left ends all masks below it.
//!
//! The shortcut is ours. A *fold* along a direction keeps a node only if its neighbour there is free too: of
//! the free nodes 1, 3 and 6, direction 1 keeps the pair 1 and 3. One fold costs O(2^n / 64).

use cubenet_topology::bits::{LOWER_HALVES, deposit, gray, low, ones};

use crate::Subcube;

#[derive(Clone, Debug)]
pub(super) struct Folding {
    n: u32,
    /// Tree collapsing's order if set; otherwise ascending masks and bases.
    collapsing: bool,
    /// One buffer for each depth of the search.
    scratch: Vec<Vec<u64>>,
}

#[inline]
fn fold_within(word: u64, h: u32) -> u64 {
    word & word >> (1 << h) & LOWER_HALVES[h as usize]
}

impl Folding {
    pub(super) fn new(n: u32, collapsing: bool) -> Self {
        Self { n, collapsing, scratch: vec![Vec::new(); n as usize] }
    }

    pub(super) fn find(&mut self, free: &[u64], d: u32) -> Option<Subcube> {
        // Most requests end in the first mask, and this scan stops at its first free subcube.
        let span = 1 << d.saturating_sub(6);
        let folded = |index: usize| match d {
            0..6 => (0..d).fold(free[index], fold_within),
            _ => u64::from(free[index * span..][..span].iter().all(|&word| word == u64::MAX)),
        };
        self.pick(free.len() / span, folded, low(d)).or_else(|| {
            let mut scratch = std::mem::take(&mut self.scratch);
            let found = self.search(free, 0, self.n, d, &mut scratch);
            self.scratch = scratch;
            found
        })
    }

    /// `words` has a bit at the base of each free translate of `mask`. `rest` more directions are
    /// needed, all below `top`.
    fn search(
        &self,
        words: &[u64],
        mask: u64,
        top: u32,
        rest: u32,
        scratch: &mut [Vec<u64>],
    ) -> Option<Subcube> {
        let Some(lowest) = rest.checked_sub(1) else {
            return self.pick(words.len(), |index| words[index], mask);
        };
        let (folded, deeper) = scratch.split_first_mut()?;
        // At the root, the lowest direction leads only to the first mask, which has failed already.
        (u32::from(mask == 0)..top - lowest).find_map(|step| {
            let h =
                if self.collapsing && mask != 0 && step > 0 { top - step } else { lowest + step };
            fold(words, h, folded);
            let mut bits = 0;
            let enough = folded.chunks(16).any(|chunk| {
                if chunk.iter().fold(0, |any, word| any | word) != 0 {
                    bits += chunk.iter().map(|word| word.count_ones()).sum::<u32>();
                }
                bits >> lowest > 0
            });
            enough.then(|| self.search(folded, mask | 1 << h, h, lowest, deeper))?
        })
    }

    /// The first translate of `mask`, given the `count` words of its folded bitmap.
    #[inline]
    fn pick(&self, count: usize, word: impl Fn(usize) -> u64, mask: u64) -> Option<Subcube> {
        let order = |rank: u64| if self.collapsing { gray(rank) } else { rank };
        let (index, mut bits) = (0..count as u64)
            .map(|rank| (order(rank), word(order(rank) as usize)))
            .find(|&(_, bits)| bits != 0)?;
        if self.collapsing {
            // In Gray order a direction's upper half comes first when the higher bits have odd parity.
            let mut odd = index.count_ones() % 2 == 1;
            for h in ones((!mask & 63).reverse_bits()).map(|bit| 63 - bit as usize) {
                let (lower, upper) = (bits & LOWER_HALVES[h], bits & !LOWER_HALVES[h]);
                let take_upper = if odd { upper != 0 } else { lower == 0 };
                bits = if take_upper { upper } else { lower };
                odd ^= take_upper;
            }
        }
        Some(Subcube::new(
            mask,
            deposit(index, low(self.n) >> 6 & !mask >> 6) << 6 | u64::from(bits.trailing_zeros()),
        ))
    }
}

/// Keeps the bits whose partner in direction `h` is set too. Folding across words halves their number.
fn fold(words: &[u64], h: u32, folded: &mut Vec<u64>) {
    folded.clear();
    match h.checked_sub(6) {
        None => folded.extend(words.iter().map(|&word| fold_within(word, h))),
        Some(0) => folded.extend(words.as_chunks().0.iter().map(|[a, b]| a & b)),
        Some(1) => {
            folded.extend(words.as_chunks().0.iter().flat_map(|[a, b, c, d]| [a & c, b & d]))
        }
        Some(shift) => {
            for pair in words.chunks_exact(2 << shift) {
                let (lower, upper) = pair.split_at(1 << shift);
                folded.extend(lower.iter().zip(upper).map(|(a, b)| a & b));
            }
        }
    }
}
