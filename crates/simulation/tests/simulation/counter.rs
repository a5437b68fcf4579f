use std::collections::BTreeMap;

use cubenet_allocation::{Aligned, Allocator, Machine, RandomGroups};
use cubenet_routing::*;
use cubenet_simulation::exchange::*;
use cubenet_topology::*;
use proptest::prelude::*;

use crate::{dsp, gcs, hhc, measure, seeded};

#[derive(Clone, Debug)]
struct Case {
    network: usize,
    router: usize,
    grouping: usize,
    sizes: Vec<u32>,
    fill: bool,
    cross: bool,
    shift: bool,
    model: usize,
    stagger: u32,
}

fn cases() -> impl Strategy<Value = Case> {
    let stagger = prop_oneof![3 => Just(0), 1 => 1..4u32];
    let flags = any::<[bool; 3]>();
    (
        0..7usize,
        0..6usize,
        0..3usize,
        prop::collection::vec(0..6u32, 1..4),
        flags,
        0..4usize,
        stagger,
    )
        .prop_map(
            |(network, router, grouping, sizes, [fill, cross, shift], model, stagger)| Case {
                network,
                router,
                grouping,
                sizes,
                fill,
                cross,
                shift,
                model,
                stagger: if model == 3 { 0 } else { stagger },
            },
        )
}

impl Case {
    fn network(&self) -> Network {
        match self.network {
            0 | 1 => hhc(2),
            2 => Network::new(Hhc::with_address_bits(7).unwrap()),
            3 => Network::new(DualCube::new(2).unwrap()),
            4 => Network::new(Hypercube::new(5).unwrap()),
            5 => hhc(5),
            _ => {
                hhc(2).with_faults(&[Node(63)], &[(Node(0), Node(4)), (Node(9), Node(11))]).unwrap()
            }
        }
    }

    fn router(&self, network: &Network) -> Box<dyn Router> {
        let directions =
            [Direction::BySource, Direction::Forward, Direction::Backward, Direction::Best];
        match (directions.get(self.router), Shortest::new(network)) {
            (None, Ok(shortest)) if self.router == 4 => Box::new(shortest),
            (_, Ok(shortest)) if network.layout().hhc().is_none() => Box::new(shortest),
            (Some(&direction), _) => Box::new(Dsp::new(network, direction).unwrap()),
            (None, _) => Box::new(GrayOrder::new(network).unwrap()),
        }
    }

    fn tasks(&self, network: &Network) -> Vec<Task> {
        let allocator: Box<dyn Allocator> = match (self.grouping, Aligned::gcs(network)) {
            (0, Ok(gcs)) => Box::new(gcs),
            (1, _) => Box::new(RandomGroups::new(self.router as u64)),
            _ => Box::new(Aligned::block(network)),
        };
        let mut machine = Machine::new(network, allocator);
        let sizes = if self.fill {
            vec![self.sizes[0]; (128 >> self.sizes[0]).min(16)]
        } else {
            self.sizes.clone()
        };
        let groups = sizes.iter().filter_map(|d| machine.allocate(1 << d).unwrap());
        let task = |group: cubenet_allocation::Group| {
            let offset = group
                .next_generator()
                .filter(|&next| self.cross && next < network.nodes())
                .unwrap_or(0);
            Task::new(group.nodes().collect(), group.nodes().map(|node| node ^ offset).collect())
                .unwrap()
        };
        groups.map(task).collect()
    }

