//! What an algorithm is given, what it gives back, and how that is checked and measured.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use cubenet_routing::Router;
use cubenet_topology::Network;
use cubenet_verify::collective::replay;

use super::{CollectiveError, Goal, Transfers};
use crate::Progress;
use crate::timing::Hardware;

/// Decides who sends which chunk to whom, and when.
pub trait Algorithm: Send + Sync {
    /// A schedule that reaches the problem's goal. [`Problem::by_ranks`] makes one from ranks alone.
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError>;

    /// What [`solve`](Self::solve) would object to, as far as can be told at once.
    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        Ok(Transfers::check_size(problem.goal.least_moves())?)
    }

    /// Whether its paths come from the problem's router.
    fn uses_router(&self) -> bool {
        true
    }
}

/// A collective on a machine.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Problem<'a> {
    /// The network.
    pub network: &'a Network,
    /// The router, for algorithms that send from rank to rank.
    pub router: &'a dyn Router,
    /// What must be achieved.
    pub goal: &'a Goal,
    /// The speed of the links.
    pub hardware: Hardware,
    /// The size of a whole chunk.
    pub bytes: u64,
    /// Whether a synthesizer may plan for one node of a Cayley graph, and let all do the same.
    pub symmetry: bool,
    /// Told how far the timing has come.
    pub progress: Progress<'a>,
}

/// An algorithm's schedule. Make one from [`Transfers`].
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) form: Form,
    /// The steps that the schedule allows for a hop over an external link.
    pub(super) external_span: u16,
    /// A lower bound on the steps that was proved on the way.
    pub(super) proved: u64,
    pub(super) note: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Listed(Transfers),
    Symmetric(Arc<dyn Symmetric>),
}

/// A schedule over single links that is the same from every node, and so is kept for one.
pub(super) trait Symmetric: Debug + Send + Sync {
    fn steps(&self) -> u64;
    /// The hops of all nodes' chunks, over internal and over external links.
    fn hops(&self, problem: &Problem) -> [u64; 2];
    /// As [`Hardware::seconds`].
    fn seconds(&self, problem: &Problem) -> f64;
    fn expand(&self, problem: &Problem) -> Result<Transfers, CollectiveError>;
}

impl From<Transfers> for Solution {
    fn from(transfers: Transfers) -> Self {
        Self::new(Form::Listed(transfers))
    }
}

impl Solution {
    pub(super) fn new(form: Form) -> Self {
        Self { form, external_span: 1, proved: 0, note: None }
    }

    /// What a user should know of how it was made.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Every transfer. A schedule that is the same from every node is only now written out.
    pub fn transfers(&self, problem: &Problem) -> Result<Cow<'_, Transfers>, CollectiveError> {
        match &self.form {
            Form::Listed(transfers) => Ok(Cow::Borrowed(transfers)),
            Form::Symmetric(tree) => tree.expand(problem).map(Cow::Owned),
        }
    }

    /// The times that a chunk crosses an internal link, and an external one.
    pub(super) fn hops(&self, problem: &Problem) -> [u64; 2] {
        let transfers = match &self.form {
            Form::Symmetric(tree) => return tree.hops(problem),
            Form::Listed(transfers) => transfers,
        };
        let mut hops = [0; 2];
        for index in 0..transfers.iter().len() {
            for (from, to) in transfers.links(index) {
                hops[usize::from(problem.network.topology().is_external(from, to))] +=
                    transfers.chunks(index).len() as u64;
            }
        }
        hops
    }

    pub(super) fn seconds(&self, problem: &Problem) -> f64 {
        let Problem { network, hardware, progress, .. } = problem;
        match &self.form {
            Form::Listed(transfers) => {
                hardware.seconds(network, transfers, problem.part_bytes(), progress)
            }
            Form::Symmetric(tree) => tree.seconds(problem),
        }
    }
}

/// What a schedule costs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollectiveMeasures {
    /// The steps until the last transfer has arrived.
    pub steps: u64,
    /// No schedule over single links has fewer steps. `None` for a routed schedule, whose steps
    /// carry any amount.
    pub steps_bound: Option<u64>,
    /// The steps that a hop over an external link takes, in a schedule over single links.
    pub external_span: Option<u16>,
    /// The physical time.
    pub seconds: f64,
    /// The messages.
    pub transfers: u64,
    /// The bytes that cross links, counted once for each link.
    pub link_bytes: f64,
    /// Those of them that cross external links.
    pub external_bytes: f64,
}

impl<'a> Problem<'a> {
    /// `goal` must have been made for this network.
    pub fn new(
        network: &'a Network,
        router: &'a dyn Router,
        goal: &'a Goal,
        hardware: Hardware,
        bytes: u64,
    ) -> Self {
        Self { network, router, goal, hardware, bytes, symmetry: true, progress: &|_, _| {} }
    }

    /// The size of one part of a chunk, rounded up to a whole byte.
    pub fn part_bytes(&self) -> u64 {
        self.bytes.div_ceil(self.goal.parts().into())
    }

    /// Replays a schedule as data flow, and measures it if it reaches the goal.
    pub fn measure(&self, solution: &Solution) -> Result<CollectiveMeasures, CollectiveError> {
        let [internal, external] = solution.hops(self);
        let (steps, transfers, is_routed) = match &solution.form {
            Form::Symmetric(tree) => (tree.steps(), internal + external, false),
            Form::Listed(transfers) => {
                if let Some(finding) = replay(self.network, self.goal, transfers).first() {
                    return Err(CollectiveError::Wrong(finding.to_string()));
                }
                (transfers.steps(), transfers.iter().len() as u64, transfers.is_routed())
            }
        };
        let (span, bytes) =
            ((!is_routed).then_some(solution.external_span), self.part_bytes() as f64);
        Ok(CollectiveMeasures {
            steps,
            steps_bound: span.map(|span| self.steps_bound(span).max(solution.proved)),
            external_span: span,
            seconds: solution.seconds(self),
            transfers,
            link_bytes: (internal + external) as f64 * bytes,
            external_bytes: external as f64 * bytes,
        })
    }
}
