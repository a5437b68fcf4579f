//! Job streams whose jobs slow each other.

use crate::sandbox::{Sandbox, column, numbers};

/// A log of jobs that all arrive at 0 and run for 100 seconds.
fn log(sizes: &[u64]) -> String {
    let line = |(number, size)| {
        format!("{number} 0 -1 100 {size} -1 -1 {size} 100 -1 1 -1 -1 -1 -1 -1 -1 -1\n")
    };
    (1..).zip(sizes).map(line).collect()
}

const JOBS: &str = "kind = 'jobs'\nworkload = 'log.swf'\nexchange_share = 0.5\n";

#[test]
fn one_job_takes_as_long_with_interference_as_without() {
    let sandbox = Sandbox::new();
    sandbox.write("log.swf", log(&[16]));
    let rows = sandbox.results(&format!(
        "{JOBS}topology = 'hhc:m=2'\nallocator = ['buddy', 'gcs', 'least-load']\nrandom_faulty_links = [0, 1]\ninterference = [false, true]"
    ));
    for pair in rows.chunks(2) {
        assert_eq!(pair[0]["mean_run"], pair[1]["mean_run"]);
        assert_eq!(column(pair, "mean_interference"), ["", "1"]);
    }
    assert!(numbers(&rows, "mean_run")[0] > 100.0);
}

#[test]
fn what_jobs_suffer_is_what_they_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("log.swf", log(&[2, 1, 3, 2]));
    let rows = sandbox.results(&format!(
        "{JOBS}topology = 'hhc:m=2'\nallocator = 'random'\nsize_scale = 8\ninterference = true\njob_rows = true"
    ));
    let jobs = sandbox.table("out/details/jobs.csv");
    let sum = |name| numbers(&jobs, name).iter().sum::<f64>();
    assert_eq!(sum("processors"), 64.0);
    assert!(
        sum("delay_suffered") > 10.0 && (sum("delay_suffered") - sum("delay_caused")).abs() < 1e-6
    );
    assert!((numbers(&rows, "mean_delay")[0] * 4.0 - sum("delay_suffered")).abs() < 1e-6);
}

#[test]
fn figures_give_the_unit_and_the_jobs_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("log.swf", log(&[4, 4, 100]));
    sandbox
        .results("kind = 'jobs'\nworkload = 'log.swf'\ntopology = 'hc:n=2'\nallocator = 'buddy'");
    let figure = sandbox.read("out/plots/wait.svg");
    assert!(figure.contains("mean wait (s)") && figure.contains("1 of 3 jobs left out"));
}

#[test]
fn a_group_that_is_too_large_to_route_fails_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("log.swf", log(&[4, 1 << 14]));
    sandbox
        .run(&format!("{JOBS}topology = 'hhc:m=4'\nallocator = 'gcs'\ninterference = true"), &[])
        .expect(2)
        .says(&["limit is 8192"]);
}
