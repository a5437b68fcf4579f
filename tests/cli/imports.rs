//! Graphs, logs and matrices as other people's programs write them.

use serde_json::json;

use crate::sandbox::{Output, Row, Sandbox, column, numbers, shipped};

fn case(name: &str) -> String {
    shipped(&format!("tests/cases/{name}"))
}

fn describe(sandbox: &Sandbox, topology: &str) -> Output {
    sandbox.cubenet(&["topology", topology, "--json"])
}

/// The nodes, links and diameter.
fn size(output: &Output) -> [u64; 3] {
    ["nodes", "links", "diameter"]
        .map(|key| output.json()[key].as_u64().unwrap_or_else(|| panic!("{}", output.stderr)))
}

#[test]
fn a_file_with_one_sensible_reading_loads_by_its_extension() {
    for (name, expected, mean, note) in [
        ("grid-coordinates.edges", [9, 12, 4], 2.0, "names"),
        ("counts-then-rates.txt", [6, 6, 3], 1.8, "`ns3`"),
        ("counts-switch-line.txt", [5, 4, 2], 2.0, "`ns3`"),
        ("hash-in-names.edges", [6, 5, 4], 2.067, "part of a name"),
        ("r-matrix.csv", [8, 12, 3], 1.714, "header"),
        ("header-v-w.csv", [3, 2, 2], 1.333, "`v w` is taken as a header"),
        ("uv.edges", [3, 3, 1], 1.0, "`u v` is taken as a header"),
        ("merge.graphml", [6, 5, 4], 2.067, "names"),
        ("ring.mtx", [5, 5, 2], 1.5, ""),
        ("ring-weighted.mtx", [5, 5, 2], 1.5, "values are left out"),
        ("ring.edges.gz", [5, 5, 2], 1.5, ""),
    ] {
        let output = describe(&Sandbox::new(), &case(name)).expect(0).says(&[note]);
        assert_eq!(size(&output), expected, "{name}");
        assert!((output.json()["mean_distance"].as_f64().unwrap() - mean).abs() < 1e-3, "{name}");
    }
}

#[test]
fn a_refusal_names_the_key_that_settles_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ids.txt", "0 0 1\n1 1 2\n2 2 3\n3 3 0\n4 0 2\n")
        .write("path.txt", "4 3\n3 2\n2 1\n1 0\n");
    sandbox.write("pairs.txt", "a,x b,x\nb,x c,x\n").write("tree.txt", "0 00\n0 01\n1 0\n");
    sandbox.write("mixed.txt", "0 1\n1 2\n2 s\n").write("matrix.txt", "0 1 1\n1 0 0\n1 0 0\n");
    for (file, hint, kind, keys, expected) in [
        (case("counts-from-1.txt"), "renumber = true", "edges", ",renumber=true", [8, 12, 3]),
        (case("adjacency-node-first.txt"), "kind = \"adjacency\"", "adjacency", "", [8, 12, 2]),
        (case("adjacency-node-first.txt"), "columns = [1, 2]", "edges", ",columns=1,2", [8, 8, 4]),
        (case("yed.graphml"), "simplify = true", "graphml", ",simplify=true", [3, 3, 1]),
        (case("parallel-links.graphml"), "simplify = true", "graphml", ",simplify=true", [3, 2, 2]),
        (case("self-loop.edges"), "simplify = true", "edges", ",simplify=true", [3, 3, 1]),
        (
            case("lone-node.graphml"),
            "largest_part = true",
            "graphml",
            ",largest_part=true",
            [3, 2, 2],
        ),
        ("ids.txt".into(), "columns = [2, 3]", "edges", ",columns=2,3", [4, 5, 2]),
        ("path.txt".into(), "`counts`", "edges", ",counts=false", [5, 4, 4]),
        ("path.txt".into(), "`counts`", "edges", ",counts=true", [4, 3, 3]),
        ("pairs.txt".into(), "`delimiter`", "edges", ",delimiter=space", [3, 2, 2]),
        ("tree.txt".into(), "names = true", "edges", ",names=true", [4, 3, 2]),
        ("mixed.txt".into(), "names = true", "edges", ",names=true", [4, 3, 3]),
        ("matrix.txt".into(), "kind = \"adjacency\"", "adjacency", "", [3, 2, 2]),
    ] {
        describe(&sandbox, &file).expect(2).says(&[hint]);
        assert_eq!(
            size(&describe(&sandbox, &format!("{kind}:file={file}{keys}"))),
            expected,
            "{file}"
        );
    }
    // No reader can tell the header `0,1` from a link.
    let links = |keys| {
        size(&describe(&sandbox, &format!("edges:file={}{keys}", case("pandas-ring.csv"))))[1]
    };
    assert_eq!([links(""), links(",header=true")], [5, 4]);
}

