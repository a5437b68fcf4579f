use cubenet_allocation::*;
use cubenet_routing::{Router, Shortest};
use cubenet_simulation::exchange::*;
use cubenet_topology::*;
use cubenet_verify as verify;
use proptest::prelude::*;

use crate::{dsp, gcs, hhc, measure, seeded};

/// The independent checker's verdict, which must agree with the counter's and find no collision.
pub fn verified(exchange: &Exchange, schedule: &dyn Schedule) -> verify::TraceReport {
    verified_by(verify::check, exchange, schedule)
}

pub fn verified_by(
    check: fn(&Network, &verify::Trace, CollisionModel) -> verify::TraceReport,
    exchange: &Exchange,
    schedule: &dyn Schedule,
) -> verify::TraceReport {
    let timetable = schedule.timetable(exchange).unwrap();
    let (verdict, found) = (
        check(exchange.network, &trace_of(exchange, &timetable), exchange.model),
        exchange.measure(&timetable).unwrap(),
    );
    assert!(verdict.passes(), "{verdict:?}");
    assert_eq!(
        (verdict.messages, verdict.clocks, found.collisions),
        (exchange.messages(), found.clocks, 0)
    );
    verdict
}

pub fn trace_of(exchange: &Exchange, timetable: &Timetable) -> verify::Trace {
    let mut trace = verify::Trace::default();
    exchange
        .trace(timetable, |flight, word| {
            let path = exchange.network.follow(flight.pair.source, word).unwrap();
            let (source, destination) = (flight.pair.source, flight.pair.destination);
            trace
                .push(
                    0,
                    flight.task.into(),
                    flight.round.into(),
                    source,
                    destination,
                    flight.start as i64,
                    &path,
                )
                .unwrap();
            Ok::<_, ExchangeError>(())
        })
        .unwrap();
    trace
}

fn extra_gcs(network: &Network, up_to: Stage) -> Box<dyn Allocator> {
    Box::new(ExtraGcs::new(network).unwrap().limited_to(Stage::Aligned..=up_to))
}

/// Tasks of these sizes, as far as they fit around the busy clusters.
fn place(
    network: &Network,
    allocator: Box<dyn Allocator>,
    busy: (f64, u64),
    sizes: &[u64],
    second_group: bool,
) -> Vec<Task> {
    let mut machine = Machine::new(network, allocator);
    let unit = if network.layout().cluster_mask(Node(0)).is_some() {
        BusyUnit::Cluster
    } else {
        BusyUnit::Node
    };
    machine.occupy(draw_busy(network, busy.0, unit, busy.1).unwrap()).unwrap();
    let task = |&k: &u64| {
        let mut group =
            || Some(machine.allocate(k.min(network.nodes())).unwrap()?.nodes().collect::<Vec<_>>());
        let sources = group()?;
        Some(Task::new(sources.clone(), if second_group { group()? } else { sources }).unwrap())
    };
    sizes.iter().filter_map(task).collect()
}

fn whole(network: &Network) -> Vec<Task> {
    vec![Task::among((0..network.nodes()).map(Node).collect()).unwrap()]
}

fn clocks(network: &Network, tasks: &[Task], schedule: &dyn Schedule) -> u64 {
    let router = Shortest::new(network).unwrap();
    let found = measure(&Exchange::new(network, &router, tasks).unwrap(), schedule);
    assert_eq!(found.collisions, 0);
    found.clocks
}

