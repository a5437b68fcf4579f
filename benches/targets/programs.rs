//! Programs beside SimGrid, and mappings beside Scotch.

use std::fmt::Write;
use std::process::Command;

use cubenet::allocation::random_words;
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::program::{Phase, Program, RankGrid, Work};
use cubenet::simulation::timing::{Course, Hardware, LinkSpeed};
use cubenet::topology::{Grid, Hypercube, Network, Node};
use cubenet_formats::simgrid;

use crate::harness::{Case, fastest, hhc, measure, report, report_peak_memory};

pub const CASES: &[Case] = &[
    ("program-stencil-2048", stencil),
    ("program-256-beside-simgrid", beside_simgrid),
    ("program-fitted-beside-scotch", beside_scotch),
];

fn stencil() {
    for repeat in [10, 100] {
        let keys = "kind = 'program'\ntopology = 'hhc:m=3'\ngrid = [16, 16, 8]\nphase = [{ halo = '32 KiB' }, { compute = '84 us' }]";
        let (_, seconds) = fastest(1, || measure(&format!("{keys}\nrepeat = {repeat}"), "seconds"));
        report(&format!("{repeat} iterations"), seconds, "s");
        report_peak_memory();
    }
}

fn beside_simgrid() {
    let (network, groups) = (hhc(3), [Vec::from_iter((0..256).map(Node))]);
    let works = [Work::Halo { bytes: 32768, is_periodic: false }, Work::Compute(vec![84e-6])];
    let program = Program {
        network: &network,
        router: &Dsp::new(&network, Direction::BySource).unwrap(),
        hardware: Hardware::uniform(LinkSpeed::new(25e9, 1e-6).unwrap()),
        grid: Some(RankGrid(vec![8, 8, 4])),
        phases: &works.map(|work| Phase { work, along: None, task: None }),
        repeat: 100,
        progress: &|_, _| {},
    };
    let (_, ours) = fastest(3, || program.time(&program.unroll(&groups).unwrap()));
    report("100 iterations of a stencil of 256 ranks", ours, "s");
    let (once, folder) = (program.unroll(&groups).unwrap(), tempfile::tempdir().unwrap());
    let bytes = |size: u32| once.sizes[size as usize];
    let course =
        Course { transfers: &once.transfers, bytes: &bytes, stages: &once.stages, repeat: 100 };
    for (name, text) in simgrid::files(&network, &program.hardware, &course).unwrap() {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    match fastest(1, || Command::new("sh").arg(folder.path().join(simgrid::SCRIPT)).output()) {
        (Ok(output), theirs) if output.status.success() => {
            report("against SimGrid", theirs / ours, "times")
        }
        _ => println!("  SimGrid was not measured: it needs smpirun"),
    }
}

/// A periodic stencil of 16 by 16 by 8 with shuffled ranks. Scotch gets the best of three strategies.
fn beside_scotch() {
    let (stencil, folder) =
        (Network::new(Grid::torus(&[16, 16, 8]).unwrap()), tempfile::tempdir().unwrap());
    let mut ranks = Vec::from_iter(random_words(1).zip(0..2048));
    ranks.sort_unstable();
    let mut partners: Vec<Vec<usize>> = vec![Vec::new(); 2048];
    for (node, &(_, rank)) in (0..).map(Node).zip(&ranks) {
        partners[rank] = stencil.neighbors(node).map(|(_, next)| ranks[next.index()].1).collect();
    }
    let (mut list, mut graph) = (String::new(), format!("0\n2048 {}\n0 000\n", 6 * 2048));
    for (rank, own) in partners.iter().enumerate() {
        own.iter().for_each(|to| writeln!(list, "{rank} {to} 1000").unwrap());
        writeln!(graph, "6 {}", Vec::from_iter(own.iter().map(usize::to_string)).join(" "))
            .unwrap();
    }
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let (list, graph) = (file("list", &list), file("graph", &graph));
    for (topology, network, target) in [
        ("hc:n=11", Network::new(Hypercube::new(11).unwrap()), "hcub 11"),
        ("torus:sides=64,32", Network::new(Grid::torus(&[64, 32]).unwrap()), "torus2D 64 32"),
        ("torus:sides=16,16,8", stencil.clone(), "torus3D 16 16 8"),
    ] {
        let keys = format!(
            "kind = 'program'\ntopology = '{topology}'\nmapping = 'fitted:objective=hop-bytes'\nphase = [{{ matrix = {list:?} }}]"
        );
        let (ours, seconds) = fastest(1, || measure(&keys, "mean_hops"));
        report(&format!("{topology}: fitted in {seconds:.1} s, mean hops"), ours, "");
        let scotch = |strategy: &str| {
            let mut command = Command::new("scotch_gmap");
            let output = command
                .args([&graph, &file("target", target)])
                .args(["-b0", "-Cd", strategy])
                .output()
                .ok()?;
            let (text, mut places) = (String::from_utf8(output.stdout).ok()?, vec![Node(0); 2048]);
            for (rank, place) in text.lines().filter_map(|line| line.split_once('\t')) {
                places[rank.parse::<usize>().ok()?] = Node(place.parse().ok()?);
            }
            let pairs = partners
                .iter()
                .zip(&places)
                .flat_map(|(own, &from)| own.iter().map(move |&to| (from, to)));
            let hops: u32 = pairs
                .map(|(from, to)| network.metric().unwrap().distance(from, places[to]).unwrap())
                .sum();
            // A mapping that puts two ranks on one processor solves an easier problem.
            places.sort_unstable();
            places.is_sorted_by(|a, b| a < b).then_some(f64::from(hops) / (6.0 * 2048.0))
        };
        match ["-cq", "-cb", "-cr"].into_iter().filter_map(scotch).reduce(f64::min) {
            Some(theirs) => report("    Scotch", theirs, ""),
            None => println!("  Scotch was not measured: it needs scotch_gmap"),
        }
    }
}
