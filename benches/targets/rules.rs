//! The HHC of 2^20 nodes as a rule, against the built-in.

use cubenet::allocation::{Aligned, Machine, Occupancy, RandomGroups};
use cubenet::routing::Shortest;
use cubenet::simulation::exchange::{Exchange, Planned, Schedule, Task, Translate, Xor};
use cubenet::topology::Network;
use cubenet_script::Rule;

use crate::exchange::whole;
use crate::harness::{Case, fastest, hhc, report, report_peak_memory};

pub const CASES: &[Case] = &[("rule-m4", rule)];

fn rule() {
    let mut rule = Rule::default();
    rule.nodes = "1 << 20".to_owned();
    rule.ports =
        ["x ^ 1", "x ^ 2", "x ^ 4", "x ^ 8", "x ^ (16 << (x & 15))"].map(str::to_owned).into();
    let (network, seconds) = fastest(1, || Network::new(rule.build().unwrap()));
    report("loading, with its checks and symmetry", seconds, "s");
    report_peak_memory();

    let built_in = hhc(4);
    let scattered =
        |k| Task::among(RandomGroups::new(1).draw(&Occupancy::new(1 << 20), k).unwrap()).unwrap();
    let gcs = Machine::new(&built_in, Box::new(Aligned::gcs(&built_in).unwrap()))
        .allocate(512)
        .unwrap()
        .unwrap();
    let jobs: [(&str, Task, &dyn Schedule); 4] = [
        ("xor, 1,024 random nodes", scattered(1024), &Xor),
        ("xor, the whole network", whole(&built_in), &Xor),
        ("translate, a GCS of 512", Task::among(gcs.nodes().collect()).unwrap(), &Translate),
        ("planned, 128 random nodes", scattered(128), &Planned),
    ];
    for (what, task, schedule) in jobs {
        let tasks = [task];
        let [(expected, reference), (found, seconds)] = [&built_in, &network].map(|network| {
            fastest(2, || {
                let router = Shortest::new(network).unwrap();
                let exchange = Exchange::new(network, &router, &tasks).unwrap();
                let measures = exchange.measure(&schedule.timetable(&exchange).unwrap()).unwrap();
                (measures.hops, measures.collisions)
            })
        });
        assert_eq!(found, expected);
        report(
            &format!("{what}: {seconds:.2} against {reference:.2} s"),
            seconds / reference,
            "times",
        );
    }
}
