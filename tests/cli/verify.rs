use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};

const HEADER: &str = "task,round,source,destination,start,path\n";

fn file(topology: &str, content: impl AsRef<[u8]>, options: &[&str]) -> Output {
    Sandbox::new()
        .write("t.csv", content)
        .cubenet(&[&["verify", topology, "t.csv"], options].concat())
}

fn cube(rows: &str, model: &str) -> Output {
    file("hc:n=3", format!("{HEADER}{rows}"), &["--json", "--collision-model", model])
}

fn totals(report: &Value) -> [u64; 4] {
    ["messages", "hops", "collisions", "clocks"].map(|key| report[key].as_u64().unwrap())
}

#[test]
fn each_model_has_its_own_resource() {
    // Clock 0: 0>1 three times, 1>0 and 3>1. Clock 1: 1>3. Clock 5: 0>1 and 1>3, in two rounds.
    let rows = "a,0,0,3,0,0 1 3\nb,0,0,1,0,0 1\nc,0,0,1,0,0 1\nd,0,1,0,0,1 0\ne,0,3,1,0,3 1\n\
                f,0,0,1,5,0 1\ng,1,1,3,5,1 3\n";
    for (model, collisions) in [("link", 2), ("Half_Duplex", 3), ("NODE", 3), ("circuit", 3)] {
        assert_eq!(totals(&cube(rows, model).expect(1).json()), [7, 8, collisions, 6], "{model}");
    }
    cube(rows, "wormhole").expect(2).says(&["wormhole", "half-duplex"]);
}

#[test]
fn the_first_collision_is_by_clock_and_then_by_line() {
    let rows = "a,0,4,5,9,4 5\nb,0,4,5,9,4 5\nc,0,1,3,1,1 3\nd,0,6,7,1,6 7\ne,0,6,7,1,6 7\n\
                f,0,1,3,1,1 3\ng,0,0,3,0,0 1 3\n";
    let text = file("hc:n=3", format!("{HEADER}{rows}"), &[]).expect(1).stdout;
    let first = "at clock 1, on link 1 -> 3\n  line 4, task c, from 1 to 3\n  line 7, task f,";
    assert!(text.contains(first), "{text}");
}

#[test]
fn it_agrees_with_the_counter() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(
        "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = ['block', 'random']\nk = 16\ntasks = 3\n\
         schedule = ['xor', 'shift']\ntrace = true\n\
         collision_model = ['link', 'half-duplex', 'node', 'circuit']",
    );
    assert_eq!(rows.len(), 16);
    for row in rows {
        let (trace, model) = (format!("out/{}", row["trace_file"]), &row["collision_model"]);
        let output =
            sandbox.cubenet(&["verify", "hhc:m=2", &trace, "--json", "--collision-model", model]);
        let counted: [u64; 4] =
            ["messages", "hops", "collisions", "clocks"].map(|key| row[key].parse().unwrap());
        assert_eq!(totals(&output.expect(i32::from(counted[2] > 0)).json()), counted, "{row:?}");
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (rows, status, kind, line, detail) in [
        ("0,0,0,3,0,0 3", 1, "off_graph", 2, "from 0 to 3"),
        ("0,0,0,8,0,0 8", 1, "off_graph", 2, "no node 8"),
        ("0,0,0,1,0,0 18446744073709551615 1", 1, "off_graph", 2, "18446744073709551615"),
        ("0,0,0,3,0,0 1", 1, "wrong_ends", 2, "from 0 to 1"),
        ("0,0,0,1,-1,0 1", 1, "negative_start", 2, "-1"),
        ("0,0,0,1,0,0 1\n\n0.0,1,0,1,1,0 1", 1, "repeated_pair", 4, "line 2"),
        ("0,0,0,1,0,0 1\n0,0,1,3,0,1 3", 1, "missing_pair", 2, "from 0 to 3"),
        ("0,0,0,1,0,0 2 3 1", 0, "longer_path", 2, "3 hops for a distance of 1"),
        ("0,0,0,1,0,0 1\n0,0,5,5,9,5", 0, "self_row", 3, "not sent"),
    ] {
        let report = cube(rows, "link").expect(status).json();
        let [found] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!(
            json!([found["kind"], found["count"], found["message"]["line"], report["ok"]]),
            json!([kind, 1, line, status == 0])
        );
        assert!(found["detail"].as_str().unwrap().contains(detail), "{report}");
    }
}

