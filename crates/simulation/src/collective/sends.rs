//! An algorithm written in ranks, and its messages routed over the network.

use std::ops::Range;

use cubenet_routing::{Pair, check_word};

use super::{Action, CollectiveError, Problem, Solution, Transfer, TransferList, Transfers};

/// The powers of two below k, ascending.
pub(super) fn distances(k: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..k.next_power_of_two().ilog2()).map(|bit| 1 << bit)
}

#[derive(Clone, Debug)]
struct Message {
    step: u32,
    from: u32,
    to: u32,
    action: Action,
    chunks: Range<u32>,
}

/// The messages of an algorithm among k ranks. [`Collective`](super::Collective) numbers the chunks.
#[derive(Clone, Debug, Default)]
pub struct Sends {
    messages: Vec<Message>,
    chunks: Vec<u32>,
    steps: u32,
}

impl Sends {
    /// In a step, one rank sends another what it held of some chunks before that step.
    pub fn send(
        &mut self,
        step: usize,
        (from, to): (usize, usize),
        action: Action,
        chunks: impl IntoIterator<Item = usize>,
    ) -> Result<(), CollectiveError> {
        // A number past 32 bits stays out of range, for the checks to find.
        let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
        if step > 1 << 30 {
            return Err(CollectiveError::Wrong(format!("the step {step} is past 2^30")));
        }
        let (first, room) = (self.chunks.len(), Transfers::MAX as usize + 1);
        self.chunks.extend(chunks.into_iter().take(room.saturating_sub(first)).map(narrow));
        Transfers::check_size(self.chunks.len() as u64)?;
        if self.chunks.len() > first {
            let (step, chunks) = (step as u32, first as u32..self.chunks.len() as u32);
            self.messages.push(Message {
                step,
                from: narrow(from),
                to: narrow(to),
                action,
                chunks,
            });
            self.steps = self.steps.max(step + 1);
        }
        Ok(())
    }

    /// The number of steps so far.
    pub fn steps(&self) -> usize {
        self.steps as usize
    }

    /// Every message the other way, last step first. With [`Action::Add`], this turns a broadcast into
    /// a reduce, and an all-gather into a reduce-scatter.
    pub fn reversed(mut self, action: Action) -> Self {
        for message in &mut self.messages {
            (message.from, message.to) = (message.to, message.from);
            (message.step, message.action) = (self.steps - 1 - message.step, action);
        }
        self
    }

    /// The same messages among other ranks.
    pub(super) fn renamed(mut self, name: impl Fn(u32) -> u32) -> Self {
        for message in &mut self.messages {
            (message.from, message.to) = (name(message.from), name(message.to));
        }
        self
    }

    /// These steps, and then those of `next`.
    pub fn then(mut self, next: &Self) -> Result<Self, CollectiveError> {
        let delay = self.steps();
        for message in &next.messages {
            let (ranks, chunks) =
                ((message.from as usize, message.to as usize), next.chunks_of(message));
            let chunks = chunks.iter().map(|&chunk| chunk as usize);
            self.send(delay + message.step as usize, ranks, message.action, chunks)?;
        }
        Ok(self)
    }

    fn chunks_of(&self, message: &Message) -> &[u32] {
        &self.chunks[message.chunks.start as usize..message.chunks.end as usize]
    }
}

impl Problem<'_> {
    /// Lets each task run the messages that `sends` gives for its k, along the router's paths.
    ///
    /// The parts of a chunk are pipelined: each runs the algorithm one step after the part before.
    pub fn by_ranks(
        &self,
        sends: impl Fn(usize) -> Result<Sends, CollectiveError>,
    ) -> Result<Solution, CollectiveError> {
        Transfers::check_size(self.goal.least_moves())?;
        let (mut list, mut word) = (TransferList::routed(), Vec::new());
        for (task, ranks) in (0..).zip(self.goal.tasks()) {
            let sends = sends(ranks.len())?;
            Transfers::check_size(sends.chunks.len() as u64 * u64::from(self.goal.parts()))?;
            let node = |rank: u32| {
                let problem = || {
                    CollectiveError::Wrong(format!("there is no rank {rank} among {}", ranks.len()))
                };
                ranks.get(rank as usize).copied().ok_or_else(problem)
            };
            for message in &sends.messages {
                let (source, destination) = (node(message.from)?, node(message.to)?);
                if source == destination {
                    return Err(CollectiveError::Wrong(format!(
                        "rank {} sends to itself",
                        message.to
                    )));
                }
                word.clear();
                self.router.route(source, destination, &mut word)?;
                let path = check_word(self.network, Pair { source, destination }, &word)?;
                for part in 0..self.goal.parts() {
                    let mut transfer =
                        Transfer::new(message.step + u32::from(part), source, destination);
                    (transfer.task, transfer.part, transfer.action) = (task, part, message.action);
                    list.push(
                        transfer,
                        &path[1..word.len()],
                        sends.chunks_of(message).iter().copied(),
                    )?;
                }
            }
        }
        Ok(list.finish().into())
    }
}
