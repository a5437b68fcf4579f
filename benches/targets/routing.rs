//! Shortest paths beside python-igraph, disjoint paths beside networkx, and the tables of balanced paths.

use std::fmt::Write;
use std::process::Command;

use cubenet::Registry;
use cubenet::allocation::{Occupancy, RandomGroups};
use cubenet::experiment::Role;
use cubenet::routing::{
    Balanced, Diameters, Ends, Minimize, Pair, Shortest, disjoint_paths, path, route_parallel,
};
use cubenet::topology::{Network, Node, bits::mix};

use crate::harness::{Case, fastest, hhc, on_threads, report};

pub const CASES: &[Case] = &[
    ("shortest-m3-beside-igraph", beside_igraph),
    ("balanced-2048", balanced),
    ("distance-m5", distances),
    ("disjoint-paths", disjoint),
    ("disjoint-diameters", diameters),
];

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

    if let Some([seconds, their_hops]) = peer("igraph", &hhc(3), &pairs) {
        assert_eq!(their_hops, hops as f64, "igraph's paths have another total length");
        report("python-igraph", seconds * 1e3, "ms");
        report("against igraph", seconds / ours, "times");
    }
}

fn drawn(network: &Network, count: u64) -> Vec<Pair> {
    let node = |draw: u64| Node(mix(draw + 1) % network.nodes());
    (0..count).map(|at| Pair { source: node(2 * at), destination: node(2 * at + 1) }).collect()
}

fn distances() {
    let network = hhc(5);
    let metric = network.metric().unwrap();
    let timed = |pair: Pair| fastest(1, || metric.distance(pair.source, pair.destination)).1;
    let seconds = Vec::from_iter(drawn(&network, 1_000_000).into_iter().map(timed));
    report("the mean of a million", seconds.iter().sum(), "µs");
    report("the slowest", seconds.into_iter().fold(0.0, f64::max) * 1e3, "ms");
}

fn disjoint() {
    let time = |network: &Network, pairs: &[Pair]| {
        let count = |pair: &Pair| {
            let ends = Ends::NodeToNode(pair.source, pair.destination, None);
            disjoint_paths(network, &ends, Minimize::Longest).unwrap().paths.len()
        };
        on_threads(1, || fastest(1, || pairs.iter().map(count).sum::<usize>()))
    };
    report("six paths at m = 5, the mean of 1,000", time(&hhc(5), &drawn(&hhc(5), 1000)).1, "ms");
    let (network, pairs) = (hhc(4), drawn(&hhc(4), 1));
    let (paths, ours) = time(&network, &pairs);
    report("five paths at m = 4, with the table of distances", ours * 1e3, "ms");
    report("the mean of 1,000 more", time(&network, &drawn(&network, 1000)).1, "ms");
    if let Some([seconds, their_paths]) = peer("networkx", &network, &pairs) {
        assert_eq!(their_paths, paths as f64);
        report("networkx", seconds, "s");
        report("against networkx", seconds / ours, "times");
    }
}

fn diameters() {
    for m in [3, 4] {
        let (found, seconds) =
            on_threads(1, || fastest(1, || Diameters::of(&hhc(m), &|_, _| ()).unwrap()));
        let [fault, wide] = [found.fault, found.wide].map(|it| it.lower..=it.upper);
        report(&format!("m = {m}: fault {fault:?}, wide {wide:?}"), seconds, "s");
    }
}

/// The seconds that a Python package takes for some pairs, and a sum to check.
pub fn peer(package: &str, network: &Network, pairs: &[Pair]) -> Option<[f64; 2]> {
    let (mut links, mut ends) = (String::new(), String::new());
    network.links().for_each(|(from, _, to)| writeln!(links, "{from} {to}").unwrap());
    pairs.iter().for_each(|pair| writeln!(ends, "{} {}", pair.source, pair.destination).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let files = [("links", links), ("pairs", ends)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers.py");
    let output = Command::new("python3").args([script, package]).args(files).output();
    let Some(output) = output.ok().filter(|output| output.status.success()) else {
        println!("  {package} was not measured: it needs python3 and `pip install {package}`");
        return None;
    };
    let text = String::from_utf8_lossy(&output.stdout);
    Vec::from_iter(text.split_whitespace().map(|word| word.parse().unwrap())).try_into().ok()
}