fn powers_of_two(
    dimensions: std::ops::Range<u32>,
    tasks: usize,
) -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(dimensions.prop_map(|d| 1 << d), 1..tasks)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn flats_of_mixed_sizes_do_not_collide_under_xor_shared(m in 2..=3u32, busy in (0.0..0.7, any::<u64>()), sizes in powers_of_two(1..8, 30)) {
        let network = hhc(m);
        let sizes: Vec<u64> = sizes.into_iter().map(|k| k.min(2 << (2 * m))).collect();
        let (router, tasks) = (dsp(&network), place(&network, extra_gcs(&network, Stage::Flat), busy, &sizes, false));
        verified(&Exchange::new(&network, &router, &tasks).unwrap(), &XorShared);
    }

    #[test]
    fn translate_is_shortest_and_free_of_collisions(kind in 0..4u32, busy in (0.0..0.4, any::<u64>()), sizes in powers_of_two(0..8, 12)) {
        let network = match kind {
            0 => Network::new(Hypercube::new(7).unwrap()),
            1 => Network::new(DualCube::new(3).unwrap()),
            m => hhc(m),
        };
        let allocator = Aligned::gcs(&network).unwrap_or(Aligned::block(&network));
        let sizes: Vec<u64> = sizes.into_iter().filter(|&k| kind < 2 || k != 2 << kind).collect();
        let (router, tasks) = (Shortest::new(&network).unwrap(), place(&network, Box::new(allocator), busy, &sizes, false));
        prop_assert_eq!(verified(&Exchange::new(&network, &router, &tasks).unwrap(), &Translate).all_shortest, Some(true));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn planned_is_shortest_and_free_of_collisions_for_any_tasks(
        kind in 0..6u32, model in 0..3usize, regular: bool, second_group: bool,
        busy in (prop_oneof![Just(0.0), 0.0..0.7], any::<u64>()), sizes in prop::collection::vec(1..18u64, 1..4),
    ) {
        let network = match kind {
            0 => Network::new(Hypercube::new(6).unwrap()),
            1 => Network::new(DualCube::new(2).unwrap()),
            4 | 5 => Network::new(Hhc::with_address_bits(kind + 3).unwrap()),
            m => hhc(m),
        };
        let allocator: Box<dyn Allocator> = match (regular, kind) {
            (true, _) => Box::new(Aligned::gcs(&network).unwrap_or(Aligned::block(&network))),
            (_, 2 | 3) => extra_gcs(&network, Stage::Leftover),
            _ => Box::new(RandomGroups::new(busy.1)),
        };
        let (router, tasks) = (Shortest::new(&network).unwrap(), place(&network, allocator, busy, &sizes, second_group));
        let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
        exchange.model = CollisionModel::ALL[model];
        let verdict = verified(&exchange, &Planned);
        prop_assert!(verdict.all_shortest == Some(true) && verdict.clocks >= exchange.clocks_bound().unwrap());
    }
}

#[test]
fn flats_collide_when_each_keeps_its_own_rounds() {
    let network = hhc(3);
    let (router, tasks) = (
        dsp(&network),
        place(&network, extra_gcs(&network, Stage::Flat), (0.5, 1), &[32; 30], false),
    );
    let found = measure(&Exchange::new(&network, &router, &tasks).unwrap(), &Xor);
    assert!(found.collisions > 0 && found.collisions_between_tasks == found.collisions);
}

#[test]
fn translate_takes_the_sum_of_the_distances() {
    assert_eq!([2, 3].map(|m| clocks(&hhc(m), &whole(&hhc(m)), &Translate)), [296, 19_108]);
    let network = hhc(3);
    let (router, gcd) = (dsp(&network), gcs(&network, 16, 1));
    assert!(matches!(
        Translate.check(&Exchange::new(&network, &router, &gcd).unwrap()),
        Err(ExchangeError::Unsupported(_))
    ));
}

#[test]
fn planned_comes_close_to_the_bound() {
    let cube = Network::new(Hypercube::new(10).unwrap());
    for (network, most) in [(hhc(2), 129), (hhc(3), 8_273), (cube, 517)] {
        let found = clocks(&network, &whole(&network), &Planned);
        assert!(found <= most, "{found} > {most}");
    }
    assert!(clocks(&hhc(3), &gcs(&hhc(3), 128, 1), &Planned) <= 140);
}

#[test]
fn leftovers_are_chosen_well() {
    let network = hhc(3);
    let planned = |seed| {
        clocks(
            &network,
            &place(&network, extra_gcs(&network, Stage::Leftover), (0.7, seed), &[64], false),
            &Planned,
        )
    };
    assert!((0..10).map(planned).sum::<u64>() <= 95 * 10);
}

/// Their graphs of shortest paths are too large to keep, so each message gets one path first.
#[test]
fn very_many_shortest_paths_are_planned_too() {
    for (network, k) in [(hhc(4), 256), (Network::new(Hypercube::new(40).unwrap()), 6)] {
        let router: &dyn Router = &Shortest::new(&network).unwrap();
        let tasks = place(&network, Box::new(RandomGroups::new(1)), (0.0, 0), &[k], true);
        assert_eq!(
            verified(&Exchange::new(&network, router, &tasks).unwrap(), &Planned).all_shortest,
            Some(true)
        );
    }
}
