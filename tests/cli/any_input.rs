//! No input makes a reader panic: good samples are damaged at random, from a fixed seed.

use std::io::Write;

use cubenet::Registry;
use cubenet::experiment::{Experiment, Results, Role, Status};
use cubenet::simulation::exchange::CollisionModel;
use cubenet::topology::{Hhc, Network};
use cubenet_formats::graph::{self, GraphFormat};
use cubenet_formats::{
    certificate, demand, flows, matrix, parse_nodes, rank_bytes, series, swf, trace,
};
use cubenet_report::{Picture, Scene, Show, TracedExchange};
use cubenet_results::{Redraw, Sheet};
use cubenet_verify as verify;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::sandbox::Sandbox;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "0", "1", "3", "-1", "0.5", "1e308", "1e-320", "nan", "inf", "4294967296", "9223372036854775807",
    "18446744073709551615", "0x", "\"", "'", ",", ";", "\t", " ", "\n", "\r", "#", "=", ".", "-", "[", "]", "[]",
    "{", "}", "{}", "<", ">", "&", "é", "\u{feff}", "\0", "true", "\"all\"", "../", "null",
];

/// Runs `read` on `cases` damaged copies of a sample. It tells whether it accepted one, and both
/// answers must occur, or the damage would be too slight or too gross to test anything.
fn damage(sample: &str, cases: u32, read: impl Fn(&[u8]) -> bool) {
    assert!(read(sample.as_bytes()), "{sample}");
    let mut words: Vec<&[u8]> = sample
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
        .collect();
    words.push(b"");
    let piece = prop_oneof![
        8 => select(PIECES).prop_map(|piece| piece.as_bytes().to_vec()),
        4 => select(words.iter().map(|word| word.to_vec()).collect::<Vec<_>>()),
        1 => prop::collection::vec(any::<u8>(), 0..6),
    ];
    let edits = prop::collection::vec((any::<Index>(), any::<bool>(), piece), 1..4);
    let accepted = std::cell::Cell::new(0);
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&edits, |edits| {
        let (mut text, places): (Vec<&[u8]>, Vec<usize>) = (
            words.clone(),
            (0..words.len())
                .filter(|&at| words[at].first().is_some_and(u8::is_ascii_digit))
                .collect(),
        );
        for (at, on_a_number, piece) in &edits {
            let at = if *on_a_number && !places.is_empty() {
                *at.get(&places)
            } else {
                at.index(words.len())
            };
            text[at] = piece;
        }
        let text = text.concat();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&text)));
        prop_assert!(result.is_ok(), "{}", String::from_utf8_lossy(&text));
        accepted.set(accepted.get() + u32::from(result.unwrap()));
        Ok(())
    });
    outcome.unwrap();
    assert!((1..cases).contains(&accepted.get()), "{} of {cases}: {sample}", accepted.get());
}

fn network() -> Network {
    Network::new(Hhc::perfect(1).unwrap())
}

#[test]
fn graphs() {
    let graphml = "<graphml><graph edgedefault='undirected'><node id='0'/><node id='1'/><node id='2'/>\n<edge source='0' target='1'/><edge source='1' target='2'/></graph></graphml>";
    for (format, sample) in [
        (GraphFormat::Edges, "from,to\n0,1\n1,2 # note\n2,3\n3,0\n"),
        (GraphFormat::Edges, "3 2\na \"b c\" 1\n(0, 1) a {'w': 2}\n"),
        (GraphFormat::Adjacency, "0: 1 2\n1: 2\n2:\n"),
        (GraphFormat::Adjacency, "0 1 1\n1 0 0\n1 0 0\n"),
        (
            GraphFormat::MatrixMarket,
            "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1\n3 2 1\n",
        ),
        (GraphFormat::GraphMl, graphml),
        (
            GraphFormat::Gml,
            "graph [ node [ id 0 label \"é\" ] node [ id 1 x [ y 1 ] ] edge [ source 0 target 1 lanes 2 ] ]",
        ),
        (
            GraphFormat::Dot,
            "strict graph g { node [switch=0] a -- {b \"c\"} [latency=\"1us\"]; /* é */ subgraph cluster { b:n } a [label=<x>] }",
        ),
        (
            GraphFormat::NodeLink,
            r#"{"nodes":[{"id":0,"cluster":1},{"id":[1]}],"links":[{"source":0,"target":[1],"cubenet_low_port":3}]}"#,
        ),
        (GraphFormat::Graph6, "IheA@GUAo\n"),
        (GraphFormat::Ns3, "3 1 2\n2\n0 2 1Gbps 1us 0\n1 2 1e9 0.001ms 0\n"),
        (GraphFormat::MatrixMarket, "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n"),
        (
            GraphFormat::Anynet,
            "router 0 node 0 router 1\nrouter 1 node 1 router 2 1\nrouter 2 node 2\n",
        ),
    ] {
        damage(sample, 2000, |bytes| {
            graph::read_network(format, bytes, Default::default()).is_ok()
        });
    }
}

