use serde_json::json;

use crate::sandbox::{Sandbox, column, numbers};

#[test]
fn a_named_router_loses_messages_and_the_others_go_round() {
    let sandbox = Sandbox::new();
    sandbox.write("net.toml", "kind = 'hc'\nn = 2\nfaulty_links = [[0, 1]]");
    let cases = "[[case]]\nrouter = ['e-cube', 'shortest']\n[[case]]\nschedule = 'planned'";
    let rows = sandbox
        .results(&format!("kind = 'atape'\ntopology = 'net.toml'\nk = 4\ntrace = true\n{cases}"));
    // e-cube takes the dead link from 0 to 1 and 3, and from 1 to 0 and 2.
    assert_eq!(
        [column(&rows, "undeliverable"), column(&rows, "messages"), column(&rows, "hops")],
        [["4", "0", "0"], ["8", "12", "12"], ["", "20", "20"]]
    );
    sandbox.cubenet(&["verify", "net.toml", &format!("out/{}", rows[2]["trace_file"])]).expect(0);
    sandbox
        .cubenet(&["route", "net.toml", "0", "1", "--router", "e-cube"])
        .expect(1)
        .says(&["dead"]);
    assert_eq!(
        sandbox.cubenet(&["route", "net.toml", "0", "1", "--json"]).json()["path"],
        json!([0, 2, 3, 1])
    );
}

#[test]
fn messages_to_a_node_that_is_cut_off_are_counted() {
    let rows = Sandbox::new().results("kind = 'atape'\ntopology = 'hc:n=2'\nfaulty_links = [[0, 1], [2, 0]]\nk = 4\nschedule = ['xor', 'planned']");
    assert_eq!(
        [column(&rows, "undeliverable"), column(&rows, "messages"), column(&rows, "clocks_bound")],
        [["6"; 2], ["6"; 2], [""; 2]]
    );
}

#[test]
fn an_exchange_that_never_ends_has_no_time() {
    let rows = Sandbox::new().results(
        "kind = 'atape'\ntopology = 'hhc:m=2'\nk = 16\nschedule = ['xor', 'matched', 'optimized']\nbytes = 1000\nfaulty_links = [[0, 4], [1, 9], [2, 18], [3, 35]]",
    );
    // The 4 nodes of cluster 0 and the 12 others cannot reach each other.
    assert_eq!(column(&rows, "undeliverable"), ["96"; 3]);
    for name in ["clocks", "clocks_queued", "rounds", "seconds", "collisions", "gap"] {
        assert_eq!(column(&rows, name), [""; 3], "{name}");
    }
}

#[test]
fn by_default_dead_links_lose_nothing_and_make_the_network_worse() {
    let sandbox = Sandbox::new();
    let keys = "topology = 'hhc:m=2'\nrandom_faulty_links = [0, 4, 8]\nplot = []";
    for (kind, measure) in
        [("kind = 'packets'\nload = 0.2", "latency"), ("kind = 'atape'\nk = 'all'", "collisions")]
    {
        let rows = sandbox.results(&format!("{kind}\n{keys}"));
        assert_eq!(column(&rows, "router"), ["dsp", "dsp+detours", "dsp+detours"]);
        assert_eq!(column(&rows, "undeliverable"), ["0"; 3]);
        assert!(numbers(&rows, measure).is_sorted_by(|a, b| a < b), "{rows:?}");
    }
    let rows = sandbox.results(&format!(
        "kind = 'collective'\ncollective = 'all-gather'\nbytes = 1000\nalgorithm = 'ring'\n{keys}"
    ));
    assert!(numbers(&rows, "seconds").is_sorted());
}

