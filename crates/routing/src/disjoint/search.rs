//! Disjoint paths whose longest is short. The method is ours.
//!
//! 1. The least length of a path from each start to each goal is known from the distances between their free
//!    neighbours. A bottleneck assignment on those lengths is a lower bound on the longest path.
//! 2. With that bound as a *budget*, the pairs of such an assignment are routed one after another by the
//!    [`Guide`], each round the nodes of the earlier ones. Other attempts take other assignments and orders,
//!    and begin at the other end.
//! 3. If they all fail, an exhaustive search of bounded work may still find paths, or prove that the budget is too
//!    small. Only then is the budget raised.
//!
//! On the 3-cube from 0 to 3, the neighbours 1 and 2 are paths by themselves, and the start 4 is 2 hops from the
//! goal 7. So the longest path has 4 hops. An attempt costs O(paths × hops × ports) distances.

use cubenet_topology::Node;
use cubenet_topology::bits::mix;
use rustc_hash::FxHashSet;

use super::core::Core;
use super::guide::{Attempt, Guide};
use crate::RouteError;

const ATTEMPTS: u64 = 60;
/// The nodes that one path of an attempt may enter, for each hop of the budget.
const VISITS: usize = 12;
/// How far past the bound the budget goes, unless longer paths are known.
const MAX_SLACK: u32 = 24;
/// The steps of an exhaustive search, and the largest network on which it is tried unasked.
const EXHAUSTIVE_STEPS: u64 = 1 << 14;
const MAX_EXHAUSTED: u64 = 1 << 12;
/// It recurses once for each hop of all paths.
const MAX_DEPTH: usize = 2000;
const FAR: u32 = u32::MAX / 4;

pub(super) type Paths = Vec<Vec<Node>>;

/// What is known of one budget.
pub(super) enum Answer {
    Found(Paths),
    Impossible,
    Unknown,
}

pub(super) struct Search<'a> {
    core: &'a Core<'a>,
    guide: Guide<'a>,
    /// By start and goal, the fewest hops that a path between them can have.
    lengths: Vec<Vec<u32>>,
    /// The steps that an exhaustive search may take.
    pub(super) effort: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(core: &'a Core<'a>) -> Result<Self, RouteError> {
        let (network, guide) = (core.network, Guide::new(core.network)?);
        let exits = |&end: &Node| {
            Vec::from_iter(
                network.neighbors(end).map(|it| it.1).filter(|it| !core.closed.contains(it)),
            )
        };
        let entrances = Vec::from_iter(core.goals.iter().map(exits));
        let row = |(at, start): (usize, &Node)| {
            let exits = exits(start);
            let length = |(other, (&goal, entrances)): (usize, (&Node, &Vec<Node>))| {
                if core.is_pairwise && other != at {
                    return FAR;
                }
                let (least, mut length) = (guide.distance(*start, goal), FAR);
                if network.port_to(*start, goal).is_some() {
                    return 1;
                }
                for (&a, &b) in exits.iter().flat_map(|a| entrances.iter().map(move |b| (a, b))) {
                    length = length.min(2 + guide.distance(a, b));
                    if length <= least {
                        break;
                    }
                }
                length.min(FAR)
            };
            core.goals.iter().zip(&entrances).enumerate().map(length).collect()
        };
        let effort = if network.nodes() <= MAX_EXHAUSTED { EXHAUSTIVE_STEPS } else { 0 };
        Ok(Self { core, guide, lengths: core.starts.iter().enumerate().map(row).collect(), effort })
    }

    /// As many pairs of a start and a goal as are needed, each within the budget. This is Kuhn's matching.
    fn assignment(&self, budget: u32, key: u64) -> Option<Vec<(usize, usize)>> {
        let mut owners = vec![None; self.core.goals.len()];
        let mut starts = Vec::from_iter(0..self.lengths.len());
        starts.sort_by_key(|&start| mix(key ^ start as u64));
        let mut matched = 0;
        for start in starts {
            if matched < self.core.needed {
                let mut seen = vec![false; owners.len()];
                matched += usize::from(self.assign(start, budget, key, &mut owners, &mut seen));
            }
        }
        let pairs = owners.into_iter().enumerate().filter_map(|(goal, start)| Some((start?, goal)));
        (matched == self.core.needed).then(|| pairs.collect())
    }

    fn assign(
        &self,
        start: usize,
        budget: u32,
        key: u64,
        owners: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        let first = mix(mix(key) ^ start as u64) as usize % owners.len().max(1);
        for goal in (first..owners.len()).chain(0..first) {
            if self.lengths[start][goal] <= budget
                && !std::mem::replace(&mut seen[goal], true)
                && owners[goal].is_none_or(|other| self.assign(other, budget, key, owners, seen))
            {
                owners[goal] = Some(start);
                return true;
            }
        }
        false
    }

    /// No paths have a shorter longest one. It is [`FAR`] if there can be none.
    pub(super) fn bound(&self) -> u32 {
        let mut lengths = Vec::from_iter(self.lengths.iter().flatten().copied().chain([0, FAR]));
        lengths.sort_unstable();
        lengths[lengths
            .partition_point(|&budget| budget < FAR && self.assignment(budget, 0).is_none())]
    }

    /// The best paths that it finds, which are shorter than `below`, and a lower bound on the longest.
    pub(super) fn shortest(&self, below: Option<u32>) -> (Option<Paths>, u32) {
        let mut bound = self.bound();
        let budgets = bound..below.unwrap_or(bound + MAX_SLACK).min(FAR);
        for budget in budgets {
            match self.within(budget) {
                Answer::Found(paths) => return (Some(paths), bound),
                Answer::Impossible => bound = budget + 1,
                Answer::Unknown => {}
            }
        }
        (None, bound)
    }

    pub(super) fn within(&self, budget: u32) -> Answer {
        if self.assignment(budget, 0).is_none() {
            return Answer::Impossible;
        }
        if let Some(paths) = (0..ATTEMPTS).find_map(|key| self.attempt(budget, mix(key))) {
            return Answer::Found(paths);
        }
        let steps = if budget as usize * self.core.needed <= MAX_DEPTH { self.effort } else { 0 };
        let mut all = Exhaustive {
            search: self,
            budget,
            steps,
            used: FxHashSet::default(),
            paths: Vec::new(),
        };
        match all.begin_path(0) {
            true => Answer::Found(all.paths),
            false if all.steps > 0 => Answer::Impossible,
            false => Answer::Unknown,
        }
    }

    fn attempt(&self, budget: u32, key: u64) -> Option<Paths> {
        let mut pairs = self.assignment(budget, key)?;
        // A pair with little room to spare goes first.
        pairs.sort_by_key(|&(start, goal)| {
            u64::from(budget - self.lengths[start][goal]) + mix(key ^ goal as u64) % 4
        });
        let (mut used, mut paths) = (self.core.closed.clone(), Vec::new());
        for (start, goal) in pairs {
            let (key, mut ends) =
                (mix(key ^ start as u64), [self.core.starts[start], self.core.goals[goal]]);
            let attempt = Attempt {
                is_barred: &|node| used.contains(&node),
                visits: VISITS * budget as usize,
                key,
            };
            ends.rotate_left(key as usize % 2);
            let [a, b] = ends;
            let mut path = self
                .guide
                .path(a, b, budget, &attempt)
                .or_else(|| self.guide.path(b, a, budget, &attempt))?;
            if path[0] != self.core.starts[start] {
                path.reverse();
            }
            used.extend(&path);
            paths.push(path);
        }
        Some(paths)
    }
}

