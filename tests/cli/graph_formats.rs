//! Networks with switches, names and speeds, in the formats of other programs.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, shipped};

fn case(name: &str) -> String {
    shipped(&format!("tests/cases/networks/{name}"))
}

/// The nodes, processors, links, and the mean distance in thousandths.
fn facts(sandbox: &Sandbox, topology: &str) -> [u64; 4] {
    let facts = sandbox.cubenet(&["topology", topology, "--json"]).expect(0).json();
    let count = |key: &str| facts[key].as_u64().unwrap();
    [
        count("nodes"),
        count("processors"),
        count("links"),
        (1e3 * facts["mean_distance"].as_f64().unwrap()).round() as u64,
    ]
}

fn path(sandbox: &Sandbox, topology: &str, from: &str, to: &str) -> Value {
    sandbox.cubenet(&["route", topology, from, to, "--json"]).expect(0).json()["path"].clone()
}

#[test]
fn each_file_is_the_same_network_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for (name, expected) in [
        ("switch-line.txt", [6, 4, 5, 2667]),
        ("switch-first.txt", [4, 3, 3, 2000]),
        ("four-counts.txt", [7, 4, 6, 3333]),
        ("rows-past-count.txt", [4, 3, 3, 2000]),
        ("fortran-zero.mtx", [4, 4, 4, 1333]),
        ("dense.mtx", [3, 3, 2, 1333]),
        ("ring.gml", [4, 4, 4, 1333]),
        ("ring.dot", [4, 4, 4, 1333]),
        ("ring.g6", [4, 4, 4, 1333]),
        ("opaque-ids.graphml", [3, 3, 2, 1333]),
    ] {
        let windows = format!(
            "\u{feff}{}\r\n",
            std::fs::read_to_string(case(name)).unwrap().replace('\n', " \r\n")
        );
        let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(facts(&sandbox, &case(name)), expected, "{name}");
        assert_eq!(facts(sandbox.write(name, windows), name), expected, "{name}");
        assert_eq!(facts(sandbox.write(name, wide), name), expected, "{name}");
    }
}

#[test]
fn the_advice_of_a_refusal_leads_to_the_network() {
    let sandbox = Sandbox::new();
    for (name, refused, advice, followed, expected) in [
        (
            "named-switch.edges",
            "edges:processors=4,",
            "`switches`",
            "edges:switches=sw,",
            [5, 4, 4, 2000],
        ),
        (
            "lanes-matrix.csv",
            "edges:",
            "\"adjacency\"` if it is a matrix, with `simplify",
            "adjacency:simplify=true,",
            [4, 4, 4, 1333],
        ),
        (
            "one-way.adjlist",
            "adjacency:",
            "one-way, while others",
            "adjacency:simplify=true,",
            [6, 6, 8, 1533],
        ),
    ] {
        sandbox
            .cubenet(&["topology", &format!("{refused}file={}", case(name))])
            .expect(2)
            .says(&[advice]);
        assert_eq!(facts(&sandbox, &format!("{followed}file={}", case(name))), expected, "{name}");
    }
    let unknown = sandbox
        .cubenet(&["topology", &case("anynet_file")])
        .expect(2)
        .says(&["anynet (.anynet)", "gml"]);
    assert!(!unknown.stderr.contains("TOML"));
    assert_eq!(facts(&sandbox, &format!("anynet:file={}", case("anynet_file")))[0], 2);

    let tables = format!("edges:largest_part=true,file={}", case("node-table.txt"));
    sandbox.cubenet(&["topology", &tables]).expect(2).says(&["line 25", "remove the table"]);
    let text = std::fs::read_to_string(case("node-table.txt")).unwrap();
    assert_eq!(
        facts(sandbox.write("ring.txt", &text[text.find("EDGES").unwrap()..]), "ring.txt")[..3],
        [20; 3]
    );
}

