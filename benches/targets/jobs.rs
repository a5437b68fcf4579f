//! Replaying a long log.

use cubenet::Registry;
use cubenet::experiment::Experiment;
use cubenet::simulation::jobs::{Poisson, RunTimes, Sizes, Workload};
use cubenet_formats::swf;

use crate::harness::{Case, fastest, report, report_peak_memory};

pub const CASES: &[Case] = &[("jobs-million", million)];

/// A whole run: reading and hashing the log, replaying it, and writing tables and figures.
fn million() {
    let folder = tempfile::tempdir().unwrap();
    let sizes = Sizes::geometric(0..=9, 1.0).unwrap();
    let poisson = Poisson {
        jobs: 1_000_000,
        most_jobs: 1_000_000,
        offered_processors: 0.7 * 1024.0,
        sizes,
        run_times: RunTimes::Exponential,
        mean_run: 100.0,
        seed: 1,
    };
    let log =
        std::io::BufWriter::new(std::fs::File::create(folder.path().join("log.swf")).unwrap());
    swf::write(&poisson.stream().unwrap().jobs, "", log).unwrap();
    for scheduler in ["fcfs", "easy"] {
        let file = folder.path().join("e.toml");
        let text = format!(
            "kind = 'jobs'\ntopology = 'hc:n=10'\nallocator = 'tree-collapsing'\nworkload = 'log.swf'\nscheduler = '{scheduler}'"
        );
        std::fs::write(&file, text).unwrap();
        let (run, seconds) = fastest(1, || {
            Experiment::load(&Registry::builtin(), &file, &[])
                .unwrap()
                .run(&folder.path().join("out"), &())
                .unwrap()
        });
        assert!(run.table[0].contains(&1e6.into()));
        report(&format!("10-cube, tree-collapsing, {scheduler}"), seconds, "s");
        report_peak_memory();
    }
}
