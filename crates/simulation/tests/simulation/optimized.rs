use std::collections::{BTreeMap, HashSet};

use cubenet_allocation::{LeastLoad, RandomGroups};
use cubenet_routing::{Pair, Shortest};
use cubenet_simulation::exchange::*;
use cubenet_topology::*;
use cubenet_verify::{self as verify, Certificate};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::collision_free::trace_of;
use crate::{groups, hhc, measure, seeded};

const MODELS: [CollisionModel; 3] =
    [CollisionModel::Link, CollisionModel::HalfDuplex, CollisionModel::Node];

/// The clocks of the plan and its proved bound, after the independent checker has passed both.
fn optimized(network: &Network, tasks: &[Task], model: CollisionModel, effort: f64) -> (u64, u64) {
    let router = Shortest::new(network).unwrap();
    let mut exchange = Exchange::new(network, &router, tasks).unwrap();
    exchange.model = model;
    let timetable = Optimized::with_effort(effort).timetable(&exchange).unwrap();
    let Timetable::Plan(plan) = &timetable else { panic!("it has rounds") };
    let (trace, proof) = (trace_of(&exchange, &timetable), plan.proof().unwrap());
    let (verdict, planned) = (verify::check(network, &trace, model), measure(&exchange, &Planned));
    assert_eq!((verdict.collisions, verdict.messages), (0, planned.messages));
    assert!(verdict.passes() || planned.undeliverable > 0, "{verdict:?}");
    assert!(proof.clocks <= verdict.clocks && verdict.clocks <= planned.clocks);
    let certificate = proof.certificate.as_ref().unwrap();
    assert_eq!(certificate.clocks_proved(network, &trace, model), Ok(proof.clocks));
    assert_eq!(exchange.prove().unwrap().clocks, proof.clocks);
    assert!(planned.undeliverable > 0 || proof.clocks >= exchange.clocks_bound().unwrap());
    (verdict.clocks, proof.clocks)
}

/// A connected graph of 3 to 6 nodes, and a few messages on it.
fn tiny() -> impl Strategy<Value = (Network, Vec<Pair>)> {
    let pairs = |count| vec((0..60u32, 0..60u32), count);
    (3..7u32, vec(0..60u32, 6), pairs(0..4), pairs(1..7)).prop_map(
        |(nodes, parents, more, sent)| {
            let mut lists = vec![Vec::new(); nodes as usize];
            let tree = (1..nodes).map(|node| (node, parents[node as usize] % node));
            for (a, b) in tree.chain(more.iter().map(|(a, b)| (a % nodes, b % nodes))) {
                if a != b && !lists[a as usize].contains(&b) {
                    lists[a as usize].push(b);
                    lists[b as usize].push(a);
                }
            }
            let node = |number: u32| Node((number % nodes).into());
            let pair = |&(a, b): &(u32, u32)| Pair {
                source: node(a),
                destination: node(a + 1 + b % (nodes - 1)),
            };
            (Network::new(Tabulated::from_lists(&lists).unwrap()), sent.iter().map(pair).collect())
        },
    )
}

fn resource(model: CollisionModel, from: Node, to: Node) -> (Node, Node) {
    match model {
        CollisionModel::HalfDuplex => (from.min(to), from.max(to)),
        CollisionModel::Node => (to, to),
        _ => (from, to),
    }
}

/// Tries every walk of every message, with waiting anywhere.
struct Exhaustive<'a> {
    network: &'a Network,
    model: CollisionModel,
    clocks: u64,
    claims: HashSet<(u64, (Node, Node))>,
}

impl Exhaustive<'_> {
    fn delivers(&mut self, pairs: &[Pair]) -> bool {
        pairs.first().is_none_or(|first| self.goes_on(pairs, first.source, 0))
    }

    fn goes_on(&mut self, pairs: &[Pair], at: Node, clock: u64) -> bool {
        let left = self.network.metric().unwrap().distance(at, pairs[0].destination).unwrap();
        if clock + u64::from(left) > self.clocks {
            return false;
        }
        if left == 0 {
            return self.delivers(&pairs[1..]);
        }
        let moves = self.network.neighbors(at).any(|(_, next)| {
            let claim = (clock, resource(self.model, at, next));
            self.claims.insert(claim)
                && self.goes_on(pairs, next, clock + 1) & self.claims.remove(&claim)
        });
        moves || self.goes_on(pairs, at, clock + 1)
    }
}

