//! The commands, flags and JSON keys of 0.1.0. Never edit a test here: add another.
//! `tests/released/README.md` has the rest of what is frozen.

use serde_json::Value;

use crate::sandbox::{Sandbox, shipped};

/// Each command with its positional arguments, and then its flags with values that they take.
const COMMANDS: &[(&str, &[&str])] = &[
    ("run e.toml", &["--out d", "--jobs 2", "-j 2", "--set k=4", "--shard 0/2", "--memory 8G"]),
    ("run e.toml", &["--reuse a --reuse b", "--set k=4 --set seed=2", "--fresh", "--dry-run"]),
    ("slurm e.toml", &["--shards 2", "--out d", "--set k=4", "--cpus 2", "--memory 500M"]),
    ("slurm e.toml", &["--time 5", "--partition p", "--account a", "--sbatch --qos=q", "--submit"]),
    ("merge a b", &["--out d", "--of e.toml --set k=4"]),
    ("plot a b", &["--plots p.toml", "--out d", "--preset greyscale", "--preset slides"]),
    ("plot a", &["--preset ieee-single", "--preset ieee-double"]),
    ("plot a", &["--preset acm-single", "--preset acm-double"]),
    ("table d", &["--format latex", "--format tex", "--format markdown", "--format md"]),
    ("table d", &["--columns a,b", "--filter k=4", "--across k", "--digits 3", "--table results"]),
    ("report d", &["--point 0,1", "--out r.html"]),
    ("draw hc:n=3", &["--out f.svg", "--group 0-3", "--busy 7", "--allocator buddy --size 2,4"]),
    ("draw hc:n=3", &["--route 0 7 --router e-cube", "--title t", "--preset slides", "--width 3"]),
    ("draw hc:n=3 --trace t.csv", &["--show load", "--show collisions", "--clocks 0 3"]),
    ("draw hc:n=3 --trace t.csv", &["--collision-model node"]),
    ("allocate hc:n=3", &["--allocator buddy", "--size 2", "--busy 0-3", "--seed 2", "--json"]),
    ("topology hc:n=3", &["--json"]),
    ("route hc:n=3 0 7", &["--router e-cube", "--disjoint", "--json"]),
    ("verify hc:n=3 t.csv", &["--collision-model link", "--collision-model half-duplex"]),
    ("verify hc:n=3 t.csv", &["--collision-model node", "--collision-model circuit", "--json"]),
    ("workload hc:n=3 poisson", &["--seed 2"]),
    ("export hc:n=3", &["--format edges", "--format graphml", "--format anynet", "--format dot"]),
    ("completions", &["bash", "elvish", "fish", "powershell", "zsh"]),
    ("list", &["packets", "--json", "--markdown", "--schema"]),
    ("new first", &["--kind atape", "--kind jobs", "--kind packets"]),
];

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Every key of `released` is in `now` with the same value. Objects may have gained keys.
fn holds(now: &Value, released: &Value) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            released.iter().all(|(key, value)| now.get(key).is_some_and(|now| holds(now, value)))
        }
        (Value::Array(now), Value::Array(released)) => {
            now.len() == released.len() && now.iter().zip(released).all(|(a, b)| holds(a, b))
        }
        (Value::Number(now), Value::Number(released)) => {
            (now.as_f64().unwrap() - released.as_f64().unwrap()).abs() < 1e-9
        }
        _ => now == released,
    }
}

#[track_caller]
fn answers(sandbox: &Sandbox, command: &str, status: i32, released: &str) {
    let now = sandbox.cubenet(&words(command)).expect(status).json();
    assert!(holds(&now, &serde_json::from_str(released).unwrap()), "{command} gives {now}");
}

/// `--help` ends the program once all before it has parsed, so hidden aliases pass too.
#[test]
fn every_command_and_flag_is_still_taken() {
    let sandbox = Sandbox::new();
    for (command, flags) in COMMANDS {
        for flag in *flags {
            let output = sandbox.cubenet(&words(&format!("{command} {flag} --help")));
            assert_eq!(output.status, 0, "{command} {flag}: {}", output.stderr);
        }
    }
    sandbox.cubenet(&words("run e.toml --no-such-flag --help")).expect(2);
    sandbox.cubenet(&words("table d --format no-such-format --help")).expect(2);
    assert!(sandbox.cubenet(&["--version"]).expect(0).stdout.starts_with("cubenet "));
}