#[test]
fn names_work_wherever_a_node_is_typed_and_survive_export() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.cubenet(&["route", &case("named.edges"), "alpha", "delta", "--json"]).json()["hops"],
        3
    );
    sandbox.write(
        "net.csv",
        b"# J\xfcrgen's\nfrom,to\nNew York,\"a, <b>\"\n\"a, <b>\",sw-1\nsw-1,Sw-1\nSw-1,New York\n",
    );
    let rows = sandbox.results(
        "kind = 'atape'\ntopology = 'net.csv'\nfaulty_links = [['New York', 'a, <b>']]\n\
         [[task]]\nsources = ['New York']\ndestinations = ['a, <b>']",
    );
    assert_eq!(column(&rows, "hops"), ["3"]);
    assert!(rows[0]["note"].contains("`sw-1` and `Sw-1` differ only in letter case"));
    for (format, file) in
        [("edges", "copy.edges"), ("adjacency", "copy.adjlist"), ("graphml", "copy.graphml")]
    {
        sandbox.write(
            file,
            sandbox.cubenet(&["export", "net.csv", "--format", format]).expect(0).stdout,
        );
        let route = sandbox.cubenet(&["route", file, "a, <b>", "Sw-1", "--json"]).expect(0).json();
        assert_eq!(
            (&route["hops"], size(&describe(&sandbox, file))),
            (&json!(2), [4, 4, 2]),
            "{format}"
        );
    }
    sandbox.write(
        "copy.mtx",
        sandbox.cubenet(&["export", "hhc:m=2", "--format", "matrix-market"]).stdout,
    );
    assert_eq!(size(&describe(&sandbox, "copy.mtx")), [64, 96, 8]);
    sandbox.write("t.csv", "source,destination,start,path\nsw-1,Sw-1,0,sw-1 Sw-1\n");
    sandbox.cubenet(&["verify", "net.csv", "t.csv"]).expect(0);
}

fn run(experiment: &str) -> Row {
    Sandbox::new().results(&format!("plot = []\n{experiment}")).remove(0)
}

#[test]
fn logs_replay_the_jobs_that_ran() {
    for (name, keys, expected, note) in [
        (
            "cancelled.swf",
            "topology = 'hc:n=2'",
            [2.0, 0.0, 1000.0],
            "cancelled before they started: 1",
        ),
        ("partial.swf", "topology = 'hc:n=2'", [1.0, 0.0, 100.0], "partial executions"),
        ("decimal-tie.swf", "topology = 'hc:n=3'\nscheduler = 'sjf'", [3.0, 1.6 / 3.0, 101.7], ""),
        ("extra-fields.swf", "topology = 'hc:n=3'", [2.0, 4.5, 20.0], "past the 18th"),
        ("latin1.swf", "topology = 'hc:n=3'", [1.0, 0.0, 100.0], "without a requested time"),
    ] {
        let row = run(&format!(
            "kind = 'jobs'\nallocator = 'buddy'\nworkload = '{}'\n{keys}",
            case(name)
        ));
        for (key, expected) in ["jobs", "mean_wait", "completion"].into_iter().zip(expected) {
            assert!(
                (row[key].parse::<f64>().unwrap() - expected).abs() < 1e-9,
                "{key} of {name}: {row:?}"
            );
        }
        assert!(row["note"].contains(note), "{row:?}");
    }
    // Job 2 waits from 1 to 100, and job 3 starts at once on the two processors that it will not need.
    let keys = "kind = 'jobs'\ntopology = 'hc:n=3'\nallocator = 'random'\nscheduler = 'easy'";
    assert_eq!(run(&format!("{keys}\nworkload = '{}'", case("easy3.swf")))["mean_wait"], "33");
}

#[test]
fn matrices_keep_their_blanks_and_flows_their_rates() {
    let packets = |kind: &str, name: &str, keys: &str| {
        let row = run(&format!(
            "kind = 'packets'\ntopology = 'hc:n=2'\nload = 0.2\nmeasure_cycles = 50000\n\
             traffic = {{ kind = '{kind}', file = '{}'{keys} }}",
            case(name)
        ));
        let [hops, accepted] =
            ["mean_hops", "accepted_load"].map(|key| numbers(std::slice::from_ref(&row), key)[0]);
        move |expected: [f64; 2], note: &str| {
            assert!(
                (hops / expected[0] - 1.0).abs() < 0.02
                    && (accepted / expected[1] - 1.0).abs() < 0.04,
                "{row:?}"
            );
            assert!(row["note"].contains(note) && row["verdict"] == "stable", "{row:?}");
        }
    };
    // The hops are the weighted means of the distances on a square.
    packets("matrix", "matrix-blank.csv", ", volumes = false")([16.0 / 11.0, 0.2], "");
    packets("matrix", "uneven-matrix.txt", ", volumes = false")([1.25, 0.2], "");
    packets("matrix", "uneven-matrix.txt", "")([201.0 / 102.0, 0.2 * 102.0 / 99.0 / 4.0], "");
    packets("flows", "flows.txt", "")([2.0, 0.25 / 4.0], "");
}

