//! No number comes from only the packets, replications or pieces that survived.

use crate::sandbox::{Sandbox, column, numbers};

const PACKETS: &str = "kind = 'packets'\nplot = []\n";

#[test]
fn one_overloaded_link_makes_a_run_saturated() {
    // Nodes 2 and 3 share the link from 2 to 0, and every other flow has a link to itself.
    let script = "if x == 1 { () } else if x == 2 || x == 3 { 0 } else { x ^ 1 }";
    let rows = Sandbox::new().results(&format!(
        "{PACKETS}topology = 'hc:n=8'\nload = [0.4, 0.51, 1]\ntraffic = {{ kind = 'script', script = '{script}' }}"
    ));
    assert_eq!(column(&rows, "verdict"), ["stable", "saturated", "saturated"]);
}

#[test]
fn a_nearly_silent_source_of_a_matrix_stays_so() {
    let busy = format!("{}1000\n", "0,".repeat(15));
    let quiet = format!("1{}\n", ",0".repeat(15));
    let rows = Sandbox::new().write("m.csv", busy + quiet.repeat(15).as_str()).results(&format!(
        "{PACKETS}topology = 'hc:n=4'\nfind_saturation = true\ntraffic = ['matrix:file=m.csv', 'matrix:file=m.csv,volumes=false']"
    ));
    let loads = numbers(&rows, "saturation_load");
    // Without volumes, 15 sources share the sink of node 0.
    assert!(loads[0] == 1.0 && loads[1] <= 1.0 / 15.0, "{loads:?}");
}

#[test]
fn a_saturated_run_has_no_hops_and_no_latencies() {
    let rows = Sandbox::new()
        .results(&format!("{PACKETS}topology = 'mesh:k=8,n=2'\nload = [0.3, 1]\npacket_flits = 4"));
    let [hops, all, within] = ["mean_hops", "latency", "network_latency"].map(|name| {
        assert_eq!(rows[1][name], "");
        numbers(&rows[..1], name)[0]
    });
    assert!((hops - 5.25).abs() < 0.1);
    assert!(5.0 * (hops + 1.0) + 5.0 < within && within < all);
}

#[test]
fn a_mean_needs_every_replication() {
    let sandbox = Sandbox::new();
    let keys = "topology = 'hhc:m=2'\ntraffic = 'permutation'\nload = 0.12\nreplications = 20";
    let printed = sandbox.run(&format!("{PACKETS}{keys}"), &[]).expect(0).stdout;
    let rows = sandbox.table("out/results.csv");
    let verdicts = column(&rows, "verdict");
    assert!(verdicts.contains(&"stable") && verdicts.contains(&"saturated"));
    let summary = &sandbox.table("out/summary.csv")[0];
    assert_eq!((&*summary["latency_mean"], &*summary["latency_low"]), ("", ""));
    assert!(
        !printed.contains("latency ") && !summary["accepted_load_mean"].is_empty(),
        "{printed}"
    );
    let derived = [
        "table",
        "out",
        "--compute",
        "twice=2*latency",
        "--columns",
        "twice",
        "--format",
        "markdown",
    ];
    assert!(!sandbox.cubenet(&derived).expect(0).stdout.contains('.'));
}

#[test]
fn a_split_network_has_no_diameter() {
    let sandbox = Sandbox::new();
    let ring = "kind = 'properties'\ntopology = 'torus:k=8,n=1'\nrandom_faulty_links = [0, 1, 2]";
    assert!(sandbox.run(ring, &[]).expect(0).stdout.contains("connected"));
    let rows = sandbox.table("out/results.csv");
    assert_eq!(
        [column(&rows, "connected"), column(&rows, "diameter")],
        [["1", "1", "0"], ["4", "7", ""]]
    );
    assert_eq!((&*rows[2]["mean_distance"], &*rows[2]["cost"]), ("", ""));
}

#[test]
fn a_bisection_that_is_a_bound_says_so_wherever_it_is_used() {
    let sandbox = Sandbox::new();
    let keys = "kind = 'packets'\ntopology = ['hc:n=5', 'torus:k=7,n=2']\nload = [0.1, 0.2]";
    let rows = sandbox.results(&format!("{keys}\n[[plot]]\nname = 'cut'\nx = 'load'\ny = 'throughput_equal_bisection'\nseries = 'topology'"));
    let kind =
        |topology| &*rows.iter().find(|row| row["topology"] == topology).unwrap()["bisection_kind"];
    assert_eq!([kind("hc:n=5"), kind("torus:k=7,n=2")], ["exact", "upper bound"]);
    assert!(sandbox.read("out/plots/cut.svg").contains("upper bound for torus"));
    let table =
        sandbox.cubenet(&["table", "out", "--columns", "topology,throughput_equal_bisection"]);
    assert!(table.expect(0).stdout.contains("upper bound"));
}

#[test]
fn the_gap_counts_the_time_that_colliding_messages_wait() {
    let rows = Sandbox::new()
        .results("kind = 'atape'\ntopology = 'hhc:m=2'\ntraffic = 'hotspot:share=1'\nprove = true");
    // 63 messages enter one node over 3 links, and 32 of them take the same one.
    assert_eq!(numbers(&rows, "gap"), [32.0 / 21.0 - 1.0]);
    assert_eq!((&*rows[0]["rounds"], &*rows[0]["rounds_bound"]), ("1", ""));
}

#[test]
fn stagger_does_not_break_a_schedule_that_cannot_collide() {
    let rows = Sandbox::new().results(
        "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'random'\nk = 4\ntasks = 4\nstagger = 1\nschedule = ['xor', 'matched', 'planned', 'optimized']",
    );
    assert_eq!(column(&rows, "status"), ["ok", "skipped", "skipped", "skipped"]);
    assert!(rows[1..].iter().all(|row| row["reason"].contains("stagger")));
}
