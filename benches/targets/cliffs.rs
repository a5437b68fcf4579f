//! Cases that a plain method would make far slower than their neighbours, each at two sizes.

use std::fmt::Write;
use std::path::Path;

use cubenet::Registry;
use cubenet::allocation::random_words;
use cubenet::experiment::{Experiment, Role, Status};

use crate::harness::{Case, fastest, report};

pub const CASES: &[Case] = &[
    ("cliff-easy-overloaded", overloaded),
    ("cliff-one-fault", one_fault),
    ("cliff-imported-graph", imported),
    ("cliff-shared-work", shared),
    ("cliff-repeats", repeats),
    ("cliff-channel-classes", classes),
];

/// The seconds of a whole run, without figures.
fn run(folder: &Path, text: &str) -> f64 {
    let file = folder.join("e.toml");
    std::fs::write(&file, format!("plot = []\n{text}")).unwrap();
    let (found, seconds) = fastest(2, || {
        let mut experiment = Experiment::load(&Registry::builtin(), &file, &[]).unwrap();
        experiment.options.fresh = true;
        experiment.run(&folder.join("out"), &()).unwrap()
    });
    assert_eq!(found.count(Status::Ok), found.rows());
    seconds
}

fn overloaded() {
    let folder = tempfile::tempdir().unwrap();
    let [usual, large] = [100_000, 1_000_000].map(|jobs| {
        let keys = "kind = 'jobs'\ntopology = 'hc:n=10'\nallocator = 'buddy'\nscheduler = 'easy'";
        run(
            folder.path(),
            &format!("{keys}\nworkload = 'poisson:jobs={jobs},load=2,max_dimension=8'"),
        )
    });
    report("a million jobs at load 2", large, "s");
    report("against a tenth of them", large / usual, "times");
}

fn one_fault() {
    let folder = tempfile::tempdir().unwrap();
    for k in [64, 256, 1024] {
        let keys = format!("kind = 'atape'\ntopology = 'hhc:m=4'\ngrouping = 'gcs'\nk = {k}");
        let [intact, unaided, faulty] = ["", "symmetry = false", "random_faulty_links = 1"]
            .map(|more| run(folder.path(), &format!("{keys}\n{more}")));
        report(&format!("k = {k}: {faulty:.2} s, against no fault"), faulty / intact, "times");
        report("    against no fault and no symmetry", faulty / unaided, "times");
    }
}

fn imported() {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::builtin());
    for (nodes, is_mesh) in [(5_000, false), (50_000, false), (5_000, true), (50_000, true)] {
        let (mut text, file) = (String::new(), folder.path().join("net.edges"));
        for (node, word) in (1..nodes).zip(random_words(1)) {
            let ends = match is_mesh {
                true => [(node % 250 > 0).then(|| node - 1), u64::checked_sub(node, 250)],
                false => [Some(node - 1), Some(word % nodes)],
            };
            ends.into_iter().flatten().for_each(|end| writeln!(text, "{node} {end}").unwrap());
        }
        std::fs::write(&file, text).unwrap();
        let topology =
            registry.parse(Role::Topology, &format!("edges:file={},simplify=true", file.display()));
        let (network, loading) =
            fastest(1, || registry.network(topology.as_ref().unwrap()).unwrap());
        let shape = if is_mesh { "mesh" } else { "random graph" };
        let seconds = fastest(1, || network.distance_profile().unwrap()).1;
        report(&format!("{shape} of {nodes}: loads in {loading:.2} s; distances"), seconds, "s");
    }
}

/// Each point does little besides reading the log, or analysing the routing.
fn shared() {
    let folder = tempfile::tempdir().unwrap();
    let job = |number: u32| {
        format!("{number} {number} -1 1 {} -1 -1 1 1 -1 1 1 1 1 1 -1 -1 -1\n", number.min(9))
    };
    std::fs::write(folder.path().join("log.swf"), (1..500_000).map(job).collect::<String>())
        .unwrap();
    for (what, keys) in [
        ("log", "kind = 'jobs'\ntopology = 'hc:n=2'\nallocator = 'buddy'\nworkload = 'log.swf'"),
        (
            "routing",
            "kind = 'packets'\ntopology = 'hc:n=9,faulty_nodes=0'\nload = 0.01\nwarmup_cycles = 0\nmeasure_cycles = 50",
        ),
    ] {
        let [few, many] = [2, 20].map(|points| {
            run(folder.path(), &format!("{keys}\nseed = {{ from = 1, to = {points}, step = 1 }}"))
        });
        report(&format!("20 points that share a {what}, against 2"), many / few, "times");
    }
}

fn repeats() {
    let folder = tempfile::tempdir().unwrap();
    let growth = |what: &str, keys: &dyn Fn(u32) -> String| {
        let [usual, large] = [1, 10]
            .map(|times| run(folder.path(), &format!("topology = 'hhc:m=2'\n{}", keys(times))));
        report(&format!("{what}: {usual:.2} s; ten times as many"), large / usual, "times");
    };
    for (schedule, messages) in
        [("xor", 100_000), ("matched", 11_586), ("planned", 10_000), ("optimized", 10_000)]
    {
        growth(&format!("{messages} of a pair under {schedule}"), &|times| {
            let demand = format!("source,destination,count\n0,5,{}\n", messages * times);
            std::fs::write(folder.path().join("demand.csv"), demand).unwrap();
            format!("kind = 'atape'\ndemand = 'demand.csv'\nschedule = '{schedule}'")
        });
    }
    for (collective, parts) in
        [("all-to-all", 16), ("scatter", 400), ("all-gather", 100), ("broadcast", 400)]
    {
        let keys = format!("kind = 'collective'\ncollective = '{collective}'");
        growth(&format!("{collective} in {parts} parts"), &|times| {
            format!("{keys}\nparts = {}", parts * times)
        });
    }
}

fn classes() {
    let folder = tempfile::tempdir().unwrap();
    for pair in [
        ["torus:k=64,n=2", "torus:k=202,n=2"],
        ["mesh:k=90,n=2", "mesh:k=285,n=2"],
        ["dragonfly:p=8,a=16,h=8", "dragonfly:p=14,a=29,h=14"],
    ] {
        let keys = "kind = 'packets'\nload = 0.001\nwarmup_cycles = 100\nmeasure_cycles = 100";
        let [usual, large] =
            pair.map(|topology| run(folder.path(), &format!("{keys}\ntopology = '{topology}'")));
        report(&format!("{}: {usual:.2} s; ten times the nodes", pair[0]), large / usual, "times");
    }
}
