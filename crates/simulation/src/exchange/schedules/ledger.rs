//! Checking that a schedule from a user sends every message exactly once.

use cubenet_routing::Pair;

use crate::exchange::{ExchangeError, Sender, Task};

/// Which messages of some tasks have been sent.
pub(super) struct Ledger<'a> {
    tasks: &'a [Task],
    /// For each task, by source rank and then destination rank.
    sent: Vec<Vec<bool>>,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(tasks: &'a [Task]) -> Self {
        Self { tasks, sent: tasks.iter().map(|task| vec![false; task.k().pow(2)]).collect() }
    }

    pub(super) fn is_sent(&self, sender: Sender, rank: usize) -> bool {
        self.sent[sender.task][sender.rank * self.tasks[sender.task].k() + rank]
    }

    /// Books the message to the destination of this rank. `place` says where a repeat stands.
    pub(super) fn send(
        &mut self,
        sender: Sender,
        rank: usize,
        place: impl FnOnce() -> String,
    ) -> Result<(), ExchangeError> {
        if self.is_sent(sender, rank) {
            let message = self.describe(sender, rank);
            return Err(ExchangeError::Other(format!("{message} is sent again {}", place())));
        }
        self.sent[sender.task][sender.rank * self.tasks[sender.task].k() + rank] = true;
        Ok(())
    }

    /// Fails if a message that is `due` was never sent.
    pub(super) fn check_complete(&self, due: impl Fn(Pair) -> bool) -> Result<(), ExchangeError> {
        let unsent = |sender: Sender| {
            let destinations = self.tasks[sender.task].destinations().iter().enumerate();
            let others = destinations.filter(move |&(_, &to)| to != sender.node);
            others.map(move |(rank, &destination)| (sender, rank, destination))
        };
        let mut missing = Sender::all(self.tasks).flat_map(unsent).filter(|&(sender, rank, to)| {
            !self.is_sent(sender, rank) && due(Pair { source: sender.node, destination: to })
        });
        let Some((sender, rank, _)) = missing.next() else { return Ok(()) };
        let more = match missing.count() {
            0 => String::new(),
            count => format!(", and neither are {count} more"),
        };
        Err(ExchangeError::Other(format!("{} is never sent{more}", self.describe(sender, rank))))
    }

    fn describe(&self, sender: Sender, rank: usize) -> String {
        format!(
            "the message from {} to {} (task {}, rank {} to rank {rank})",
            sender.node,
            self.tasks[sender.task].destinations()[rank],
            sender.task,
            sender.rank
        )
    }
}
