//! Clusters and speeds of a user's own network count as those of a built-in one do.

use crate::sandbox::{Row, Sandbox, column, numbers, shipped};

fn case(name: &str) -> Row {
    let sandbox = Sandbox::new();
    sandbox
        .cubenet(&[
            "run",
            &shipped(&format!("tests/cases/networks/{name}.toml")),
            "--out",
            "out",
            "--no-plots",
        ])
        .expect(0);
    sandbox.table("out/results.csv").remove(0)
}

fn microseconds(rows: &[Row]) -> Vec<f64> {
    numbers(rows, "seconds").into_iter().map(|seconds| (seconds * 1e8).round() / 100.0).collect()
}

#[test]
fn a_slow_link_parallel_links_and_sizes_count_in_seconds() {
    assert_eq!(
        microseconds(&["slow-link", "double-uplink", "bytes-demand"].map(case)),
        [2400.0, 120.0, 322.0]
    );
    assert!((numbers(&[case("labelled-flows")], "mean_hops")[0] - 1.1).abs() < 0.03);
}

#[test]
fn built_in_networks_take_a_speed_for_each_dimension_or_level() {
    // One message of 1 MB, which flows at its slowest link after the latencies of all.
    let rows = Sandbox::new().results(
        "kind = 'atape'\ntopology = [\n\
         { kind = 'hc', n = 3, bandwidths = ['1 GB/s', '9 GB/s', '4 GB/s'] },\n\
         { kind = 'torus', sides = [2, 4], bandwidths = ['1 GB/s', '2 GB/s'], latencies = ['5 us', '3 us'] },\n\
         { kind = 'fat-tree', k = 2, n = 3, bandwidths = ['9 GB/s', '8 GB/s', '5 GB/s'] }]\n\
         [[task]]\nsources = [0]\ndestinations = [4]",
    );
    assert_eq!(microseconds(&rows), [251.0, 506.0, 206.0]);
    assert!(rows[0]["note"].contains("clocks treat all links alike"));
    Sandbox::new().cubenet(&["topology", "hc:n=3,bandwidths=1e9,2e9"]).expect(2).says(&["give 3"]);
    Sandbox::new().write("ring.toml", "kind = 'rule'\nnodes = 4\nports = ['(x + 1) % 4', '(x + 3) % 4']\nbandwidths = [1e9, 2e9]").cubenet(&["topology", "ring.toml"])
        .expect(2)
        .says(&["one speed"]);
}

#[test]
fn a_speed_without_a_likely_unit_times_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("net.csv", "a;b;bw;latency\n0;1;12,5;5\n")
        .cubenet(&["topology", "net.csv"])
        .expect(0)
        .says(&["latency_unit"]);
    let broadcast = |keys: &str| {
        format!(
            "kind = 'collective'\ncollective = 'broadcast'\nalgorithm = 'binomial'\ntopology = 'edges:file=net.csv,header=true{keys}'"
        )
    };
    sandbox.run(&broadcast(""), &[]).expect(2).says(&["line 2", "latency_unit"]);
    let rows =
        sandbox.results(&broadcast(",latency_unit=us,bandwidth_from=bw,bandwidth_unit=GB/s"));
    assert_eq!(microseconds(&rows), [85.0]);
    sandbox
        .run(&broadcast(",bandwidth_from=speed"), &[])
        .expect(2)
        .says(&["no link has a `speed`"]);
}

#[test]
fn a_demand_is_a_list_under_any_usual_header_or_a_matrix() {
    let sandbox = Sandbox::new();
    for (text, unit, expected) in [
        ("Sender Receiver size\n0 1 2MB\n2 3 1e+06\n", "", 80.0),
        ("target;source;count\n1;0;2\n", "", 80.0),
        ("from,to,weight\n0,1,3000000\n", "demand_unit = 'bytes'", 120.0),
        ("0,0,0,0\n0,0,0,4e6\n0,0,0,0\n0,1,0,0\n", "demand_unit = 'bytes'", 160.0),
        ("0 0 3 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n", "", 120.0),
    ] {
        let keys = format!(
            "kind = 'atape'\ntopology = 'hc:n=2'\ndemand = 'd.txt'\nlink_latency = 0\n{unit}"
        );
        assert_eq!(
            microseconds(&sandbox.write("d.txt", text).results(&keys)),
            [expected],
            "{text}"
        );
    }
}

