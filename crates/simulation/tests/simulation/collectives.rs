//! Collectives against their closed forms, their bounds, and a replay with every term written out.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_routing::{ECube, Shortest};
use cubenet_simulation::collective::*;
use cubenet_simulation::timing::{Hardware, LinkSpeed};
use cubenet_topology::{DualCube, FatTree, Grid, Hhc, Hypercube, Network, Node};
use cubenet_verify::collective::{FlowFault, replay};
use proptest::prelude::*;

use crate::{hhc, seeded};

const TEXTBOOK: [Textbook; 11] = [
    Textbook::TwoWayRing,
    Textbook::Scattered,
    Textbook::ScatterRing,
    Textbook::ScatterDoubling,
    Textbook::ReduceScatterGather,
    Textbook::Ring,
    Textbook::RecursiveDoubling,
    Textbook::Binomial,
    Textbook::Bruck,
    Textbook::Pairwise,
    Textbook::DimensionExchange,
];

fn cube(n: u32) -> Network {
    Network::new(Hypercube::new(n).unwrap())
}

fn first(k: u64) -> Vec<Vec<Node>> {
    vec![(0..k).map(Node).collect()]
}

/// A chunk takes 1 s on an internal link, and `slower` on an external one.
fn hardware(slower: f64) -> Hardware {
    Hardware::new(
        LinkSpeed::new(60.0, 0.0).unwrap(),
        LinkSpeed::new(60.0 / slower, 0.0).unwrap(),
        0.0,
    )
    .unwrap()
}

fn solve(
    network: &Network,
    goal: &Goal,
    algorithm: &dyn Algorithm,
    slower: f64,
    symmetry: bool,
) -> (CollectiveMeasures, Transfers) {
    let router = Shortest::new(network).unwrap();
    let mut problem = Problem::new(network, &router, goal, hardware(slower), 60);
    problem.symmetry = symmetry;
    let solution = algorithm.solve(&problem).unwrap();
    let measures = problem.measure(&solution).unwrap();
    assert!(problem.seconds_bound() <= measures.seconds, "{goal:?}: {measures:?}");
    (measures, solution.transfers(&problem).unwrap().into_owned())
}

fn whole(network: &Network, collective: Collective, slower: f64) -> CollectiveMeasures {
    let goal = Goal::new(network, collective, first(network.processors()), 1).unwrap();
    let router = Shortest::new(network).unwrap();
    let problem = Problem::new(network, &router, &goal, hardware(slower), 60);
    problem.measure(&Synthesized::default().solve(&problem).unwrap()).unwrap()
}

/// Whether each rank ends with exactly the right terms. It is written from the definitions alone.
fn plainly_reaches(goal: &Goal, transfers: &Transfers) -> bool {
    let (mut held, mut due) = (BTreeMap::new(), Vec::new());
    for (task, ranks) in (0u32..).zip(goal.tasks()) {
        let k = ranks.len();
        let is_cut = (0..transfers.iter().len())
            .any(|at| transfers.chunks(at).iter().any(|it| it.chunk > 0));
        let vector = if is_cut { k } else { 1 };
        for (part, a, b) in (0..goal.parts())
            .flat_map(|part| (0..k * k).map(move |pair| (part, pair / k, pair % k)))
        {
            // Rank a's data for the chunk must reach rank b.
            let chunks = match goal.collective() {
                Collective::Broadcast if a == 0 => 0..vector,
                Collective::Reduce if b == 0 => 0..vector,
                Collective::Scatter if a == 0 => b..b + 1,
                Collective::Gather if b == 0 => a..a + 1,
                Collective::AllGather => a..a + 1,
                Collective::ReduceScatter => b..b + 1,
                Collective::AllReduce => 0..k,
                Collective::AllToAll => b * k + a..b * k + a + 1,
                _ => 0..0,
            };
            for chunk in chunks {
                held.insert((task, chunk as u32, part, ranks[a]), vec![a]);
                due.push(((task, chunk as u32, part, ranks[b]), a));
            }
        }
    }
    let mut on_the_way: Vec<(u64, _, Action, Vec<usize>)> = Vec::new();
    for step in 0..=transfers.steps() {
        for (_, place, action, terms) in on_the_way.extract_if(.., |sent| sent.0 == step) {
            let own: &mut Vec<usize> = held.entry(place).or_default();
            own.retain(|_| action == Action::Add);
            own.extend(terms);
            own.sort_unstable();
        }
        for (index, sent) in
            transfers.iter().enumerate().filter(|(_, sent)| u64::from(sent.step) == step)
        {
            for carried in transfers.chunks(index) {
                let Some(terms) = held.get(&(sent.task, carried.chunk, sent.part, sent.from))
                else {
                    return false;
                };
                on_the_way.push((
                    sent.due(),
                    (sent.task, carried.chunk, sent.part, sent.to),
                    sent.action,
                    terms.clone(),
                ));
            }
        }
    }
    let mut wanted: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    due.into_iter().for_each(|(place, term)| wanted.entry(place).or_default().push(term));
    wanted.iter().all(|(place, terms)| held.get(place) == Some(terms))
}

