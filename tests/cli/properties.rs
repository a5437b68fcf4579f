//! Throughput, bisection and families of networks.

use cubenet::topology::bits::mix;

use crate::sandbox::{Sandbox, column, numbers, shipped};

#[test]
fn known_networks_have_their_properties_under_any_labels() {
    let sandbox = Sandbox::new();
    for (file, topology) in
        [("cube.txt", "hc:n=6"), ("hhc.txt", "hhc:m=2"), ("torus.txt", "torus:k=8,n=2")]
    {
        let mut labels = Vec::from_iter(0..64);
        labels.sort_by_key(|&label| mix(label));
        let links = sandbox.cubenet(&["export", topology, "--format", "edges"]).stdout;
        let shuffled = |line: &str| {
            Vec::from_iter(
                line.split(' ').map(|end| labels[end.parse::<usize>().unwrap()].to_string()),
            )
            .join(" ")
                + "\n"
        };
        sandbox.write(file, String::from_iter(links.lines().map(shuffled)));
    }
    let rows = sandbox.write("petersen.g6", "IheA@GUAo").results(
        "kind = 'properties'\ntopology = ['petersen.g6', 'hc:n=6', 'cube.txt', 'hhc:m=2', 'hhc.txt', 'torus:k=8,n=2', 'torus.txt']",
    );
    let rates =
        [1.8, 63.0 / 32.0, 63.0 / 32.0, 63.0 / 128.0, 63.0 / 128.0, 63.0 / 64.0, 63.0 / 64.0];
    assert_eq!([numbers(&rows, "throughput"), numbers(&rows, "throughput_bound")], [rates; 2]);
    assert_eq!(column(&rows, "bisection"), ["5", "32", "32", "8", "8", "16", "16"]);
    assert_eq!(column(&rows, "bisection_kind"), ["exact"; 7]);
    assert_eq!(column(&rows, "connectivity"), ["3", "6", "6", "3", "3", "4", "4"]);
    assert_eq!(
        column(&sandbox.table("out/details/distances.csv"), "nodes")[..6],
        ["1", "3", "6", "1", "6", "15"]
    );
}

#[test]
fn the_written_weights_prove_the_bound() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results("kind = 'properties'\ntopology = 'mesh:sides=4,5,bandwidths=25e9,5e9'\nfaulty_links = [[0, 4], [9, 13]]");
    let links = sandbox.table("out/details/weights.csv");
    let (mut distances, mut offered) = ([[f64::INFINITY; 20]; 20], 0.0);
    for link in links.chunks(1) {
        let [from, to, capacity, weight] =
            ["from", "to", "capacity", "weight"].map(|key| numbers(link, key)[0]);
        (distances[from as usize][to as usize], distances[to as usize][from as usize]) =
            (weight, weight);
        offered += capacity * weight;
    }
    for (via, from, to) in (0..8000).map(|at| (at / 400, at / 20 % 20, at % 20)) {
        distances[from][to] = distances[from][to].min(distances[from][via] + distances[via][to]);
    }
    let needed: f64 = (0..20).flat_map(|from| &distances[from][..from]).sum();
    let [rate, bound] = ["throughput", "throughput_bound"].map(|key| numbers(&rows, key)[0]);
    // The 8 nodes above three slow links send 12 of their 19 messages over them.
    assert!(
        (19.0 * offered / needed / bound - 1.0).abs() < 1e-6
            && (rate / (19.0 * 0.6 / 96.0) - 1.0).abs() < 0.002,
        "{rows:?}"
    );
}

#[test]
fn a_family_is_one_curve_and_the_cubic_network_is_cut_at_a_quarter_of_its_nodes() {
    let (sandbox, hcn) = (Sandbox::new(), shipped("topologies/hcn-1024.toml"));
    let rows = sandbox.results(&format!(
        "kind = 'properties'\n[[case]]\ntopology = '{hcn}'\n'topology.parameters.n' = [3, 4]\n\
         [[case]]\ntopology = [{{ kind = 'hc', n = {{ from = 2, to = 16 }} }}, 'hhc:m=1', 'hhc:m=2']"
    ));
    assert_eq!(column(&rows, "bisection")[..2], ["16", "64"]);
    let figure = sandbox.read("out/plots/cost.svg");
    assert!(
        [">hc<", ">hhc<", ">hierarchical cubic network<"].iter().all(|name| figure.contains(name))
            && !figure.contains("hc:n")
    );
}