#[test]
fn a_typed_node_means_what_it_means_in_the_file() {
    let sandbox = Sandbox::new();
    sandbox.cubenet(&["run", &case("from-one.toml"), "--out", "out"]).expect(0);
    assert_eq!(column(&sandbox.table("out/results.csv"), "hops"), ["4"]);
    let from_one = format!("edges:renumber=true,file={}", case("from-one.edges"));
    assert_eq!(path(&sandbox, &from_one, "2", "5"), json!([2, 1, 4, 5]));
    sandbox.cubenet(&["route", &from_one, "0", "1"]).expect(2).says(&["no node 0", "from 1 to 5"]);
    assert_eq!(path(&sandbox, &case("labels.graphml"), "North", "South"), json!([0, 1, 2]));
    assert_eq!(path(&sandbox, &case("switch-first.txt"), "1", "3"), json!([1, 0, 3]));
    sandbox.write("mixed.edges", "7 sw\n3 sw\nsw 0\n0 9\n");
    assert_eq!(facts(&sandbox, "edges:file=mixed.edges,names=true,switches=sw,0")[..2], [5, 3]);
    // The trace has addresses, and reads back as it was written.
    let rows = sandbox.results(&format!("kind = 'atape'\ntopology = '{from_one}'\ntrace = true\nfaulty_nodes = [2]\n[[task]]\nsources = '4-5'"));
    assert_eq!(column(&rows, "hops"), ["2"]);
    assert!(sandbox.read("out/traces/point-0000.csv").contains("3 4"));
    sandbox.cubenet(&["verify", &from_one, "out/traces/point-0000.csv"]).expect(0);
}

#[test]
fn dot_and_gml_are_read_as_their_programs_read_them() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "net.dot",
        "// two racks\nstrict graph {\n rankdir=LR; node [label=\"\\N\"]\n subgraph cluster_a { a -- b }\n subgraph cluster_b { c -- d -- c }\n\
         edge [bandwidth=\"1 GB/s\"]\n \"top\" [switch=true]; top -- {a c:n}\n}",
    );
    assert_eq!(facts(&sandbox, "net.dot"), [5, 4, 4, 2333]);
    let route = sandbox.cubenet(&["route", "net.dot", "b", "c"]).expect(0).stdout;
    assert_eq!(["inside the cluster", "external"].map(|kind| route.matches(kind).count()), [1, 2]);
    sandbox.write(
        "zoo.gml",
        "Creator \"x\"\ngraph [\n node [ id 3 label \"Z&#252;rich\" graphics [ x 1.5 ] ] node [ id 8 label \"None\" ] node [ id 9 label \"None\" ]\n\
         edge [ source 3 target 8 LinkSpeedRaw 1.0E10 ] edge [ source 8 target 3 LinkSpeedRaw 1.0E10 ] edge [ source 8 target 9 LinkSpeedRaw 8.0E9 ] ]",
    );
    sandbox.cubenet(&["topology", "zoo.gml"]).expect(2).says(&["simplify"]);
    let zoo = "gml:file=zoo.gml,simplify=true";
    assert_eq!(path(&sandbox, zoo, "Zürich", "9"), json!([3, 8, 9]));
    let found = sandbox.cubenet(&["topology", zoo, "--json"]).json();
    assert_eq!([&found["slowest_link"], &found["fastest_link"]], [1e9, 2.5e9]);
}

#[test]
fn a_round_trip_keeps_everything() {
    let sandbox = Sandbox::new();
    let export = |topology: &str, format: &str| {
        sandbox.cubenet(&["export", topology, "--format", format]).expect(0).stdout
    };
    sandbox.write("own.csv", "from,to,bandwidth,latency,external\n\"a \"\"&\\\",sw,1 KB/s,1 s,0\nbé,sw,,2us,1\nbé,sw,3e9,,1\n");
    let (mixed, numbered) = (
        "edges:file=own.csv,simplify=true,switches=sw",
        format!("ns3:file={}", case("switch-first.txt")),
    );
    for topology in [
        "hhc:m=2",
        "hhc:n=5",
        "dual-cube:m=2",
        "mesh:sides=3,4,bandwidths=1e9,2e9",
        "fat-tree:k=2,n=2,latencies=1e-6,3e-6",
        "dragonfly:p=1,a=2,h=1",
        mixed,
        &numbered,
    ] {
        let whole = export(&format!("{topology},name=x"), "node-link");
        for format in ["graphml", "gml", "dot", "node-link"] {
            sandbox.write("copy", export(topology, format));
            assert_eq!(
                export(&format!("{format}:file=copy,name=x"), "node-link"),
                whole,
                "{topology} as {format}"
            );
        }
    }
    for (topology, format) in [("fat-tree:k=3,n=2", "ns3"), ("torus:k=9,n=2", "graph6")] {
        sandbox.write("copy", export(topology, format));
        assert_eq!(facts(&sandbox, &format!("{format}:file=copy")), facts(&sandbox, topology));
    }
}
