//! Bit arithmetic on addresses.

/// The mask of the lowest `count` bits.
#[inline]
pub fn low(count: u32) -> u64 {
    1u64.checked_shl(count).map_or(u64::MAX, |bit| bit - 1)
}

/// The word at position `rank` of the reflected Gray code.
#[inline]
pub fn gray(rank: u64) -> u64 {
    rank ^ (rank >> 1)
}

/// The position of `word` in the reflected Gray code.
#[inline]
pub fn gray_rank(word: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(word, |rank, shift| rank ^ (rank >> shift))
}

/// The positions of the set bits of `mask`, lowest first.
#[inline]
pub fn ones(mut mask: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// Spreads the bits of `value`, lowest first, over the set bits of `mask`.
#[inline]
pub fn deposit(value: u64, mask: u64) -> u64 {
    ones(mask).enumerate().fold(0, |out, (from, to)| out | (value >> from & 1) << to)
}

/// Gathers the bits of `value` that `mask` selects; the inverse of [`deposit`].
#[inline]
pub fn extract(value: u64, mask: u64) -> u64 {
    ones(mask).enumerate().fold(0, |out, (to, from)| out | (value >> from & 1) << to)
}

/// For each `h`, the bit positions of a word whose own bit `h` is clear.
pub const LOWER_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Moves bit `i` of `word` to position `i ^ offset`. Only the low six bits of `offset` count.
#[inline]
pub fn xor_positions(mut word: u64, offset: u64) -> u64 {
    for (h, half) in LOWER_HALVES.iter().enumerate() {
        let swapped = (word & half) << (1 << h) | (word >> (1 << h)) & half;
        word = if offset >> h & 1 == 1 { swapped } else { word };
    }
    word
}

/// The binomial coefficient, saturating at `u64::MAX`.
pub fn binomial(n: u32, k: u32) -> u64 {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    (0..k.min(rest))
        .try_fold(1u64, |c, i| {
            u64::try_from(u128::from(c) * u128::from(n - i) / u128::from(i + 1)).ok()
        })
        .unwrap_or(u64::MAX)
}

/// A subspace of bit masks under XOR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subspace {
    /// Reduced echelon form: each vector's highest bit is clear in all the others.
    basis: Vec<u64>,
}

impl Subspace {
    /// All XOR combinations of `vectors`.
    pub fn span(vectors: impl IntoIterator<Item = u64>) -> Self {
        let mut space = Self::default();
        for vector in vectors {
            space.insert(vector);
        }
        space
    }

    /// Adds `vector`, and tells whether that enlarged the subspace.
    pub fn insert(&mut self, vector: u64) -> bool {
        let new = self.reduce(vector);
        if new == 0 {
            return false;
        }
        for old in &mut self.basis {
            *old = (*old).min(*old ^ new);
        }
        self.basis.push(new);
        self.basis.sort_unstable();
        true
    }

    /// The least member of the coset of `vector`.
    #[inline]
    pub fn reduce(&self, vector: u64) -> u64 {
        self.basis.iter().fold(vector, |least, b| least.min(least ^ b))
    }

    /// The bits that are clear in the least member of every coset.
    pub fn pivots(&self) -> u64 {
        self.basis.iter().fold(0, |mask, b| mask | 1 << b.ilog2())
    }

    /// A basis, ascending.
    pub fn basis(&self) -> &[u64] {
        &self.basis
    }

    /// The number of members, saturating at `u64::MAX`.
    pub fn size(&self) -> u64 {
        low(self.basis.len() as u32).saturating_add(1)
    }

    /// The members, ascending.
    pub fn members(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.size()).map(|choice| combine(&self.basis, choice))
    }
}

/// The XOR of the `generators` that the bits of `choice` select.
#[inline]
pub fn combine(generators: &[u64], choice: u64) -> u64 {
    ones(choice).filter_map(|i| generators.get(i as usize)).fold(0, |sum, g| sum ^ g)
}

/// Scrambles a number, by the output function of SplitMix64.
#[inline]
pub fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