/// Tries every path of each start in turn.
struct Exhaustive<'a> {
    search: &'a Search<'a>,
    budget: u32,
    /// The steps that are left. A failure proves nothing once there are none.
    steps: u64,
    used: FxHashSet<Node>,
    paths: Paths,
}

impl Exhaustive<'_> {
    /// Finds the remaining paths, from starts no earlier than `first`.
    fn begin_path(&mut self, first: usize) -> bool {
        let core = self.search.core;
        let missing = core.needed - self.paths.len();
        missing == 0
            || (first..=core.starts.len() - missing).any(|start| {
                (0..core.goals.len()).any(|goal| {
                    let fits = self.search.lengths[start][goal] <= self.budget;
                    if !fits || self.used.contains(&core.goals[goal]) {
                        return false;
                    }
                    self.paths.push(Vec::new());
                    let is_found = self.enter(core.starts[start], core.goals[goal], start);
                    self.paths.truncate(self.paths.len() - usize::from(!is_found));
                    is_found
                })
            })
    }

    /// Extends the last path to `node`, and then in every way.
    fn enter(&mut self, node: Node, goal: Node, start: usize) -> bool {
        let (Search { core, guide, .. }, last) = (self.search, self.paths.len() - 1);
        if self.steps == 0 {
            return false;
        }
        self.steps -= 1;
        self.used.insert(node);
        self.paths[last].push(node);
        let hops = self.paths[last].len() as u32;
        let is_found = match node == goal {
            true => self.begin_path(start + 1),
            false => core.network.neighbors(node).any(|(_, next)| {
                let is_free =
                    next == goal || !core.closed.contains(&next) && !self.used.contains(&next);
                is_free
                    && hops + guide.distance(next, goal) <= self.budget
                    && self.enter(next, goal, start)
            }),
        };
        if !is_found {
            self.used.remove(&node);
            self.paths[last].pop();
        }
        is_found
    }
}
