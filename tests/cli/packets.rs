use crate::sandbox::{Sandbox, column, numbers};

const SHORT: &str = "kind = 'packets'\nwarmup_cycles = 200\nmeasure_cycles = 1000\n";

#[test]
fn a_sweep_of_loads_gives_latencies_until_it_saturates() {
    let sandbox = Sandbox::new();
    let rows =
        sandbox.results(&format!("{SHORT}topology = 'hhc:m=2'\nload = [0.1, 0.9]\nwatch = 3"));
    assert_eq!(
        [
            column(&rows, "verdict"),
            column(&rows, "dependencies"),
            column(&rows, "virtual_channels")
        ],
        [["stable", "saturated"], ["acyclic"; 2], ["4"; 2]]
    );
    assert!(
        rows[1]["latency"].is_empty() && (numbers(&rows, "offered_load")[1] - 0.9).abs() < 0.01
    );
    assert_eq!(
        numbers(&sandbox.table("out/details/links.csv"), "flits").iter().sum::<f64>(),
        numbers(&rows, "flit_hops").iter().sum::<f64>()
    );
    let trail = sandbox.table("out/details/trail.csv");
    assert_eq!(
        (&column(&trail, "event")[..5], column(&trail, "node")[0]),
        (&["created", "injected", "routed", "won a channel", "won the switch"][..], "3")
    );
    assert!(
        ["latency", "throughput", "link-load"]
            .iter()
            .all(|name| sandbox.path(&format!("out/plots/{name}.pdf")).exists())
    );
}

#[test]
fn a_cyclic_router_is_deadlocked_and_too_few_channels_are_named() {
    let sandbox = Sandbox::new();
    let experiment = "kind = 'packets'\ntopology = 'hhc:m=2'\nload = 0.8\npacket_flits = 4\nvirtual_channels = 1\n";
    sandbox.run(experiment, &[]).expect(2).says(&["needs 3 virtual channels", "e.toml:5:20"]);
    sandbox
        .run(&format!("{experiment}discipline = 'none'\nanalysis = [true, false]"), &[])
        .expect(1)
        .says(&["round the links", "were stuck"]);
    let rows = sandbox.table("out/results.csv");
    assert_eq!([column(&rows, "verdict"), column(&rows, "latency")], [["deadlocked"; 2], [""; 2]]);
}

#[test]
fn every_pattern_has_its_own_mean_hops() {
    let sandbox = Sandbox::new();
    sandbox.write("m.csv", "# to the next address\n0,1,0,0\n0,0,2.5,0\n0,0,0,1\n1,0,0,0\n");
    let traffic = "['uniform', 'bit-complement', 'bit-reverse', 'transpose', 'shuffle', 'hotspot:share=1,nodes=3', 'matrix:file=m.csv,volumes=false', 'permutation']";
    let hops = numbers(
        &sandbox.results(&format!("{SHORT}topology = 'hc:n=2'\nload = 0.2\ntraffic = {traffic}")),
        "mean_hops",
    );
    assert!(
        hops.iter()
            .zip([1.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.5])
            .all(|(found, expected)| (found - expected).abs() < 0.12),
        "{hops:?}"
    );
    sandbox
        .write("m.csv", "0,1\n1,0\n")
        .cubenet(&["run", "e.toml", "--set", "traffic=matrix:file=m.csv"])
        .expect(2)
        .says(&["line 1", "4 nodes"]);
}

#[test]
fn an_exchange_runs_as_a_batch() {
    let rows = Sandbox::new().results(
        "kind = 'packets'\ntopology = 'hhc:m=2'\ngrouping = 'gcs'\nk = [2, 16]\nschedule = 'xor'",
    );
    assert_eq!(
        (column(&rows, "packets"), column(&rows, "completion")[0]),
        (vec!["2", "240"], "12")
    );
    assert_eq!(column(&rows, "flit_hops"), ["2", "1152"]);
}

#[test]
fn the_saturation_point_is_found() {
    // BookSim 2 accepts only 0.447 of a load of 0.46 here.
    let rows = Sandbox::new().results(&format!(
        "{SHORT}topology = 'hc:n=4'\ntraffic = 'transpose'\nfind_saturation = true"
    ));
    assert!((0.42..0.46).contains(&numbers(&rows, "saturation_load")[0]), "{rows:?}");
}
