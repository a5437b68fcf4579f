use crate::sandbox::{Sandbox, column};

const SMALL: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\nk = 8\n";

#[test]
fn a_folder_of_other_files_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("out/results.csv", "mine").write("out/manifest.json", "{}");
    sandbox.run(SMALL, &[]).expect(2).says(&["did not write", "--out"]);
    assert_eq!(sandbox.read("out/results.csv"), "mine");
}

#[test]
fn a_new_run_replaces_the_old_files_and_keeps_the_users() {
    let sandbox = Sandbox::new();
    sandbox.run(SMALL, &["--set", "trace=true"]).expect(0);
    sandbox.write("out/plots/mine.txt", "mine");
    let before = sandbox.files("out");
    sandbox.run(SMALL, &["--set", "k=100"]).expect(2);
    assert!(sandbox.files("out") == before);
    sandbox.run(SMALL, &["--set", "k=4"]).expect(0);
    assert_eq!(column(&sandbox.table("out/results.csv"), "k"), ["4"]);
    assert!(
        !sandbox.path("out/traces").exists() && !sandbox.path("out/details/by_link.csv").exists()
    );
    assert_eq!(sandbox.read("out/plots/mine.txt"), "mine");
}

#[test]
fn the_manifest_records_the_experiment_and_its_inputs() {
    let sandbox = Sandbox::new();
    sandbox
        .write("net.toml", "kind = 'hc'\nn = 3\n")
        .results("kind = 'atape'\ntopology = 'net.toml'\nk = [2, 4]");
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!(
        [&manifest["format_version"], &manifest["points_computed"], &manifest["points_reused"]],
        [1, 2, 0]
    );
    let sweep = &manifest["experiment"]["cases"][0]["sweep"];
    assert_eq!(
        (&sweep["topology"][0]["n"], &sweep["collision_model"][0]),
        (&3.into(), &"link".into())
    );
    // From sha256sum.
    assert_eq!(
        manifest["inputs"][1]["sha256"],
        "9cc96c49191a646bc6fe7cf330c73d237f0777fad70796b244b8addd491aec58"
    );
}

#[test]
fn a_users_text_stays_text() {
    let sandbox = Sandbox::new();
    let topologies = "topology = [{ kind = 'hc', n = 3, name = '=1+<b>&' }, 'hhc:m=1']";
    sandbox
        .write("e.toml", format!("kind = 'atape'\nname = '../x y'\n{topologies}\nk = [2, 4]"))
        .cubenet(&["run", "e.toml"])
        .expect(0);
    assert_eq!(sandbox.table("results/x-y/results.csv")[0]["topology"], "'=1+<b>&");
    let figure = sandbox.read("results/x-y/plots/collisions.svg");
    assert!(figure.contains("=1+&lt;b&gt;&amp;") && !figure.contains("&apos;="));
}

#[test]
fn a_users_file_in_the_way_a_cut_table_and_a_finished_run_are_not_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.run(SMALL, &["--set", "k=[4,8]"]).expect(0);
    sandbox.write("out/plots/hops.pdf", "mine").write("p.toml", "[[plot]]\nx = 'k'\ny = 'hops'");
    sandbox
        .cubenet(&["plot", "out", "--plots", "p.toml"])
        .expect(2)
        .says(&["hops.pdf was not written by"]);
    assert_eq!(sandbox.read("out/plots/hops.pdf"), "mine");
    sandbox.cubenet(&["run", "e.toml", "--out", "other"]).expect(0);
    sandbox
        .cubenet(&["plot", "out", "--out", "other"])
        .expect(2)
        .says(&["holds the results of a run"]);
    let summary = sandbox.read("out/summary.csv");
    sandbox.write("out/summary.csv", &summary[..=summary.trim_end().rfind('\n').unwrap()]);
    sandbox.cubenet(&["table", "out"]).expect(2).says(&["has 1 of its 2 points"]);
}
