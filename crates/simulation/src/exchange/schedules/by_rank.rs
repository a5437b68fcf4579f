//! Schedules that pair sources with destinations by rank.
//!
//! These are the textbook pairwise exchange and cyclic shift. With k = 4, rank 1 sends to 1, 0, 3, 2 under
//! [`Xor`], and to 1, 2, 3, 0 under [`Shift`]. Both take k rounds, may collide, and cost O(1) a message.

use cubenet_topology::Node;

use crate::exchange::{Exchange, ExchangeError, Rounds, Schedule, Sender, Task, Timetable};

/// In round c, source rank r sends to destination rank `r ^ c`. Needs k to be a power of two.
#[derive(Clone, Copy, Debug)]
pub struct Xor;

/// In round c, source rank r sends to destination rank `(r + c) mod k`.
#[derive(Clone, Copy, Debug)]
pub struct Shift;

impl Schedule for Xor {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        if let Some(task) = exchange.tasks.iter().find(|task| !task.k().is_power_of_two()) {
            let reason =
                format!("xor needs k to be a power of two, not {}; shift takes any k", task.k());
            return Err(ExchangeError::Unsupported(reason));
        }
        Ok(by_rank(exchange.tasks, |rank, round, _| rank ^ round))
    }
}

impl Schedule for Shift {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        Ok(by_rank(exchange.tasks, |rank, round, k| (rank + round) % k))
    }
}

/// `partner(rank, round, k)` must be a commutative group operation on `0..k`.
fn by_rank<'a>(
    tasks: &'a [Task],
    partner: impl Fn(usize, usize, usize) -> usize + Sync + 'a,
) -> Timetable<'a> {
    let count = tasks.iter().map(Task::k).max().unwrap_or(0) as u64;
    Timetable::Rounds(Box::new(ByRank { tasks, count, partner }))
}

struct ByRank<'a, F> {
    tasks: &'a [Task],
    count: u64,
    partner: F,
}

impl<F: Fn(usize, usize, usize) -> usize + Sync> Rounds for ByRank<'_, F> {
    fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        let destinations = self.tasks.get(sender.task)?.destinations();
        let (round, k) = (round as usize, destinations.len());
        (round < k).then(|| destinations.get((self.partner)(sender.rank, round, k)).copied())?
    }

    fn matches_ranks(&self) -> bool {
        true
    }

    fn is_invariant(&self, ranks: &[usize]) -> bool {
        ranks
            .iter()
            .enumerate()
            .all(|(rank, &image)| image == (self.partner)(rank, ranks[0], ranks.len()))
    }
}
