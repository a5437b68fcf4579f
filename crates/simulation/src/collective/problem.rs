//! What an algorithm is given, what it gives back, and how that is checked and measured.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use cubenet_routing::Router;
use cubenet_topology::{Network, Node};
use cubenet_verify::collective::replay;

use super::steps::{Spans, Steps};
use super::{Collective, CollectiveError, Goal, Transfer, Transfers};
use crate::Progress;
use crate::timing::{Hardware, rounded};

/// Decides who sends which chunk to whom, and when.
pub trait Algorithm: Send + Sync {
    /// A schedule that reaches the problem's goal. [`Problem::by_ranks`] makes one from ranks alone.
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError>;

    /// What [`solve`](Self::solve) would object to, as far as can be told at once.
    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        Ok(Transfers::check_size(problem.goal.least_moves())?)
    }

    /// About how large its schedule is for one task of k ranks in one part. It is for estimates of memory.
    fn extent(&self, collective: Collective, k: usize, _bytes: u64) -> Extent {
        let moves = collective.least_moves(k);
        Extent { transfers: moves, moves }
    }

    /// Whether its paths come from the problem's router.
    fn uses_router(&self) -> bool {
        true
    }
}

/// The size of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Its messages.
    pub transfers: u64,
    /// The chunks that they carry together.
    pub moves: u64,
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
    /// MPI's count: the size of a chunk or, if the goal [is cut](Goal::is_cut), of the whole vector.
    pub bytes: u64,
    /// Whether a synthesizer may choose other parts than the goal's.
    pub chooses_parts: bool,
    /// Whether a synthesizer may plan for one node of a Cayley graph, and let all do the same.
    pub symmetry: bool,
    /// Told how far the timing has come.
    pub progress: Progress<'a>,
}

/// An algorithm's schedule. Make one from [`Transfers`].
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) form: Form,
    /// The problem's goal with other parts or another cut, if the algorithm chose those.
    pub(super) goal: Option<Goal>,
    /// Of the schedule over single links that a synthesizer found for these parts.
    pub(super) steps: Option<Steps>,
    /// If it has been timed already.
    pub(super) seconds: Option<f64>,
    pub(super) chosen: Option<String>,
    pub(super) note: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Listed(Transfers),
    Symmetric(Arc<dyn Symmetric>),
}

/// A schedule between neighbours that is the same from every node, and so is kept for one.
pub(super) trait Symmetric: Debug + Send + Sync {
    /// What node 0 sends. All nodes keep in step, so these transfers take as long as the whole.
    fn own_transfers(&self) -> &Transfers;
    fn expand(&self, problem: &Problem) -> Result<Transfers, CollectiveError>;
}

impl From<Transfers> for Solution {
    fn from(transfers: Transfers) -> Self {
        Self::new(Form::Listed(transfers))
    }
}

impl Solution {
    pub(super) fn new(form: Form) -> Self {
        Self { form, goal: None, steps: None, seconds: None, chosen: None, note: None }
    }

    /// What a user should know of how it was made.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The name of the algorithm that made it, if that was chosen from several.
    pub fn chosen(&self) -> Option<&str> {
        self.chosen.as_deref()
    }

    /// The problem with the goal that these transfers reach, whose parts or cut the algorithm may have chosen.
    pub fn of<'a>(&'a self, problem: &Problem<'a>) -> Problem<'a> {
        Problem { goal: self.goal.as_ref().unwrap_or(problem.goal), ..*problem }
    }

    /// Every transfer. A schedule that is the same from every node is only now written out.
    pub fn transfers(&self, problem: &Problem) -> Result<Cow<'_, Transfers>, CollectiveError> {
        match &self.form {
            Form::Listed(transfers) => Ok(Cow::Borrowed(transfers)),
            Form::Symmetric(tree) => tree.expand(&self.of(problem)).map(Cow::Owned),
        }
    }

    /// The transfers that are kept, and how many each stands for.
    pub(super) fn kept(&self, problem: &Problem) -> (&Transfers, u64) {
        match &self.form {
            Form::Listed(transfers) => (transfers, 1),
            Form::Symmetric(tree) => (tree.own_transfers(), problem.network.nodes()),
        }
    }

    /// The sum of a weight for each time that a chunk crosses a link that is not `marked`, and one that is.
    pub(super) fn hops(
        &self,
        problem: &Problem,
        marked: impl Fn((Node, Node)) -> bool,
        weight: impl Fn(&Transfer) -> f64,
    ) -> [f64; 2] {
        let ((transfers, copies), mut hops) = (self.kept(problem), [0.0; 2]);
        for (index, transfer) in transfers.iter().enumerate() {
            for link in transfers.links(index) {
                hops[usize::from(marked(link))] +=
                    transfers.chunks(index).len() as f64 * weight(transfer);
            }
        }
        hops.map(|hops| rounded(hops * copies as f64))
    }

    pub(super) fn seconds(&self, problem: &Problem) -> f64 {
        let Problem { network, hardware, progress, goal, bytes, .. } = self.of(problem);
        let sizes = |task| goal.part_bytes(task, bytes);
        self.seconds
            .unwrap_or_else(|| hardware.seconds(network, self.kept(problem).0, &sizes, progress))
    }
}

/// What a schedule costs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollectiveMeasures {
    /// The steps until the last transfer has arrived. For a synthesized schedule they are those over single
    /// links, before its hops were joined.
    pub steps: u64,
    /// No schedule over single links has fewer steps. `None` for a routed schedule, whose steps
    /// carry any amount.
    pub steps_bound: Option<u64>,
    /// The steps that a hop over the slowest link takes, in a schedule over single links.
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
        let (symmetry, chooses_parts) = (true, false);
        Self {
            network,
            router,
            goal,
            hardware,
            bytes,
            chooses_parts,
            symmetry,
            progress: &|_, _| {},
        }
    }

    /// The size of one part of a chunk in a task.
    pub fn part_bytes(&self, task: u32) -> f64 {
        self.goal.part_bytes(task, self.bytes)
    }

    /// Replays a schedule as data flow, and fails unless it reaches the goal.
    pub(crate) fn check(&self, solution: &Solution) -> Result<(), CollectiveError> {
        let Form::Listed(transfers) = &solution.form else { return Ok(()) };
        let findings = replay(self.network, solution.of(self).goal, transfers);
        findings.first().map_or(Ok(()), |finding| Err(CollectiveError::Wrong(finding.to_string())))
    }

    /// Measures a schedule, if it reaches the goal.
    pub fn measure(&self, solution: &Solution) -> Result<CollectiveMeasures, CollectiveError> {
        self.check(solution)?;
        let (own, (transfers, copies)) = (solution.of(self), solution.kept(self));
        let as_given = Steps { count: transfers.steps(), proved: 0, spans: Spans::EVEN };
        let steps = solution.steps.or((!transfers.is_routed()).then_some(as_given));
        let is_external = |(from, to)| self.network.topology().is_external(from, to);
        let [internal, external] =
            solution.hops(self, is_external, |transfer| own.part_bytes(transfer.task));
        Ok(CollectiveMeasures {
            steps: steps.unwrap_or(as_given).count,
            steps_bound: steps.map(|steps| own.steps_bound(steps.spans).max(steps.proved)),
            external_span: steps.map(|steps| steps.spans.longest),
            seconds: solution.seconds(self),
            transfers: transfers.iter().len() as u64 * copies,
            link_bytes: internal + external,
            external_bytes: external,
        })
    }
}
