//! The papers' model: rounds in which a processor sends and receives at most once, and nothing
//! collides.
//!
//! [`survey`] routes every message once, for its length and for the lower bound. [`fill`] then
//! makes one round after another, unless `xor` or `xor-shared` does better. Last, [`tighten`]
//! negotiates the final rounds, which for a small exchange are all: first to lose rounds, then clocks.

mod fill;
mod paths;
mod survey;
mod tighten;

use std::sync::Arc;

use cubenet_routing::{Direction, Dsp, RouteError, Router};
use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashMap;

use self::paths::Paths;
use self::survey::Survey;
use super::round_table::{Entry, RoundTable};
use super::{Xor, XorShared};
use crate::exchange::{Exchange, ExchangeError, Rounds, Schedule, Sender, Timetable};

/// The rounds of a rule that are tried before all are counted.
const SAMPLED_ROUNDS: u64 = 4;

/// Chooses a round and a path for every message of all tasks together, so that nothing collides in
/// the exchange's model. It aims at few rounds, and then at few clocks.
///
/// A message takes the path of the exchange's router, or that of one other router. The search has a
/// fixed seed and counts its steps, so the rounds depend on the tasks alone.
#[derive(Clone, Default)]
pub struct Matched {
    other: Option<Arc<dyn Router>>,
}

impl Matched {
    /// For an exchange under `dsp`: on an HHC, each message goes forward or backward. On any other
    /// network this is the [`default`](Self::default), which keeps to the exchange's router.
    pub fn either_direction(network: &Network) -> Self {
        let opposite = Dsp::new(network, Direction::Opposite).ok();
        Self { other: opposite.map(|router| Arc::new(router) as _) }
    }

    /// The better of `xor` and `xor-shared`, where they have no collision, and its rounds and clocks.
    fn regular<'a>(exchange: &Exchange<'a>) -> Option<Regular<'a>> {
        if exchange.tasks_overlap() {
            return None;
        }
        let quiet = Exchange { queue: false, progress: &|_, _| {}, ..*exchange };
        let free_of_collisions = |schedule: &dyn Schedule| {
            let timetable = schedule.timetable(&quiet).ok()?;
            let Timetable::Rounds(rounds) = &timetable else { return None };
            // Most sets of processors collide within a few rounds, which spares counting the rest.
            let sample = Sample(&**rounds, rounds.count().div_ceil(SAMPLED_ROUNDS).max(1));
            (quiet.collisions_in(&sample).ok()? == 0).then_some(())?;
            let found = quiet.measure(&timetable).ok().filter(|found| found.collisions == 0)?;
            let Timetable::Rounds(rounds) = timetable else { return None };
            Some(Regular { cost: (found.rounds?, found.clocks), messages: found.messages, rounds })
        };
        let xor = free_of_collisions(&Xor);
        if xor.as_ref().is_some_and(|xor| xor.cost.0 == exchange.most_messages()) {
            return xor;
        }
        xor.into_iter().chain(free_of_collisions(&XorShared)).min_by_key(|regular| regular.cost)
    }
}

/// The rounds of a schedule that follows a rule.
struct Regular<'a> {
    rounds: Box<dyn Rounds + 'a>,
    /// The rounds that hold a message, and the clocks.
    cost: (u64, u64),
    messages: u64,
}

/// Every so many rounds, from the last backward.
struct Sample<'a>(&'a dyn Rounds, u64);

impl Rounds for Sample<'_> {
    fn count(&self) -> u64 {
        self.0.count().div_ceil(self.1)
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        self.0.destination(self.0.count() - 1 - round * self.1, sender)
    }

    fn is_invariant(&self, ranks: &[usize]) -> bool {
        self.0.is_invariant(ranks)
    }
}

impl Schedule for Matched {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        exchange.check_in_step()?;
        let mut regular = Self::regular(exchange);
        let fewest = exchange.most_messages();
        let is_optimal = |regular: &mut Regular| {
            (regular.cost.0, regular.messages) == (fewest, exchange.messages())
        };
        if !tighten::takes_all(exchange)
            && let Some(regular) = regular.take_if(is_optimal)
        {
            return Ok(Timetable::Rounds(regular.rounds));
        }
        RoundTable::check(exchange, fewest)?;
        let paths = Paths::new(exchange, self.other.as_deref());
        let survey = Survey::take(&paths)?;
        let (congestion, deliverable) = (survey.congestion, survey.deliverable);
        RoundTable::check(exchange, congestion)?;
        let (mut table, clocks) = fill::fill(&paths, survey)?;
        let cost = (table.count(), clocks);
        if let Some(regular) = regular.filter(|it| it.messages == deliverable && it.cost < cost) {
            table = copy(&paths, &*regular.rounds)?;
        }
        tighten::tighten(&paths, &mut table)?;
        let (first, other) = (exchange.router, self.other.clone());
        Ok(Timetable::Rounds(Box::new(Matching { table, first, other, congestion })))
    }

    fn check(&self, exchange: &Exchange) -> Result<(), ExchangeError> {
        exchange.check_in_step()?;
        // Only a rule can serve an exchange that is too large for a table.
        RoundTable::check(exchange, exchange.most_messages())
            .or_else(|_| self.timetable(exchange).map(drop))
    }

    fn uses_router(&self) -> bool {
        self.other.is_none()
    }
}

/// The rounds that hold a message, as a table.
fn copy<'a>(paths: &Paths<'a, '_>, rounds: &dyn Rounds) -> Result<RoundTable<'a>, ExchangeError> {
    let tasks = paths.exchange.tasks;
    let destination = |at: Sender| ((at.task, tasks[at.task].destinations()[at.rank]), at.rank);
    let ranks: FxHashMap<(usize, Node), usize> = Sender::all(tasks).map(destination).collect();
    let (mut table, mut walker) = (RoundTable::empty(tasks), paths.walker());
    for round in 0..rounds.count() {
        let next = table.count();
        for sender in Sender::all(tasks) {
            let Some(to) = rounds.destination(round, sender) else { continue };
            let rank = ranks[&(sender.task, to)];
            if !walker.claims(sender, rank, 0)?.is_empty() {
                table.set(next, sender, Entry { rank, choice: 0 });
            }
        }
    }
    Ok(table)
}

struct Matching<'a> {
    table: RoundTable<'a>,
    first: &'a dyn Router,
    other: Option<Arc<dyn Router>>,
    congestion: u64,
}

impl Rounds for Matching<'_> {
    fn count(&self) -> u64 {
        self.table.count()
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        self.table.destination(round, sender)
    }

    fn matches_ranks(&self) -> bool {
        true
    }

    fn chooses_paths(&self) -> bool {
        true
    }

    fn route(&self, round: u64, sender: Sender, word: &mut Vec<Port>) -> Result<(), RouteError> {
        let Some(destination) = self.destination(round, sender) else { return Ok(()) };
        let second = self.table.get(round, sender).is_some_and(|entry| entry.choice == 1);
        let router = self.other.as_deref().filter(|_| second).unwrap_or(self.first);
        router.route(sender.node, destination, word)
    }

    fn congestion(&self) -> Option<u64> {
        Some(self.congestion)
    }
}
