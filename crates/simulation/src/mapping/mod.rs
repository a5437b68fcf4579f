//! Mappings: which processor of a group gets which rank.

mod annealing;
mod costs;
mod fitted;
mod growth;
mod halving;
mod problem;
mod tour;

use cubenet_topology::Node;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

pub use self::fitted::{Fitted, Objective};
pub(crate) use self::problem::slow_hops;
pub use self::problem::{Mapping, MappingError, MappingProblem, RankBytes};

/// The order of the group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given;

impl Mapping for Given {
    fn map(&self, problem: &MappingProblem) -> Result<Vec<Vec<Node>>, MappingError> {
        Ok(problem.groups.to_vec())
    }
}

/// An order that is drawn from this seed.
#[derive(Clone, Copy, Debug)]
pub struct Shuffled(pub u64);

impl Mapping for Shuffled {
    fn map(&self, problem: &MappingProblem) -> Result<Vec<Vec<Node>>, MappingError> {
        let (mut groups, mut noise) = (problem.groups.to_vec(), ChaCha8Rng::seed_from_u64(self.0));
        let kept = usize::from(problem.keeps_roots);
        for free in groups.iter_mut().filter_map(|group| group.get_mut(kept..)) {
            free.shuffle(&mut noise);
        }
        Ok(groups)
    }
}

/// The processor of each rank. The ranks of several groups are counted on from one to the next.
#[derive(Clone, Debug)]
pub struct Listed(pub Vec<Node>);

impl Mapping for Listed {
    fn map(&self, problem: &MappingProblem) -> Result<Vec<Vec<Node>>, MappingError> {
        let (ranks, listed) = (problem.groups.iter().map(Vec::len).sum::<usize>(), self.0.len());
        if ranks != listed {
            return Err(MappingError(format!("it lists {listed} ranks, and there are {ranks}")));
        }
        let mut nodes = self.0.iter().copied();
        Ok(problem.groups.iter().map(|group| nodes.by_ref().take(group.len()).collect()).collect())
    }
}
