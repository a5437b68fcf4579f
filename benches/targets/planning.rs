//! Extra-GCS requests, and planning exchanges without collisions.

use cubenet::allocation::{BusyUnit, ExtraGcs, Machine, Stage, draw_busy};
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::exchange::{Exchange, Planned, Schedule, Task};
use cubenet::topology::Network;

use crate::exchange::whole;
use crate::harness::{Case, fastest, hhc, report, report_peak_memory};

pub const CASES: &[Case] = &[
    ("extra-gcs-m4-requests", requests),
    ("plan-m3-whole", || plan(&hhc(3), whole(&hhc(3)))),
    ("plan-m3-leftovers", || plan_leftovers(3, &[64, 128, 256, 512])),
    ("plan-m4-leftovers", || plan_leftovers(4, &[1024, 2048, 4096])),
];

fn fragmented(network: &Network, unit: BusyUnit, from: Stage) -> Machine {
    let mut machine = Machine::new(
        network,
        Box::new(ExtraGcs::new(network).unwrap().limited_to(from..=Stage::Leftover)),
    );
    machine.occupy(draw_busy(network, 0.7, unit, 1).unwrap()).unwrap();
    machine
}

fn requests() {
    for unit in [BusyUnit::Cluster, BusyUnit::Node] {
        let mut machine = fragmented(&hhc(4), unit, Stage::Aligned);
        // Each size is asked for once, so that no search starts where an earlier one ended.
        let sizes = (1..=9).flat_map(|d| [(1 << d) - 1, 1 << d]);
        let slowest =
            sizes.map(|k| fastest(1, || machine.find(k).unwrap().unwrap()).1).fold(0.0, f64::max);
        report(&format!("slowest k up to 512, 70% busy by {unit:?}"), slowest * 1e3, "ms");
    }
}

pub fn leftovers(network: &Network, k: u64) -> Task {
    let group = fragmented(network, BusyUnit::Cluster, Stage::Leftover).allocate(k).unwrap();
    Task::among(group.unwrap().nodes().collect()).unwrap()
}

fn plan_leftovers(m: u32, sizes: &[u64]) {
    let network = hhc(m);
    sizes.iter().for_each(|&k| plan(&network, leftovers(&network, k)));
}

/// Plans, then counts the plan hop by hop, as a run does.
fn plan(network: &Network, task: Task) {
    let (router, tasks) = (Dsp::new(network, Direction::BySource).unwrap(), [task]);
    let exchange = Exchange::new(network, &router, &tasks).unwrap();
    let (found, seconds) =
        fastest(1, || exchange.measure(&Planned.timetable(&exchange).unwrap()).unwrap());
    assert_eq!(found.collisions, 0);
    report(
        &format!(
            "k = {}: {} clocks, bound {}",
            tasks[0].k(),
            found.clocks,
            exchange.clocks_bound().unwrap()
        ),
        seconds,
        "s",
    );
    report_peak_memory();
}
