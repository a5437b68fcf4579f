//! Results at the edges of the models, with values that can be worked out by hand.

use crate::sandbox::{Row, Sandbox, column, numbers};

fn run(experiment: &str) -> Vec<Row> {
    Sandbox::new().results(&format!("plot = []\n{experiment}"))
}

#[test]
fn a_silent_node_sends_nothing() {
    let rows = run(
        "kind = 'packets'\ntopology = 'hc:n=6'\nload = 0.2\ntraffic = { kind = 'script', script = 'if x == 0 { 63 } else { () }' }",
    );
    // One source, and 5 (6 + 1) + 2 cycles for 6 hops.
    assert!((numbers(&rows, "latency")[0] - 37.0).abs() < 0.5);
    for key in ["offered_load", "accepted_load"] {
        assert!((numbers(&rows, key)[0] * 64.0 - 0.2).abs() < 0.03);
    }
}

#[test]
fn a_small_saturation_load_is_found() {
    let rows = run(
        "kind = 'packets'\ntopology = 'hc:n=8'\ntraffic = 'hotspot:share=1'\nfind_saturation = true",
    );
    assert!((numbers(&rows, "saturation_load")[0] * 256.0 - 1.0).abs() < 0.15, "{rows:?}");
}

#[test]
fn a_few_packets_give_no_verdict() {
    let row = &run("kind = 'packets'\ntopology = 'hc:n=4'\nload = 0.05\npacket_flits = 4096")[0];
    assert_eq!([&row["verdict"], &row["latency"]], ["undecided", ""]);
    assert!(row["note"].contains("measure_cycles"));
}

#[test]
fn the_bound_follows_the_collision_model() {
    let rows = run(
        "kind = 'atape'\ntopology = 'hc:n=5'\nk = 'all'\nschedule = 'planned'\ncollision_model = ['link', 'half-duplex', 'node']",
    );
    // 2,560 hops over 160 directed links, 80 links and 32 nodes.
    assert_eq!(column(&rows, "clocks_bound"), ["16", "32", "80"]);
}

#[test]
fn shares_have_intervals_between_zero_and_one() {
    let sandbox = Sandbox::new();
    sandbox.results("kind = 'atape'\nplot = []\ntopology = 'hhc:m=2'\nk = 8\nbusy_fraction = [0.02, 0.3, 0.9]\nreplications = 10");
    let summary = sandbox.table("out/summary.csv");
    let [low, high] = ["served_low", "served_high"].map(|key| numbers(&summary, key));
    assert!((low[0] - 0.7225).abs() < 1e-4 && high[0] == 1.0 && low[1] >= 0.0 && low[2] == 0.0);
    let table = sandbox.cubenet(&["table", "out", "--columns", "served"]).expect(0).stdout;
    assert!(table.contains("1 (0.7225 to 1)"), "{table}");
}

#[test]
fn degrees_and_kinds_of_group_are_what_they_are_called() {
    let sandbox = Sandbox::new();
    let ports = "['if x % 2 == 0 { x + 1 }', 'if x % 2 == 1 { x - 1 }', 'if x < 6 { x + 2 }', 'if x > 1 { x - 2 }']";
    sandbox.write("mesh.toml", format!("kind = 'rule'\nnodes = 8\nports = {ports}"));
    assert_eq!(sandbox.cubenet(&["topology", "mesh.toml", "--json"]).json()["max_degree"], 3);
    sandbox.write("path.edges", "0 1\n1 2\n");
    let group = sandbox.cubenet(&[
        "allocate",
        "path.edges",
        "--allocator",
        "block",
        "--size",
        "3",
        "--json",
    ]);
    assert_eq!(group.json()["kind"], "block");
}

#[test]
fn a_shift_that_loses_bits_is_an_error() {
    let sandbox = Sandbox::new();
    for shift in
        ["1 << 64", "8 << -1", "3 << 62", "8 >> -1", "1 << (x + 64)", "{ let a = 1; a <<= 64; a }"]
    {
        sandbox.write(
            "r.toml",
            format!(
                "kind = 'rule'\nnodes = 2\nports = ['let unused = {shift}; x ^ 1 ^ unused * 0']"
            ),
        );
        sandbox.cubenet(&["topology", "r.toml"]).expect(2).says(&["shift"]);
    }
}

#[test]
fn a_job_whose_exchange_does_not_fit_fails_at_once() {
    let experiment = "kind = 'jobs'\ntopology = 'hhc:m=4'\nallocator = 'random'\nexchange_share = 0.5\nexchange_cost = 'clocks'\n\
        workload = { kind = 'poisson', jobs = 2, min_dimension = 11, max_dimension = 11 }";
    Sandbox::new().run(experiment, &["--memory", "600M"]).expect(2).says(&["failed", "of memory"]);
}
