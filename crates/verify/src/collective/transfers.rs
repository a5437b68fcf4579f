//! A schedule as a list of transfers, each of which takes some chunks from one node to another.

use std::ops::Range;

use cubenet_topology::Node;
use rayon::slice::ParallelSliceMut;
use thiserror::Error;

/// What the receiver does with a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// It replaces what it held.
    Copy,
    /// It adds it to what it held, if anything.
    Add,
}

/// One message. It carries what its sender held before its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Transfer {
    /// The step in which it leaves, from 0.
    pub step: u32,
    /// The index of its task.
    pub task: u32,
    /// The part of its chunks that it carries.
    pub part: u16,
    /// The sender.
    pub from: Node,
    /// The receiver.
    pub to: Node,
    /// What the receiver does.
    pub action: Action,
    /// The steps that it takes, which is more than 1 on a slow link.
    pub span: u16,
}

impl Transfer {
    /// A copy of part 0 in task 0, which takes one step.
    pub fn new(step: u32, from: Node, to: Node) -> Self {
        Self { step, task: 0, part: 0, from, to, action: Action::Copy, span: 1 }
    }

    /// The first step in which the receiver can use it.
    pub fn due(&self) -> u64 {
        u64::from(self.step) + u64::from(self.span.max(1))
    }
}

/// A chunk in a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Carried {
    /// Its number.
    pub chunk: u32,
    /// The line of the file that it was read from, or 0.
    pub line: u32,
}

impl From<u32> for Carried {
    fn from(chunk: u32) -> Self {
        Self { chunk, line: 0 }
    }
}

/// A schedule that is past [`Transfers::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error(
    "the schedule would move chunks more than {} times, which is the limit: lower k, tasks or parts",
    Transfers::MAX
)]
pub struct TooManyTransfers;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    transfer: Transfer,
    chunks: Range<u32>,
    via: Range<u32>,
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

/// Transfers in any order, on their way to becoming [`Transfers`].
#[derive(Clone, Debug)]
pub struct TransferList(Transfers);

impl TransferList {
    /// For a schedule in which a transfer takes one chunk over one link, and has it to itself.
    pub fn over_single_links() -> Self {
        Self(Transfers::default())
    }

    /// For a schedule whose transfers follow paths, and may share links.
    pub fn routed() -> Self {
        Self(Transfers { is_routed: true, ..Transfers::default() })
    }

    /// Adds a transfer. `via` lists the nodes between its ends, which do not keep what passes.
    pub fn push(
        &mut self,
        transfer: Transfer,
        via: &[Node],
        chunks: impl IntoIterator<Item = impl Into<Carried>>,
    ) -> Result<(), TooManyTransfers> {
        let all = &mut self.0;
        let (first_chunk, first_via) = (all.chunks.len() as u32, all.via.len() as u32);
        let room = (Transfers::MAX as usize + 1).saturating_sub(all.chunks.len());
        all.chunks.extend(chunks.into_iter().take(room).map(Into::into));
        Transfers::check_size(
            (all.chunks.len() as u64).max((all.via.len() + via.len()) as u64 / 4),
        )?;
        if all.chunks.len() as u32 > first_chunk {
            all.via.extend_from_slice(via);
            let (chunks, via) =
                (first_chunk..all.chunks.len() as u32, first_via..all.via.len() as u32);
            all.entries.push(Entry { transfer, chunks, via });
        }
        Ok(())
    }

    /// Sorts the transfers, and joins those that differ only in their chunks.
    pub fn finish(self) -> Transfers {
        let Transfers { mut entries, chunks: loose, via, is_routed } = self.0;
        let key = |entry: &Entry| (entry.transfer, slice(&via, &entry.via));
        entries.par_sort_unstable_by(|a, b| {
            key(a).cmp(&key(b)).then(a.chunks.start.cmp(&b.chunks.start))
        });
        let mut chunks = Vec::with_capacity(loose.len());
        for entry in &mut entries {
            let first = chunks.len() as u32;
            chunks.extend_from_slice(slice(&loose, &entry.chunks));
            entry.chunks = first..chunks.len() as u32;
        }
        entries.dedup_by(|next, kept| {
            let is_same = key(next) == key(kept);
            if is_same {
                kept.chunks.end = next.chunks.end;
            }
            is_same
        });
        Transfers { entries, chunks, via, is_routed }
    }
}

/// The transfers of a schedule, in the order of their steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transfers {
    entries: Vec<Entry>,
    chunks: Vec<Carried>,
    via: Vec<Node>,
    is_routed: bool,
}

impl Transfers {
    /// The most chunks that all transfers carry together.
    pub const MAX: u64 = 1 << 26;

    /// Fails if so many moves of a chunk are past [`MAX`](Self::MAX).
    pub fn check_size(moves: u64) -> Result<(), TooManyTransfers> {
        if moves <= Self::MAX { Ok(()) } else { Err(TooManyTransfers) }
    }

    /// Whether it was made as [`TransferList::routed`].
    pub fn is_routed(&self) -> bool {
        self.is_routed
    }

    /// The transfers. Their places are the indices that the other methods take.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Transfer> {
        self.entries.iter().map(|entry| &entry.transfer)
    }

    /// One transfer.
    #[inline]
    pub fn get(&self, index: usize) -> &Transfer {
        &self.entries[index].transfer
    }

    /// What a transfer carries.
    #[inline]
    pub fn chunks(&self, index: usize) -> &[Carried] {
        slice(&self.chunks, &self.entries[index].chunks)
    }

    /// The directed links that a transfer crosses, in order.
    #[inline]
    pub fn links(&self, index: usize) -> impl Iterator<Item = (Node, Node)> + '_ {
        let Entry { transfer, via, .. } = &self.entries[index];
        let via = slice(&self.via, via).iter().copied();
        [transfer.from].into_iter().chain(via.clone()).zip(via.chain([transfer.to]))
    }

    /// The steps until the last transfer has arrived.
    pub fn steps(&self) -> u64 {
        self.iter().map(Transfer::due).max().unwrap_or(0)
    }

    /// The chunks that all transfers carry together.
    pub fn moves(&self) -> u64 {
        self.chunks.len() as u64
    }
}
