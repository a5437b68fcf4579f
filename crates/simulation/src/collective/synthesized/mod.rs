//! Schedules that fit the network: in a step, each directed link carries at most one chunk.
//!
//! Most collectives *spread* each chunk from one rank to others, or do that backward and add. On a
//! whole Cayley graph one [`TranslatedTree`] serves every rank. Elsewhere [`trees`] chooses the relays
//! and the slow links, and [`pulling`] the steps. A chunk with one destination goes to the planner.
//! For its time in seconds, the hops of such a schedule are then [`joined`], and its [`parts`] chosen.
//!
//! The methods are ours, and are heuristics: compare their steps with their bound. Each of those
//! modules gives its cost and an example.

mod hops;
mod joined;
mod matching;
mod parts;
mod planned;
mod pulling;
mod region;
mod spread;
mod translated;
mod trees;

use std::sync::Arc;

use cubenet_routing::Balanced;

use self::hops::Hop;
use self::joined::{Joined, Pace};
use self::translated::TranslatedTree;
use super::problem::Form;
use super::steps::{Spans, Steps};
use super::{Action, Algorithm, Collective, CollectiveError, Problem, Sends, Solution, Transfers};

/// Fewer steps are tried only if latencies take at least this share of the time.
const LATENCY_SHARE: f64 = 0.02;
/// The most moves of a schedule whose parts were chosen, and of one from the slower planner of exchanges.
const MAX_CHOSEN_MOVES: u64 = 1 << 16;
const MAX_CHOSEN_PLANNED: u64 = 1 << 9;
/// The share of the effort that each number of parts gets.
const PROBE_EFFORT: f64 = 0.25;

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

    /// The schedule over single links in which each hop takes its span.
    fn with_spans(
        &self,
        problem: &Problem,
        spans: Spans,
        most_slow_hops: u64,
    ) -> Result<Solution, CollectiveError> {
        if has_one_destination(problem) && spans.longest == 1 {
            return planned::solve(problem, self.effort);
        }
        let search = Search { problem, spans, most_slow_hops, effort: self.effort };
        let solution = Solution::new(if TranslatedTree::fits(problem) {
            Form::Symmetric(Arc::new(TranslatedTree::grow(&search)?))
        } else {
            Form::Listed(spread::solve(&search)?)
        });
        let count = solution.kept(problem).0.steps();
        Ok(Solution { steps: Some(Steps { count, proved: 0, spans }), ..solution })
    }

    /// The fastest schedule with the goal's parts. Where some links are slower, it tries the whole
    /// numbers of steps that are nearest to a hop over them, and a single step too.
    fn with_goals_parts(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        let blind = self.with_spans(problem, Spans::EVEN, 0)?;
        let slow_hops = |spans: Spans| {
            (spans, blind.hops(problem, |link| spans.of(problem, link) > 1, |_| 1.0)[1])
        };
        let uneven = Vec::from_iter(Spans::uneven(problem).into_iter().map(slow_hops));
        let mut best = fastest_pace(problem, blind)?;
        for (spans, slow_hops) in uneven {
            match self.with_spans(problem, spans, slow_hops as u64) {
                Err(error @ (CollectiveError::Unsupported(_) | CollectiveError::TooLarge(_))) => {
                    best.note = Some(format!(
                        "the schedule does not avoid the slower links, because {error}"
                    ));
                }
                solution => best = faster(fastest_pace(problem, solution?)?, best),
            }
        }
        Ok(best)
    }
}

fn has_one_destination(problem: &Problem) -> bool {
    matches!(
        problem.goal.collective(),
        Collective::Scatter | Collective::Gather | Collective::AllToAll
    )
}

fn timed(problem: &Problem, solution: Solution) -> Solution {
    Solution { seconds: Some(solution.seconds(problem)), ..solution }
}

/// Of two timed schedules, the first unless the other is faster.
fn faster(first: Solution, other: Solution) -> Solution {
    if other.seconds < first.seconds { other } else { first }
}

