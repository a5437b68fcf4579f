//! Subcubes: the sets of addresses in which some bits are fixed and the others take every value.

use cubenet_topology::bits::{low, ones};
use cubenet_topology::{Hhc, Node};

/// The addresses that agree with `base` outside `mask`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subcube {
    mask: u64,
    base: u64,
}

impl Subcube {
    /// The subcube along the directions in `mask` that holds `member`.
    #[inline]
    pub fn new(mask: u64, member: u64) -> Self {
        Self { mask, base: member & !mask }
    }

    /// The cluster `alpha` of an HHC.
    #[inline]
    pub fn cluster(hhc: Hhc, alpha: u64) -> Self {
        Self::new(hhc.cluster_size() - 1, hhc.node(alpha, 0).0)
    }

    /// The directions in which its members differ.
    #[inline]
    pub fn mask(self) -> u64 {
        self.mask
    }

    /// Its lowest address.
    #[inline]
    pub fn base(self) -> u64 {
        self.base
    }

    /// The number of directions.
    #[inline]
    pub fn dimension(self) -> u32 {
        self.mask.count_ones()
    }

    /// The number of members, saturating.
    #[inline]
    pub fn size(self) -> u64 {
        1u64.checked_shl(self.dimension()).unwrap_or(u64::MAX)
    }

    /// Whether the two share a member.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.base ^ other.base) & !self.mask & !other.mask == 0
    }

    /// The members, ascending.
    #[inline]
    pub fn nodes(self) -> impl Iterator<Item = Node> + Clone {
        let next = move |&part: &u64| {
            (part != self.mask).then(|| part.wrapping_sub(self.mask) & self.mask)
        };
        std::iter::successors(Some(0), next).map(move |part| Node(self.base | part))
    }

    /// The subcubes of the n-cube along the directions of `mask`, by ascending base.
    #[inline]
    pub(crate) fn translates(n: u32, mask: u64) -> impl Iterator<Item = Self> {
        Self::new(low(n) & !mask, 0).nodes().map(move |base| Self::new(mask, base.0))
    }

    /// Its members in a bitmap of 64-bit words: the bits within a word, and the words that have them.
    #[inline]
    pub(crate) fn words(self) -> (u64, impl Iterator<Item = usize> + Clone) {
        let bits =
            ones(self.mask & 63).fold(1 << (self.base & 63), |bits, h| bits | bits << (1 << h));
        (bits, Subcube::new(self.mask >> 6, self.base >> 6).nodes().map(Node::index))
    }

    /// The usual notation on `n` address bits, such as `0*1*`, with direction 0 on the right.
    pub fn pattern(self, n: u32) -> String {
        let symbol = |bit: u32| match (self.mask >> bit & 1, self.base >> bit & 1) {
            (1, _) => '*',
            (_, 1) => '1',
            _ => '0',
        };
        (0..n.min(u64::BITS)).rev().map(symbol).collect()
    }
}
