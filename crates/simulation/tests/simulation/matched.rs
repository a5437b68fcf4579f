use std::collections::HashMap;

use cubenet_allocation::placement::*;
use cubenet_allocation::*;
use cubenet_routing::{Direction, Dsp, Router, Shortest, path};
use cubenet_simulation::exchange::*;
use cubenet_topology::*;
use cubenet_verify::check_one_port;
use proptest::prelude::*;

use crate::collision_free::verified_by;
use crate::{dsp, gcs, hhc, measure, seeded};

/// Tasks of these sizes, as far as they fit around the busy processors.
fn place(
    network: &Network,
    allocator: Box<dyn Allocator>,
    busy: (f64, u64),
    mix: &[(u64, usize)],
) -> Vec<Task> {
    let mut machine = Machine::new(network, allocator);
    let unit = if network.layout().hhc().is_some() && busy.1.is_multiple_of(2) {
        BusyUnit::Cluster
    } else {
        BusyUnit::Node
    };
    machine.occupy(draw_busy(network, busy.0, unit, busy.1).unwrap()).unwrap();
    let mut cross = Cross { available: machine.occupancy().clone() };
    let placements: [&mut dyn Placement; 4] = [&mut Paired, &mut Same, &mut Allocated, &mut cross];
    let task = |&(k, placement): &(u64, usize)| {
        let placed = placements[placement].place(&mut machine, Sources::Count(k)).ok()?;
        Some(Task::new(placed.sources, placed.destinations).unwrap())
    };
    mix.iter().filter_map(task).collect()
}

/// The bound on rounds, by listing every message's two paths.
fn plain_bound(network: &Network, tasks: &[Task]) -> u64 {
    let routers =
        [Direction::Forward, Direction::Backward].map(|way| Dsp::new(network, way).unwrap());
    let mut counts: HashMap<(Node, Node, i64), u64> = HashMap::new();
    for task in tasks {
        for &from in task.sources() {
            for &to in task.destinations().iter().filter(|&&to| to != from) {
                let [a, b] =
                    routers.each_ref().map(|router| path(network, router, from, to).unwrap());
                let hops = a.windows(2).zip(b.windows(2)).zip(0..).filter(|((a, b), _)| a == b);
                for key in hops
                    .map(|((a, _), hop)| (a[0], a[1], hop))
                    .chain([(from, from, -1), (to, to, -2)])
                {
                    *counts.entry(key).or_default() += 1;
                }
            }
        }
    }
    counts.into_values().max().unwrap_or(0)
}

fn mixes(placements: usize) -> impl Strategy<Value = Vec<(u64, usize)>> {
    prop::collection::vec((prop_oneof![1..14u64, Just(8), Just(16)], 0..placements), 1..5)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn matched_is_one_port_and_free_of_collisions(
        kind in 0..6u32, model in 0..4usize, regular: bool, busy in (0.0..0.8, any::<u64>()), mix in mixes(4),
    ) {
        let network = match kind {
            0 => Network::new(Hypercube::new(6).unwrap()),
            1 => Network::new(DualCube::new(3).unwrap()),
            4 => Network::new(Hhc::with_address_bits(8).unwrap()),
            5 => hhc(3),
            m => hhc(m),
        };
        let allocator: Box<dyn Allocator> = match ExtraGcs::new(&network) {
            Ok(extra_gcs) if regular => Box::new(extra_gcs),
            _ if regular => Box::new(Aligned::block(&network)),
            _ => Box::new(RandomGroups::new(busy.1)),
        };
        let router: Box<dyn Router> = if kind < 2 { Box::new(Shortest::new(&network).unwrap()) } else { Box::new(dsp(&network)) };
        let tasks = place(&network, allocator, busy, &mix);
        let mut exchange = Exchange::new(&network, &*router, &tasks).unwrap();
        exchange.model = CollisionModel::ALL[model];
        let matched = Matched::either_direction(&network);
        let (verdict, timetable) = (verified_by(check_one_port, &exchange, &matched), matched.timetable(&exchange).unwrap());
        prop_assert_eq!(verdict.rounds, exchange.measure(&timetable).unwrap().rounds);
        prop_assert!(verdict.rounds >= Some(exchange.rounds_bound(&timetable).unwrap()));
        if kind >= 2 && model == 0 {
            prop_assert_eq!(exchange.rounds_bound(&timetable).unwrap(), plain_bound(&network, &tasks));
        }
    }

    #[test]
    fn paired_flats_never_collide_and_matched_is_no_worse(m in 2..=3u32, busy in (0.0..0.5, any::<u64>()), sizes in prop::collection::vec(0..5u32, 1..12)) {
        let network = hhc(m);
        let allocator = ExtraGcs::new(&network).unwrap().limited_to(Stage::Aligned..=Stage::Flat);
        let mix: Vec<(u64, usize)> = sizes.iter().map(|d| (1 << d, 0)).collect();
        let (router, tasks) = (dsp(&network), place(&network, Box::new(allocator), busy, &mix));
        let exchange = Exchange::new(&network, &router, &tasks).unwrap();
        let (matched, shared, xor) = (measure(&exchange, &Matched::either_direction(&network)), measure(&exchange, &XorShared), measure(&exchange, &Xor));
        prop_assert_eq!((shared.collisions, matched.collisions), (0, 0));
        prop_assert!(matched.rounds <= shared.rounds && (xor.collisions > 0 || matched.rounds <= xor.rounds));
    }
}

#[test]
fn a_gcs_of_256_takes_about_256_rounds() {
    let network = hhc(3);
    let (router, tasks) = (dsp(&network), gcs(&network, 256, 1));
    let exchange = Exchange::new(&network, &router, &tasks).unwrap();
    let rounds =
        verified_by(check_one_port, &exchange, &Matched::either_direction(&network)).rounds;
    assert!(measure(&exchange, &Xor).collisions > 0 && rounds <= Some(257), "{rounds:?}");
}
