//! MPICH's choice of an algorithm, by the size of the data and the number of ranks.
//!
//! The thresholds are those of its file maint/tuning/coll/mpir/generic.json, for ranks on separate nodes,
//! separate buffers to send and to receive, and a built-in sum of 8-byte numbers.

use super::textbook::{check_each, solve_each};
use super::{Algorithm, Collective, CollectiveError, Extent, Problem, Solution, Textbook};

const NUMBER_BYTES: u64 = 8;

/// Runs the [`Textbook`] algorithm that MPICH would.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mpich;

impl Mpich {
    /// The choice for k ranks. `bytes` is MPI's count.
    pub fn choose(collective: Collective, k: usize, bytes: u64) -> Textbook {
        let (total, is_power) = (bytes.saturating_mul(k as u64), k.is_power_of_two());
        // Recursive halving needs a number for each rank that takes part.
        let can_halve = bytes / NUMBER_BYTES >= 1 << k.ilog2();
        match collective {
            Collective::Broadcast if k < 8 || bytes <= 12_288 => Textbook::Binomial,
            Collective::Broadcast if is_power && bytes <= 524_288 => Textbook::ScatterDoubling,
            Collective::Broadcast => Textbook::ScatterRing,
            Collective::Reduce if bytes > 2_048 && can_halve => Textbook::ReduceScatterGather,
            Collective::AllReduce if bytes > 8 && can_halve => Textbook::RecursiveDoubling,
            Collective::AllReduce => Textbook::DimensionExchange,
            Collective::AllGather if is_power && total < 524_288 => Textbook::RecursiveDoubling,
            Collective::AllGather if !is_power && total < 81_920 => Textbook::Bruck,
            Collective::AllGather => Textbook::Ring,
            Collective::ReduceScatter if total < 524_288 => Textbook::RecursiveDoubling,
            Collective::AllToAll if k >= 8 && bytes <= 256 => Textbook::Bruck,
            Collective::AllToAll if bytes <= 32_768 => Textbook::Scattered,
            Collective::ReduceScatter | Collective::AllToAll => Textbook::Pairwise,
            _ => Textbook::Binomial,
        }
    }
}

impl Algorithm for Mpich {
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        let choose = |k| Self::choose(problem.goal.collective(), k, problem.bytes);
        let mut names =
            Vec::from_iter(problem.goal.tasks().iter().map(|ranks| choose(ranks.len()).name()));
        names.sort_unstable();
        names.dedup();
        Ok(Solution { chosen: Some(names.join("+")), ..solve_each(problem, choose)? })
    }

    fn extent(&self, collective: Collective, k: usize, bytes: u64) -> Extent {
        Self::choose(collective, k, bytes).extent(collective, k, bytes)
    }

    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        check_each(problem, |k| Self::choose(problem.goal.collective(), k, problem.bytes))
    }
}
