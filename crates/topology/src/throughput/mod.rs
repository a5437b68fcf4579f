//! The throughput of a network: the *maximum concurrent flow* of all-to-all traffic (Shahrokhi and Matula, 1990).
//!
//! Every processor sends evenly to all others, and a message may be split over any paths. The answer is a rate that
//! some routing reaches, and a bound that none can pass. The bound comes from *weights* on the links, by duality: the
//! messages together must pass at least the sum of their lightest paths, and the links offer only the sum of capacity
//! times weight.
//!
//! The first routing splits evenly over the lightest paths, which is optimal in most symmetric networks. On a ring of
//! four it puts 2 of the 12 messages on each directed link, so a node can send at 3/2. Under weights of 1 the distances
//! sum to 16 and the links offer 8, so no routing does better. Where a gap is left, [`paths`] closes it pass by pass.
//! A pass costs one of Dijkstra's searches for each processor that symmetry does not give, and the hops of all pairs.

mod classes;
mod paths;

use self::classes::Classes;
use self::paths::Paths;
use crate::{Network, Node, Progress, TopologyError};

/// The most directed links, and the most that the searches of one pass may visit.
const MAX_LINKS: u64 = 1 << 24;
const MAX_PASS: u64 = 1 << 27;
const MAX_PASSES: u64 = 1000;
/// The search ends at the wide gap between rate and bound. While it has done little work, it aims at the narrow one.
const GAPS: [f64; 2] = [0.01, 0.001];
const LITTLE_WORK: u64 = 1 << 23;

/// A rate that all processors can keep up at once, in units of capacity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Throughput {
    /// Some routing reaches it.
    pub rate: f64,
    /// No routing passes it.
    pub bound: f64,
    /// The weights that prove the bound, by directed link.
    weights: Vec<f64>,
}

/// What a link can carry in each direction, and how hard to search.
#[derive(Clone, Copy)]
pub struct Capacities<'a> {
    /// Of the link between two neighbours.
    pub of: &'a dyn Fn(Node, Node) -> f64,
    /// The links that all passes together may visit.
    pub work: u64,
}

/// What is known of the least possible *top*, which is the highest load over capacity.
struct Bounds {
    reached: f64,
    proved: f64,
    /// By class.
    weights: Vec<f64>,
}

impl Bounds {
    /// Takes the bound of some weights, if it is better. `distances` is their sum over the pairs that are routed.
    fn prove(&mut self, classes: &Classes, weights: &[f64], distances: f64) {
        let offered: f64 = weights.iter().zip(&classes.capacities).map(|(a, b)| a * b).sum();
        if distances / offered > self.proved {
            (self.proved, self.weights) = (distances / offered, weights.to_vec());
        }
    }

    /// Tries the weights with which only the links near the top keep theirs.
    fn sharpen(&mut self, classes: &Classes, weights: &[f64], usage: &[f64], nearness: f64) {
        let (least, floor) = (nearness * highest(usage), 1e-9 * highest(weights));
        let sharp = weights
            .iter()
            .zip(usage)
            .map(|(&weight, &usage)| if usage < least { floor } else { weight });
        let sharp = Vec::from_iter(sharp);
        self.prove(classes, &sharp, classes.distances(&sharp));
    }
}

impl Throughput {
    /// About half a minute's [work](Capacities::work).
    pub const FULL_WORK: u64 = 1 << 31;

    /// Fails if the network is too large. `None` unless two processors work and all that do are connected.
    pub fn of(
        network: &Network,
        capacities: Capacities,
        progress: Progress,
    ) -> Result<Option<Self>, TopologyError> {
        let links = 2 * network.topology().links();
        TopologyError::check_size("a flow", links.max(network.nodes()), MAX_LINKS)?;
        if network.living_processors() < 2 || links == 0 {
            return Ok(None);
        }
        let classes = Classes::new(network, capacities.of);
        let searching = links * classes.destinations.len() as u64;
        let limit = MAX_PASS.min(capacities.work);
        TopologyError::check_size("a flow without symmetry", searching, limit)?;

        let weights = classes.first_weights();
        let Some(even) = classes.split_evenly(&weights) else { return Ok(None) };
        let mut bounds = Bounds { reached: highest(&even.usage), proved: 0.0, weights: Vec::new() };
        bounds.prove(&classes, &weights, even.distances);
        let is_close = |bounds: &Bounds, work: u64| {
            bounds.reached <= bounds.proved * (1.0 + GAPS[usize::from(work < LITTLE_WORK)])
        };
        if !is_close(&bounds, 0) {
            bounds.sharpen(&classes, &weights, &even.usage, 0.999);
        }
        let work = searching + 4 * even.hops;
        let passes =
            if even.hops <= Paths::MAX_HOPS { (capacities.work / work).min(MAX_PASSES) } else { 0 };
        let mut paths = Paths::new(&classes, weights, bounds.reached);
        for pass in 1..=passes {
            if is_close(&bounds, pass * work) {
                break;
            }
            paths.pass(pass);
            bounds.reached = bounds.reached.min(highest(paths.usage()));
            // A proof costs nearly as much as a pass.
            match pass % 4 {
                0 => bounds.sharpen(&classes, paths.weights(), paths.usage(), 0.97),
                2 => bounds.sharpen(&classes, paths.weights(), paths.usage(), 0.0),
                _ => {}
            }
            progress(pass, passes);
        }
        let others = network.living_processors() as f64 - 1.0;
        let [rate, bound] = [bounds.reached, bounds.proved].map(|top| rounded(others / top));
        Ok(Some(Self { rate, bound: bound.max(rate), weights: classes.by_link(&bounds.weights) }))
    }

    /// The weight of each link of the same network, lower address first. The bound is the number of other processors,
    /// times the sum of capacity times weight, over the sum of the lightest paths between all pairs of processors.
    pub fn weights<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = (Node, Node, f64)> {
        let from = |node: Node| network.neighbors(node).map(move |(_, next)| (node, next));
        let (links, heaviest) =
            ((0..network.nodes()).map(Node).flat_map(from), highest(&self.weights));
        let weighed = links.zip(&self.weights).filter(|((a, b), _)| a < b);
        weighed.map(move |((a, b), weight)| (a, b, weight / heaviest))
    }
}

fn highest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

/// To eight digits, which is as far as the least weights leave a bound exact.
fn rounded(value: f64) -> f64 {
    format!("{value:.7e}").parse().unwrap_or(value)
}