#[test]
fn logs_matrices_node_lists_and_reference_series() {
    let log = "; Version 2\n1 0 -1 10 2 -1 -1 2 12 -1 1 1 1 1 1 1 -1 -1\n2 5 -1 3 4 -1 -1 4 -1 -1 1 1 1 1 1 1 -1 -1\n";
    damage(log, 1000, |bytes| {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(bytes).unwrap();
        let packed = packed.finish().unwrap();
        assert!(swf::read(&packed[..packed.len() / 2]).is_err());
        assert_eq!(swf::read(&packed[..]).is_ok(), swf::read(bytes).is_ok());
        swf::read(bytes).is_ok()
    });
    damage("0,1\n2.5,0\n", 2000, |bytes| matrix::read(bytes, 2).is_ok());
    damage(",0,1\n0,,1\n1,2.5,\n", 2000, |bytes| matrix::read(bytes, 2).is_ok());
    for sample in ["0,1\n2.5,0\n", "0 1 5\n1 2 1KB\n", "E\t0\t1\t8 bytes\t1 msgs sent\n"] {
        damage(sample, 1000, |bytes| rank_bytes::read(bytes, None).is_ok());
    }
    damage("to from rate\n0 1 0.5\n2 3 1\n", 1000, |bytes| flows::read(&network(), bytes).is_ok());
    damage("source,destination,count\n0,1,5\n", 1000, |bytes| {
        demand::read(&network(), bytes, None).is_ok()
    });
    damage("from,to,weight\n0,1,5\n", 1000, |bytes| certificate::read(&network(), bytes).is_ok());
    damage("0, 0b11, 1.1, 4-7", 2000, |bytes| {
        parse_nodes(&network(), &String::from_utf8_lossy(bytes)).is_ok()
    });
    let names = ["k", "time", "name"].map(String::from);
    damage("Table 1\nk;time;name\n2;1.5;\"a;b\"\n4;;c\n", 2000, |bytes| {
        series::read(bytes, 1 << 20, &names, 2, 1..2).is_ok()
    });
}

#[test]
fn traces_and_their_pictures() {
    let (network, scene) = (network(), Scene::of(&network()).unwrap());
    let sample = "task,round,source,destination,start,path\n0,0,0,2,0,0 2\n0,0,1,2,0,1 0 2\n1,1,0,3,1,0 2 3\n";
    damage(sample, 400, |bytes| {
        let Ok(file) = trace::read(&network, CollisionModel::Link, bytes) else { return false };
        for &model in CollisionModel::ALL {
            verify::check(&network, &file.trace, model);
        }
        let Ok(traffic) = TracedExchange::new(&scene, file.trace, file.tasks, CollisionModel::Link)
        else {
            return false;
        };
        Show::ALL.iter().all(|&(_, show)| {
            let picture = Picture { show, ..Picture::default() };
            picture.draw(&scene, Some(&traffic)).is_ok()
        })
    });
}

#[test]
fn topologies() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    for sample in [
        "kind = 'hhc'\nm = 2\nname = 'a'\nfaulty_nodes = [5, '8-9']\nfaulty_links = [[0, 1]]",
        "kind = 'rule'\nnodes = '1 << n'\nparameters = { n = 2 }\nports = ['x ^ 1', 'if x < 4 { (x + 2) % 4 }']",
    ] {
        damage(sample, 600, |bytes| {
            let plugin = registry.parse(
                Role::Topology,
                sandbox.write("t.toml", bytes).path("t.toml").to_str().unwrap(),
            );
            plugin
                .and_then(|plugin| registry.network(&plugin))
                .map_err(|error| error.to_string())
                .is_ok()
        });
    }
}

#[test]
fn experiments() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    let plot = "[[plot]]\nx = 'k'\ny = ['hops']\nfilter = { k = 2 }\ny_min = 0\nwidth = 3";
    for sample in [
        &format!(
            "kind = 'atape'\ntopology = 'hhc:m=1'\nk = {{ from = 2, to = 4, times = 2 }}\ntasks = 2\nstagger = 1\nbusy_fraction = 0.1\nreplications = 2\n{plot}"
        ),
        "kind = 'atape'\ntopology = { kind = 'hc', n = [2, 3] }\n[[case]]\nseed = 4\n[[task]]\nsources = [0, 1]\ndestinations = '2-3'",
        "kind = 'packets'\ntopology = 'hc:n=2'\nload = 0.1\npacket_flits = 2\nvirtual_channels = 3\nwatch = 1\nrandom_faulty_links = 1",
        "kind = 'jobs'\ntopology = 'hc:n=3'\nallocator = 'gray'\nspeedup = 2\nworkload = { kind = 'poisson', jobs = 5, load = 0.5, max_dimension = 2 }",
    ] {
        damage(sample, 500, |bytes| {
            let experiment =
                Experiment::load(&registry, &sandbox.write("e.toml", bytes).path("e.toml"), &[]);
            let report = experiment.map_err(Into::into).and_then(|experiment| experiment.dry_run());
            // The runner catches a plugin's panic, which must not hide one of ours.
            let checked = report.map_err(|error| error.to_string());
            checked.is_ok_and(|report| {
                assert_eq!(report.count(Status::Failed), 0, "{:?}", report.problems);
                true
            })
        });
    }
}

#[test]
fn result_folders() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    let plots = "[[plot]]\nx = 'k'\ny = 'hops'\nwidth = 2\n[[plot]]\nkind = 'network'\nshow = 'load'\nwidth = 2\nfilter = { k = 2 }";
    sandbox.results(&format!(
        "kind = 'atape'\ntopology = 'hhc:m=1'\nk = [2, 4]\ntrace = true\n{plots}"
    ));
    let manifest = sandbox.read("out/manifest.json");
    for name in ["manifest.json", "summary.csv", "results.csv", "networks/point-0000.json"] {
        let (name, out) = (format!("out/{name}"), sandbox.path("out"));
        let sample = sandbox.read(&name);
        damage(&sample, 30, |bytes| {
            sandbox.write("out/manifest.json", &manifest).write(&name, bytes);
            let shown = Results::open(&out).is_ok_and(|results| {
                results.sheet(&Sheet::default()).is_ok()
                    & results.page(&[], false).is_ok_and(|page| !page.html().is_empty())
            });
            shown & Results::plot(&out, &registry, &Redraw::default()).is_ok()
        });
        sandbox.write(&name, sample);
    }
}