#[test]
fn the_closed_forms_hold_on_a_hypercube() {
    let (a, t) = (3.0, 0.25);
    for n in 1..=6 {
        let (network, n, p) = (cube(n), f64::from(n), f64::from(1 << n));
        let router = ECube::new(&network).unwrap();
        for (collective, algorithm, seconds) in [
            (Collective::Broadcast, Textbook::Binomial, n * (a + t)),
            (Collective::AllGather, Textbook::RecursiveDoubling, n * a + (p - 1.0) * t),
            (Collective::AllToAll, Textbook::DimensionExchange, n * (a + t * p / 2.0)),
            (Collective::AllToAll, Textbook::Pairwise, a * n * p / 2.0 + (p - 1.0) * t),
            (Collective::AllReduce, Textbook::RecursiveDoubling, 2.0 * (n * a + (p - 1.0) * t / p)),
            (Collective::Broadcast, Textbook::ScatterDoubling, 2.0 * (n * a + (p - 1.0) * t / p)),
            (Collective::Reduce, Textbook::ReduceScatterGather, 2.0 * (n * a + (p - 1.0) * t / p)),
        ] {
            let goal = Goal::new(&network, collective, first(network.nodes()), 1).unwrap();
            let problem = Problem::new(
                &network,
                &router,
                &goal,
                Hardware::uniform(LinkSpeed::new(400.0, a).unwrap()),
                100,
            );
            let measures = problem.measure(&algorithm.solve(&problem).unwrap()).unwrap();
            assert_eq!(measures.seconds, seconds, "{collective} by {algorithm:?} on the {n}-cube");
        }
    }
}

#[test]
fn every_algorithm_reaches_the_goal_for_each_k() {
    let (network, synthesized) = (hhc(2), Synthesized::with_effort(0.0));
    for k in 1..=33u64 {
        let ranks = vec![(0..k).map(|rank| Node(rank * 5 % 64)).collect::<Vec<_>>()];
        for &(_, collective) in Collective::ALL {
            let goal = Goal::new(&network, collective, ranks.clone(), 1).unwrap();
            let takes = |algorithm: &&Textbook| {
                algorithm.collectives().contains(&collective)
                    && (k.is_power_of_two()
                        || (**algorithm, collective)
                            != (Textbook::DimensionExchange, Collective::AllToAll))
            };
            let textbook =
                TEXTBOOK.iter().filter(takes).map(|algorithm| algorithm as &dyn Algorithm);
            for algorithm in textbook.chain([&synthesized as &dyn Algorithm, &Mpich]) {
                let (measures, transfers) = solve(&network, &goal, algorithm, 1.0, true);
                assert!(k > 12 || plainly_reaches(&goal, &transfers), "{collective} of {k}");
                assert!(measures.steps_bound.is_none_or(|bound| bound <= measures.steps));
            }
        }
    }
}

#[test]
fn a_pipelined_chain_takes_a_step_for_each_rank_and_part() {
    let network = Network::new(Grid::mesh(&[8]).unwrap());
    let goal = Goal::new(&network, Collective::Broadcast, first(8), 6).unwrap();
    for algorithm in [&Textbook::Ring as &dyn Algorithm, &Synthesized::default()] {
        let (measures, _) = solve(&network, &goal, algorithm, 1.0, true);
        assert_eq!((measures.steps, measures.seconds), (12, 2.0));
    }
}

#[test]
fn all_gather_meets_its_bound_on_the_cubes() {
    let dual = |m| Network::new(DualCube::new(m).unwrap());
    for (network, bound, most) in [
        (hhc(2), 21, 21),
        (dual(3), 32, 32),
        (dual(5), 342, 342),
        (cube(10), 103, 103),
        (hhc(3), 512, 514),
        (Network::new(Hhc::with_address_bits(5).unwrap()), 16, 18),
    ] {
        for collective in [Collective::AllGather, Collective::ReduceScatter] {
            let measures = whole(&network, collective, 1.0);
            assert_eq!(measures.steps_bound, Some(bound));
            assert!(
                (bound..=most).contains(&measures.steps),
                "{} steps, and the bound is {bound}",
                measures.steps
            );
        }
        assert!(whole(&network, Collective::AllReduce, 1.0).steps <= 2 * most);
    }
}

#[test]
fn a_translated_tree_measures_as_its_transfers_do() {
    for (network, slower, parts) in [
        (hhc(2), 1.0, 1),
        (hhc(2), 2.5, 1),
        (hhc(2), 0.5, 2),
        (Network::new(Grid::torus(&[5, 5]).unwrap()), 1.0, 3),
    ] {
        for collective in [Collective::AllGather, Collective::ReduceScatter, Collective::AllReduce]
        {
            let ranks = vec![(0..network.nodes()).rev().map(Node).collect()];
            let goal = Goal::new(&network, collective, ranks, parts).unwrap();
            let (short, transfers) = solve(&network, &goal, &Synthesized::default(), slower, true);
            let router = Shortest::new(&network).unwrap();
            let problem = Problem::new(&network, &router, &goal, hardware(slower), 60);
            let long = problem.measure(&transfers.into()).unwrap();
            let figures = |m: &CollectiveMeasures| {
                (m.steps, m.seconds, m.transfers, m.link_bytes, m.external_bytes)
            };
            assert_eq!(figures(&short), figures(&long));
        }
    }
}

