//! The schedule.

use cubenet::simulation::exchange::{
    Exchange, ExchangeError, Rounds, Schedule, Sender, Task, Timetable,
};
use cubenet::topology::Node;

/// In round c, rank r sends to rank `(r + k - 1 - c) mod k`.
#[derive(Clone, Copy, Debug)]
pub struct FarthestFirst;

impl Schedule for FarthestFirst {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        Ok(Timetable::Rounds(Box::new(Countdown(exchange.tasks()))))
    }
}

struct Countdown<'a>(&'a [Task]);

impl Rounds for Countdown<'_> {
    fn count(&self) -> u64 {
        self.0.iter().map(Task::k).max().unwrap_or(0) as u64
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        let task = &self.0[sender.task];
        let offset = (task.k() - 1).checked_sub(round as usize)?;
        Some(task.destinations()[(sender.rank + offset) % task.k()])
    }
}
