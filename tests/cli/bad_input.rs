use crate::sandbox::{Sandbox, column};

#[test]
fn an_error_names_the_place_the_value_and_what_would_work() {
    let sandbox = Sandbox::new();
    for (third_line, phrases) in [
        ("k = 4\ngruoping = 'gcs'", &["e.toml:4:1", "`gruoping`", "did you mean `grouping`"][..]),
        ("k = 4\nrouter = ['dsp', 'shortst']", &["e.toml:4:18", "did you mean `shortest`"]),
        ("k = 0", &["e.toml:3:5", "a whole number from 1"]),
        ("k = 2.5", &["e.toml:3:5", "2.5"]),
        ("k = []", &["e.toml:3:5", "no value"]),
        ("k = [4, 4]", &["e.toml:3:9", "twice"]),
        ("k = 4\nK = 8", &["e.toml:4:1", "twice"]),
        ("k = [4", &["e.toml:3:", "not valid TOML"]),
        ("k = 128", &["e.toml:3:5", "the network has 64"]),
        ("k = 6", &["e.toml:3:5", "power of two"]),
        ("", &["`k` is missing"]),
        ("k = 4\nbusy_fraction = nan", &["e.toml:4:17", "from 0 to 1"]),
        ("k = 4\nbusy_nodes = [64]", &["e.toml:4:14", "no node 64"]),
        ("k = { from = 1, to = 9, step = 0 }", &["e.toml:3:5", "never reaches"]),
        ("k = { from = 1, to = 1e14 }", &["limit"]),
        (
            "k = { from = 1, to = 2000 }\nseed = { from = 1, to = 2000 }",
            &["4000000 points", "limit"],
        ),
        ("k = 64\nmax_messages = 10", &["limit is 10", "raise max_messages"]),
        (
            "[[task]]\nsources = [1, 2]\n[[task]]\nsources = [3, 3]",
            &["e.toml:6:11", "listed twice"],
        ),
        (
            "[[task]]\nsources = [1, 2]\ndestination = [3, 4]",
            &["e.toml:5:1", "did you mean `destinations`"],
        ),
        (
            "k = 4\n[[plot]]\nx = 'k'\ny = 'colisions'",
            &["e.toml:6:5", "did you mean `collisions`", "clocks_queued"],
        ),
        (
            "k = 4\n[[plot]]\nx = 'k'\ny = 'hops'\nname = '../up'",
            &["e.toml:7:8", "cannot name a file"],
        ),
    ] {
        let output = sandbox
            .run(&format!("kind = 'atape'\ntopology = 'hhc:m=2'\n{third_line}"), &[])
            .expect(2)
            .says(phrases);
        assert!(output.stdout.is_empty() && !sandbox.path("out").exists(), "{third_line}");
    }
}

#[test]
fn an_error_in_a_topology_file_names_that_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("nets/big.toml", "kind = 'hhc'\nm = 6")
        .write("study/e.toml", "kind = 'atape'\nk = 4\ntopology = '../nets/big.toml'");
    sandbox.cubenet(&["run", "study/e.toml"]).expect(2).says(&["big.toml:2:5", "from 1 to 5"]);
    sandbox
        .run("kind = 'atape'\nk = 4\ntopology = 'absent.toml'", &[])
        .expect(2)
        .says(&["e.toml:3:12", "cannot read absent.toml"]);
    sandbox
        .write("binary.toml", [b'\n', 0xff, 0])
        .cubenet(&["topology", "binary.toml"])
        .expect(2)
        .says(&["line 2", "UTF-8"]);
}

#[test]
fn a_senseless_combination_is_a_skipped_row() {
    let sandbox = Sandbox::new();
    let experiment =
        "kind = 'atape'\ntopology = ['hc:n=3', 'hhc:m=2']\nrouter = 'dsp'\nk = [4, 128]";
    sandbox.run(experiment, &["--dry-run"]).expect(0).says(&["skipped", "only on an HHC"]);
    assert!(!sandbox.path("out").exists());
    sandbox.run(experiment, &[]).expect(0).says(&["only on an HHC", "the network has 64"]);
    assert_eq!(
        column(&sandbox.table("out/results.csv"), "status"),
        ["skipped", "skipped", "ok", "skipped"]
    );
}

#[test]
fn deep_nesting_is_refused_without_a_crash() {
    let nested = format!("kind = 'atape'\nk = {}4{}", "[".repeat(100_000), "]".repeat(100_000));
    Sandbox::new().run(&nested, &[]).expect(2).says(&["e.toml:2:"]);
}
