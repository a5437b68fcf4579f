//! A collective as a problem for a [`Mapping`].

use std::collections::BTreeMap;

use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use super::{Algorithm, CollectiveError, Goal, Problem};
use crate::mapping::{Mapping, MappingProblem, RankBytes, slow_hops};

impl Problem<'_> {
    /// The goal with its ranks where the mapping puts them. An algorithm that chooses its own paths fits
    /// itself to any order, so it gives the mapping no traffic.
    pub fn mapped(
        &self,
        algorithm: &dyn Algorithm,
        mapping: &dyn Mapping,
    ) -> Result<Goal, CollectiveError> {
        let Self { network, router, goal, hardware, .. } = *self;
        let with = |tasks: Vec<Vec<Node>>| {
            Goal::new(network, goal.collective(), tasks, goal.parts())
                .map(|moved| moved.with_cut(goal.is_cut()))
        };
        let traffic = match mapping.needs_traffic() && algorithm.uses_router() {
            true => self.traffic(algorithm)?,
            false => vec![Vec::new(); goal.tasks().len()],
        };
        let hops = |from, to| slow_hops(network, router, &hardware, from, to);
        let seconds = |tasks: &[Vec<Node>]| {
            let goal = with(tasks.to_vec()).ok()?;
            let problem = Problem { goal: &goal, ..*self };
            Some(algorithm.solve(&problem).ok()?.seconds(&problem))
        };
        let problem = MappingProblem {
            groups: goal.tasks(),
            keeps_roots: goal.collective().has_root(),
            traffic: &traffic,
            hops: &hops,
            seconds: &seconds,
        };
        Ok(with(problem.solve(mapping)?)?)
    }

    /// For each task, what its ranks send each other under an algorithm.
    fn traffic(&self, algorithm: &dyn Algorithm) -> Result<Vec<Vec<RankBytes>>, CollectiveError> {
        let solution = algorithm.solve(self)?;
        let (own, transfers) = (solution.of(self), solution.transfers(self)?);
        let by_node = |ranks: &Vec<Node>| ranks.iter().copied().zip(0..).collect();
        let rank_of: Vec<FxHashMap<Node, u32>> = self.goal.tasks().iter().map(by_node).collect();
        let mut totals = vec![BTreeMap::<(u32, u32), f64>::new(); rank_of.len()];
        for (index, transfer) in transfers.iter().enumerate() {
            let rank = |node: Node| rank_of.get(transfer.task as usize)?.get(&node).copied();
            if let Some(ends) = rank(transfer.from).zip(rank(transfer.to)) {
                *totals[transfer.task as usize].entry(ends).or_default() +=
                    transfers.chunks(index).len() as f64 * own.part_bytes(transfer.task);
            }
        }
        let listed = |((from, to), bytes)| RankBytes { from, to, bytes };
        Ok(totals.into_iter().map(|totals| totals.into_iter().map(listed).collect()).collect())
    }
}
