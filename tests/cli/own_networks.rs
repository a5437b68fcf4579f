use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, shipped};

const HHC: &str = "kind = 'rule'\nnodes = 64\nports = ['x ^ 1', 'x ^ 2', 'x ^ (4 << (x & 3))']";

fn facts(sandbox: &Sandbox, topology: &str) -> Vec<Value> {
    let facts = sandbox.cubenet(&["topology", topology, "--json"]).expect(0).json();
    ["nodes", "links", "diameter", "mean_distance"].map(|key| facts[key].clone()).into()
}

#[test]
fn the_hhc_is_the_same_as_a_rule_and_in_every_format() {
    let sandbox = Sandbox::new();
    let export = |topology: &str, format: &str| {
        sandbox.cubenet(&["export", topology, "--format", format]).expect(0).stdout
    };
    let sorted = |topology: &str| {
        export(topology, "edges")
            .lines()
            .map(str::to_owned)
            .collect::<std::collections::BTreeSet<_>>()
    };
    sandbox.write("rule.toml", HHC);
    for format in ["edges", "graphml", "anynet"] {
        sandbox
            .write(&format!("net.{format}"), export("hhc:m=2", format))
            .write(&format!("{format}.toml"), format!("kind = '{format}'\nfile = 'net.{format}'"));
    }
    for topology in ["rule.toml", "edges.toml", "graphml.toml", "anynet.toml"] {
        assert_eq!(
            (facts(&sandbox, topology), sorted(topology)),
            (facts(&sandbox, "hhc:m=2"), sorted("hhc:m=2"))
        );
    }
    let rows = sandbox.results("kind = 'atape'\ntopology = ['rule.toml', 'edges.toml']\nk = 'all'\nschedule = ['translate', 'planned']");
    assert_eq!(
        (&column(&rows, "clocks")[..3], column(&rows, "collisions")),
        (&["296", "128", "296"][..], vec!["0"; 4])
    );
    let swept = format!(
        "kind = 'atape'\ntopology = '{}'\nk = 'all'\nschedule = 'translate'\ndetails = false",
        shipped("topologies/hhc-rule-2048.toml")
    );
    sandbox.run(&swept, &["--set", "topology.parameters.m=[1,3]"]).expect(0);
    assert_eq!(column(&sandbox.table("out/results.csv"), "clocks"), ["16", "19108"]);
    assert!(
        export("hc:n=1,name=a\"b\\", "dot")
            .starts_with("graph \"a\\\"b\\\\\" {\n  0;\n  1;\n  0 -- 1;")
    );
}

#[test]
fn the_shipped_rules_have_their_known_properties() {
    let sandbox = Sandbox::new();
    sandbox.cubenet(&["run", &shipped("experiments/properties.toml"), "--out", "out"]).expect(0);
    let rows = sandbox.table("out/results.csv");
    // Folded: n / 2. Crossed: (n + 1) / 2, rounded up. Metacube: (m + 1) 2^k. CCC: 2n + n / 2 - 2.
    assert_eq!([0, 1, 2, 3, 5].map(|row| &rows[row]["diameter"]), ["10", "5", "6", "12", "15"]);
    assert_eq!(column(&rows, "degree"), ["10", "11", "10", "4", "4", "3"]);
    assert_eq!(
        [0, 1, 2].map(|row| &rows[row]["bisection_kind"]),
        ["exact", "upper bound", "exact"]
    );
}

