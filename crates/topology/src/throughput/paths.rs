//! Moves the flow of each pair from its heavier paths to its lightest: gradient projection (Bertsekas and Gallager,
//! 1987), under the exponential method of multipliers (Tseng and Bertsekas, 1993).
//!
//! A link's weight grows exponentially with its load. Between passes it also grows while the link stays near the top,
//! and fades otherwise. So the weights settle at those of the best bound without having to become ever steeper.
//! If a pair has all its flow on a path of weight 3 and finds one of weight 1, it moves flow until the two weigh the same.

use rayon::prelude::*;

use super::classes::{Classes, Tree};
use super::highest;
use crate::bits::mix;

/// The most searches that run at once, under the same weights.
const BATCH: usize = 32;
/// A link at the top weighs e^steepness times as much as an idle one. It rises from the first pass to this limit.
const STEEPNESS: [f64; 2] = [10.0, 40.0];
/// Between two passes, the weight of an idle link falls by e to this power.
const FADING: f64 = 7.0;
/// The least weight of a link at the top, so that one which has faded can soon be dear again.
const FLOOR: f64 = 1e-3;

/// The paths of the pairs with one destination, end to end.
#[derive(Clone, Default)]
struct Bundle {
    paths: Vec<Path>,
    classes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Path {
    source: u32,
    hops: u32,
    flow: f64,
}

/// By class.
struct Links {
    weights: Vec<f64>,
    usage: Vec<f64>,
    /// The usage of a unit of flow.
    thinness: Vec<f64>,
    /// A weight grows e times with this much more usage.
    scale: f64,
    /// How much more often one path has the class than another. It is zero between two moves.
    excess: Vec<f64>,
}

pub(super) struct Paths<'a> {
    classes: &'a Classes,
    bundles: Vec<Bundle>,
    links: Links,
}

impl<'a> Paths<'a> {
    /// The most hops of all pairs that are routed, which take some hundred megabytes.
    pub(super) const MAX_HOPS: u64 = 1 << 25;

    /// No pair has a path yet. `top` is that of some routing.
    pub(super) fn new(classes: &'a Classes, weights: Vec<f64>, top: f64) -> Self {
        let (zeros, thinness) =
            (vec![0.0; weights.len()], classes.capacities.iter().map(|it| 1.0 / it).collect());
        let links = Links {
            weights,
            usage: zeros.clone(),
            thinness,
            scale: top / STEEPNESS[0],
            excess: zeros,
        };
        Self { classes, bundles: vec![Bundle::default(); classes.destinations.len()], links }
    }

    pub(super) fn weights(&self) -> &[f64] {
        &self.links.weights
    }

    pub(super) fn usage(&self) -> &[f64] {
        &self.links.usage
    }

    /// Lets every pair move flow once. Passes count from 1.
    pub(super) fn pass(&mut self, number: u64) {
        let (classes, mut turns) = (self.classes, Vec::from_iter(0..self.bundles.len()));
        turns.sort_by_key(|&turn| mix(number << 32 | turn as u64));
        for batch in turns.chunks((turns.len() / BATCH).clamp(1, BATCH)) {
            let search =
                |&turn: &usize| classes.search(classes.destinations[turn], &self.links.weights);
            let trees: Vec<Tree> = batch.par_iter().map(search).collect();
            for (&turn, tree) in batch.iter().zip(trees) {
                let destination = classes.destinations[turn];
                self.bundles[turn] = self.links.renewed(
                    &self.bundles[turn],
                    classes.sources(destination),
                    destination,
                    &tree,
                );
            }
        }
        self.links.settle(number);
    }
}

