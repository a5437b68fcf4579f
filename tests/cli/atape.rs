use std::collections::BTreeSet;

use crate::sandbox::{Row, Sandbox, column, numbers, shipped};

const M2: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\n";

fn nodes(trace: &[Row], task: &str, side: &str) -> Vec<u64> {
    let of_task = trace.iter().filter(|row| row["task"] == task);
    of_task.map(|row| row[side].parse().unwrap()).collect::<BTreeSet<u64>>().into_iter().collect()
}

#[test]
fn the_main_experiment_shows_blocks_colliding_and_crossed_groups_not() {
    let sandbox = Sandbox::new();
    let output = sandbox.cubenet(&["run", &shipped("experiments/atape.toml")]).expect(0);
    assert!(output.stdout.contains("266240") && output.stderr.is_empty());
    for row in sandbox.table("results/atape/results.csv") {
        let collides = row["grouping"] == "block" && row["k"].parse::<u32>().unwrap() > 8;
        assert_eq!(
            (row["collisions"] != "0", row["clocks"] != row["clocks_queued"]),
            (collides, collides),
            "{row:?}"
        );
    }
    let files = sandbox.files("results/atape/plots");
    assert_eq!(files.len(), 9);
    for (name, bytes) in files {
        let magic: &[u8] = match name.extension().unwrap().to_str().unwrap() {
            "pdf" => b"%PDF",
            "png" => b"\x89PNG",
            _ => b"<",
        };
        assert!(bytes.starts_with(magic), "{name:?}");
    }
}

#[test]
fn the_details_add_up_to_the_totals() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(&format!("{M2}grouping = 'gcs'\nk = 16\ntasks = 'all'\ncollision_model = ['half-duplex', 'node', 'circuit']"));
    assert_eq!(column(&rows, "collisions"), ["1536", "896", "2688"]);
    for row in rows {
        let sum = |table: &str, name: &str, keep: &dyn Fn(&Row) -> bool| {
            let mut rows = sandbox.table(&format!("out/details/{table}.csv"));
            rows.retain(|detail| detail["point"] == row["point"] && keep(detail));
            numbers(&rows, name).iter().sum::<f64>().abs().to_string()
        };
        for table in ["by_round", "by_clock", "by_link"] {
            assert_eq!(sum(table, "collisions", &|_| true), row["collisions"]);
        }
        if row["collision_model"] != "node" {
            assert_eq!(sum("by_clock", "internal", &|_| true), row["collisions_internal"]);
            assert_eq!(
                sum("by_link", "collisions", &|link| link["link"] == "external"),
                row["collisions_external"]
            );
        }
    }
}

#[test]
fn destinations_are_the_ones_asked_for() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(&format!("{M2}grouping = 'gcs'\nk = 4\nbusy_nodes = [1]\ntrace = true\ndestinations = ['same', 'cross', 'allocated', 'random']"));
    assert_eq!(column(&rows, "messages"), ["12", "16", "16", "16"]);
    let traces: Vec<_> =
        rows.iter().map(|row| sandbox.table(&format!("out/{}", row["trace_file"]))).collect();
    assert!(traces.iter().all(|trace| nodes(trace, "0", "source") == [4, 5, 6, 7]));
    assert_eq!(nodes(&traces[1], "0", "destination"), [8, 9, 10, 11]);
    assert_eq!(nodes(&traces[2], "0", "destination"), [8, 9, 10, 11]);
    assert!(
        nodes(&traces[3], "0", "destination").iter().all(|node| ![1, 4, 5, 6, 7].contains(node))
    );
}

#[test]
fn listed_and_allocated_tasks_share_the_network() {
    let sandbox = Sandbox::new();
    let tasks = "[[task]]\nsources = ['0000.00']\ndestinations = ['0x3d']\n[[task]]\nk = 3\n";
    let rows =
        sandbox.results(&format!("{M2}schedule = 'shift'\ntrace = true\nstagger = 100\n{tasks}"));
    assert_eq!([&rows[0]["messages"], &rows[0]["group_kind"]], ["7", "subcube+listed"]);
    let text = sandbox.read(&format!("out/{}", rows[0]["trace_file"]));
    assert!(text.starts_with("task,round,source,destination,start,path\n0,0,0,61,0,0 4 5 13 15 47 46 62 63 61\n1,1,4,5,109,4 5\n"), "{text}");
}

#[test]
fn a_refusal_is_a_counted_result() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(&format!("{M2}k = [16, 32]\nbusy_nodes = '0, 40-41'"));
    assert_eq!(
        (column(&rows, "status"), column(&rows, "served")),
        (vec!["ok", "refused"], vec!["1", "0"])
    );
    assert!(rows[1]["reason"].contains("61 of 64 are free, and the largest group is 16"));
    assert_eq!(
        (rows[1]["collisions"].as_str(), column(&sandbox.table("out/summary.csv"), "served")),
        ("", vec!["1", "0"])
    );
}

#[test]
fn the_largest_hhc_runs_and_refuses_at_once() {
    let rows = Sandbox::new().results("kind = 'atape'\ntopology = 'hhc:m=5'\ngrouping = 'gcs'\nk = 64\ntasks = [1, 'all']\nrouter = ['dsp', 'shortest']");
    assert_eq!(column(&rows, "status"), ["ok", "ok", "skipped", "skipped"]);
    assert_eq!(rows[0]["messages"], "4032");
    assert!(rows[2]["reason"].contains("limit"));
}

#[test]
fn stretch_counts_the_longer_paths() {
    let rows = Sandbox::new()
        .results("kind = 'stretch'\ntopology = 'hhc:m=2'\nrouter = ['dsp', 'dsp-best']");
    assert_eq!(numbers(&rows, "share_longer"), [256.0 / 4032.0, 0.0]);
    assert_eq!(numbers(&rows, "mean_distance"), [296.0 / 63.0; 2]);
}
