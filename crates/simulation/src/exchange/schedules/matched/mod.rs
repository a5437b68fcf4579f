//! The schedule `matched`: few rounds, in which a processor sends and receives at most once and
//! nothing collides. The model is that of Phisutthangkoon and Siripanth (2022); the method is our
//! reconstruction.
//!
//! Each round is a matching of sources to destinations, so this is edge colouring of a bipartite graph
//! with one more rule: two messages of a round may not make the same *claim*, which is a resource
//! (usually a link) at a hop. A round lasts as many clocks as its longest path has hops.
//!
//! 1. The fixed rules `xor` and `xor-shared` are tried. A large exchange ends here if one of them has
//!    no collision and the fewest possible rounds.
//! 2. [`survey`] routes every message on its one or two [`paths`], for its length and a lower bound.
//! 3. [`fill`] makes one round after another, greedily. A fixed rule that does better replaces it.
//! 4. [`tighten`] moves messages between the last rounds (all rounds, in a small exchange), first to
//!    save rounds and then to save clocks.
//!
//! Where most sources would idle in most rounds, [`first_fit`] takes the place of all that.
//!
//! On the line a - b - c - d, let a and b each send to c and d. Two rounds suffice. Both messages of a
//! round use the link from b to c, but b's does so at hop 0 and a's at hop 1:
//!
//! ```text
//! round 0:  a to d, b to c    3 clocks
//! round 1:  a to c, b to d    2 clocks
//! ```
//!
//! Every message that has a path is sent once. The rounds need not be the fewest possible. Routing
//! costs O(messages × hops), filling adds a scan of each processor's partners in each round, and
//! tightening has a fixed budget of steps.

mod fill;
mod first_fit;
mod paths;
mod survey;
mod tighten;

use std::sync::Arc;

use cubenet_routing::{Direction, Dsp, RouteError, Router};
use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashMap;

use self::first_fit::Round;
use self::paths::Paths;
use self::survey::Survey;
use super::round_table::{Entry, RoundTable};
use super::{Xor, XorShared};
use crate::exchange::{Exchange, ExchangeError, Rounds, Schedule, Sender, Task, Timetable};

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
    fn fixed_rule<'a>(exchange: &Exchange<'a>) -> Option<FixedRule<'a>> {
        if exchange.tasks_overlap() {
            return None;
        }
        let quiet = Exchange { queue: false, progress: &|_, _| {}, ..*exchange };
        let free_of_collisions = |schedule: &dyn Schedule| {
            let timetable = schedule.timetable(&quiet).ok()?;
            let Timetable::Rounds(rounds) = &timetable else { return None };
            // Most sets of processors collide within a few rounds, which spares counting the rest.
            let sample = Sample {
                rounds: &**rounds,
                stride: rounds.count().div_ceil(SAMPLED_ROUNDS).max(1),
            };
            (quiet.collisions_in(&sample).ok()? == 0).then_some(())?;
            let found = quiet.measure(&timetable).ok().filter(|found| found.collisions == 0)?;
            let Timetable::Rounds(rounds) = timetable else { return None };
            Some(FixedRule {
                cost: Cost { rounds: found.rounds?, clocks: found.clocks },
                messages: found.messages,
                rounds,
            })
        };
        let xor = free_of_collisions(&Xor);
        if xor.as_ref().is_some_and(|xor| xor.cost.rounds == exchange.most_messages()) {
            return xor;
        }
        xor.into_iter()
            .chain(free_of_collisions(&XorShared))
            .min_by_key(|fixed_rule| fixed_rule.cost)
    }
}

/// What the search lowers: the rounds first, and then the clocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// The rounds that hold a message.
    rounds: u64,
    clocks: u64,
}

/// The rounds of `xor` or `xor-shared`.
struct FixedRule<'a> {
    rounds: Box<dyn Rounds + 'a>,
    cost: Cost,
    messages: u64,
}