/// The bound of a certificate as it is defined, with tables of all pairs.
fn plain_bound(
    network: &Network,
    pairs: &[Pair],
    model: CollisionModel,
    weights: &BTreeMap<(Node, Node), u64>,
) -> u64 {
    let hops = |from, to| u64::from(network.metric().unwrap().distance(from, to).unwrap());
    let lightest = |pair: &Pair| {
        let mut least = vec![u64::MAX / 2; network.nodes() as usize];
        least[pair.source.index()] = 0;
        for ((from, to), weight) in weights.iter().cycle().take(weights.len() * least.len()) {
            least[to.index()] = least[to.index()].min(least[from.index()] + weight);
        }
        least[pair.destination.index()]
    };
    let paying = || pairs.iter().filter(|pair| lightest(pair) > 0);
    let mut resources = BTreeMap::new();
    for (&(from, to), &weight) in weights.iter().filter(|(_, weight)| **weight > 0) {
        let a = paying().map(|pair| hops(pair.source, from)).min().unwrap_or(0);
        let b = paying().map(|pair| hops(to, pair.destination)).min().unwrap_or(0);
        let all = resources.entry(resource(model, from, to)).or_insert((weight, a, b));
        *all = (weight.max(all.0), a.min(all.1), b.min(all.2));
    }
    let room = |clocks: u64| {
        resources.values().map(|(w, a, b)| w * clocks.saturating_sub(a + b)).sum::<u64>()
    };
    let longest = pairs.iter().map(|pair| hops(pair.source, pair.destination)).max().unwrap();
    (longest..).find(|&clocks| room(clocks) >= pairs.iter().map(lightest).sum()).unwrap()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn exhaustive_search_never_beats_the_proof((network, pairs) in tiny(), model in 0..3usize) {
        let (model, tasks) = (MODELS[model], Task::each(pairs.iter().map(|&pair| (pair, 1))));
        let (clocks, proved) = optimized(&network, &tasks, model, 0.1);
        let fits = |clocks| Exhaustive { network: &network, model, clocks, claims: HashSet::new() }.delivers(&pairs);
        prop_assert!(fits(clocks) && !fits(proved - 1));
    }

    #[test]
    fn any_certificate_proves_what_its_definition_says(
        (network, pairs) in tiny(),
        model in 0..3usize,
        drawn in vec(0..8u64, 36),
    ) {
        let links = (0..network.nodes()).map(Node).flat_map(|from| network.neighbors(from).map(move |(_, to)| (from, to)));
        let weights: BTreeMap<_, _> = links.zip(drawn.iter().map(|weight| weight.saturating_sub(3))).collect();
        let (mut certificate, mut trace) = (Certificate::default(), verify::Trace::default());
        weights.iter().for_each(|(&link, &weight)| certificate.insert(&network, link, weight).unwrap());
        for pair in &pairs {
            trace.push(0, 0, 0, pair.source, pair.destination, 0, &[pair.source]).unwrap();
        }
        let expected = plain_bound(&network, &pairs, MODELS[model], &weights);
        prop_assert_eq!(certificate.clocks_proved(&network, &trace, MODELS[model]), Ok(expected));
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn plans_and_proofs_hold_with_faults_in_every_model(
        dead in vec(0..64u64, 0..8),
        (k, count, seed) in (2..10u64, 1..4usize, any::<u64>()),
        model in 0..3usize,
    ) {
        let network = hhc(2).with_faults(&dead.into_iter().map(Node).collect::<Vec<_>>(), &[]).unwrap();
        optimized(&network, &groups(&network, RandomGroups::new(seed), k, count), MODELS[model], 0.02);
    }
}

#[test]
fn whole_networks_are_planned_optimally() {
    let dual_cube = |m| Network::new(DualCube::new(m).unwrap());
    // The optima of the dual-cubes are those of a linear program.
    for (network, optimum) in [(dual_cube(2), 40), (dual_cube(3), 176), (hhc(2), 128)] {
        let tasks = [Task::among((0..network.nodes()).map(Node).collect()).unwrap()];
        assert_eq!(optimized(&network, &tasks, CollisionModel::Link, 1.0), (optimum, optimum));
    }
}

#[test]
fn least_load_beats_the_fixed_groupings_alone_and_on_a_full_machine() {
    let network = hhc(3);
    let clocks = |count| {
        let tasks = groups(&network, LeastLoad::new(&network).unwrap(), 16, count);
        assert_eq!(tasks.len(), count);
        optimized(&network, &tasks, CollisionModel::Link, 0.1).0
    };
    // An independent model proves 12 for a block alone, and knows no plan below 64 for 128 blocks.
    assert!(clocks(1) <= 12);
    assert!(clocks(128) <= 36);
}
