//! Synthesis beside TACOS, and physical time beside SimGrid.

use std::process::Command;

use cubenet::Registry;
use cubenet::experiment::Study;
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::collective::{Algorithm, Collective, Goal, Problem, Textbook};
use cubenet::simulation::timing::{Course, Hardware, LinkSpeed};
use cubenet::topology::{Hypercube, Network, Node};
use cubenet_formats::simgrid;

use crate::harness::{Case, fastest, hhc, report, report_peak_memory};

pub const CASES: &[Case] = &[
    ("collective-10-cube-beside-tacos", beside_tacos),
    ("collective-m4", whole_m4),
    ("collective-pairwise-2048", pairwise),
    ("collective-256-beside-simgrid", beside_simgrid),
    ("collective-fitted", fitted),
    ("collective-parts", parts),
];

/// A program that takes the path of an edge list, and lets TACOS synthesize an all-gather on it.
const TACOS: &str = "CUBENET_BENCH_TACOS";

/// The steps and the wall time of a whole point: synthesis, replay and timing.
fn point(runs: u32, keys: &str) -> (f64, f64) {
    fastest(runs, || {
        let study = Study::from_text(&Registry::builtin(), &format!("kind = 'collective'\n{keys}"))
            .unwrap();
        study.collect(&()).unwrap().column("results", "steps").unwrap()[0].number().unwrap()
    })
}

fn beside_tacos() {
    let ours = [true, false].map(|symmetry| {
        let (steps, seconds) = point(
            3,
            &format!("topology = 'hc:n=10'\ncollective = 'all-gather'\nsymmetry = {symmetry}"),
        );
        report(&format!("symmetry = {symmetry}, {steps} steps"), seconds * 1e3, "ms");
        seconds
    });
    let Some(program) = std::env::var_os(TACOS) else {
        return println!(
            "  TACOS was not measured: {TACOS} must name a program that runs it on an edge list"
        );
    };
    let (cube, file) =
        (Network::new(Hypercube::new(10).unwrap()), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(
        &file,
        String::from_iter(cube.links().map(|(from, _, to)| format!("{from} {to}\n"))),
    )
    .unwrap();
    let (output, theirs) = fastest(1, || Command::new(&program).arg(file.path()).output().unwrap());
    assert!(output.status.success());
    report("TACOS", theirs, "s");
    report("against TACOS", theirs / ours[0], "times");
    report("against TACOS, without symmetry", theirs / ours[1], "times");
}

fn fitted() {
    for (topology, runs) in [("hhc:m=2", 3), ("hhc:m=3", 1)] {
        for algorithm in ["recursive-doubling", "ring"] {
            let keys = format!(
                "topology = '{topology}'\ncollective = 'all-gather'\nalgorithm = '{algorithm}'"
            );
            let (_, seconds) = point(runs, &format!("{keys}\nmapping = 'fitted'"));
            report(&format!("{algorithm} on {topology}"), seconds, "s");
        }
    }
}

fn parts() {
    for topology in ["hhc:m=2", "torus:k=8,n=2", "fat-tree:k=4,n=3", "hhc:m=3"] {
        for collective in ["broadcast", "scatter", "all-gather", "all-reduce"] {
            let keys = format!(
                "topology = '{topology}'\ncollective = '{collective}'\nbytes = '4 MB'\nk = 64"
            );
            let [chosen, one] =
                ["", "parts = 1"].map(|more| point(2, &format!("{keys}\n{more}")).1);
            report(
                &format!("{collective} on {topology}: {chosen:.3} s, against one part"),
                chosen / one,
                "times",
            );
        }
    }
}

fn whole_m4() {
    let (steps, seconds) = point(1, "topology = 'hhc:m=4'\ncollective = 'all-gather'");
    report(&format!("all-gather of 2^20 ranks, {steps} steps"), seconds, "s");
    report_peak_memory();
}

fn pairwise() {
    for topology in ["hc:n=11", "dual-cube:m=5", "hhc:m=3"] {
        let (_, seconds) = point(
            1,
            &format!("topology = '{topology}'\ncollective = 'all-to-all'\nalgorithm = 'pairwise'"),
        );
        report(topology, seconds, "s");
    }
    report_peak_memory();
}

fn beside_simgrid() {
    let (network, bytes) = (hhc(3), 100_000);
    let router = Dsp::new(&network, Direction::BySource).unwrap();
    let goal =
        Goal::new(&network, Collective::AllToAll, vec![(0..256).map(Node).collect()], 1).unwrap();
    let hardware = Hardware::uniform(LinkSpeed::new(25e9, 1e-6).unwrap());
    let problem = Problem::new(&network, &router, &goal, hardware, bytes);
    let (_, ours) =
        fastest(3, || problem.measure(&Textbook::Pairwise.solve(&problem).unwrap()).unwrap());
    report("pairwise all-to-all of 256 on hhc m=3", ours * 1e3, "ms");

    let (solution, folder) =
        (Textbook::Pairwise.solve(&problem).unwrap(), tempfile::tempdir().unwrap());
    let (transfers, size) = (solution.transfers(&problem).unwrap(), |_: u32| bytes as f64);
    let course = Course::of(&transfers, &size);
    for (name, text) in simgrid::files(&network, &hardware, &course).unwrap() {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (output, theirs) =
        fastest(1, || Command::new("sh").arg(folder.path().join(simgrid::SCRIPT)).output());
    if !output.is_ok_and(|output| output.status.success()) {
        return println!("  SimGrid was not measured: it needs smpirun");
    }
    report("SimGrid's replay", theirs, "s");
    report("against SimGrid", theirs / ours, "times");
}
