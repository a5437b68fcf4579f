//! Every message of an exchange, one by one.

use cubenet_routing::{Pair, RouteError, Words, check_word};
use cubenet_topology::Port;

use super::{Exchange, ExchangeError, Flight, Rounds, Sender, Timetable};

impl Exchange<'_> {
    /// Visits every message with its absolute start, stagger included, and its word.
    pub fn trace<E: From<ExchangeError>>(
        &self,
        timetable: &Timetable,
        mut visit: impl FnMut(Flight, &[Port]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check_kept(self.messages())?;
        let mut delayed = |flight: Flight, word: &[Port]| {
            let delay = u64::from(flight.task) * u64::from(self.stagger);
            visit(Flight { start: flight.start.saturating_add(delay), ..flight }, word)
        };
        let rounds = match timetable {
            Timetable::Plan(plan) => {
                return plan.iter().try_for_each(|(flight, word)| delayed(*flight, word));
            }
            Timetable::Rounds(rounds) => &**rounds,
        };
        let all = Vec::from_iter(Sender::all(self.tasks));
        self.check_routed(rounds.room(all.len()))?;
        let (mut start, mut pairs, mut words) = (0, Vec::new(), Words::default());
        for round in 0..rounds.count() {
            let mut longest = 0;
            for senders in rounds.among(round, &all).chunk_by(|a, b| a.task == b.task) {
                let task = senders[0].task as u32;
                self.route_round(rounds, round, senders, &mut pairs, &mut words)?;
                for (&pair, word) in pairs.iter().zip(words.iter()) {
                    delayed(Flight { task, round: round as u32, pair, start }, word)?;
                    longest = longest.max(word.len() as u64);
                }
            }
            start += longest;
        }
        Ok(())
    }

    /// Replaces `pairs` and `words` with the messages that `senders` send in a round.
    pub(super) fn route_round(
        &self,
        rounds: &dyn Rounds,
        round: u64,
        senders: &[Sender],
        pairs: &mut Vec<Pair>,
        words: &mut Words,
    ) -> Result<(), ExchangeError> {
        pairs.clear();
        words.clear();
        if rounds.chooses_paths() {
            for &sender in senders {
                let to = rounds.destination(round, sender).filter(|&to| to != sender.node);
                let Some(destination) = to else { continue };
                pairs.push(Pair { source: sender.node, destination });
                words.push_with(|word| rounds.route(round, sender, word))?;
            }
        } else {
            rounds.pairs(round, senders, pairs);
        }
        self.network.node(pairs.iter().map(|pair| pair.destination.0).max().unwrap_or(0))?;
        match rounds.word(round) {
            _ if rounds.chooses_paths() => {}
            word if self.network.faults().is_some() => {
                self.route_around_faults(word, pairs, words)?
            }
            Some(word) => pairs.iter().for_each(|_| words.push(word)),
            None => self.router.route_batch(pairs, words)?,
        }
        Ok(())
    }

    /// Keeps only the messages that can be delivered.
    fn route_around_faults(
        &self,
        fixed: Option<&[Port]>,
        pairs: &mut Vec<Pair>,
        words: &mut Words,
    ) -> Result<(), RouteError> {
        // A router that goes round faults has walked each of its paths already.
        let (mut word, is_checked) =
            (Vec::new(), fixed.is_none() && self.router.without_faults().is_some());
        for pair in std::mem::take(pairs) {
            word.clear();
            word.extend(fixed.unwrap_or_default());
            let routed = if fixed.is_some() {
                Ok(())
            } else {
                self.router.route(pair.source, pair.destination, &mut word)
            };
            let check = |()| {
                if is_checked { Ok(()) } else { check_word(self.network, pair, &word).map(drop) }
            };
            match routed.and_then(check) {
                Err(
                    RouteError::NoPath { .. }
                    | RouteError::Blocked { .. }
                    | RouteError::Dropped { .. },
                ) => continue,
                checked => checked?,
            };
            pairs.push(pair);
            words.push(&word);
        }
        Ok(())
    }
}
