//! The schedule `optimized`: a path and a start for each message, so that nothing collides and the
//! last arrives early, with a proved lower bound. The method is ours. It relaxes the problem to a
//! multicommodity flow, and rounds that by negotiated congestion.
//!
//! 1. [`Planned`] gives a first plan, on shortest paths, and cuts give a first bound. If the two meet,
//!    that plan is the answer.
//! 2. A [`Flow`] spreads the messages over many paths, as if they could be split.
//! 3. [`search`] picks one of those paths and a start for each message, under a falling deadline.
//! 4. Meanwhile the [`Prover`] turns the flow's weights on links into the certificate of a higher bound.
//!
//! Where tasks repeat many times, only a [`sample`] of them is searched.
//!
//! For example, let a send three messages to b in a triangle a, b, c. On the shortest path they take 3
//! clocks. With one detour they take 2:
//!
//! ```text
//! link      a-b   a-c   c-b
//! clock 0    1     3
//! clock 1    2           3
//! ```
//!
//! The plan is never slower than the first, but may stay above the bound. Beyond the first plan, it
//! costs O(passes × shortest-path searches) for the flow, and O(effort) budgeted steps for the search.

mod sample;
mod search;

use std::sync::atomic::{AtomicU64, Ordering};

use self::sample::Sample;
use self::search::Search;
use super::Planned;
use crate::exchange::demand::Demand;
use crate::exchange::flow::Flow;
use crate::exchange::proof::Prover;
use crate::exchange::{Exchange, ExchangeError, Plan, Schedule, Timetable};

/// Plans on any paths, and never more slowly than [`Planned`]. Its plan carries a
/// [proof](Plan::proof), which is that of [`Exchange::prove`].
///
/// Where the exchange is too large to search, the plan is that of [`Planned`], with a
/// [note](Plan::note).
#[derive(Clone, Copy, Debug)]
pub struct Optimized {
    effort: f64,
}

impl Optimized {
    /// `effort` multiplies the steps of the search. It counts no seconds, so plans repeat.
    pub fn with_effort(effort: f64) -> Self {
        Self { effort }
    }

    fn plan(&self, exchange: &Exchange) -> Result<Plan, ExchangeError> {
        self.check(exchange)?;
        let (plan, prover) = rayon::join(|| Planned::plan(exchange), || Prover::new(exchange));
        let (mut plan, mut prover) = (plan?, prover?);
        let is_open = plan.clocks() > prover.clocks();
        if is_open && let Some(sample) = Sample::of(exchange) {
            let few = Exchange { tasks: &sample.tasks, ..*exchange };
            let (few, proof) = rayon::join(|| self.plan(&few), || exchange.prove());
            let (few, proof) = (few?, Some(proof?));
            let best = std::cmp::min_by_key(plan, sample.repeat(exchange, &few)?, Plan::clocks);
            return Ok(Plan { proof, note: few.note, ..best });
        }
        if is_open && !self.improve(exchange, &mut plan, &mut prover)? {
            plan.note = Some(
                "the exchange is too large for optimized, so this is the plan of planned".into(),
            );
        }
        Ok(Plan { proof: Some(prover.finish()), ..plan })
    }

    /// Shortens `plan`, and sharpens the proof meanwhile. False if the exchange is too large to search.
    fn improve(
        &self,
        exchange: &Exchange,
        plan: &mut Plan,
        prover: &mut Prover,
    ) -> Result<bool, ExchangeError> {
        let mut demand = Demand::new(exchange)?;
        let Some(mut flow) = Flow::new(&mut demand) else { return Ok(false) };
        flow.spread(&|done, all| (exchange.progress)(done, 2 * all));
        let search = Search::new(&flow, plan.clocks() - 1);
        // The search stops at the bound as soon as that is known. It would only have failed past it,
        // so the plan does not depend on which thread is ahead.
        let proved = AtomicU64::new(prover.clocks());
        let prove = || {
            prover.sharpen(&mut flow);
            proved.store(prover.clocks(), Ordering::Relaxed);
        };
        let progress = |done: u64, all: u64| (exchange.progress)(all + done, 2 * all);
        let searched = search.is_some();
        let ((), shorter) = rayon::join(prove, || search?.run(self.effort, &proved, &progress));
        if let Some(solution) = &shorter {
            *plan = demand.expand(solution);
        }
        Ok(searched)
    }
}

impl Default for Optimized {
    fn default() -> Self {
        Self::with_effort(1.0)
    }
}

impl Schedule for Optimized {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        self.plan(exchange).map(Timetable::Plan)
    }

    fn check(&self, exchange: &Exchange) -> Result<(), ExchangeError> {
        Planned.check(exchange)
    }

    fn uses_router(&self) -> bool {
        false
    }
}