#[test]
fn edge_lists_are_read_as_their_authors_meant() {
    let sandbox = Sandbox::new();
    sandbox.write("net.toml", "kind = 'edges'\nfile = 'net.txt'");
    for path_of_three in [
        "0 1 {}\n1 2 {'weight': 4, 'a b': 1}\n",
        "\u{feff}My network;;\r\n\r\nSource;Target;Weight\r\n0;1;0,5\r\n1.0;2e+00;1\r\n;;\r\n",
        ",source,target\n0,1,2\n1,0,1\n",
        "a title\n# a comment\n0\t1 # another\n1\t0\n\"2\"\t\"1\"\n1 2",
        "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n",
        "u v\nv w\n",
        "0b00 0b10\n0b10 0x1\n",
        "from,to\nNew York,Oslo\nOslo,Rome\n",
    ] {
        sandbox.write("net.txt", path_of_three);
        assert_eq!(
            facts(&sandbox, "net.toml"),
            [json!(3), json!(2), json!(2), json!(4.0 / 3.0)],
            "{path_of_three}"
        );
    }
    for (text, phrases) in [
        ("", &["no links"][..]),
        ("0 1\n1 1\n", &["line 2", "self-loop"]),
        ("0,1\n#N/A,2\n1,2\n", &["line 2"]),
        ("0 1\n2 3\n", &["disconnected", "node 2"]),
        ("1 2\n2 3\n", &["no node 0", "renumber"]),
        ("0 1\n1 2\n2 3x\n", &["line 3", "`3x`"]),
        ("0 1\n1 2\n0 1\n", &["line 3", "line 1"]),
        ("0 1 2\n1 2\n", &["line 2", "one link on each line"]),
        ("0 1\n1 99999999999\n", &["99999999999"]),
    ] {
        sandbox
            .write("net.txt", text)
            .cubenet(&["topology", "net.toml"])
            .expect(2)
            .says(phrases)
            .says(&["net.txt"]);
    }
    sandbox
        .write("net.txt", "0 1\n1 0\n1 2\n")
        .cubenet(&["topology", "edges:file=net.txt,directed=true"])
        .expect(2)
        .says(&["line 3", "one-way"]);
    let typo = "<graphml><graph><node id='a'/><node id='b'/>\n<edge source='a' target='c'/></graph></graphml>";
    sandbox
        .write("net.xml", typo)
        .cubenet(&["topology", "graphml:file=net.xml"])
        .expect(2)
        .says(&["line 2", "`c`"]);
    sandbox
        .cubenet(&["export", "hc:n=2,faulty_nodes=1 2", "--format", "edges"])
        .expect(2)
        .says(&["no link left"]);
    sandbox
        .write("net.txt", "0 1 7\n")
        .cubenet(&["topology", "net.toml"])
        .expect(0)
        .says(&["note", "left out"]);
}

#[test]
fn a_bad_rule_ends_with_an_error_that_names_the_node() {
    let sandbox = Sandbox::new();
    for (port, phrases) in [
        ("if x == 5 { loop {} } x ^ 1", &["node 5", "loop for ever"][..]),
        ("x ^ (6 / (6 - x) * 0 + 1)", &["node 6", "Division by zero"]),
        ("fn f(x) { f(x) } f(x)", &["node 0"]),
        ("let a = [1]; loop { a += a; }", &["node 0"]),
        ("x == 1", &["node 0", "not a whole number"]),
        ("(x + 1) % 8", &["node 0 to node 1 is one-way"]),
        ("y ^ 1", &["y", "can use x, p, nodes"]),
        ("x ^ 1 << p + 1", &["parentheses"]),
        ("import \"net\" as m; x", &["import"]),
        ("eval(\"1\")", &["eval"]),
        ("sleep(100); x ^ 1", &["sleep"]),
        ("open_file(\"rule.toml\")", &["open_file"]),
    ] {
        let output = sandbox
            .write("rule.toml", format!("kind = 'rule'\nnodes = 8\nports = ['{port}']"))
            .cubenet(&["topology", "rule.toml"]);
        assert_eq!(output.expect(2).says(phrases).says(&["rule.toml:3:"]).stdout, "");
    }
    sandbox.cubenet(&["topology", "rule:nodes=1 << 40,ports=x ^ 1"]).expect(2).says(&["limit"]);
}

#[test]
fn scripts_route_and_send_as_the_built_ins_do() {
    let sandbox = Sandbox::new();
    let routers = "router = ['e-cube', { kind = 'script', script = 'x ^ (1 << lowest_bit(x ^ destination))' }]";
    let traffic = "traffic = ['transpose', { kind = 'script', script = '(x % 8) * 8 + x / 8' }]";
    let rows =
        sandbox.results(&format!("kind = 'atape'\ntopology = 'hc:n=6'\n{routers}\n{traffic}"));
    assert_eq!((column(&rows, "messages"), column(&rows, "hops")), (vec!["56"; 4], vec!["192"; 4]));
    assert!(rows.iter().all(|row| row["collisions"] == rows[0]["collisions"]
        && row["clocks_queued"] == rows[0]["clocks_queued"]));
    for (script, phrases) in [
        (
            "if x == 1 { 7 } else { x ^ 1 }",
            &["node 1", "7, which is not a neighbour (0, 3, 5)"][..],
        ),
        ("x ^ 1", &["node 0", "circles"]),
        ("while true {}", &["node 0", "for ever"]),
        ("1 / x", &["node 0", "Division by zero"]),
    ] {
        sandbox
            .write("r.toml", format!("kind = 'script'\nscript = '{script}'"))
            .cubenet(&["route", "hc:n=3", "0", "6", "--router", "r.toml"])
            .expect(2)
            .says(phrases);
        sandbox.run("kind = 'atape'\ntopology = 'hc:n=3'\nrouter = 'r.toml'\n[[task]]\nsources = [0]\ndestinations = [6]", &[]).expect(2).says(phrases);
    }
    sandbox
        .run(
            "kind = 'atape'\ntopology = 'hc:n=3'\ntraffic = { kind = 'script', script = 'x + 4' }",
            &[],
        )
        .expect(2)
        .says(&["node 4", "gives 8"]);
}