#[test]
fn json_answers_keep_their_keys_and_values() {
    let sandbox = Sandbox::new();
    let released = r#"{"name": "hhc:m=2", "nodes": 64, "links": 96, "faulty_nodes": null,
        "connected": null, "max_degree": 3, "cluster_size": 4, "cayley": true, "diameter": 8,
        "mean_distance": 4.698412698412699}"#;
    answers(&sandbox, "topology hhc:m=2 --json", 0, released);

    let released = r#"{"router": "dsp", "path": [0, 4, 5, 13, 15, 47, 46, 62, 63], "hops": 8,
        "distance": 8}"#;
    answers(&sandbox, "route hhc:m=2 0 63 --json", 0, released);
    let released = r#"{"paths": [[0, 1, 3, 7], [0, 2, 6, 7], [0, 4, 5, 7]], "hops": 9}"#;
    answers(&sandbox, "route hc:n=3 0 7 --disjoint --json", 0, released);

    let command = "allocate hc:n=3 --allocator buddy --size 2 --busy 0-3 --json";
    answers(&sandbox, command, 0, r#"{"nodes": [4, 5], "kind": "subcube"}"#);
    let command = "allocate hhc:m=2 --allocator gcs --size 8 --busy 0-59 --json";
    answers(&sandbox, command, 1, r#"{"nodes": null, "kind": null, "free": 4, "largest": 4}"#);

    sandbox.write("t.csv", "source,destination,start,path\n0,3,0,0 1 3\n0,1,0,0 1\n");
    let released = r#"{"ok": false, "collision_model": "link", "messages": 2, "hops": 3,
        "collisions": 1, "clocks": 2, "all_shortest": true, "findings": [],
        "first_collision": {"clock": 0, "link": [0, 1], "messages": [
            {"line": 2, "task": "0", "source": 0, "destination": 3},
            {"line": 3, "task": "0", "source": 0, "destination": 1}]}}"#;
    answers(&sandbox, "verify hc:n=2 t.csv --json", 1, released);
}

/// Each line of `names.txt` has a role, a plugin, and the plugin's keys.
#[test]
fn every_plugin_and_key_is_still_listed() {
    let list = Sandbox::new().cubenet(&["list", "--json"]).expect(0).json();
    let named = |items: &Value, name: &str| {
        items.as_array().unwrap().iter().find(|item| item["name"] == name).cloned()
    };
    for line in include_str!("../released/names.txt").lines() {
        let words = words(line);
        let plugin = named(&list[words[0]], words[1]).expect(line);
        for key in &words[2..] {
            assert!(named(&plugin["parameters"], key).is_some(), "no `{key}` for {line}");
        }
    }
}

#[test]
fn stored_folders_shards_and_traces_still_open() {
    let sandbox = Sandbox::new();
    let stored = |path: &str| shipped(&format!("tests/released/stored/{path}"));
    let whole = stored("whole");

    let table = sandbox.cubenet(&["table", &whole, "--format", "md", "--columns", "k,clocks"]);
    assert!(table.expect(0).stdout.contains(" 16 |"));
    sandbox.cubenet(&["plot", &whole, "--out", "again"]).expect(0);
    assert!(sandbox.read("again/plots/clocks.svg").contains("gcs"));
    sandbox.cubenet(&["report", &whole, "--out", "report.html"]).expect(0);
    assert!(sandbox.read("report.html").contains("clocks_queued"));

    sandbox.cubenet(&["merge", &stored("shard-0"), &stored("shard-1"), "--out", "both"]).expect(0);
    assert_eq!(sandbox.table("both/results.csv"), sandbox.table(&stored("whole/results.csv")));

    let trace = stored("whole/traces/point-0003.csv");
    let verdict = sandbox.cubenet(&["verify", "hhc:m=2", &trace, "--json"]);
    assert_eq!(verdict.expect(0).json()["clocks"], 10);
}