#[test]
fn sparse_clocks_and_pairs_cost_nothing() {
    let row = |i: u64| format!("0,0,{0},{1},{2},{0} {1}\n", 2 * i, 2 * i + 1, i << 40);
    let rows: String = (0..100_000).map(row).collect();
    let report = file("hhc:m=5", format!("{HEADER}{rows}"), &["--json"]).expect(1).json();
    assert_eq!(report["findings"][0]["count"], 100_000u64 * 99_999);
    assert_eq!(report["clocks"], (99_999u64 << 40) + 1);
    assert_eq!(report["all_shortest"], true);
    assert_eq!(totals(&cube("", "link").expect(0).json()), [0; 4]);
}

#[test]
fn ordinary_forms_read_alike() {
    let plain = format!("{HEADER}0,0,0,5,2,0 4 5\n");
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        &format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        &plain.replace('\n', "\r").replace(',', "\t"),
        "My \"trace, v2\n\n# note\nPath;START;Destination;Source;By\n;;;;\n0 4 5;2,0;5.0;0;\"a;\nb\"",
        "source, destination, start, path\n\"0\", 0x5, 2.0, \"[0, 4, 5]\" # fine, really\n",
        "source,destination,start,path\n0.00,1.01,0.20e+01,0.00 1.00 0b101\n",
    ];
    for form in forms.map(|form| form.as_bytes().to_vec()).into_iter().chain([utf16]) {
        assert_eq!(totals(&file("hhc:m=2", form, &["--json"]).expect(0).json()), [1, 2, 0, 4]);
    }
    file("hc:n=3", "taks,source,destination,start,path\n#1,0,1,0,0 1", &[])
        .expect(0)
        .says(&["`taks`", "look like rows"]);
}

#[test]
fn malformed_files_name_the_cause() {
    for (row, cause) in [
        ("0,0,0,1,1.5,0 1", "start: `1.5`"),
        ("0,0,0,1,1.25e+01,0 1", "start: `1.25e+01`"),
        ("0,0,0,1,1.23457E+11,0 1", "all its digits"),
        ("0,0,0,1,1.000,0 1", "could be 1 or 1000"),
        ("0,0,0,1,9223372036854775807,0 1", "out of range"),
        ("0,0,0,1,0,0 x", "path: `x`"),
        ("0,0,0,1,0,0,1", "past the 6 columns"),
        ("0,0,0,1,0", "path is empty"),
        (",0,0,1,0,0 1", "task: the cell is empty"),
        ("0,0,0,1,0,\"0 1", "never closed"),
        ("0,0,1.0,0,0,1 0", "`1.0` is ambiguous"),
        ("0,0,1.0,3.0,0,1.0 3.0", "ambiguous to mix"),
    ] {
        file("hhc:m=1", format!("{HEADER}{row}"), &[]).expect(2).says(&["t.csv: line 2", cause]);
    }
    file("hc:n=3", "", &[]).expect(2).says(&["empty"]);
    file("hc:n=3", b"\xff\x00\x01", &[]).expect(2).says(&["UTF-8"]);
    file("hc:n=3", "source,destination,path", &[]).expect(2).says(&["no column `start`"]);
    file("hc:n=3", "source,destination,start,path", &["--collision-model", "circuit"])
        .expect(2)
        .says(&["`round`"]);
    Sandbox::new().cubenet(&["verify", "hc:n=3", "absent.csv"]).expect(2).says(&["absent.csv"]);
}
