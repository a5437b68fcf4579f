//! Collectives, physical time, and schedules for other programs.

use crate::sandbox::{Sandbox, column, numbers};

const TRACE: &str = "out/traces/point-0000.csv";

fn traced(keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.results(&format!("kind = 'collective'\ntrace = true\n{keys}"));
    sandbox
}

#[test]
fn units_give_the_closed_form_of_a_broadcast() {
    let rows = Sandbox::new().results(
        "kind = 'collective'\ntopology = 'hc:n=4'\ncollective = 'broadcast'\nalgorithm = 'binomial'\n\
         bytes = { from = '1 KB', to = '0.1 MB', times = 10 }\nlink_bandwidth = '8 Gbit/s'\n\
         link_latency = '2 us'\noverhead = 1e-6",
    );
    assert_eq!(column(&rows, "bytes"), ["1000", "10000", "100000"]);
    assert_eq!(numbers(&rows, "seconds"), [16e-6, 52e-6, 412e-6]);
}

#[test]
fn an_unclear_unit_is_an_error_that_shows_the_forms() {
    let start = "kind = 'collective'\ntopology = 'hc:n=2'\ncollective = 'reduce'\n";
    for (key, form) in [
        ("link_bandwidth = '25 gb/s'", "200 Gbit/s"),
        ("bytes = { from = '1 K', to = 9 }", "64 KiB"),
        ("overhead = '1 m'", "1 us"),
    ] {
        Sandbox::new().run(&format!("{start}{key}"), &[]).expect(2).says(&["e.toml:4", form]);
    }
}

#[test]
fn an_exchange_is_timed_as_the_collective_that_it_is() {
    let keys = "topology = 'hhc:m=2'\nk = 16\ntasks = 2\nbytes = 5000\nexternal_latency = '3 us'";
    let seconds =
        |more: &str| numbers(&Sandbox::new().results(&format!("{more}\n{keys}")), "seconds");
    assert_eq!(
        seconds("kind = 'atape'"),
        seconds("kind = 'collective'\ncollective = 'all-to-all'\nalgorithm = 'pairwise'")
    );
    let plan = Sandbox::new().results("kind = 'atape'\ntopology = 'hc:n=3'\nk = 8\nschedule = 'planned'\nbytes = 1\nlink_bandwidth = 1\nlink_latency = 0");
    assert_eq!(numbers(&plan, "seconds"), numbers(&plan, "clocks"));
}

#[test]
fn without_k_the_ranks_are_all_that_work() {
    let sandbox = traced("topology = 'hc:n=3'\ncollective = 'all-gather'\nfaulty_nodes = [5]");
    assert_eq!(
        sandbox.cubenet(&["verify", "hc:n=3", TRACE, "--json"]).expect(0).json()["ranks"][0],
        7
    );
}

#[test]
fn every_collective_passes_verify_with_its_setup_and_without() {
    for name in [
        "broadcast",
        "scatter",
        "gather",
        "reduce",
        "all-gather",
        "reduce-scatter",
        "all-reduce",
        "all-to-all",
    ] {
        let sandbox = traced(&format!("topology = 'hc:n=3'\ncollective = '{name}'"));
        assert!(sandbox.read(TRACE).starts_with("step,from,to,chunk,action"));
        sandbox.write("alone.csv", sandbox.read(TRACE));
        for trace in [TRACE, "alone.csv"] {
            assert_eq!(
                sandbox.cubenet(&["verify", "hc:n=3", trace, "--json"]).expect(0).json()["collective"],
                name
            );
        }
    }
}

#[test]
fn verify_names_the_first_chunk_that_goes_wrong() {
    let check = |collective: &str, rows: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", format!("step,from,to,chunk,action\n{}", rows.replace(' ', "\n")));
        sandbox.cubenet(&[
            "verify",
            "hc:n=2",
            "t.csv",
            "--collective",
            collective,
            "--ranks",
            "0,1,3",
        ])
    };
    check("broadcast", "0,0,1,0,copy 1,1,3,0,copy").expect(0);
    check("broadcast", "0,0,1,0,copy 0,1,3,0,copy")
        .expect(1)
        .says(&["line 3", "node 1 sends chunk 0 before it holds it"]);
    check("broadcast", "0,0,1,0,copy").expect(1).says(&["chunk 0 never reaches node 3"]);
    check("broadcast", "0,0,1,0,copy 0,0,3,0,copy")
        .expect(1)
        .says(&["no working link leads from node 0 to node 3"]);
    check("scatter", "0,0,1,1,copy 0,0,1,2,copy 1,1,3,2,copy")
        .expect(1)
        .says(&["line 3", "link 0 -> 1 taken"]);
    check("reduce", "0,3,1,0,add 0,1,0,0,add").expect(1).says(&["lacks the term of rank 2"]);
    check("reduce", "0,3,1,0,add 0,1,0,0,add 1,1,0,0,add")
        .expect(1)
        .says(&["line 4", "chunk 0 of rank 1 is counted twice"]);
    check("reduce", "0,3,1,0,sum").expect(2).says(&["line 2", "neither `copy` nor `add`"]);
}

#[test]
fn convert_refuses_what_a_format_cannot_hold_and_spares_other_files() {
    let sandbox = traced(
        "topology = 'hc:n=3'\ncollective = 'reduce-scatter'\nalgorithm = 'ring'\nbytes = '3 GB'",
    );
    let convert = |topology, format, out, more: &[&str]| {
        sandbox.cubenet(
            &[&["convert", topology, TRACE, "--format", format, "--out", out], more].concat(),
        )
    };
    convert("hc:n=11", "msccl", "a.json", &[]).expect(2).says(&["the limit is 1024 nodes"]);
    convert("hc:n=3", "msccl", "a.json", &[]).expect(2).says(&["adds at every node"]);
    convert("hc:n=3", "simgrid", "replay", &[]).expect(2).says(&["lower --bytes"]);
    convert("hc:n=3", "simgrid", "out", &["--bytes", "1 KB"])
        .expect(2)
        .says(&["holds something else"]);
    for _ in 0..2 {
        convert("hc:n=3", "simgrid", "replay", &["--bytes", "1 KB"]).expect(0);
    }
    assert!(sandbox.read("replay/rank-0.txt").contains(" 1000 2\n"));
    let edited = sandbox.read("replay/platform.xml") + "<!-- mine -->";
    sandbox.write("replay/platform.xml", &edited);
    convert("hc:n=3", "simgrid", "replay", &["--bytes", "2 KB"])
        .expect(2)
        .says(&["platform.xml", "edited"]);
    assert_eq!(sandbox.read("replay/platform.xml"), edited);
    assert!(sandbox.read("replay/rank-0.txt").contains(" 1000 2\n"));
}

#[test]
fn what_is_too_large_or_undefined_is_refused_at_once() {
    let run =
        |keys: &str| Sandbox::new().run(&format!("kind = 'collective'\n{keys}"), &[]).expect(2);
    run("topology = 'hhc:m=4'\ncollective = 'all-gather'\nalgorithm = 'ring'").says(&["the limit"]);
    run("topology = 'hhc:m=4'\ncollective = 'all-gather'\ntrace = true").says(&["the limit"]);
    run("topology = 'hc:n=3'\ncollective = 'scatter'\nalgorithm = 'bruck'")
        .says(&["it does all-gather, all-to-all"]);
}
