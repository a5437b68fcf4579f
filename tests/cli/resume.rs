use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::{Sandbox, column};

const SWEEP: &str = "kind = 'atape'\ntopology = 'net.toml'\ngrouping = ['gcs', 'random']\nk = [4, 8]\nreplications = 3\ntrace = true";
/// Many short rows with details and files, and some that are skipped or refused.
pub const LONG: &str =
    "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = ['block', 'random']\nk = [8, 32, 100]
    busy_fraction = [0, 0.2]\ntrace = [true, false]\nreplications = 40
    [[plot]]\nx = 'k'\ny = 'clocks'\nfilter = { trace = true }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("net.toml", "kind = 'hhc'\nm = 2");
    sandbox
}

/// The points that a run computed, and those that it reused.
pub fn counts(sandbox: &Sandbox, arguments: &[&str]) -> [u64; 2] {
    sandbox.cubenet(&[&["run", "e.toml", "--out", "out"], arguments].concat()).expect(0);
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    ["points_computed", "points_reused"].map(|name| manifest[name].as_u64().unwrap())
}

fn start(sandbox: &Sandbox, script: &str) -> Child {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_cubenet")]).current_dir(sandbox.path(""));
    shell.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The bytes of finished rows in `out`.
fn kept(sandbox: &Sandbox) -> u64 {
    let stores = fs::read_dir(sandbox.path("out/.cubenet/points")).into_iter().flatten().flatten();
    stores
        .filter_map(|store| store.path().join("rows").metadata().ok())
        .map(|file| file.len())
        .sum()
}

/// Waits until `out` has kept more than `bytes`. False if the run ends first.
fn wait_for(sandbox: &Sandbox, run: &mut Child, bytes: u64) -> bool {
    while kept(sandbox) <= bytes {
        if run.try_wait().unwrap().is_some() {
            return false;
        }
        sleep(Duration::from_micros(100));
    }
    true
}

#[test]
fn only_new_points_are_computed_and_the_bytes_are_those_of_a_fresh_run() {
    let sandbox = sandbox();
    sandbox.write("e.toml", SWEEP);
    assert_eq!(counts(&sandbox, &[]), [4, 0]);
    assert_eq!(counts(&sandbox, &[]), [0, 4]);
    // The old points get new numbers, and the tables a new swept column.
    let wider = ["--set", "k=[2,4,8]", "--set", "seed=[1]", "--set", "topology.name=a"];
    assert_eq!(counts(&sandbox, &wider[..2]), [2, 4]);
    let longer = ["--set", "k=[2,4,8]", "--set", "replications=5"];
    assert_eq!(counts(&sandbox, &longer), [3, 3]);
    let resumed = sandbox.files("out");
    assert_eq!(counts(&sandbox, &[&longer[..], &["--fresh"]].concat()), [6, 0]);
    assert!(sandbox.files("out") == resumed);
    assert_eq!(counts(&sandbox, &wider), [6, 0]);
    assert_eq!(counts(&sandbox, &[]), [0, 4]);
}

#[test]
fn a_changed_input_a_damaged_store_or_another_executable_reuses_nothing() {
    let sandbox = sandbox();
    let job = |run: u32| format!("1 0 0 {run} 2 -1 -1 2 -1 -1 1 -1 -1 -1 -1 -1 -1 -1\n");
    sandbox.write(
        "e.toml",
        "kind = 'jobs'\ntopology = 'hc:n=2'\nallocator = 'buddy'\nworkload = 'a.swf'",
    );
    for run in [10, 20] {
        assert_eq!(counts(sandbox.write("a.swf", job(run)), &[]), [1, 0]);
        assert_eq!(column(&sandbox.table("out/results.csv"), "completion"), [run.to_string()]);
    }
    assert_eq!(counts(sandbox.write("e.toml", SWEEP), &[]), [4, 0]);
    assert_eq!(counts(sandbox.write("net.toml", "kind = 'hhc'\nm = 2 # edited"), &[]), [4, 0]);

    let before = sandbox.files("out");
    let store = fs::read_dir(sandbox.path("out/.cubenet/points")).unwrap().next().unwrap().unwrap();
    for file in fs::read_dir(store.path().join("files")).unwrap() {
        fs::write(file.unwrap().path(), "damaged").unwrap();
    }
    assert_eq!(counts(&sandbox, &[]), [4, 0]);
    assert!(sandbox.files("out") == before);

    #[cfg(target_os = "linux")]
    {
        let rebuilt = start(
            &sandbox,
            "cp \"$0\" rebuilt && echo >> rebuilt && ./rebuilt run e.toml --out out",
        );
        assert!(rebuilt.wait_with_output().unwrap().status.success());
        assert!(sandbox.read("out/manifest.json").contains("\"points_reused\": 0"));
    }
}

#[test]
#[cfg(unix)]
fn a_sweep_killed_twenty_times_gives_the_bytes_of_one_run() {
    let sandbox = Sandbox::new();
    sandbox.run(LONG, &[]).expect(0);
    let (whole, total) = (sandbox.files("out"), kept(&sandbox));
    fs::remove_dir_all(sandbox.path("out")).unwrap();
    // The moments follow the progress and not the clock, so that they are spread on any machine.
    let (mut draw, mut kills) = (12345u64, 0);
    for turn in 0..40 {
        draw = draw.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let mut run = start(&sandbox, "exec \"$0\" run e.toml --out out");
        let bytes = (total * turn / 32 + (draw >> 33) % (total / 32)).min(total - 1);
        wait_for(&sandbox, &mut run, bytes);
        // The last ones strike while the tables are written and moved.
        sleep(Duration::from_micros(if turn < 32 { 0 } else { (draw >> 33) % 300_000 }));
        run.kill().unwrap();
        kills += u32::from(run.wait().unwrap().code().is_none());
    }
    assert!(kills >= 20, "{kills}");
    assert_eq!(counts(&sandbox, &["--jobs", "1"]), [0, 24]);
    assert!(sandbox.files("out") == whole);
}

#[test]
#[cfg(unix)]
fn a_second_run_is_refused_and_an_interruption_keeps_what_is_done() {
    interrupt("INT", 2);
    interrupt("TERM", 15);
}

#[cfg(unix)]
fn interrupt(signal: &str, number: i32) {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    let endless = "[[case]]\nload = 0.1\n[[case]]\nload = 0.2\nmeasure_cycles = 1000000000";
    sandbox.write("e.toml", format!("kind = 'packets'\ntopology = 'hc:n=4'\n{endless}"));
    let mut run = start(&sandbox, "exec \"$0\" run e.toml --out out --jobs 1");
    assert!(wait_for(&sandbox, &mut run, 0));
    let second = sandbox.cubenet(&["run", "e.toml", "--out", "out"]);
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
    let ended = run.wait_with_output().unwrap();
    second.expect(2).says(&["another run"]);
    assert!(
        ended.status.signal() == Some(number)
            && String::from_utf8_lossy(&ended.stderr).contains("kept")
    );
    sandbox.cubenet(&["table", "out"]).expect(2).says(&["unfinished run"]);
    sandbox.write("e.toml", "kind = 'packets'\ntopology = 'hc:n=4'\nload = [0.1, 0.3]");
    assert_eq!(counts(&sandbox, &[]), [1, 1]);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_is_reported_and_loses_no_finished_point() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'random'\nk = 8\nseed = { from = 1, to = 200 }");
    let run = start(&sandbox, "trap '' XFSZ; ulimit -f 32; exec \"$0\" run e.toml --out out");
    let ended = run.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&ended.stderr);
    assert!(
        ended.status.code() == Some(2) && message.contains("finished points are kept"),
        "{message}"
    );
    assert!(!sandbox.path("out/results.csv").exists());
    let [computed, reused] = counts(&sandbox, &[]);
    assert!(computed > 0 && reused > 0);
    sandbox.cubenet(&["run", "e.toml", "--out", "whole"]).expect(0);
    assert!(sandbox.files("out") == sandbox.files("whole"));
    start(&sandbox, "trap '' XFSZ; ulimit -f 32; exec \"$0\" run e.toml --out out --set k=4")
        .wait()
        .unwrap();
    sandbox.cubenet(&["table", "out"]).expect(0).says(&["these are the earlier results"]);
}

#[test]
fn a_point_past_the_memory_limit_fails_alone_and_is_tried_again() {
    let sandbox = Sandbox::new();
    let experiment =
        "kind = 'atape'\ntopology = 'hc:n=10'\nschedule = 'planned'\nk = [4, 256, 2048]";
    sandbox
        .run(experiment, &["--memory", "1M"])
        .expect(2)
        .says(&["raise --memory", "1 of 3 rows failed"]);
    assert_eq!(column(&sandbox.table("out/results.csv"), "status"), ["ok", "failed", "skipped"]);
    assert_eq!(counts(&sandbox, &[]), [1, 2]);
    sandbox.run(experiment, &["--memory", "1M", "--fresh"]).expect(2);
    assert_eq!(counts(&sandbox, &[]), [1, 2]);
}