#[test]
fn any_input_may_be_gzipped_and_have_a_stray_byte_in_a_comment() {
    let packed = |bytes: &[u8]| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut gzip, bytes).unwrap();
        gzip.finish().unwrap()
    };
    let sandbox = Sandbox::new();
    sandbox.write("net.toml.gz", packed(b"# J\xfcrgen\nkind = 'hc'\nn = 2"));
    sandbox.write(
        "t.csv.gz",
        packed(b"source,destination,start,path\n# J\xfcrgen\n0,1,0,0 1 # \xfc\n"),
    );
    sandbox.cubenet(&["verify", "net.toml.gz", "t.csv.gz"]).expect(0);
    sandbox.write("g.graphml.gz", packed(b"<graphml><!-- \xfc --><graph><node id='a'/><node id='b'/><edge source='a' target='b'/></graph></graphml>"));
    describe(&sandbox, "g.graphml.gz").expect(0);
    // Two names could differ in just that byte.
    describe(sandbox.write("g.edges", b"a b\nb \xfc\n"), "g.edges")
        .expect(2)
        .says(&["line 2", "UTF-8"]);
}

#[test]
fn no_link_is_taken_for_a_title_or_for_counts_nor_an_index_for_a_node() {
    let sandbox = Sandbox::new();
    let r_table = "from to/1 0 1/2 0 2/3 1 2/4 1 3/5 2 3/6 0 3";
    let dimacs = "c x/p edge 4 4/e 1 2/e 2 3/e 3 4/e 4 1";
    for (lines, plugin, expected) in [
        ("0 4 6/0 1 2/0 2 5/0 3 1/1 2 9/1 3 3/2 3 8", "edges:", Ok([5, 7, 2])),
        ("0 1", "edges:", Ok([2, 1, 1])),
        ("a u/a v/u v/a b", "edges:", Ok([4, 4, 2])),
        ("\t0\t1/\t1\t2/\t2\t0", "edges:", Ok([3, 3, 1])),
        (",0,1/0,0,1/1,1,2/2,2,3/3,0,2", "edges:", Ok([4, 4, 2])),
        ("start,end,source,target/0,1,0,2/1,2,2,1/2,3,0,1", "edges:", Ok([3, 3, 1])),
        ("4 1 3/3/0 3 100 1 0/1 3 100 1 0/2 3 100 1 0", "edges:", Ok([4, 3, 2])),
        ("a pp b/b pp c/c pp d", "edges:columns=1,3,", Ok([4, 3, 3])),
        (r_table, "edges:", Err("columns = [2, 3]")),
        (r_table, "edges:columns=2,3,", Ok([4, 6, 1])),
        (dimacs, "edges:", Err("columns = [2, 3]")),
        (dimacs, "edges:columns=2,3,renumber=true,", Ok([4, 4, 2])),
        ("1,a,b/2,b,c/3,c,a/4,c,d", "edges:", Err("columns = [2, 3]")),
        ("id,node_a,node_b/0,1,2/1,2,0/2,3,0", "edges:", Err("columns = [2, 3]")),
        ("4 3/0 1/1 0/1 2/2 1/2 3/3 2", "edges:", Err("`counts`")),
        ("4 3/0 1/1 2/2 3/3", "adjacency:", Err("`counts`")),
        (",0,1,2,3/0,0,1,0,0/1,1,0,1,0/2,0,1,0,1/3,0,0,1,0", "adjacency:", Ok([4, 3, 3])),
    ] {
        let output = describe(
            sandbox.write("g.txt", lines.replace('/', "\n")),
            &format!("{plugin}file=g.txt"),
        );
        match expected {
            Ok(expected) => assert_eq!(size(&output.expect(0)), expected, "{lines}"),
            Err(key) => drop(output.expect(2).says(&[key])),
        }
    }
}

#[test]
fn the_labels_of_a_matrix_give_its_order() {
    let network = cubenet::topology::Network::new(cubenet::topology::Hypercube::new(1).unwrap());
    for text in [",b,a\na,2,1\nb,4,3\n", ",1,0\n1,4,3\n0,2,1\n", "x;y\n1;2;\n3;4;\n"] {
        let (rows, _) = cubenet_formats::matrix::read_for(&network, text.as_bytes()).unwrap();
        assert_eq!(rows, [[1.0, 2.0], [3.0, 4.0]], "{text}");
    }
    assert_eq!(
        cubenet_formats::matrix::read(&b",1\n2,\n"[..], 2).unwrap().0,
        [[0.0, 1.0], [2.0, 0.0]]
    );
}
