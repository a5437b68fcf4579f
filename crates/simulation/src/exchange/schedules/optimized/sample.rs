//! Software pipelining for an exchange that repeats its tasks, as a demand with counts or a collective in parts does.
//!
//! A few copies of each task are planned. The other copies take the same paths in turn, each at its earliest start.
//! Of 10,240 messages from a to b, 512 are planned, and each of their paths is then taken 20 times. The loads on the
//! links stay as even as those of the sample. It costs O(hops of all + messages of the sample × clocks / 64).

use cubenet_routing::check_word;
use rustc_hash::FxHashMap;

use crate::exchange::schedules::calendar::Calendar;
use crate::exchange::{Exchange, ExchangeError, Flight, Plan, Resource, Task};

/// About this many messages are planned, unless one copy of each task has more.
const MESSAGES: u64 = 512;

pub(super) struct Sample {
    pub(super) tasks: Vec<Task>,
    /// For each of those, the tasks of the exchange that it stands for.
    copies: Vec<Vec<u32>>,
}

impl Sample {
    /// `None` unless it has at most half the messages.
    pub(super) fn of(exchange: &Exchange) -> Option<Self> {
        let mut equals = FxHashMap::<&Task, Vec<u32>>::default();
        (0..)
            .zip(exchange.tasks)
            .for_each(|(index, task)| equals.entry(task).or_default().push(index));
        let mut equals = Vec::from_iter(equals.into_values());
        equals.sort_unstable();
        // One of each so many equal tasks is kept.
        let (times, mut copies) = ((exchange.messages() / MESSAGES).max(1) as usize, Vec::new());
        for equals in equals {
            let kept = equals.len().div_ceil(times);
            copies.extend(
                (0..kept)
                    .map(|first| Vec::from_iter(equals[first..].iter().copied().step_by(kept))),
            );
        }
        let tasks =
            Vec::from_iter(copies.iter().map(|own| exchange.tasks[own[0] as usize].clone()));
        let messages: u64 = tasks.iter().map(Task::messages).sum();
        (times > 1 && 2 * messages <= exchange.messages()).then_some(Self { tasks, copies })
    }

    /// From a plan for the sample, one for the exchange. Each message goes no earlier than the copy before it.
    pub(super) fn repeat(&self, exchange: &Exchange, plan: &Plan) -> Result<Plan, ExchangeError> {
        let (mut resources, mut left) = (FxHashMap::default(), Vec::new());
        for (&flight, word) in plan.iter() {
            let path = check_word(exchange.network, flight.pair, word)?;
            let number = |hop: &[_]| {
                let new = resources.len() as u32;
                *resources.entry(Resource::of(exchange.model, hop[0], hop[1])).or_insert(new)
            };
            let hops = Vec::from_iter(path.windows(2).map(number).zip(0..));
            left.push((flight, word, hops, self.copies[flight.task as usize].iter()));
        }
        left.sort_by_key(|(flight, ..)| flight.start);
        let (mut calendar, mut all) = (Calendar::default(), Plan::default());
        while !left.is_empty() {
            for (flight, word, hops, copies) in &mut left {
                let Some(&task) = copies.next() else { continue };
                let start = calendar.earliest(hops, flight.start as u32);
                calendar.take(hops, start)?;
                flight.start = start.into();
                all.push(Flight { task, ..*flight }, word);
            }
            left.retain(|(.., copies)| copies.len() > 0);
            (exchange.progress)(all.iter().len() as u64, exchange.messages());
        }
        Ok(all)
    }
}