#[test]
fn balanced_paths_and_job_streams_know_a_slow_link() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.csv", "u,v,bandwidth\n0,1,1GB/s\n1,2,9GB/s\n2,3,9GB/s\n3,0,9GB/s\n");
    for (from, to) in [("0", "2"), ("2", "0"), ("1", "3"), ("3", "1")] {
        let route = sandbox.cubenet(&["route", "ring.csv", from, to, "--json"]).json();
        assert!(
            !route["path"].to_string().contains("0,1")
                && !route["path"].to_string().contains("1,0"),
            "{route}"
        );
    }
    // Each job only exchanges. The second has a link that is 9 times as fast as that of the first block.
    let job = |number: u32| format!("{number} 0 -1 90 2 -1 -1 2 90 -1 1 1 1 1 1 1 -1 -1\n");
    let rows = sandbox.write("two.swf", [1, 2].map(job).concat()).results(
        "kind = 'jobs'\ntopology = 'ring.csv'\nallocator = 'block'\nworkload = 'two.swf'\nexchange_share = 1",
    );
    assert!((numbers(&rows, "mean_response")[0] - 50.0).abs() < 1e-6, "{rows:?}");
}

#[test]
fn a_synthesized_all_gather_comes_near_its_bound_on_unequal_links() {
    let sandbox = Sandbox::new();
    let ring = (0..8)
        .map(|node| format!("{node},{},{}GB/s\n", (node + 1) % 8, if node == 7 { 5 } else { 25 }));
    sandbox.write(
        "ring.csv",
        String::from_iter(["u,v,bandwidth\n".to_owned()].into_iter().chain(ring)),
    );
    let dgx = shipped("topologies/dgx-1.csv");
    let rows = sandbox.results(&format!("kind = 'collective'\ncollective = 'all-gather'\nbytes = '64 MB'\ntopology = ['{dgx}', 'ring.csv']"));
    // A node takes in 7 chunks over 6 lanes, or over 30 GB/s.
    for ((seconds, bound), bandwidth) in numbers(&rows, "seconds")
        .into_iter()
        .zip(numbers(&rows, "seconds_bound"))
        .zip([150e9, 30e9])
    {
        assert!(
            (bound / (7.0 * 64e6 / bandwidth) - 1.0).abs() < 1e-3
                && (1.0..1.15).contains(&(seconds / bound)),
            "{seconds} {bound}"
        );
    }
}

#[test]
fn the_hhc_with_its_clusters_gives_the_built_in_numbers_in_every_kind() {
    let sandbox = Sandbox::new();
    let rule = "kind = 'rule'\nnodes = 64\ncluster = 'x >> 2'\nports = ['x ^ 1', 'x ^ 2', 'x ^ (4 << (x & 3))'";
    // A spare port keeps the second from being recognised, so it stands for any network with clusters.
    sandbox.write("rule.toml", format!("{rule}]")).write("other.toml", format!("{rule}, '()']"));
    sandbox.write(
        "hhc.graphml",
        sandbox.cubenet(&["export", "hhc:m=2", "--format", "graphml"]).stdout,
    );
    let slow = "external_bandwidth = '2.5 GB/s'";
    for (is_general, keys) in [
        (true, format!("kind = 'atape'\nrouter = 'shortest'\nk = 8\ntasks = 'all'\nbusy_fraction = 0.25\nbusy_unit = 'cluster'\nprove = true\n{slow}")),
        (true, format!("kind = 'collective'\nrouter = 'shortest'\ncollective = 'all-gather'\nalgorithm = 'ring'\n{slow}")),
        (true, "kind = 'packets'\nrouter = 'shortest'\nload = 0.1\nexternal_link_delay = 4\nmeasure_cycles = 500".to_owned()),
        (true, "kind = 'stretch'\nrouter = 'shortest'".to_owned()),
        (true, format!("kind = 'properties'\n{slow}")),
        (false, format!("kind = 'collective'\ncollective = 'all-reduce'\n{slow}")),
        (false, format!("kind = 'jobs'\nallocator = 'extra-gcs'\nworkload = 'poisson:jobs=300,load=0.2'\nexchange_share = 0.3\n{slow}")),
        (false, "kind = 'atape'\ngrouping = 'gcs'\nk = 16".to_owned()),
        (false, "kind = 'disjoint'\nsamples = 10".to_owned()),
    ] {
        let other = if is_general { ", 'other.toml'" } else { "" };
        let mut rows = sandbox.results(&format!("plot = []\ntopology = ['hhc:m=2', 'rule.toml', 'hhc.graphml'{other}]\n{keys}"));
        for row in &mut rows {
            row.retain(|key, _| !key.starts_with("topology") && !key.ends_with("_file") && !["point", "family"].contains(&&**key));
        }
        assert_eq!(column(&rows, "status")[0], "ok");
        rows.iter().for_each(|row| assert_eq!(*row, rows[0], "{keys}"));
    }
}