/// Every so many rounds, from the last backward.
struct Sample<'a> {
    rounds: &'a dyn Rounds,
    stride: u64,
}

impl Rounds for Sample<'_> {
    fn count(&self) -> u64 {
        self.rounds.count().div_ceil(self.stride)
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        self.rounds.destination(self.rounds.count() - 1 - round * self.stride, sender)
    }

    fn is_invariant(&self, ranks: &[usize]) -> bool {
        self.rounds.is_invariant(ranks)
    }
}

impl Schedule for Matched {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        exchange.check_in_step()?;
        let (first, other) = (exchange.router, self.other.clone());
        if first_fit::suits(exchange) {
            self.check(exchange)?;
            let (rounds, congestion) = first_fit::fill(&Paths::new(exchange, other.as_deref()))?;
            let table = Table::Listed(exchange.tasks, rounds);
            return Ok(Timetable::Rounds(Box::new(Matching { table, first, other, congestion })));
        }
        let mut fixed_rule = Self::fixed_rule(exchange);
        let fewest = exchange.most_messages();
        let is_optimal = |fixed_rule: &mut FixedRule| {
            (fixed_rule.cost.rounds, fixed_rule.messages) == (fewest, exchange.messages())
        };
        if !tighten::takes_all(exchange)
            && let Some(fixed_rule) = fixed_rule.take_if(is_optimal)
        {
            return Ok(Timetable::Rounds(fixed_rule.rounds));
        }
        RoundTable::check(exchange, fewest)?;
        let paths = Paths::new(exchange, self.other.as_deref());
        let survey = Survey::take(&paths)?;
        let (congestion, deliverable) = (survey.congestion, survey.deliverable);
        RoundTable::check(exchange, congestion)?;
        let (mut table, clocks) = fill::fill(&paths, survey)?;
        let cost = Cost { rounds: table.count(), clocks };
        if let Some(fixed_rule) =
            fixed_rule.filter(|it| it.messages == deliverable && it.cost < cost)
        {
            table = copy(&paths, &*fixed_rule.rounds)?;
        }
        tighten::tighten(&paths, &mut table)?;
        let table = Table::Full(table);
        Ok(Timetable::Rounds(Box::new(Matching { table, first, other, congestion })))
    }

    fn check(&self, exchange: &Exchange) -> Result<(), ExchangeError> {
        exchange.check_in_step()?;
        if first_fit::suits(exchange) {
            return exchange.check_kept(exchange.messages());
        }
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

enum Table<'a> {
    Full(RoundTable<'a>),
    Listed(&'a [Task], Vec<Round>),
}

impl Table<'_> {
    #[inline]
    fn get(&self, round: u64, sender: Sender) -> Option<Entry> {
        match self {
            Self::Full(table) => table.get(round, sender),
            Self::Listed(_, rounds) => {
                let (round, place) =
                    (rounds.get(round as usize)?, |it: &Sender| (it.task, it.rank));
                Some(
                    round.entries
                        [round.senders.binary_search_by_key(&place(&sender), place).ok()?],
                )
            }
        }
    }
}

/// The answer: who meets whom in each round, and by which of the two routers.
struct Matching<'a> {
    table: Table<'a>,
    first: &'a dyn Router,
    other: Option<Arc<dyn Router>>,
    congestion: u64,
}

impl Rounds for Matching<'_> {
    fn count(&self) -> u64 {
        match &self.table {
            Table::Full(table) => table.count(),
            Table::Listed(_, rounds) => rounds.len() as u64,
        }
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        match &self.table {
            Table::Full(table) => table.destination(round, sender),
            Table::Listed(tasks, _) => {
                Some(tasks[sender.task].destinations()[self.table.get(round, sender)?.rank])
            }
        }
    }

    fn senders(&self, round: u64) -> Option<&[Sender]> {
        let Table::Listed(_, rounds) = &self.table else { return None };
        Some(&rounds.get(round as usize)?.senders)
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
