//! The traits of a schedule, and the two forms that its answer takes.

use std::borrow::Cow;

use cubenet_routing::{Pair, RouteError, Words};
use cubenet_topology::{Node, Port};
use cubenet_verify::Certificate;

use super::{Exchange, ExchangeError, Sender, Task};

/// Decides when each message of an exchange leaves.
///
/// ```
/// use cubenet_routing::ECube;
/// use cubenet_simulation::exchange::{
///     Exchange, ExchangeError, Rounds, Schedule, Sender, Task, Timetable,
/// };
/// use cubenet_topology::{Hypercube, Network, Node};
///
/// /// In round r, all sources send to the destination of rank r.
/// struct OneAtATime;
/// struct Turns<'a>(&'a [Task]);
///
/// impl Schedule for OneAtATime {
///     fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
///         Ok(Timetable::Rounds(Box::new(Turns(exchange.tasks()))))
///     }
/// }
///
/// impl Rounds for Turns<'_> {
///     fn count(&self) -> u64 {
///         self.0.iter().map(Task::k).max().unwrap_or(0) as u64
///     }
///     fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
///         self.0[sender.task].destinations().get(round as usize).copied()
///     }
/// }
///
/// let network = Network::new(Hypercube::new(2)?);
/// let (router, tasks) = (ECube::new(&network)?, [Task::among((0..4).map(Node).collect())?]);
/// let exchange = Exchange::new(&network, &router, &tasks)?;
/// let measures = exchange.measure(&OneAtATime.timetable(&exchange)?)?;
/// assert_eq!((measures.messages, measures.clocks), (12, 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Schedule: Send + Sync {
    /// A timetable that sends every message of every task once.
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError>;

    /// What [`timetable`](Self::timetable) would object to. Override it if a timetable takes long.
    fn check(&self, exchange: &Exchange) -> Result<(), ExchangeError> {
        self.timetable(exchange).map(drop)
    }

    /// Whether the paths come from the exchange's router.
    fn uses_router(&self) -> bool {
        true
    }

    /// The tasks that it was made for, if it knows them. An experiment that names none runs these.
    fn tasks(&self) -> Result<Option<Vec<Task>>, ExchangeError> {
        Ok(None)
    }
}

/// When the messages of an exchange leave.
#[non_exhaustive]
pub enum Timetable<'a> {
    /// In rounds: a round's messages leave together, when the last of the round before has arrived.
    Rounds(Box<dyn Rounds + 'a>),
    /// Each at its own clock, on its own path.
    Plan(Plan),
}

/// Barrier rounds, in each of which a source sends at most one message.
pub trait Rounds: Sync {
    /// The number of rounds.
    fn count(&self) -> u64;

    /// Where a source sends in a round. `None`, or the source itself, means that it idles.
    fn destination(&self, round: u64, sender: Sender) -> Option<Node>;

    /// The sources that send in a round, by task and rank. Where most idle, giving them for every round spares asking the others.
    fn senders(&self, _round: u64) -> Option<&[Sender]> {
        None
    }

    /// The word that all messages of a round follow, in place of the router's.
    fn word(&self, _round: u64) -> Option<&[Port]> {
        None
    }

    /// Whether each message has a word of its own, which [`route`](Self::route) gives.
    fn chooses_paths(&self) -> bool {
        false
    }

    /// Appends the word of the message that a source sends in a round.
    fn route(&self, _round: u64, _sender: Sender, _word: &mut Vec<Port>) -> Result<(), RouteError> {
        Ok(())
    }

    /// Whether the sources of one task always send to different destinations. Yes spares checking it.
    fn matches_ranks(&self) -> bool {
        false
    }

    /// The most messages that must claim one resource at one hop on the paths that the schedule
    /// may take, if it has counted them. See [`Exchange::rounds_bound`].
    fn congestion(&self) -> Option<u64> {
        None
    }

    /// Whether every round stays the same when each task is replaced by a translated task of the
    /// same size, and rank r of both its sides becomes `ranks[r]`. Yes allows counting by symmetry.
    fn is_invariant(&self, _ranks: &[usize]) -> bool {
        false
    }

    /// Appends the messages that `senders` send in a round. One dynamic call serves them all.
    fn pairs(&self, round: u64, senders: &[Sender], pairs: &mut Vec<Pair>) {
        for &sender in senders {
            if let Some(destination) =
                self.destination(round, sender).filter(|&to| to != sender.node)
            {
                pairs.push(Pair { source: sender.node, destination });
            }
        }
    }
}

impl dyn Rounds + '_ {
    /// Those of some sources, listed by task and rank, that may send in a round.
    pub(super) fn among<'s>(&self, round: u64, sources: &'s [Sender]) -> Cow<'s, [Sender]> {
        let Some(own) = self.senders(round) else { return sources.into() };
        let place = |sender: &Sender| (sender.task, sender.rank);
        let is_listed =
            |sender: &Sender| sources.binary_search_by_key(&place(sender), place).is_ok();
        own.iter().copied().filter(is_listed).collect()
    }

    /// How often one of so many sources is asked for its destination, over all rounds.
    pub(super) fn room(&self, sources: usize) -> u64 {
        let listed = (0..self.count()).map(|round| Some(self.senders(round)?.len() as u64));
        listed.sum::<Option<u64>>().unwrap_or(self.count().saturating_mul(sources as u64))
    }
}

/// One message with its place in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flight {
    /// The index of its task.
    pub task: u32,
    /// Its round; 0 where there are no rounds.
    pub round: u32,
    /// Its ends.
    pub pair: Pair,
    /// The clock of its first hop, from 0.
    pub start: u64,
}

/// Messages with their own start clocks and words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub(super) flights: Vec<Flight>,
    pub(super) words: Words,
    pub(super) proof: Option<Proof>,
    pub(super) note: Option<String>,
}

impl Plan {
    /// Adds a message.
    pub fn push(&mut self, flight: Flight, word: &[Port]) {
        self.flights.push(flight);
        self.words.push(word);
    }

    /// The messages in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Flight, &[Port])> {
        self.flights.iter().zip(self.words.iter())
    }

    /// The lower bound that its planner proved on the way, if any. See [`Exchange::prove`].
    pub fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// What a user should know of how it was made.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The clock at which the last message has arrived.
    pub fn clocks(&self) -> u64 {
        self.iter()
            .map(|(flight, word)| flight.start.saturating_add(word.len() as u64))
            .max()
            .unwrap_or(0)
    }
}

/// A lower bound on the clocks of every schedule without collisions: on any paths, with or without
/// waiting, in the exchange's collision model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The bound. It is for the messages that have a path.
    pub clocks: u64,
    /// What lets anyone check it. Past the size that can be checked there is none, and the bound is
    /// [`Exchange::clocks_bound`], or 0 if faults may leave a message no path.
    pub certificate: Option<Certificate>,
}
