//! Scatter, gather and all-to-all are exchanges, so the planner of exchanges schedules them.
//!
//! A scatter among four ranks becomes three messages from the root, and each hop of their plan becomes a
//! transfer. That costs O(hops), on top of [`Optimized`].

use cubenet_routing::{Pair, check_word};
use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use crate::collective::steps::{Spans, Steps};
use crate::collective::{
    Collective, CollectiveError, Problem, Solution, Transfer, TransferList, Transfers,
};
use crate::exchange::{Exchange, Optimized, Schedule, Task, Timetable};

pub(super) fn solve(problem: &Problem, effort: f64) -> Result<Solution, CollectiveError> {
    let (goal, mut list) = (problem.goal, TransferList::over_single_links());
    // The exchange has tasks of its own for each task and part of the collective.
    let (mut tasks, mut owners) = (Vec::new(), Vec::new());
    for (task, ranks) in goal.tasks().iter().enumerate().filter(|(_, ranks)| ranks.len() > 1) {
        for part in 0..goal.parts() {
            let pairs = ranks[1..].iter().map(|&other| match goal.collective() {
                Collective::Scatter => (Pair { source: ranks[0], destination: other }, 1),
                _ => (Pair { source: other, destination: ranks[0] }, 1),
            });
            match goal.collective() {
                Collective::AllToAll => tasks.push(Task::among(ranks.clone())?),
                _ => tasks.extend(Task::each(pairs)),
            }
            owners.resize(tasks.len(), (task, part));
        }
    }
    if tasks.is_empty() {
        let steps = Some(Steps { count: 0, proved: 0, spans: Spans::EVEN });
        return Ok(Solution { steps, ..list.finish().into() });
    }
    let mut exchange = Exchange::new(problem.network, problem.router, &tasks)?;
    exchange.progress = problem.progress;
    let Timetable::Plan(plan) = Optimized::with_effort(effort).timetable(&exchange)? else {
        return Err(CollectiveError::Wrong("the planner gave no plan".to_owned()));
    };
    Transfers::check_size(plan.iter().map(|(_, word)| word.len() as u64).sum())?;

    let by_node = |ranks: &Vec<Node>| ranks.iter().copied().zip(0..).collect();
    let rank_of: Vec<FxHashMap<Node, u32>> = goal.tasks().iter().map(by_node).collect();
    for (flight, word) in plan.iter() {
        let (task, part) = owners[flight.task as usize];
        let (ranks, Pair { source, destination }) = (&rank_of[task], flight.pair);
        let chunk = match goal.collective() {
            Collective::Scatter => ranks[&destination],
            Collective::Gather => ranks[&source],
            _ => ranks[&destination] * ranks.len() as u32 + ranks[&source],
        };
        let path = check_word(problem.network, flight.pair, word)?;
        for (step, hop) in (flight.start as u32..).zip(path.windows(2)) {
            let mut transfer = Transfer::new(step, hop[0], hop[1]);
            (transfer.task, transfer.part) = (task as u32, part);
            list.push(transfer, &[], [chunk])?;
        }
    }
    let (transfers, proved) = (list.finish(), plan.proof().map_or(0, |proof| proof.clocks));
    let steps = Some(Steps { count: transfers.steps(), proved, spans: Spans::EVEN });
    Ok(Solution { steps, note: plan.note().map(str::to_owned), ..transfers.into() })
}