/// Joins the hops of a schedule over single links, and times it at each pace that may be the fastest.
fn fastest_pace(problem: &Problem, stepped: Solution) -> Result<Solution, CollectiveError> {
    let (steps, note) = (stepped.steps, stepped.note.clone());
    let with =
        |form: Form| timed(problem, Solution { steps, note: note.clone(), ..Solution::new(form) });
    let latencies = steps.map_or(0, |steps| steps.count) as f64
        * problem.hardware.hop_seconds(problem.hardware.fastest(problem.network), 0.0);
    let is_latency_bound = |solution: &Solution| Some(latencies / LATENCY_SHARE) > solution.seconds;
    let Form::Listed(hops) = &stepped.form else {
        let stepped = timed(problem, stepped);
        if !is_latency_bound(&stepped) {
            return Ok(stepped);
        }
        let tree =
            TranslatedTree::by_depth(problem, steps.map_or(Spans::EVEN, |steps| steps.spans))?;
        return Ok(faster(stepped, with(Form::Symmetric(Arc::new(tree)))));
    };
    let joined = Joined::new(problem.goal, hops);
    let at = |pace: Pace| Ok::<_, CollectiveError>(with(Form::Listed(joined.transfers(pace)?)));
    if has_one_destination(problem) {
        return at(Pace::Depth);
    }
    let best = match joined.has_relays() {
        true => faster(at(Pace::Planned)?, at(Pace::Earliest)?),
        false => timed(problem, stepped),
    };
    Ok(if is_latency_bound(&best) { faster(best, at(Pace::Depth)?) } else { best })
}

/// Behind switches, each processor's one link is the tightest cut. It is kept full by sending each chunk
/// straight to every rank that needs it, with no wait at a switch. `None` where that cannot pay.
fn direct(problem: &Problem) -> Result<Option<Solution>, CollectiveError> {
    let (network, collective) = (problem.network, problem.goal.collective());
    let spreads_all = matches!(
        collective,
        Collective::AllGather | Collective::ReduceScatter | Collective::AllReduce
    );
    let pays = spreads_all
        && network.processors() < network.nodes()
        && problem.goal.least_moves() <= MAX_CHOSEN_MOVES;
    let Some(router) = pays.then(|| Balanced::new(network).ok()).flatten() else { return Ok(None) };
    let solution = Problem { router: &router, ..*problem }.by_ranks(|k| {
        let mut spread = Sends::default();
        for (from, offset) in (0..k).flat_map(|from| (1..k).map(move |offset| (from, offset))) {
            spread.send(0, (from, (from + offset) % k), Action::Copy, [from])?;
        }
        match collective {
            Collective::AllGather => Ok(spread),
            Collective::ReduceScatter => Ok(spread.reversed(Action::Add)),
            _ => spread.clone().reversed(Action::Add).then(&spread),
        }
    })?;
    Ok(Some(timed(problem, solution)))
}

impl Default for Synthesized {
    fn default() -> Self {
        Self::with_effort(1.0)
    }
}

impl Algorithm for Synthesized {
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        self.check(problem)?;
        check_reach(problem)?;
        let mut best = self.with_goals_parts(problem)?;
        // `steps` always counts the schedule of single links, which is what `steps_bound` bounds.
        let direct = direct(problem)?.map(|direct| Solution { steps: best.steps, ..direct });
        if problem.chooses_parts {
            let limit =
                if has_one_destination(problem) { MAX_CHOSEN_PLANNED } else { MAX_CHOSEN_MOVES };
            let most = limit / kept_moves(problem).max(1);
            best = parts::fastest(problem, best, most, |parts| {
                let goal = problem.goal.clone().with_parts(parts);
                let quick = Self::with_effort(self.effort * PROBE_EFFORT);
                let solution = quick.with_goals_parts(&Problem { goal: &goal, ..*problem })?;
                Ok(Solution { goal: Some(goal), ..solution })
            })?;
        }
        Ok(direct.into_iter().fold(best, faster))
    }

    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        Ok(Transfers::check_size(kept_moves(problem))?)
    }

    fn uses_router(&self) -> bool {
        false
    }
}

/// The least moves of a schedule, as far as symmetry does not give them.
fn kept_moves(problem: &Problem) -> u64 {
    problem.goal.least_moves()
        / if TranslatedTree::fits(problem) { problem.network.nodes() } else { 1 }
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

/// Repeats a randomised method, as often as its size allows.
struct Search<'a> {
    problem: &'a Problem<'a>,
    spans: Spans,
    /// The slow hops of the schedule that does not know them to be slow.
    most_slow_hops: u64,
    effort: f64,
}

impl Search<'_> {
    /// The spread with the fewest steps among those that keep to `most_slow_hops`, where each hop stands
    /// for `copies`. It makes at least `least` attempts unless one meets the `bound`, and more if `work`,
    /// the cost of an attempt, is small.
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
            return Ok(self.problem.steps_bound(self.spans));
        }
        let goal =
            super::Goal::new(network, Collective::AllGather, goal.tasks().to_vec(), goal.parts())?;
        Ok(Problem { goal: &goal, ..*self.problem }.steps_bound(self.spans))
    }
}
