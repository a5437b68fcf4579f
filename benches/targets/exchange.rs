//! Counting collisions.

use cubenet::allocation::{Aligned, Machine};
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::exchange::{Exchange, Measures, Schedule, Task, Timetable, Xor, plain};
use cubenet::topology::{Network, Node};

use crate::harness::{Case, fastest, hhc, on_threads, report, report_peak_memory};

pub const CASES: &[Case] = &[
    ("count-m3-hop-by-hop", hop_by_hop),
    ("count-m4-by-symmetry", by_symmetry),
    ("count-m5-one-gcs", one_gcs),
];

pub fn whole(network: &Network) -> Task {
    Task::among((0..network.nodes()).map(Node).collect()).unwrap()
}

fn measure(exchange: &Exchange) -> Measures {
    exchange.measure(&Xor.timetable(exchange).unwrap()).unwrap()
}

fn hop_by_hop() {
    let network = hhc(3);
    let (router, tasks) = (Dsp::new(&network, Direction::BySource).unwrap(), [whole(&network)]);
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    (exchange.symmetry, exchange.queue) = (false, false);
    let Timetable::Rounds(rounds) = Xor.timetable(&exchange).unwrap() else { unreachable!() };
    let (expected, oracle) = fastest(2, || plain::count(&exchange, &*rounds, None).unwrap());
    let (found, one) = on_threads(1, || fastest(15, || measure(&exchange)));
    let (_, two) = on_threads(2, || fastest(15, || measure(&exchange)));
    assert_eq!((found.hops, found.collisions), (expected.hops, expected.collisions));
    report("plain oracle, one thread", oracle, "s");
    report("tuned, one thread", one, "s");
    report("tuned against plain", oracle / one, "times");
    report("two threads against one", one / two, "times");
    report_peak_memory();
}

fn by_symmetry() {
    let (found, seconds) = fastest(1, || {
        let network = hhc(4);
        let (router, tasks) = (Dsp::new(&network, Direction::BySource).unwrap(), [whole(&network)]);
        let exchange = Exchange::new(&network, &router, &tasks).unwrap();
        exchange.clocks_bound().unwrap();
        measure(&exchange)
    });
    report(&format!("{} messages, every column, all threads", found.messages), seconds, "s");
    report_peak_memory();
}

fn one_gcs() {
    let network = hhc(5);
    let group = Machine::new(&network, Box::new(Aligned::gcs(&network).unwrap()))
        .allocate(1024)
        .unwrap()
        .unwrap();
    let (router, tasks) = (
        Dsp::new(&network, Direction::BySource).unwrap(),
        [Task::among(group.nodes().collect()).unwrap()],
    );
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    for (symmetry, what) in [(true, "k = 1,024 with symmetry"), (false, "k = 1,024 hop by hop")] {
        exchange.symmetry = symmetry;
        report(what, fastest(1, || measure(&exchange)).1, "s");
        report_peak_memory();
    }
}
