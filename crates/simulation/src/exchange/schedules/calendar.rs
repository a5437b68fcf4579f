//! Which resources are taken at which clocks.

use crate::exchange::ExchangeError;

/// The most memory for one calendar, in bytes.
const MAX_BYTES: usize = 8 << 30;

/// A bit for each resource and clock. It is stored by blocks of 64 clocks, because planning moves
/// forward in time and so keeps to a few blocks.
#[derive(Default)]
pub(super) struct Calendar {
    blocks: Vec<Vec<u64>>,
    loads: Vec<u32>,
    bytes: usize,
}

impl Calendar {
    /// The clocks `clock..clock + 64` of a resource; a set bit is taken.
    #[inline]
    pub(super) fn window(&self, resource: u32, clock: u32) -> u64 {
        let word = |block: u32| {
            self.blocks
                .get(block as usize)
                .and_then(|block| block.get(resource as usize))
                .map_or(0, |&word| u128::from(word))
        };
        ((word(clock / 64) | word(clock / 64 + 1) << 64) >> (clock % 64)) as u64
    }

    /// The number of clocks at which a resource is taken.
    #[inline]
    pub(super) fn load(&self, resource: u32) -> u32 {
        self.loads.get(resource as usize).copied().unwrap_or(0)
    }

    /// The earliest start, from `start` on, at which each (resource, hop) is free. The hops that
    /// are most likely to be taken should come first.
    pub(super) fn earliest(&self, hops: &[(u32, u32)], mut start: u32) -> u32 {
        loop {
            let narrow = |free: u64, &(resource, hop): &(u32, u32)| {
                Some(free & !self.window(resource, start + hop)).filter(|&free| free != 0)
            };
            match hops.iter().try_fold(u64::MAX, narrow) {
                Some(free) => return start + free.trailing_zeros(),
                None => start += 64,
            }
        }
    }

    /// Takes each (resource, hop) for a message that leaves at `start`.
    pub(super) fn take(&mut self, hops: &[(u32, u32)], start: u32) -> Result<(), ExchangeError> {
        for &(resource, hop) in hops {
            let (resource, clock) = (resource as usize, (start + hop) as usize);
            if self.blocks.get(clock / 64).is_none_or(|block| block.len() <= resource) {
                self.grow(resource, clock / 64)?;
            }
            self.blocks[clock / 64][resource] |= 1 << (clock % 64);
            self.loads[resource] += 1;
        }
        Ok(())
    }

    /// Undoes [`take`](Self::take).
    pub(super) fn release(&mut self, hops: &[(u32, u32)], start: u32) {
        for &(resource, hop) in hops {
            let (resource, clock) = (resource as usize, (start + hop) as usize);
            self.blocks[clock / 64][resource] &= !(1 << (clock % 64));
            self.loads[resource] -= 1;
        }
    }

    #[cold]
    fn grow(&mut self, resource: usize, block: usize) -> Result<(), ExchangeError> {
        self.loads.resize(self.loads.len().max(resource + 1), 0);
        self.blocks.resize(self.blocks.len().max(block + 1), Vec::new());
        self.bytes += 8 * (resource + 1 - self.blocks[block].len());
        if self.bytes > MAX_BYTES {
            return Err(ExchangeError::Unsupported(format!(
                "this plan is past the limit of {} GB of link clocks: send fewer messages",
                MAX_BYTES >> 30
            )));
        }
        self.blocks[block].resize(resource + 1, 0);
        Ok(())
    }
}
