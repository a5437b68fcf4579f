//! The planner: a shortest path and a start clock for every message, so that nothing collides.
//!
//! The [`Demand`] first divides the messages and the links by the symmetry of the tasks. What is left
//! is planned by [`flexible`] and, if all nodes are alike, by [`packing`] too; the shorter plan
//! wins. Where that would take too long, [`fixed`] plans it in one pass.
//!
//! The method is ours, a kind of greedy list scheduling. On the line a - b - c, messages from a to c and
//! from a to b both need the first link. The longer starts at clock 0 and the shorter at 1, so both have
//! arrived after 2 clocks; the other order takes 3. It costs O(passes) times a pass of [`flexible`].

mod fixed;
mod flexible;
mod packing;
mod path_graph;
mod path_search;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::path_graph::PathGraphs;
use crate::exchange::demand::Demand;
use crate::exchange::{CollisionModel, Exchange, ExchangeError, Plan, Schedule, Timetable};

/// Plans any tasks on any network with exact distances, in every collision model but `circuit`.
///
/// The search is bounded by a count of steps and has a fixed seed, so the plan depends on the tasks
/// alone. It is good, not optimal: compare it with [`Exchange::clocks_bound`].
#[derive(Clone, Copy, Debug)]
pub struct Planned;

impl Planned {
    pub(super) fn plan(exchange: &Exchange) -> Result<Plan, ExchangeError> {
        Self.check(exchange)?;
        let mut demand = Demand::new(exchange)?;
        let bound = exchange.clocks_bound()?;
        let solution = match PathGraphs::build(&mut demand, bound) {
            None => fixed::plan(&mut demand)?,
            Some(graphs) => {
                let mut noise = ChaCha8Rng::seed_from_u64(0);
                let greedy = flexible::plan(&graphs, bound, &mut noise)?;
                let packed = (demand.is_one_node() && greedy.clocks > bound)
                    .then(|| packing::plan(&graphs, bound, &mut noise));
                packed
                    .transpose()?
                    .flatten()
                    .filter(|packed| packed.clocks < greedy.clocks)
                    .unwrap_or(greedy)
            }
        };
        Ok(demand.expand(&solution))
    }
}

impl Schedule for Planned {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        Self::plan(exchange).map(Timetable::Plan)
    }

    fn check(&self, exchange: &Exchange) -> Result<(), ExchangeError> {
        exchange.check_in_step()?;
        if exchange.model == CollisionModel::Circuit {
            return Err(ExchangeError::Unsupported(
                "a plan has no rounds, which the circuit model needs".to_owned(),
            ));
        }
        exchange
            .network
            .metric()?
            .check_destinations(exchange.tasks.iter().map(|task| task.k() as u64).sum())?;
        exchange.check_kept(exchange.messages())
    }

    fn uses_router(&self) -> bool {
        false
    }
}
