//! The tuned counter. [`plain`](super::plain) states what it must equal.

mod advance;
mod in_rounds;
mod links;
mod planned;
mod queue;

use super::{CollisionModel, Exchange, ExchangeError, Measures, Plan, Rounds, Timetable};

impl Exchange<'_> {
    /// The collisions of some rounds, which need not hold every message.
    pub(super) fn collisions_in(&self, rounds: &dyn Rounds) -> Result<u64, ExchangeError> {
        let found = in_rounds::measure(self, rounds)?;
        Ok(found.by_round.iter().map(|round| round.collisions().total).sum())
    }

    /// Sends every message and counts. Time is linear in the hops that symmetry does not give, and
    /// memory in the traffic of one round.
    pub fn measure(&self, timetable: &Timetable) -> Result<Measures, ExchangeError> {
        let in_step = matches!(timetable, Timetable::Rounds(_)) && !self.is_staggered();
        if self.model == CollisionModel::Circuit && !in_step {
            let reason =
                "the circuit model needs rounds that all tasks share: no stagger, and no plan";
            return Err(ExchangeError::Unsupported(reason.to_owned()));
        }
        let mut measures = match timetable {
            Timetable::Rounds(rounds) if in_step => in_rounds::measure(self, &**rounds)?,
            Timetable::Plan(plan) if !self.is_staggered() => planned::measure(self, plan)?,
            _ => {
                let mut plan = Plan::default();
                self.trace(timetable, |flight, word| {
                    plan.push(flight, word);
                    Ok::<_, ExchangeError>(())
                })?;
                planned::measure(self, &plan)?
            }
        };
        let used = measures.by_round.iter().map(|round| round.rounds_used).sum();
        measures.rounds = (used > 1 || matches!(timetable, Timetable::Rounds(_))).then_some(used);
        let mut external = 0;
        measures.clocks_queued = Some(0);
        for round in &measures.by_round {
            measures.messages += round.messages;
            measures.hops += round.hops;
            measures.collisions += round.collisions().total;
            external += round.collisions().external;
            measures.clocks += round.clocks;
            measures.clocks_queued =
                measures.clocks_queued.zip(round.clocks_queued).map(|(sum, more)| sum + more);
        }
        measures.collisions_external = links::splits(self).then_some(external);
        if self.network.faults().is_some() {
            measures.undeliverable = self.messages().saturating_sub(measures.messages);
        }
        if measures.messages + measures.undeliverable != self.messages() {
            return Err(ExchangeError::Incomplete {
                sent: measures.messages,
                expected: self.messages(),
            });
        }
        Ok(measures)
    }
}
