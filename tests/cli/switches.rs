//! Networks with switches in every kind of work, and routings on few channels.

use crate::sandbox::{Row, Sandbox, column, numbers};

const STAR: &str = "router 0 node 0 router 4\nrouter 1 node 1 router 4\nrouter 2 node 2 router 4\nrouter 3 node 3 router 4\nrouter 4\n";
const TWO_ROUTERS: &str =
    "router 0 node 0 node 1 node 2 node 3 router 1\nrouter 1 node 4 node 5 node 6 node 7\n";
const TREE: &str = "router 0 node 0 router 6\nrouter 1 node 1 router 6\nrouter 2 node 2 router 6\nrouter 3 node 3 router 7\n\
    router 4 node 4 router 7\nrouter 5 node 5 router 7\nrouter 6 node 6 router 8\nrouter 7 node 7 router 8\nrouter 8 node 8\n";

fn packets(sandbox: &Sandbox, keys: &str) -> Row {
    sandbox
        .results(&format!("kind = 'packets'\nplot = []\n{keys}"))
        .swap_remove(0)
        .into_iter()
        .collect()
}

#[test]
fn an_anynet_file_means_what_it_means_to_booksim() {
    let sandbox = Sandbox::new();
    // The latencies are BookSim's.
    for (file, load, processors, latency) in [
        (STAR, 0.6, "4", Some(16.30)),
        (TREE, 0.25, "9", Some(19.07)),
        (TWO_ROUTERS, 0.6, "8", None),
    ] {
        let row = packets(
            sandbox.write("n.anynet", file),
            &format!("topology = 'n.anynet'\nload = {load}\nmeasure_cycles = 10000"),
        );
        assert_eq!(
            (&*row["processors"], &*row["verdict"]),
            (processors, if latency.is_some() { "stable" } else { "saturated" })
        );
        assert!(
            latency.is_none_or(|latency| (row["latency"].parse::<f64>().unwrap() / latency - 1.0)
                .abs()
                < 0.04),
            "{row:?}"
        );
    }
    sandbox.write("n.anynet", "router 0 router 1\nrouter 1 node 0 node 1\nrouter 0 node 0\n");
    sandbox.cubenet(&["topology", "n.anynet"]).expect(2).says(&["line 3", "a node has one router"]);

    // One direction takes 9 cycles more than the 12 of a hop, and the other does not.
    sandbox.write("n.anynet", "router 0 node 0 router 1 10\nrouter 1 node 1\n");
    let row = packets(&sandbox, "topology = 'n.anynet'\nschedule = 'xor'\nk = 2");
    assert_eq!((&*row["latency_p50"], &*row["latency_max"]), ("12", "21"));
    // BookSim goes round the slow link, and its longest latency is 18.
    sandbox.write(
        "n.anynet",
        "router 0 node 0 router 1 50 router 2\nrouter 1 node 1 router 2\nrouter 2 node 2\n",
    );
    let row = packets(&sandbox, "topology = 'n.anynet'\nload = 0.05");
    assert_eq!((&*row["router"], &*row["latency_p99"]), ("least-latency", "17"));
}

#[test]
fn switches_survive_export() {
    let sandbox = Sandbox::new();
    sandbox.write("star.anynet", STAR);
    for topology in ["fat-tree:k=4,n=3", "dragonfly:p=2,a=4,h=2", "star.anynet"] {
        let facts = |topology: &str| {
            let facts = sandbox.cubenet(&["topology", topology, "--json"]).expect(0).json();
            ["nodes", "processors", "links", "diameter", "mean_distance"]
                .map(|key| facts[key].clone())
        };
        let anynet = |topology: &str| {
            sandbox.cubenet(&["export", topology, "--format", "anynet"]).expect(0).stdout
        };
        sandbox.write("n.anynet", anynet(topology));
        for format in ["graphml", "edges"] {
            sandbox.write(
                &format!("n.{format}"),
                &sandbox.cubenet(&["export", topology, "--format", format]).expect(0).stdout,
            );
        }
        let edges = format!("edges:file=n.edges,processors={}", facts(topology)[1]);
        assert!(
            ["n.anynet", "n.graphml", &edges].iter().all(|copy| facts(copy) == facts(topology))
        );
        assert_eq!(anynet("n.graphml"), anynet(topology));
    }
    sandbox
        .cubenet(&["export", "fat-tree:k=2,n=2", "--format", "edges"])
        .expect(0)
        .says(&["processors = 4"]);
    sandbox.write("cut.toml", "kind = 'mesh'\nk = 3\nn = 1\nfaulty_links = [[0, 1]]");
    sandbox
        .cubenet(&["export", "cut.toml", "--format", "anynet"])
        .expect(2)
        .says(&["disconnected"]);
}