#[test]
fn slower_external_links_carry_less() {
    let network = hhc(2);
    for (collective, k, symmetry) in [
        (Collective::AllGather, 64, true),
        (Collective::AllGather, 64, false),
        (Collective::AllReduce, 16, true),
    ] {
        let goal = Goal::new(&network, collective, first(k), 1).unwrap();
        let (even, blind) = solve(&network, &goal, &Synthesized::default(), 1.0, symmetry);
        let (slow, _) = solve(&network, &goal, &Synthesized::default(), 8.0, symmetry);
        assert!(slow.external_bytes < even.external_bytes, "{collective}: {slow:?} {even:?}");
        assert!(
            slow.seconds
                < hardware(8.0).seconds(
                    &network,
                    &blind,
                    &|task| goal.part_bytes(task, 60),
                    &|_, _| {}
                )
        );
    }
    // A cluster is two external links from the root's on average, and both schedules keep to that.
    let (even, slow) =
        (whole(&network, Collective::Scatter, 1.0), whole(&network, Collective::Scatter, 8.0));
    assert_eq!((even.external_bytes, slow.external_bytes), (128.0 * 60.0, 128.0 * 60.0));
    assert!(slow.seconds < 8.0 * even.seconds);
    // Each chunk must enter each of the 15 other clusters.
    assert_eq!(whole(&network, Collective::AllGather, 8.0).external_bytes, 64.0 * 15.0 * 60.0);
}

#[test]
fn ranks_that_faults_part_are_refused() {
    let network = cube(2).with_faults(&[Node(1), Node(2)], &[]).unwrap();
    let goal = Goal::new(&network, Collective::Broadcast, vec![vec![Node(0), Node(3)]], 1).unwrap();
    let router = Shortest::new(&network).unwrap();
    for algorithm in [&Textbook::Binomial as &dyn Algorithm, &Synthesized::default()] {
        let refusal =
            algorithm.solve(&Problem::new(&network, &router, &goal, hardware(1.0), 1)).unwrap_err();
        assert_eq!(refusal, CollectiveError::Unreachable(Node(0), Node(3)));
    }
}

fn any_goal() -> impl Strategy<Value = (Network, Goal)> {
    let networks = vec![
        hhc(2),
        hhc(2).with_faults(&[Node(63)], &[(Node(0), Node(1))]).unwrap(),
        Network::new(Hhc::with_address_bits(5).unwrap()),
        Network::new(FatTree::new(4, 2).unwrap()),
        Network::new(Grid::mesh(&[4, 4]).unwrap()),
    ];
    let tasks = prop::collection::vec(prop::collection::btree_set(0..16u64, 1..8), 1..4);
    (prop::sample::select(networks), prop::sample::select(Collective::ALL), tasks, 1..3u16)
        .prop_map(|(network, (_, collective), tasks, parts)| {
            let tasks = tasks
                .into_iter()
                .map(|ranks: BTreeSet<u64>| ranks.into_iter().rev().map(Node).collect())
                .collect();
            let goal = Goal::new(&network, collective, tasks, parts).unwrap();
            (network, goal)
        })
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_synthesized_schedule_is_right_and_never_below_its_bound((network, goal) in any_goal(), slower in 1..6u8) {
        let (measures, transfers) = solve(&network, &goal, &Synthesized::with_effort(0.02), slower.into(), true);
        prop_assert!(plainly_reaches(&goal, &transfers));
        prop_assert!(measures.steps_bound.unwrap() <= measures.steps);
    }

    #[test]
    fn the_replay_judges_a_damaged_schedule_as_the_plain_form_does((network, goal) in any_goal(), victim in any::<prop::sample::Index>(), damage in 0..4) {
        let (_, sound) = solve(&network, &goal, &Synthesized::with_effort(0.0), 1.0, true);
        let mut list = TransferList::routed();
        for (index, &(mut transfer)) in sound.iter().enumerate() {
            let chunks = sound.chunks(index).iter().copied();
            let via = Vec::from_iter(sound.links(index).skip(1).map(|link| link.0));
            if index == victim.index(sound.iter().len()) {
                match damage {
                    0 => continue,
                    1 => transfer.step = transfer.step.saturating_sub(1),
                    2 => transfer.action = if transfer.action == Action::Add { Action::Copy } else { Action::Add },
                    _ => list.push(transfer, &via, chunks.clone()).unwrap(),
                }
            }
            list.push(transfer, &via, chunks).unwrap();
        }
        let damaged = list.finish();
        let findings = replay(&network, &goal, &damaged);
        if findings.iter().all(|finding| finding.fault != FlowFault::Race) {
            prop_assert_eq!(findings.is_empty(), plainly_reaches(&goal, &damaged), "{:?}", findings);
        }
    }
}
