//! Which ranks of a group send to which. A large group is represented by a sample of its messages.

/// The most messages in a sample, unless that leaves a rank fewer than two partners.
const MAX_MESSAGES: usize = 4096;

/// The exchange within one group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    /// The number of sources.
    k: usize,
    /// The rank of the first destination: 0, or k if the first half sends to the second.
    first_destination: usize,
    /// How many destinations each source has in the sample.
    partners: usize,
}

impl Pattern {
    pub(super) fn new(size: usize, paired: bool) -> Self {
        let k = if paired { size / 2 } else { size };
        let partners = (MAX_MESSAGES / k.max(1)).max(2).min(k);
        Self { k, first_destination: if paired { k } else { 0 }, partners }
    }

    /// The number of processors.
    pub(super) fn size(self) -> usize {
        self.first_destination + self.k
    }

    /// How many messages each one of the sample stands for.
    pub(super) fn weight(self) -> u32 {
        (self.k / self.partners.max(1)) as u32
    }

    /// How many messages of the sample one rank sends or receives, at most.
    pub(super) fn degree(self) -> usize {
        if self.first_destination == 0 { 2 * self.partners } else { self.partners }
    }

    /// From a source's place among the sources to those of its partners among the destinations.
    fn offsets(self) -> impl Iterator<Item = usize> {
        (1..=self.partners).map(move |index| index * self.k / self.partners - 1)
    }

    fn sent(self, source: usize) -> impl Iterator<Item = (usize, usize)> {
        self.offsets().map(move |by| (source, self.first_destination + (source + by) % self.k))
    }

    /// The sample, as pairs of ranks.
    pub(super) fn all(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.k).flat_map(move |source| self.sent(source))
    }

    /// The part of the sample that one rank sends or receives.
    pub(super) fn of_rank(self, rank: usize) -> impl Iterator<Item = (usize, usize)> {
        let received = rank
            .checked_sub(self.first_destination)
            .map(|place| self.offsets().map(move |by| ((place + self.k - by) % self.k, rank)));
        let sent = (rank < self.k).then(|| self.sent(rank));
        sent.into_iter().flatten().chain(received.into_iter().flatten())
    }
}
