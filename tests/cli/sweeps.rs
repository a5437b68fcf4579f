use crate::sandbox::{Sandbox, column, numbers};

const M2: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\ndetails = false\n";

#[test]
fn lists_ranges_and_cases_come_in_the_order_written() {
    let sandbox = Sandbox::new();
    let cases = "[[case]]\nk = { from = 2, to = 9, times = 2 }\n[[case]]\nname = 'cube'\nk = 4\ntopology = { kind = 'hc', n = [3, 4] }\n";
    let rows = sandbox.results(&format!("{M2}schedule = ['shift', 'xor']\n{cases}"));
    assert_eq!(column(&rows, "k"), ["2", "4", "8", "2", "4", "8", "4", "4", "4", "4"]);
    assert_eq!(column(&rows, "schedule")[2..8], ["shift", "xor", "xor", "xor", "shift", "xor"]);
    assert_eq!(column(&rows, "topology.n")[5..], ["", "3", "3", "4", "4"]);
    assert_eq!(
        [&rows[9]["case"], &rows[9]["topology"], &rows[9]["router"], &rows[0]["router"]],
        ["cube", "hc:n=4", "shortest", "dsp"]
    );

    let rows = sandbox
        .results(&format!("{M2}k = 1\nbusy_fraction = {{ from = 0.3, to = 0, step = -0.1 }}"));
    assert_eq!(column(&rows, "busy_fraction"), ["0.3", "0.2", "0.1", "0"]);
}

#[test]
fn set_overrides_the_file_its_cases_and_its_topology_file() {
    let sandbox = Sandbox::new();
    sandbox.write("net.toml", "kind = 'hhc'\nm = 3");
    let set = [
        "--set",
        "k=[4,8]",
        "--set",
        "topology.m=2",
        "--set",
        "grouping=[gcs, block]",
        "--set",
        "replications=2",
    ];
    sandbox.run("kind = 'atape'\ntopology = 'net.toml'\n[[case]]\nk = 64", &set).expect(0);
    let rows = sandbox.table("out/results.csv");
    assert_eq!(column(&rows, "k"), ["4", "4", "4", "4", "8", "8", "8", "8"]);
    assert_eq!(
        [&rows[2]["topology"], &rows[2]["grouping"], &rows[3]["replication"]],
        ["hhc:m=2", "block", "1"]
    );
}

#[test]
fn one_and_two_threads_give_the_same_bytes() {
    let experiment = "kind = 'atape'\ntopology = 'hhc:m=3'\ngrouping = ['random', 'block']\nk = [8, 128]\ntasks = 2\nstagger = [0, 1]\nreplications = 2\ntrace = true";
    let [one, two] = ["1", "2"].map(|jobs| {
        let sandbox = Sandbox::new();
        sandbox.run(experiment, &["--jobs", jobs]).expect(0);
        sandbox.files("out")
    });
    assert!(one.len() > 20 && one == two);
}

#[test]
fn draws_depend_on_the_seed_and_not_on_the_place_in_the_sweep() {
    let sandbox = Sandbox::new();
    let hops = |settings: &str| {
        numbers(
            &sandbox.results(&format!("{M2}grouping = 'random'\nreplications = 3\n{settings}")),
            "hops",
        )
    };
    let alone = hops("k = 8");
    assert_eq!(hops("k = [4, 8]\nschedule = ['xor', 'shift']")[6..], alone.repeat(2));
    assert_ne!(hops("k = 8\nseed = 2"), alone);

    let mean = alone.iter().sum::<f64>() / 3.0;
    let margin =
        4.302_652_73 * (alone.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 2.0 / 3.0).sqrt();
    hops("k = 8");
    let summary = sandbox.table("out/summary.csv");
    assert!(margin > 0.0 && (numbers(&summary, "hops_high")[0] - mean - margin).abs() < 1e-5);
    assert_eq!(summary[0]["hops_count"], "3");
}

/// Published results must survive an upgrade of the random number crates.
#[test]
fn the_random_draws_are_pinned() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(&format!("{M2}grouping = 'random'\nk = 4\ndestinations = 'random'\nbusy_fraction = 0.75\ntrace = true"));
    let trace = sandbox.table(&format!("out/{}", rows[0]["trace_file"]));
    assert_eq!(
        [&column(&trace, "source")[..4], &column(&trace, "destination")[..4]],
        [["29", "41", "40", "19"], ["59", "32", "10", "63"]]
    );
}

#[test]
fn ordinary_spellings_and_encodings_mean_the_same() {
    let sandbox = Sandbox::new();
    let expected = sandbox.results(
        "kind = 'atape'\ntopology = 'dual-cube:m=2'\nk = 8\ncollision_model = 'half-duplex'",
    );
    let typed = "Kind = 'ATAPE'\r\ntopology = 'Dual_Cube: M = 2'\r\nK = 8.0\r\ncollision-model = 'Half_Duplex'\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{typed}").into_bytes(), utf16] {
        sandbox.write("typed.toml", bytes).cubenet(&["run", "typed.toml"]).expect(0);
        assert_eq!(sandbox.table("results/typed/results.csv"), expected);
    }
}