#[test]
fn only_processors_are_allocated_and_send() {
    let sandbox = Sandbox::new();
    let tree = "topology = 'fat-tree:k=2,n=3'\nplot = []";
    let rows = sandbox.results(&format!(
        "kind = 'atape'\n{tree}\nk = 'all'\ngrouping = ['block', 'random', 'least-load', 'buddy']\nschedule = ['xor', 'matched', 'planned', 'optimized']"
    ));
    // From each of 8 processors, 1 other is 2 links away, 2 are 4 away, and 4 are 6 away.
    assert_eq!(
        (numbers(&rows, "processors_used"), numbers(&rows, "hops")),
        (vec![8.0; 16], vec![8.0 * 34.0; 16])
    );
    sandbox
        .run(&format!("kind = 'atape'\n{tree}\n[[task]]\nsources = [0, 8]"), &[])
        .expect(2)
        .says(&["node 8 is a switch"]);
    sandbox.write("t.csv", "task,round,source,destination,start,path\n0,0,4,5,0,4 6 5\n");
    sandbox.cubenet(&["verify", "fat-tree:k=2,n=2", "t.csv"]).expect(1);

    let rows = sandbox.results(&format!("kind = 'jobs'\n{tree}\nallocator = 'random'\nworkload = 'batch:jobs=5,min_dimension=3,max_residence=5'"));
    assert_eq!(column(&rows, "utilization"), ["1"]);
    let rows = sandbox.results(&format!("kind = 'stretch'\n{tree}"));
    assert_eq!((column(&rows, "pairs"), column(&rows, "mean_stretch")), (vec!["56"], vec!["1"]));
    let rows = sandbox.results(&format!("kind = 'properties'\n{tree}"));
    assert_eq!(
        ["nodes", "processors", "connected", "diameter", "bisection"]
            .map(|name| numbers(&rows, name)[0]),
        [20.0, 8.0, 1.0, 6.0, 4.0]
    );
    let row =
        packets(&sandbox, "topology = 'fat-tree:k=2,n=3'\ntraffic = 'bit-complement'\nload = 0.1");
    let number = |name: &str| row[name].parse::<f64>().unwrap();
    assert_eq!((number("mean_hops"), number("links")), (4.0, 16.0));
    assert_eq!(
        [2.0 * number("throughput_per_link"), number("throughput_equal_bisection")],
        [number("accepted_load"); 2]
    );
}

#[test]
fn any_graph_runs_on_two_channels_or_fewer() {
    let sandbox = Sandbox::new();
    let ring: String = (0..140).map(|node| format!("{node} {}\n", (node + 1) % 140)).collect();
    sandbox.write("ring.edges", &ring);
    let run = |keys: &str| {
        let row = packets(&sandbox, &format!("topology = 'ring.edges'\nload = 0.005\n{keys}"));
        assert_eq!(row["verdict"], "stable");
        (
            row["channel_classes"].parse::<u32>().unwrap(),
            row["router"].clone(),
            row["note"].contains("may be longer"),
        )
    };
    assert_eq!(run(""), (2, "shortest".to_owned(), false));
    assert_eq!(run("virtual_channels = 1"), (1, "up-down".to_owned(), true));
    assert_eq!(run("routing = 'adaptive'\nvirtual_channels = 2"), (2, String::new(), false));
    let named = "kind = 'packets'\ntopology = 'ring.edges'\nload = 0.005\nrouter = 'shortest'\nvirtual_channels = 1";
    sandbox.run(named, &[]).expect(2).says(&["needs 2 virtual channels", "up-down"]);
}

#[test]
fn slow_links_and_faults_never_raise_the_saturation_load() {
    let sandbox = Sandbox::new();
    let slow = packets(
        &sandbox,
        "topology = 'dragonfly:p=2,a=2,h=1'\nbuffer_flits = 512\nfind_saturation = true\nexternal_link_delay = 500",
    );
    assert_eq!((&*slow["verdict"], &*slow["saturation_load"]), ("undecided", ""));
    let cut = packets(
        &sandbox,
        "topology = 'mesh:k=4,n=2'\nfaulty_links = [[5, 6], [9, 10]]\nload = 0.1",
    );
    assert_eq!((&*cut["router"], &*cut["undeliverable"]), ("dimension-order+detours", "0"));
}
