use serde_json::json;

use crate::sandbox::{Sandbox, shipped};

#[test]
fn topology_describes_every_shipped_file() {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(shipped("topologies")).unwrap() {
        let path = entry.unwrap().path().display().to_string();
        let Some(stem) = path.strip_suffix(".toml") else { continue };
        let facts = sandbox.cubenet(&["topology", &path, "--json"]).expect(0).json();
        assert_eq!(facts["nodes"].to_string(), stem.rsplit('-').next().unwrap());
    }
    let facts = sandbox.cubenet(&["topology", "hhc:m=2", "--json"]).json();
    assert_eq!(
        [&facts["links"], &facts["diameter"], &facts["mean_distance"]],
        [&json!(96), &json!(8), &json!(296.0 / 63.0)]
    );
    let vast = sandbox.cubenet(&["topology", "hhc:m=5", "--json"]).expect(0).json();
    assert_eq!([&vast["nodes"], &vast["diameter"]], [&json!(1u64 << 37), &json!(null)]);
}

#[test]
fn route_explains_a_path() {
    let sandbox = Sandbox::new();
    let route = sandbox
        .cubenet(&["route", "hhc:m=2", "0b0", "1111.01", "--router", "DSP_backward", "--json"])
        .expect(0)
        .json();
    assert_eq!(
        route,
        json!({ "router": "dsp-backward", "path": [0, 4, 6, 22, 23, 55, 53, 61], "hops": 7, "distance": 7 })
    );
    assert!(
        sandbox
            .cubenet(&["route", "hhc:m=2", "0", "61"])
            .stdout
            .contains("9 hops, 2 more than the distance of 7")
    );
    assert_eq!(
        sandbox.cubenet(&["route", "hhc:m=5", "0", "32", "--json"]).json()["distance"],
        json!(1)
    );
    sandbox.cubenet(&["route", "hc:n=3", "0", "8"]).expect(2).says(&["no node 8", "0 to 7"]);
    sandbox
        .cubenet(&["route", "hc:n=3", "0", "1", "--router", "dsp"])
        .expect(2)
        .says(&["only on an HHC"]);
}

#[test]
fn list_shows_plugins_with_their_parameters() {
    let sandbox = Sandbox::new();
    let text = sandbox.cubenet(&["list"]).expect(0).stdout;
    assert!(
        ["dual-cube", "gray-order", "gcs", "shift", "collision_model", "task.sources"]
            .iter()
            .all(|name| text.contains(name))
    );
    assert_eq!(
        sandbox.cubenet(&["list", "--json"]).json()["topology"][0]["parameters"][0]["name"],
        "n"
    );
}

#[test]
fn the_starter_experiment_runs_and_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.cubenet(&["new", "mine"]).expect(0);
    assert_eq!(sandbox.cubenet(&["run", "mine.toml"]).expect(0).stderr, "");
    assert!(sandbox.path("results/mine/plots/collisions-by-clock.pdf").exists());
    sandbox.cubenet(&["new", "mine"]).expect(2).says(&["exists already"]);
    for (kind, figure) in [("packets", "latency"), ("jobs", "wait")] {
        sandbox.cubenet(&["new", kind, "--kind", kind]).expect(0);
        sandbox.cubenet(&["run", &format!("{kind}.toml"), "--set", "replications=1"]).expect(0);
        assert!(sandbox.path(&format!("results/{kind}/plots/{figure}.pdf")).exists());
        let keys = sandbox.cubenet(&["list", kind]).expect(0).stdout;
        assert!(keys.contains("seed") && !keys.contains("collision_model"));
    }
}

#[test]
fn what_is_written_from_the_registry_is_current() {
    for (file, command) in [
        ("docs/reference.md", ["list", "--markdown"]),
        ("docs/cubenet.schema.json", ["list", "--schema"]),
        ("completions/cubenet.fish", ["completions", "fish"]),
        ("completions/cubenet.bash", ["completions", "bash"]),
        ("completions/_cubenet", ["completions", "zsh"]),
    ] {
        let (stored, fresh) = (
            std::fs::read_to_string(shipped(file)).unwrap(),
            Sandbox::new().cubenet(&command).stdout,
        );
        assert!(
            fresh == stored.replace('\r', "") && fresh.contains("tree-collapsing"),
            "{file} is stale: run docs/regenerate"
        );
    }
}