    fn check(&self, check: impl FnOnce(Exchange, &dyn Schedule)) {
        let network = self.network();
        let (router, tasks) = (self.router(&network), self.tasks(&network));
        let mut exchange = Exchange::new(&network, &*router, &tasks).unwrap();
        (exchange.model, exchange.stagger) = (CollisionModel::ALL[self.model], self.stagger);
        check(exchange, if self.shift { &Shift } else { &Xor });
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_tuned_counter_equals_the_plain_one(case in cases()) {
        case.check(|mut exchange, schedule| {
            let Timetable::Rounds(rounds) = schedule.timetable(&exchange).unwrap() else { panic!("not rounds") };
            let plain = plain::count(&exchange, &*rounds, None).unwrap();
            let alone = |task| plain::count(&exchange, &*rounds, Some(task as u64)).unwrap().collisions;
            let own: u64 = (0..exchange.tasks().len()).map(alone).sum();
            let found = measure(&exchange, schedule);
            assert_eq!(
                [found.messages, found.hops, found.collisions, found.clocks, found.collisions_between_tasks],
                [plain.messages, plain.hops, plain.collisions, plain.clocks, plain.collisions - own]
            );
            assert_eq!(found.clocks_queued, Some(plain::clocks_queued(&exchange, &*rounds).unwrap()));
            assert_eq!(found.by_resource(), plain.by_resource.clone().into_iter().collect::<Vec<_>>());
            if let Some(external) = found.collisions_external {
                let leaves = |resource: &Resource| match *resource {
                    Resource::Directed(a, b) | Resource::Undirected(a, b) => (a.0 ^ b.0) & !exchange.network.layout().cluster_mask(a).unwrap() != 0,
                    _ => panic!("not a link"),
                };
                assert_eq!(external, plain.by_resource.iter().filter(|(resource, _)| leaves(resource)).map(|(_, count)| count).sum::<u64>());
            }
            let bound = exchange.clocks_bound().unwrap();
            assert!(found.undeliverable > 0 || bound <= found.clocks_queued.unwrap());

            exchange.symmetry = false;
            let unreduced = measure(&exchange, schedule);
            assert_eq!((unreduced.copies(), &unreduced.by_round, exchange.clocks_bound()), (1, &found.by_round, Ok(bound)));
        });
    }

    #[test]
    fn each_pair_of_a_task_is_sent_exactly_once(case in cases().prop_filter("no faults", |case| case.network < 6)) {
        case.check(|exchange, schedule| {
            let mut sent = BTreeMap::new();
            exchange.trace(&schedule.timetable(&exchange).unwrap(), |flight, word| {
                let path = exchange.network.follow(flight.pair.source, word).unwrap();
                *sent.entry((flight.task, path[0], path[word.len()])).or_insert(0) += 1;
                Ok::<_, ExchangeError>(())
            }).unwrap();
            let mut expected = BTreeMap::new();
            for (index, task) in (0..).zip(exchange.tasks()) {
                for &from in task.sources() {
                    expected.extend(task.destinations().iter().filter(|&&to| to != from).map(|&to| ((index, from, to), 1)));
                }
            }
            assert_eq!(sent, expected);
        });
    }
}

#[test]
fn symmetry_is_found_where_it_exists_and_only_there() {
    let network = hhc(3);
    let router = dsp(&network);
    let copies = |tasks: &[Task], schedule: &dyn Schedule| {
        measure(&Exchange::new(&network, &router, tasks).unwrap(), schedule).copies()
    };
    assert_eq!(copies(&gcs(&network, 2048, 1), &Xor), 256);
    assert_eq!(copies(&gcs(&network, 32, 64), &Shift), 128);
    assert_eq!(copies(&gcs(&network, 8, 3), &Xor), 1);
}

#[test]
fn a_table_that_is_trimmed_between_rounds_loses_nothing() {
    let network = hhc(5);
    let (router, tasks) = (dsp(&network), gcs(&network, 256, 1));
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    exchange.model = CollisionModel::Node;
    let reduced = measure(&exchange, &Xor);
    exchange.symmetry = false;
    let whole = measure(&exchange, &Xor);
    assert!(whole.collisions > 0);
    assert_eq!((whole.by_resource(), whole.by_round), (reduced.by_resource(), reduced.by_round));
}

#[test]
fn a_router_that_goes_astray_is_named() {
    struct Always(Vec<Port>);
    impl Router for Always {
        fn route(&self, _: Node, _: Node, word: &mut Vec<Port>) -> Result<(), RouteError> {
            word.extend(&self.0);
            Ok(())
        }
    }
    let (network, tasks) = (hhc(2), [Task::among(vec![Node(0), Node(1)]).unwrap()]);
    for word in [vec![], vec![Port(1)], vec![Port(9)]] {
        let router = Always(word);
        let exchange = Exchange::new(&network, &router, &tasks).unwrap();
        let error = exchange.measure(&Xor.timetable(&exchange).unwrap()).unwrap_err();
        assert_eq!(error, RouteError::Astray { from: Node(0), to: Node(1) }.into());
    }
}

#[test]
fn undefined_and_oversized_exchanges_are_refused() {
    let network = hhc(2);
    let (router, tasks) = (dsp(&network), [Task::among([0, 5, 9].map(Node).into()).unwrap()]);
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    assert!(matches!(Xor.timetable(&exchange), Err(ExchangeError::Unsupported(_))));
    exchange.max_messages = 5;
    assert!(matches!(
        exchange.measure(&Shift.timetable(&exchange).unwrap()),
        Err(ExchangeError::TooLarge { .. })
    ));
    assert_eq!(Task::among(vec![Node(1), Node(1)]), Err(ExchangeError::Repeated(Node(1))));
    assert!(Task::new(vec![Node(1)], vec![]).is_err());
    assert!(Exchange::new(&network, &router, &[Task::among(vec![Node(64)]).unwrap()]).is_err());
}
