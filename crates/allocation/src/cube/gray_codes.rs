//! Gray codes whose windows, together, are all the subcubes.
//!
//! This serves the multiple Gray code strategy (Chen and Shin, 1987); the choice of codes is ours. The code
//! 0, 1, 3, 2, 6, 7, 5, 4 has the windows {0, 1}, {1, 3}, {3, 2} and so on, but never {0, 2}, which needs a
//! code with its directions in another order. Listing the codes costs O(n 2^n).

use cubenet_topology::bits::{gray, gray_rank, low, ones};

use crate::Subcube;

/// The reflected Gray code with its directions permuted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrayCode {
    directions: Vec<u32>,
}

impl GrayCode {
    /// The standard code on n bits, at most 63.
    pub fn standard(n: u32) -> Self {
        Self { directions: (0..n.min(63)).collect() }
    }

    /// The direction to which each bit of the standard code is moved.
    pub fn directions(&self) -> &[u32] {
        &self.directions
    }

    /// The address at a rank. Ranks wrap round.
    #[inline]
    pub fn address(&self, rank: u64) -> u64 {
        self.permute(gray(rank & low(self.directions.len() as u32)))
    }

    /// The rank of an address.
    pub fn rank(&self, address: u64) -> u64 {
        gray_rank(
            self.directions
                .iter()
                .enumerate()
                .map(|(bit, direction)| (address >> direction & 1) << bit)
                .sum(),
        )
    }

    /// The subcubes of dimension d that are runs of the code. They overlap by half, and the last wraps.
    pub fn windows(&self, d: u32) -> impl Iterator<Item = Subcube> + '_ {
        let (n, half) = (self.directions.len() as u32, d.saturating_sub(1));
        let within_half = self.permute(low(half.min(n)));
        (0..if d <= n { 1u64 << (n - half) } else { 0 }).map(move |index| {
            let first = self.address(index << half);
            let between_halves = if d == 0 { 0 } else { first ^ self.address((index + 1) << half) };
            Subcube::new(within_half | between_halves, first)
        })
    }

    #[inline]
    fn permute(&self, word: u64) -> u64 {
        ones(word).map(|bit| 1 << self.directions[bit as usize]).sum()
    }
}

/// C(n, n/2) codes, the standard one first, such that every set of directions begins one of them.
///
/// They come from the symmetric chain decomposition by matching brackets. So many are sufficient,
/// not necessary: four would do for n = 4.
pub fn gray_codes(n: u32) -> impl Iterator<Item = GrayCode> {
    let n = n.min(63);
    (0..1u64 << n).filter_map(move |closing| {
        // From direction 0 up, a 0 opens a bracket and a 1 closes the latest open one.
        let mut open = 0u64;
        for bit in 0..n {
            open ^= 1 << if closing >> bit & 1 == 0 { bit } else { open.checked_ilog2()? };
        }
        Some(GrayCode {
            directions: ones(closing)
                .chain(ones(open))
                .chain(ones(low(n) & !closing & !open))
                .collect(),
        })
    })
}