#[test]
fn traffic_runs_between_live_processors() {
    let keys = "topology = 'hc:n=6'\nfaulty_nodes = [3, 20, 63]\nplot = []";
    let patterns = "traffic = ['permutation', 'uniform', 'bit-complement', 'hotspot']";
    for kind in ["kind = 'atape'", "kind = 'packets'\nload = 0.02"] {
        let rows = Sandbox::new().results(&format!("{kind}\n{keys}\n{patterns}"));
        assert_eq!(column(&rows, "undeliverable"), ["0"; 4]);
    }
    // The complements of the three dead nodes stay silent.
    let rows =
        Sandbox::new().results(&format!("kind = 'atape'\n{keys}\ntraffic = 'bit-complement'"));
    assert_eq!(&*rows[0]["messages"], "58");
}

#[test]
fn faults_leave_packet_routings_sound() {
    let (sandbox, keys) = (Sandbox::new(), "kind = 'packets'\nload = 0.1\nplot = []");
    // One group is left, whose paths need a single class.
    let rows = sandbox
        .results(&format!("{keys}\ntopology = 'dragonfly:p=2,a=2,h=1'\nfaulty_nodes = '4-11'"));
    assert_eq!(rows[0]["verdict"], "stable");
    // Both are corners. A path of 10 hops moves up a class at every second one.
    let corners = "[[case]]\nfaulty_nodes = [0]\n[[case]]\nfaulty_nodes = [35]";
    let rows = sandbox
        .results(&format!("{keys}\ntopology = 'mesh:k=6,n=2'\nrouter = 'balanced'\n{corners}"));
    assert!(numbers(&rows, "channel_classes").iter().all(|&classes| classes <= 6.0));
    // With the link from 0 to 2 dead, the way round over 3 is still faster than the slow link.
    sandbox.write(
        "n.anynet",
        "router 0 node 0 router 1 50 router 2 router 3\nrouter 1 node 1 router 2 router 3\nrouter 2 node 2\nrouter 3 node 3\n",
    );
    let rows = sandbox.results(&format!("{keys}\ntopology = 'n.anynet'\nfaulty_links = [[0, 2]]"));
    assert!(numbers(&rows, "latency_max")[0] < 50.0);
}

#[test]
fn least_load_keeps_away_from_dead_links() {
    let rows = Sandbox::new().results(
        "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'least-load'\nk = 4\nschedule = 'optimized'\nfaulty_links = [[0, 1], [0, 2]]",
    );
    assert_eq!(rows[0]["clocks"], "2");
}

#[test]
fn allocators_avoid_dead_processors() {
    let sandbox = Sandbox::new();
    sandbox.write("net.toml", "kind = 'hhc'\nm = 2\nfaulty_nodes = [1, 6]");
    for allocator in ["block", "gcs", "extra-gcs", "tree-collapsing", "free-list", "random"] {
        let given = sandbox
            .cubenet(&["allocate", "net.toml", "--allocator", allocator, "--size", "16", "--json"])
            .expect(0)
            .json();
        assert!(
            given["nodes"].as_array().unwrap().iter().all(|node| node != 1 && node != 6),
            "{allocator}"
        );
    }
    sandbox.cubenet(&["route", "net.toml", "0", "1"]).expect(1).says(&["node 1 is dead"]);
    let rows = sandbox.results(
        "kind = 'jobs'\ntopology = 'net.toml'\nallocator = 'buddy'\nworkload = 'poisson:max_dimension=4,load=0.2'",
    );
    assert!(numbers(&rows, "mean_wait")[0] > 0.0 && sandbox.path("out/plots/wait.svg").exists());
}

#[test]
fn random_faults_are_a_sweep_axis() {
    let rows = Sandbox::new().results("kind = 'properties'\ntopology = 'hhc:m=2'\nrandom_faulty_nodes = [0, 1]\nrandom_faulty_links = [0, 9, 97]\nreplications = 2");
    assert_eq!(
        column(&rows, "links"),
        ["96", "96", "87", "87", "", "", "93", "93", "84", "84", "", ""]
    );
    assert_ne!(rows[2]["mean_distance"], rows[3]["mean_distance"]);
}
