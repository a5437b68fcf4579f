//! The fastest plans with their proofs, and placement by load.

use cubenet::allocation::{LeastLoad, Machine};
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::exchange::{Exchange, Optimized, Schedule, Timetable};

use crate::harness::{Case, fastest, hhc, on_threads, report, report_peak_memory};
use crate::planning::leftovers;

pub const CASES: &[Case] = &[
    ("optimized-m3", || [64, 128].into_iter().for_each(|k| optimize(3, k))),
    ("optimized-m4", || optimize(4, 256)),
    ("least-load-m3", requests),
];

fn optimize(m: u32, k: u64) {
    let network = hhc(m);
    let (router, tasks) =
        (Dsp::new(&network, Direction::BySource).unwrap(), [leftovers(&network, k)]);
    let exchange = Exchange::new(&network, &router, &tasks).unwrap();
    let (timetable, seconds) = on_threads(1, || {
        fastest(1, || match Optimized::default().timetable(&exchange).unwrap() {
            Timetable::Plan(plan) => plan,
            _ => unreachable!("optimized has no rounds"),
        })
    });
    let (clocks, proved) = (timetable.clocks(), timetable.proof().unwrap().clocks);
    let note = timetable.note().unwrap_or_default();
    report(&format!("k = {k}: {clocks} clocks, {proved} proved {note}"), seconds, "s");
    report_peak_memory();
}

fn requests() {
    let network = hhc(3);
    for k in [8, 16, 32, 64, 128, 256, 1024] {
        let mut machine = Machine::new(&network, Box::new(LeastLoad::new(&network).unwrap()));
        let mut slowest: f64 = 0.0;
        while let (Some(group), search) = fastest(3, || machine.find(k).unwrap()) {
            slowest = slowest.max(search + fastest(1, || machine.take(&group).unwrap()).1);
        }
        report(
            &format!("k = {k}: the slowest request that fills the machine"),
            slowest * 1e3,
            "ms",
        );
    }
}
