//! Rounds that are written out in full: a destination for every source in every round.

use cubenet_routing::Pair;
use cubenet_topology::Node;

use super::ledger::Ledger;
use crate::exchange::{Exchange, ExchangeError, Rounds, Sender, Task};

const IDLE: u16 = u16::MAX;

/// Barrier rounds as a table, at two bytes for each source and round.
#[derive(Clone, Debug)]
pub struct RoundTable<'a> {
    tasks: &'a [Task],
    /// For each task, the sources of the tasks before it.
    firsts: Vec<usize>,
    sources: usize,
    /// Round by round and source by source: twice the destination's rank, plus the choice of path.
    entries: Vec<u16>,
}

/// What one source does in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The rank of the destination.
    pub(super) rank: usize,
    /// Which of two paths it takes.
    pub(super) choice: usize,
}

impl<'a> RoundTable<'a> {
    /// Asks `partner` for the rank that each source sends to in each of `rounds` rounds. `None`,
    /// or the source itself, means that it idles. Fails, and names the pair, unless every message
    /// is sent exactly once.
    pub fn new(
        exchange: &Exchange<'a>,
        rounds: u64,
        mut partner: impl FnMut(u64, Sender) -> Result<Option<usize>, ExchangeError>,
    ) -> Result<Self, ExchangeError> {
        Self::check(exchange, rounds)?;
        let (mut table, mut ledger) = (Self::empty(exchange.tasks), Ledger::new(exchange.tasks));
        for round in 0..rounds {
            for sender in Sender::all(exchange.tasks) {
                let Some(rank) = partner(round, sender)? else { continue };
                let destinations = exchange.tasks[sender.task].destinations();
                let destination = *destinations.get(rank).ok_or_else(|| {
                    ExchangeError::Other(format!(
                        "in round {round}, source rank {} sends to rank {rank}, but ranks run from 0 to {}",
                        sender.rank,
                        destinations.len() - 1
                    ))
                })?;
                if destination != sender.node {
                    ledger.send(sender, rank, || format!("in round {round}"))?;
                    table.set(round, sender, Entry { rank, choice: 0 });
                }
            }
            (exchange.progress)(round + 1, rounds);
        }
        ledger.check_complete(|_: Pair| true)?;
        Ok(table)
    }

    /// Fails if a table of so many rounds is past a limit.
    pub fn check(exchange: &Exchange, rounds: u64) -> Result<(), ExchangeError> {
        let largest = exchange.tasks.iter().map(Task::k).max().unwrap_or(0);
        if largest >= usize::from(IDLE / 2) {
            return Err(ExchangeError::Unsupported(format!(
                "a table of rounds takes k up to {}, not {largest}",
                IDLE / 2 - 1
            )));
        }
        let sources: u64 = exchange.tasks.iter().map(|task| task.k() as u64).sum();
        let slots = rounds.max(largest as u64).saturating_mul(sources);
        exchange.check("a table of rounds would have room for", slots, 8)
    }

    /// No rounds yet.
    pub(super) fn empty(tasks: &'a [Task]) -> Self {
        let mut sources = 0;
        let next = |task: &Task| {
            sources += task.k();
            sources - task.k()
        };
        Self { tasks, firsts: tasks.iter().map(next).collect(), sources, entries: Vec::new() }
    }

    #[inline]
    fn index(&self, round: u64, sender: Sender) -> usize {
        round as usize * self.sources + self.firsts[sender.task] + sender.rank
    }

    #[inline]
    pub(super) fn get(&self, round: u64, sender: Sender) -> Option<Entry> {
        let entry = *self.entries.get(self.index(round, sender)).filter(|&&entry| entry != IDLE)?;
        Some(Entry { rank: usize::from(entry / 2), choice: usize::from(entry % 2) })
    }

    pub(super) fn set(&mut self, round: u64, sender: Sender, entry: Entry) {
        let (index, end) = (self.index(round, sender), (round as usize + 1) * self.sources);
        self.entries.resize(self.entries.len().max(end), IDLE);
        self.entries[index] = (2 * entry.rank + entry.choice) as u16;
    }

    /// Keeps the first `rounds` rounds.
    pub(super) fn truncate(&mut self, rounds: u64) {
        self.entries.truncate(rounds as usize * self.sources);
    }
}

impl Rounds for RoundTable<'_> {
    fn count(&self) -> u64 {
        (self.entries.len() / self.sources.max(1)) as u64
    }

    #[inline]
    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        Some(self.tasks[sender.task].destinations()[self.get(round, sender)?.rank])
    }
}
