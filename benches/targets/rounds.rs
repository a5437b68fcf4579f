//! Rounds without collisions, from k leftover processors to k others.

use cubenet::allocation::placement::{Paired, Placement, Sources};
use cubenet::allocation::{BusyUnit, ExtraGcs, Machine, Stage, draw_busy};
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::exchange::{Exchange, Matched, Schedule, Task, Xor};

use crate::harness::{Case, fastest, hhc, report, report_peak_memory};

pub const CASES: &[Case] =
    &[("matched-m3", || matched(3, 128)), ("matched-m4", || matched(4, 4096))];

/// Places, matches and counts, as a run does.
fn matched(m: u32, k: u64) {
    let network = hhc(m);
    let router = Dsp::new(&network, Direction::BySource).unwrap();
    let ((tasks, found), seconds) = fastest(1, || {
        let allocator =
            ExtraGcs::new(&network).unwrap().limited_to(Stage::Leftover..=Stage::Leftover);
        let mut machine = Machine::new(&network, Box::new(allocator));
        machine.occupy(draw_busy(&network, 0.7, BusyUnit::Cluster, 1).unwrap()).unwrap();
        let placed = Paired.place(&mut machine, Sources::Count(k)).unwrap();
        let tasks = [Task::new(placed.sources, placed.destinations).unwrap()];
        let exchange = Exchange::new(&network, &router, &tasks).unwrap();
        let found = exchange
            .measure(&Matched::either_direction(&network).timetable(&exchange).unwrap())
            .unwrap();
        (tasks, found)
    });
    assert_eq!(found.collisions, 0);
    report(&format!("k = {k}: {} rounds", found.rounds.unwrap()), seconds, "s");
    report_peak_memory();
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    exchange.queue = false;
    let (_, counting) =
        fastest(1, || exchange.measure(&Xor.timetable(&exchange).unwrap()).unwrap());
    report("over the time to count the same task under xor", seconds / counting, "times");
}