impl Links {
    /// The pairs of one destination after each has moved flow, with its path in the tree as one more choice.
    fn renewed(&mut self, old: &Bundle, sources: &[u32], destination: u32, tree: &Tree) -> Bundle {
        let mut new = Bundle {
            paths: Vec::with_capacity(old.paths.len()),
            classes: Vec::with_capacity(old.classes.len()),
        };
        let (mut paths, mut rest, mut found) =
            (old.paths.iter().peekable(), &old.classes[..], Vec::new());
        for &source in sources.iter().filter(|&&source| source != destination) {
            found.clear();
            let mut at = source;
            while at != destination {
                found.push(tree.onward[at as usize].1);
                at = tree.onward[at as usize].0;
            }
            let (mut flow, mut is_new) = (0.0, true);
            while let Some(&path) = paths.next_if(|path| path.source == source) {
                let own = rest.split_off(..path.hops as usize).unwrap_or_default();
                is_new = false;
                let moved =
                    if own == found { path.flow } else { self.shift(own, &found, path.flow) };
                flow += moved;
                if moved < path.flow {
                    new.paths.push(Path { flow: path.flow - moved, ..path });
                    new.classes.extend(own);
                }
            }
            if is_new {
                flow = 1.0;
                self.load(&found, flow);
            }
            if flow > 0.0 {
                new.paths.push(Path { source, hops: found.len() as u32, flow });
                new.classes.extend(&found);
            }
        }
        new
    }

    /// Moves up to `most` from one path to another by a Newton step, and tells how much.
    fn shift(&mut self, from: &[u32], to: &[u32], most: f64) -> f64 {
        let weigh =
            |path: &[u32]| path.iter().map(|&class| self.weights[class as usize]).sum::<f64>();
        let saving = weigh(from) - weigh(to);
        if saving <= 0.0 {
            return 0.0;
        }
        let both = || {
            to.iter()
                .map(|&it| (it as usize, 1.0))
                .chain(from.iter().map(|&it| (it as usize, -1.0)))
        };
        both().for_each(|(class, sign)| self.excess[class] += sign);
        let (mut curvature, mut steepest) = (0.0, 0.0f64);
        for (class, sign) in both() {
            let growth = self.excess[class] * self.thinness[class] / self.scale;
            curvature += sign * growth * self.weights[class];
            steepest = steepest.max(growth.abs());
        }
        // The step is cut short where an exponential would outrun it.
        let moved = (saving / curvature).abs().min(1.5 / steepest).min(most);
        for (class, _) in both() {
            let more = std::mem::take(&mut self.excess[class]) * moved * self.thinness[class];
            self.usage[class] += more;
            self.weights[class] *= exp(more / self.scale);
        }
        moved
    }

    fn load(&mut self, path: &[u32], flow: f64) {
        for class in path.iter().map(|&class| class as usize) {
            let more = flow * self.thinness[class];
            self.usage[class] += more;
            self.weights[class] =
                (self.weights[class] * exp((more / self.scale).min(1.5))).min(1e100);
        }
    }

    /// Between two passes.
    fn settle(&mut self, passes: u64) {
        let top = highest(&self.usage);
        self.scale = top / (STEEPNESS[0] + passes as f64 / 2.0).min(STEEPNESS[1]);
        for (weight, usage) in self.weights.iter_mut().zip(&self.usage) {
            *weight *= exp(FADING * (usage / top - 1.0));
        }
        let prices = Vec::from_iter(
            self.weights.iter().zip(&self.thinness).map(|(weight, thinness)| weight / thinness),
        );
        let heaviest = highest(&prices);
        for ((weight, usage), thinness) in
            self.weights.iter_mut().zip(&self.usage).zip(&self.thinness)
        {
            *weight = (*weight / heaviest)
                .max(thinness * FLOOR * exp(((usage - top) / self.scale).max(-12.0)));
        }
    }
}

/// Close to e^x. Unlike the library's, it gives the same bits on every platform, and e^-x is its inverse.
#[inline]
fn exp(x: f64) -> f64 {
    let half = (x / 32.0).clamp(-0.9, 0.9);
    (0..4).fold((1.0 + half) / (1.0 - half), |power, _| power * power)
}
