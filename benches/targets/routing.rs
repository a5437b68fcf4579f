//! Shortest paths beside python-igraph, and the tables of balanced paths.

use std::fmt::Write;
use std::process::Command;

use cubenet::Registry;
use cubenet::allocation::{Occupancy, RandomGroups};
use cubenet::experiment::Role;
use cubenet::routing::{Balanced, Pair, Shortest, path, route_parallel};

use crate::harness::{Case, fastest, hhc, on_threads, report};

pub const CASES: &[Case] =
    &[("shortest-m3-beside-igraph", beside_igraph), ("balanced-2048", balanced)];

/// Each network is read from an edge list whose labels are shuffled, so that it has no symmetry.
fn balanced() {
    let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::builtin());
    let load =
        |text: &str| registry.network(&registry.parse(Role::Topology, text).unwrap()).unwrap();
    let labels = RandomGroups::new(1).draw(&Occupancy::new(2048), 2048).unwrap();
    for topology in ["hhc:m=3", "dual-cube:m=5", "hc:n=11"] {
        let (mut text, file) = (String::new(), folder.path().join("net.edges"));
        for (from, _, to) in load(topology).links() {
            writeln!(text, "{} {}", labels[from.index()], labels[to.index()]).unwrap();
        }
        std::fs::write(&file, text).unwrap();
        let (_, seconds) = fastest(3, || {
            let network = load(&format!("edges:file={}", file.display()));
            path(&network, &Balanced::new(&network).unwrap(), labels[0], labels[1]).unwrap()
        });
        report(&format!("{topology}, from the file to the first path"), seconds, "s");
    }
}

fn beside_igraph() {
    let (mut random, all) = (RandomGroups::new(1), Occupancy::new(2048));
    let pair = |ends: Vec<_>| Pair { source: ends[0], destination: ends[1] };
    let pairs: Vec<Pair> = (0..100_000).map(|_| pair(random.draw(&all, 2).unwrap())).collect();
    // The time includes building the tables, and turning each word into its list of nodes.
    let (hops, ours) = on_threads(1, || {
        fastest(9, || {
            let network = hhc(3);
            let words =
                route_parallel(&network, &Shortest::new(&network).unwrap(), &pairs).unwrap();
            pairs
                .iter()
                .zip(words.iter())
                .map(|(pair, word)| network.follow(pair.source, word).unwrap().len() - 1)
                .sum::<usize>()
        })
    });
    report("100,000 paths, one thread", ours * 1e3, "ms");

    let (mut links, mut ends) = (String::new(), String::new());
    hhc(3).links().for_each(|(from, _, to)| writeln!(links, "{from} {to}").unwrap());
    pairs.iter().for_each(|pair| writeln!(ends, "{} {}", pair.source, pair.destination).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let files = [("links", links), ("pairs", ends)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/igraph_paths.py");
    let Some(output) = Command::new("python3")
        .arg(script)
        .args(files)
        .output()
        .ok()
        .filter(|output| output.status.success())
    else {
        return println!("  igraph was not measured: it needs python3 and `pip install igraph`");
    };
    let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    assert_eq!(numbers[1], hops as f64, "igraph's paths have another total length");
    report("python-igraph", numbers[0] * 1e3, "ms");
    report("against igraph", numbers[0] / ours, "times");
}
