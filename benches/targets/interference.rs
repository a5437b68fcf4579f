//! Job streams with interference: their speed, and how their rates compare with the packet engine's.

use std::sync::atomic::{AtomicU64, Ordering};

use cubenet::Registry;
use cubenet::allocation::cube::Family;
use cubenet::allocation::{Aligned, Allocator, Group, LeastLoad, Machine, RandomGroups};
use cubenet::experiment::Study;
use cubenet::packets::{Config, Discipline, Load, Routing, Simulation};
use cubenet::routing::{Direction, Dsp};
use cubenet::simulation::jobs::{Interference, LinkLoads};
use cubenet::simulation::timing::{Hardware, LinkSpeed};
use cubenet::simulation::traffic::{Traffic, TrafficError};
use cubenet::topology::bits::mix;
use cubenet::topology::{Network, Node};

use crate::harness::{Case, fastest, hhc, report, report_peak_memory};

pub const CASES: &[Case] = &[
    ("interference-log", log),
    ("interference-growth", growth),
    ("interference-beside-packets", beside_packets),
];

/// The path of the NASA iPSC log of the Parallel Workloads Archive, whose machine had 128 nodes.
const LOG: &str = "CUBENET_BENCH_LOG";

fn seconds(keys: &str) -> f64 {
    let text = format!(
        "kind = 'jobs'\ntopology = 'hhc:m=3'\nexchange_share = 0.5\ninterference = true\n{keys}"
    );
    let (outcomes, seconds) =
        fastest(1, || Study::from_text(&Registry::builtin(), &text).unwrap().collect(&()).unwrap());
    assert!(outcomes.column("results", "mean_interference").unwrap()[0].number().unwrap() >= 1.0);
    seconds
}

fn log() {
    let Ok(path) = std::env::var(LOG) else {
        return println!("  not measured: {LOG} must name a log of 128 nodes");
    };
    let subcubes = Family::ALL.iter().map(|family| family.name());
    let subcubes = subcubes.chain(["complete-2", "weight", "free-list", "mss", "prime-cube"]);
    for allocator in subcubes.chain(["gcs", "extra-gcs", "least-load", "random"]) {
        report(
            allocator,
            seconds(&format!("workload = '{path}'\nsize_scale = 16\nallocator = '{allocator}'")),
            "s",
        );
    }
    report_peak_memory();
}

fn growth() {
    let of = |jobs| {
        seconds(&format!(
            "allocator = 'random'\nexchange_cost = 'link-load'\nworkload = 'poisson:jobs={jobs},max_dimension=7,load=0.2'"
        ))
    };
    report("four times the jobs take", of(8000) / of(2000), "times as long");
}

/// Each processor sends to the others of its job as fast as it can, and the packets are counted.
struct WithinJobs {
    /// For each processor, its job and the job's other processors.
    partners: Vec<(usize, Vec<Node>)>,
    sent: Vec<AtomicU64>,
}

impl Traffic for WithinJobs {
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        let (job, others) = &self.partners[source.index()];
        self.sent[*job].fetch_add(1, Ordering::Relaxed);
        Ok(others[draw as usize % others.len()])
    }

    fn is_silent(&self, source: Node, _: u64) -> bool {
        self.partners[source.index()].1.is_empty()
    }

    fn is_random(&self) -> bool {
        true
    }
}

fn packets_sent(network: &Network, routing: &Routing, groups: &[Group]) -> Vec<f64> {
    let mut partners = vec![(0, Vec::new()); network.nodes() as usize];
    for (job, group) in groups.iter().enumerate() {
        group.nodes().for_each(|node| {
            partners[node.index()] = (job, group.nodes().filter(|&other| other != node).collect())
        });
    }
    let traffic = WithinJobs { partners, sent: groups.iter().map(|_| AtomicU64::new(0)).collect() };
    let mut config = Config::default();
    (config.warmup_cycles, config.measure_cycles, config.drain_cycles) = (0, 20_000, 0);
    (config.virtual_channels, config.packet_flits) = (Some(16), 4);
    Simulation::new(routing, config)
        .unwrap()
        .run(Load::Steady { traffic: &traffic, load: 1.0 })
        .unwrap();
    traffic.sent.into_iter().map(|sent| sent.into_inner() as f64).collect()
}

/// Each snapshot fills the HHC of 64 nodes with jobs of 4, 8 or 16 processors, until one is refused.
fn beside_packets() {
    let network = hhc(2);
    let router = Dsp::new(&network, Direction::BySource).unwrap();
    let discipline = Discipline::usual(&network, &router).unwrap();
    let routing = Routing::new(&network, Some(&router), &discipline);
    // In the packet engine a processor sends as much as one link carries.
    let hardware =
        Hardware::uniform(LinkSpeed::new(1.0, 0.0).unwrap()).with_injection(1.0).unwrap();
    let loads = LinkLoads::new(&network, &router).with_hardware(hardware);
    let (mut of_jobs, mut of_snapshots) = (Vec::new(), Vec::new());
    for snapshot in 0..20 {
        let (name, allocator): (_, Box<dyn Allocator>) = match snapshot % 4 {
            0 => ("block", Box::new(Aligned::block(&network))),
            1 => ("gcs", Box::new(Aligned::gcs(&network).unwrap())),
            2 => ("least-load", Box::new(LeastLoad::new(&network).unwrap())),
            _ => ("random", Box::new(RandomGroups::new(snapshot))),
        };
        let mut machine = Machine::new(&network, allocator);
        let groups: Vec<Group> = (1..)
            .map_while(|job| machine.allocate(4 << (mix(100 * snapshot + job) % 3)).unwrap())
            .collect();
        let predicted: Vec<f64> =
            Interference::rates(&loads, &groups).unwrap().iter().map(|rate| 1.0 / rate).collect();
        let alone = groups
            .iter()
            .map(|group| packets_sent(&network, &routing, std::slice::from_ref(group))[0]);
        let measured: Vec<f64> = alone
            .zip(packets_sent(&network, &routing, &groups))
            .map(|(alone, together)| alone / together)
            .collect();
        println!(
            "  {snapshot:2} {name:10} {} jobs, mean slowdown: predicted {:.2}, packets {:.2}",
            groups.len(),
            mean(&predicted),
            mean(&measured)
        );
        of_jobs.extend(
            predicted
                .iter()
                .zip(&measured)
                .map(|(predicted, measured)| (predicted / measured - 1.0).abs()),
        );
        of_snapshots.push((mean(&predicted) / mean(&measured) - 1.0).abs());
    }
    for (what, errors) in [("snapshot", of_snapshots), ("job", of_jobs)] {
        report(&format!("mean error for a {what}"), 100.0 * mean(&errors), "%");
        report(
            &format!("greatest error for a {what}"),
            100.0 * errors.into_iter().fold(0.0, f64::max),
            "%",
        );
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
