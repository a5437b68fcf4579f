//! Job streams give waits only where those mean something.

use crate::sandbox::{Row, Sandbox, column, numbers};

fn rows(keys: &str) -> Vec<Row> {
    Sandbox::new().results(&format!("kind = 'jobs'\nplot = []\n{keys}"))
}

#[test]
fn jobs_that_take_the_whole_machine_are_the_mm1_queue() {
    let rows = rows(
        "topology = 'hc:n=2'\nallocator = 'buddy'\nworkload = { kind = 'poisson', min_dimension = 2, load = [0.3, 0.5, 0.8] }",
    );
    assert_eq!(column(&rows, "verdict"), ["stable"; 3]);
    for (wait, load) in numbers(&rows, "mean_wait").into_iter().zip([0.3, 0.5, 0.8]) {
        assert!((wait / (100.0 * load / (1.0 - load)) - 1.0).abs() < 0.08, "{wait} at {load}");
    }
}

#[test]
fn an_overloaded_or_short_stream_has_no_waits() {
    let rows = rows(
        "topology = 'hc:n=6'\nallocator = 'buddy'\n[[case]]\nworkload = ['poisson:load=0.7', 'poisson:load=0.7,jobs=4000', 'poisson:jobs=1000']",
    );
    assert_eq!(column(&rows, "verdict"), ["saturated", "saturated", "undecided"]);
    for name in ["mean_wait", "max_wait", "mean_response", "mean_bounded_slowdown"] {
        assert_eq!(column(&rows, name), [""; 3]);
    }
    assert!(numbers(&rows, "utilization").iter().all(|&share| share < 0.62));
}

#[test]
fn a_row_that_would_drop_jobs_is_refused() {
    let rows = rows(
        "topology = 'hhc:m=2'\nworkload = 'poisson:jobs=100'\n[[case]]\nallocator = ['gcs', 'gcd']\n[[case]]\nallocator = 'gcs'\nrandom_faulty_nodes = 1",
    );
    assert_eq!(column(&rows, "status"), ["ok", "refused", "refused"]);
    assert!(
        rows[1]["reason"].contains("with 16 processors")
            && rows[2]["reason"].contains("with 64 processors")
    );
}

#[test]
fn jobs_that_exchange_share_links_and_have_one_cost() {
    let keys = "topology = 'hhc:m=2'\nallocator = 'buddy'\nexchange_share = 0.3";
    let workload = "min_dimension = 5, max_dimension = 5, load = 0.05, run_times = 'constant'";
    let found = rows(&format!(
        "{keys}\nworkload = {{ kind = 'poisson', jobs = [100, 16386], {workload} }}"
    ));
    assert_eq!(
        [column(&found, "exchange_cost"), column(&found, "interference")],
        [["link-load"; 2], ["true"; 2]]
    );
    assert!(numbers(&found, "mean_run").iter().all(|run| (run - 130.0).abs() < 1e-6));
    let idle = "kind = 'jobs'\ntopology = 'hhc:m=2'\nallocator = 'random'\nworkload = 'poisson'\ninterference = true";
    Sandbox::new().run(idle, &[]).expect(2).says(&["exchange_share"]);
}

#[test]
fn a_limit_on_injection_evens_out_groups() {
    // A block's busiest link has 128 messages and a GCS's 64. With a tenth of a link, 31 sends take longer.
    let rows = rows(
        "topology = 'hhc:m=2'\nallocator = 'block'\nexchange_share = 0.5\nworkload = 'poisson:jobs=9,min_dimension=5,max_dimension=5,run_times=constant'\ninjection_bandwidth = ['25 GB/s', '2.5 GB/s']",
    );
    assert!(
        numbers(&rows, "mean_run")
            .iter()
            .zip([150.0, 100.0])
            .all(|(run, known)| (run - known).abs() < 1e-6)
    );
}

#[test]
fn a_log_may_have_text_in_the_fields_that_are_not_used() {
    let line = |number: u32, run: u32, after: &str| {
        format!("{number} 0 -1 {run} 4 -1 -1 4 {run} -1 1 1 1 1 1 1 {after} 0\n")
    };
    let rows = Sandbox::new()
        .write("log.swf", [line(1, 100, "-1"), line(2, 100, "-1"), line(3, 50, "1&2")].concat())
        .results("kind = 'jobs'\ntopology = 'hc:n=2'\nallocator = 'buddy'\nworkload = 'log.swf'");
    assert_eq!((&*rows[0]["mean_wait"], &*rows[0]["verdict"]), ("100", ""));
}
