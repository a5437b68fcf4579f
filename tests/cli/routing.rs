//! Routers and disjoint paths, against the values of an independent program.

use serde_json::json;

use crate::sandbox::{Sandbox, column, numbers};

#[test]
fn parallel_shortest_takes_the_least_clocks_without_a_collision() {
    let mut experiment =
        "kind = 'atape'\ngrouping = 'gcs'\nrouter = 'parallel-shortest'\ndetails = false\n"
            .to_owned();
    for m in 2..=5 {
        let tasks = if m < 5 { "'all'" } else { "1" };
        experiment +=
            &format!("[[case]]\ntopology = 'hhc:m={m}'\nk = {}\ntasks = {tasks}\n", 2 << (2 * m));
    }
    let rows = Sandbox::new().results(&experiment);
    assert_eq!(column(&rows, "collisions"), ["0"; 4]);
    assert_eq!(column(&rows, "clocks"), ["158", "1232", "9480", "73312"]);
}

#[test]
fn the_largest_hhc_has_plans_leftovers_and_detours() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(
        "kind = 'atape'\ntopology = 'hhc:m=5'\ntrace = true\n\
         [[case]]\ngrouping = 'gcs'\nk = 32\nschedule = ['translate', 'planned']\n\
         [[case]]\ngrouping = 'extra-gcs'\nk = 37\nschedule = 'matched'\ndestinations = ['same', 'paired']",
    );
    assert_eq!([column(&rows, "collisions"), column(&rows, "undeliverable")], [["0"; 4]; 2]);
    let report = sandbox.cubenet(&["verify", "hhc:m=5", "out/traces/point-0001.csv", "--json"]);
    assert_eq!(report.expect(0).json()["all_shortest"], true);
    let path = sandbox.cubenet(&["route", "hhc:m=5,faulty_nodes=1", "0", "3", "--json"]);
    assert_eq!(path.expect(0).json()["path"], json!([0, 2, 3]));
    let damaged = Sandbox::new().results(
        "kind = 'atape'\ntopology = 'hhc:m=5'\ngrouping = 'gcs'\nk = 64\nfaulty_links = [[0, 32]]",
    );
    assert_eq!(
        [column(&damaged, "router"), column(&damaged, "messages")],
        [["dsp+detours"], ["4032"]]
    );
}

#[test]
fn local_delivers_as_an_independent_program_does() {
    let rows = Sandbox::new().results(
        "kind = 'stretch'\ntopology = 'hhc:m=3'\npairs = 4000\nrouter = ['local', 'local:backtrack=false']\nrandom_faulty_nodes = [20, 100, 205, 410]",
    );
    let (back, plain) = rows.split_at(4);
    let near = |found: Vec<f64>, expected: [f64; 4], share: f64| {
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (found / expected - 1.0).abs() < share),
            "{found:?}"
        );
    };
    near(numbers(plain, "delivered"), [1.0, 0.991, 0.94, 0.684], 0.06);
    near(numbers(back, "mean_hops"), [9.7, 11.5, 14.6, 28.4], 0.12);
    near(numbers(back, "mean_distance"), [9.3, 9.6, 10.0, 11.1], 0.02);
    assert_eq!(column(back, "delivered"), column(back, "connected"));
    assert_eq!((plain[3]["mean_hops"].as_str(), plain[3]["pairs"].as_str()), ("", "4000"));
}

#[test]
fn a_script_sees_dead_links_and_may_drop() {
    let rows = Sandbox::new().results(
        "kind = 'stretch'\ntopology = 'hc:n=3'\nfaulty_links = [[0, 1]]\n\
         router = { kind = 'script', script = 'let y = x ^ (1 << lowest_bit(x ^ destination)); if works(x, y) { y }' }",
    );
    // The lowest bit comes first, so the four messages of each end that must flip it are lost.
    assert_eq!(numbers(&rows, "delivered"), [48.0 / 56.0]);
}

#[test]
fn the_longest_disjoint_path_nearly_always_meets_its_bound() {
    let rows = Sandbox::new().results(
        "kind = 'disjoint'\ntopology = 'hhc:m=3'\nsamples = 400\nproblem = ['node-to-node', 'node-to-set', 'set-to-set']",
    );
    for (row, (longest, share)) in rows.chunks(1).zip([(12.9, 0.79), (12.0, 0.96), (9.3, 0.96)]) {
        assert!(
            (numbers(row, "mean_longest")[0] - longest).abs() < 0.3
                && numbers(row, "share_optimal")[0] >= share,
            "{row:?}"
        );
    }
}

#[test]
fn disjoint_paths_are_listed_or_their_cut() {
    let sandbox = Sandbox::new();
    let paths =
        |topology, to| sandbox.cubenet(&["route", topology, "0", to, "--disjoint", "--json"]);
    assert_eq!(
        paths("hc:n=3", "3").expect(0).json()["paths"],
        json!([[0, 1, 3], [0, 2, 3], [0, 4, 5, 7, 3]])
    );
    paths("hc:n=2,faulty_nodes=1 2", "3").expect(1).says(&["no path"]);
    assert_eq!(paths("hc:n=3", "3,5,6,7").expect(1).json()["cut"], json!([1, 2, 4]));
    assert_eq!(
        paths("hhc:m=5", "123456789").expect(0).json()["paths"].as_array().unwrap().len(),
        6
    );
}

#[test]
fn the_messages_are_a_table_in_alpha_and_beta() {
    let sandbox = Sandbox::new();
    sandbox.results("kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'gcd'\nk = 8\ntrace = true");
    let table = sandbox
        .cubenet(&["table", "out", "--table", "messages", "--addresses", "binary"])
        .expect(0)
        .stdout;
    assert_eq!(table.lines().filter(|line| line.contains(".")).count(), 56, "{table}");
    assert!(
        table.contains(
            "| 4 | 0000.00 | 0011.00 | forward | 0000.00 → 0001.00 → 0001.01 → 0011.01 → 0011.00 |"
        ),
        "{table}"
    );
}
