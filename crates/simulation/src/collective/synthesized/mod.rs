//! Schedules that fit the network: in a step, each directed link carries at most one chunk.
//!
//! Most collectives *spread* each chunk from one rank to others, or do that backward and add. On a
//! whole Cayley graph one [`TranslatedTree`] serves every rank. Elsewhere [`trees`] chooses the relays
//! and the slow links, and [`pulling`] the steps. A chunk with one destination goes to the planner.

mod hops;
mod matching;
mod planned;
mod pulling;
mod region;
mod spread;
mod translated;
mod trees;

use std::sync::Arc;

use self::hops::Hop;
use self::translated::TranslatedTree;
use super::problem::Form;
use super::{Algorithm, Collective, CollectiveError, Problem, Solution, Transfers};

/// Past this ratio of a slow hop to a fast one, the schedule would hardly change.
const MAX_SPAN: f64 = 256.0;

/// Makes a schedule for any collective, tasks and network. Any node may keep, copy and add chunks.
#[derive(Clone, Copy, Debug)]
pub struct Synthesized {
    effort: f64,
}

impl Synthesized {
    /// `effort` multiplies the work of the search. It counts no seconds, so schedules repeat.
    pub fn with_effort(effort: f64) -> Self {
        Self { effort }
    }

    /// The schedule in which a hop over an external link takes `span` steps.
    fn with_span(
        &self,
        problem: &Problem,
        span: u16,
        most_slow_hops: u64,
    ) -> Result<Solution, CollectiveError> {
        let has_one_destination = matches!(
            problem.goal.collective(),
            Collective::Scatter | Collective::Gather | Collective::AllToAll
        );
        if has_one_destination && span == 1 {
            return planned::solve(problem, self.effort);
        }
        let search = Search { problem, span, most_slow_hops, effort: self.effort };
        let form = if TranslatedTree::fits(problem) {
            Form::Symmetric(Arc::new(TranslatedTree::grow(&search)?))
        } else {
            Form::Listed(spread::solve(&search)?)
        };
        Ok(Solution { external_span: span, ..Solution::new(form) })
    }
}

impl Default for Synthesized {
    fn default() -> Self {
        Self::with_effort(1.0)
    }
}

impl Algorithm for Synthesized {
    /// Where external links are slower, it tries the whole numbers of steps that are nearest to a hop
    /// over one, and a single step too, and keeps the schedule that takes the fewest seconds.
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        self.check(problem)?;
        check_reach(problem)?;
        let mut best = self.with_span(problem, 1, 0)?;
        let spans = slow_spans(problem);
        if spans.is_empty() {
            return Ok(best);
        }
        let (mut least, [_, external_hops]) = (best.seconds(problem), best.hops(problem));
        for span in spans {
            match self.with_span(problem, span, external_hops) {
                Err(error @ (CollectiveError::Unsupported(_) | CollectiveError::TooLarge(_))) => {
                    best.note = Some(format!(
                        "the schedule does not avoid the slower links, because {error}"
                    ));
                }
                solution => {
                    let solution = solution?;
                    let seconds = solution.seconds(problem);
                    if seconds <= least {
                        (best, least) = (solution, seconds);
                    }
                }
            }
        }
        Ok(best)
    }

    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        let copies = if TranslatedTree::fits(problem) { problem.network.nodes() } else { 1 };
        Ok(Transfers::check_size(problem.goal.least_moves() / copies)?)
    }

    fn uses_router(&self) -> bool {
        false
    }
}

fn check_reach(problem: &Problem) -> Result<(), CollectiveError> {
    let metric = problem.network.faults().and_then(|_| problem.network.metric().ok());
    let Some(metric) = metric else { return Ok(()) };
    for ranks in problem.goal.tasks() {
        if let Some(&rank) = ranks.iter().find(|&&rank| metric.distance(rank, ranks[0]).is_none()) {
            return Err(CollectiveError::Unreachable(ranks[0], rank));
        }
    }
    Ok(())
}

/// The whole numbers above 1 that are next to the ratio of an external hop to an internal one.
fn slow_spans(problem: &Problem) -> Vec<u16> {
    if !problem.network.has_external_links() {
        return Vec::new();
    }
    let hop = |is_external| problem.hardware.hop_seconds(is_external, problem.part_bytes());
    let ratio = (hop(true) / hop(false)).min(MAX_SPAN);
    ((ratio + 1e-9).floor().max(2.0) as u16..=(ratio - 1e-9).ceil() as u16).collect()
}

/// Repeats a randomised method, as often as its size allows.
struct Search<'a> {
    problem: &'a Problem<'a>,
    span: u16,
    /// The external hops of the schedule that does not know them to be slow.
    most_slow_hops: u64,
    effort: f64,
}

impl Search<'_> {
    /// The spread with the fewest steps among those that keep to `most_slow_hops`, where each hop stands
    /// for `copies`. It makes at least `least` attempts, of about `work` small things each, unless one
    /// meets the `bound`.
    fn best_of(
        &self,
        least: u64,
        work: u64,
        (bound, copies): (u64, u64),
        attempt: impl Fn(u64) -> Vec<Hop>,
    ) -> Vec<Hop> {
        let attempts = (self.effort * (2e7 / work as f64).min(200.0)) as u64;
        let judged = |number: u64| {
            let spread = attempt(number);
            let slow = hops::of_collective(self.problem.goal.collective(), &spread)
                .filter(|(hop, _)| hop.span > 1);
            (
                (
                    slow.count() as u64 * copies > self.most_slow_hops,
                    u64::from(hops::steps(&spread)),
                ),
                spread,
            )
        };
        let mut best = judged(0);
        for number in 1..attempts.max(least) {
            if best.0 <= (false, bound) {
                break;
            }
            best = std::cmp::min_by_key(best, judged(number), |attempt| attempt.0);
        }
        best.1
    }

    /// The lower bound on the steps of one spread.
    fn bound(&self) -> Result<u64, CollectiveError> {
        let Problem { network, goal, .. } = *self.problem;
        if goal.collective() != Collective::AllReduce {
            return Ok(self.problem.steps_bound(self.span));
        }
        let goal =
            super::Goal::new(network, Collective::AllGather, goal.tasks().to_vec(), goal.parts())?;
        Ok(Problem { goal: &goal, ..*self.problem }.steps_bound(self.span))
    }
}
