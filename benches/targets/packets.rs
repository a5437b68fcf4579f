//! The flit-level engine, beside BookSim 2 if `BOOKSIM` holds the path of its binary.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use cubenet::packets::{Config, Discipline, Load, PacketsReport, Routing, Simulation, Verdict};
use cubenet::routing::{DimensionOrder, Direction, Dsp, ECube, Router};
use cubenet::simulation::traffic::Uniform;
use cubenet::topology::{Grid, Hypercube, Network};

use crate::harness::{
    self, Case, fastest, hhc, on_threads, peak_memory, report, report_peak_memory,
};

pub const CASES: &[Case] = &[
    ("packets-6-cube", || beside_booksim(6, 1000)),
    ("packets-10-cube", || beside_booksim(10, 150)),
    ("packets-long", long),
    ("packets-m4", largest),
    ("packets-m2-overloaded", overloaded),
    ("packets-least-channels", least_channels),
];

fn run(
    network: &Network,
    router: &dyn Router,
    load: f64,
    (warmup, measure, flits): (u32, u32, u16),
) -> PacketsReport {
    let mut config = Config::default();
    (config.warmup_cycles, config.measure_cycles, config.packet_flits) = (warmup, measure, flits);
    let discipline = Discipline::usual(network, router).unwrap();
    Simulation::new(&Routing::new(network, Some(router), &discipline), config)
        .unwrap()
        .run(Load::Steady { traffic: &Uniform::new(network), load })
        .unwrap()
}

/// Both sides warm up for one period, measure for two, and drain. Times include setting up.
fn beside_booksim(n: u32, period: u32) {
    let network = Network::new(Hypercube::new(n).unwrap());
    let ours = |threads| {
        on_threads(threads, || {
            fastest(7, || {
                run(&network, &ECube::new(&network).unwrap(), 0.3, (period, 2 * period, 1))
            })
        })
    };
    let (one, seconds) = ours(1);
    report("one thread, million flit-hops a second", one.flit_hops as f64 / seconds / 1e6, "");
    report_peak_memory();
    let router = ECube::new(&network).unwrap();
    let (discipline, mut config) =
        (Discipline::usual(&network, &router).unwrap(), Config::default());
    let routing = Routing::new(&network, Some(&router), &discipline);
    (config.warmup_cycles, config.measure_cycles) = (period, 2 * period);
    let (memory, (two, on_two)) = (peak_memory("self"), ours(2));
    let (simulation, traffic) =
        (Simulation::new(&routing, config).unwrap(), Uniform::new(&network));
    let (plain, slowly) =
        fastest(1, || simulation.run_plain(Load::Steady { traffic: &traffic, load: 0.3 }).unwrap());
    assert!(one == two && one == plain);
    report("against the plain engine", slowly / seconds, "times");
    // A small network runs on one thread in any case.
    if n >= 10 {
        report("two threads against one", seconds / on_two, "times");
    }

    let Some(binary) = std::env::var_os("BOOKSIM") else {
        return println!("  BookSim was not measured: set BOOKSIM to its binary");
    };
    let settings = format!(
        "topology = mesh; k = 2; n = {n}; routing_function = dim_order; num_vcs = 4; vc_buf_size = 8; wait_for_tail_credit = 0; \
         vc_allocator = islip; sw_allocator = islip; routing_delay = 1; credit_delay = 0; st_final_delay = 1; traffic = uniform; \
         packet_size = 1; injection_rate = 0.3; sim_type = latency; warmup_periods = 1; max_samples = 3; sample_period = {period};\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let (file, log) = (folder.path().join("config"), folder.path().join("log"));
    std::fs::write(&file, settings).unwrap();
    let (started, mut their_memory) = (Instant::now(), None);
    let mut child = Command::new(binary)
        .arg(file)
        .stdout(std::fs::File::create(&log).unwrap())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        their_memory = peak_memory(&child.id().to_string()).or(their_memory);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let (theirs, log) = (started.elapsed().as_secs_f64(), std::fs::read_to_string(log).unwrap());
    let cycles: f64 = log
        .split("Time taken is ")
        .nth(1)
        .and_then(|rest| rest.split(' ').next()?.parse().ok())
        .unwrap();
    // It is credited with a full load in every cycle, its final drain included.
    let their_rate = cycles * 0.3 * network.nodes() as f64 * f64::from(n) / 2.0 / theirs;
    report("BookSim, million flit-hops a second", their_rate / 1e6, "");
    report("against BookSim", one.flit_hops as f64 / seconds / their_rate, "times");
    if let Some((ours, theirs)) = memory.zip(their_memory) {
        report(&format!("BookSim's {theirs:.0} MB against ours"), theirs / ours, "times");
    }
}

/// A mesh of 16 by 16 at load 0.15, on one thread. Both sides have 4 channels of 16 flits.
fn long() {
    const CYCLES: u32 = 20_000;
    let network = Network::new(Grid::mesh(&[16, 16]).unwrap());
    let router = DimensionOrder::new(&network).unwrap();
    let (discipline, traffic) =
        (Discipline::usual(&network, &router).unwrap(), Uniform::new(&network));
    let (routing, lengths) = (Routing::new(&network, Some(&router), &discipline), [1, 5, 16]);
    let ours = |flits: u16, load: f64| {
        let mut config = Config::default();
        (config.warmup_cycles, config.measure_cycles) = (0, CYCLES);
        (config.packet_flits, config.buffer_flits) = (flits, 16);
        let simulation = Simulation::new(&routing, config).unwrap();
        fastest(1, || simulation.run(Load::Steady { traffic: &traffic, load }).unwrap()).1
    };
    // Taking turns gives every case the machine's quiet moments.
    let mut least = [[f64::INFINITY; 3]; 3];
    for (flits, at) in (0..5).flat_map(|_| lengths.into_iter().zip(0..)) {
        let times =
            [ours(flits, 0.15), ours(flits, 0.03), cnsim(flits, CYCLES).unwrap_or(f64::INFINITY)];
        least[at] = [0, 1, 2].map(|case| times[case].min(least[at][case]));
    }
    for (flits, [ours, light, theirs]) in lengths.into_iter().zip(least) {
        report(
            &format!("{flits} flits: {ours:.2} s; a flit-hop against one of 1 flit"),
            ours / least[0][0],
            "times",
        );
        report("    the same at load 0.03", light / least[0][1], "times");
        match theirs.is_finite() {
            true => report("    against CNSim", theirs / ours, "times"),
            false => println!("  CNSim was not measured: set CNSIM to its program"),
        }
    }
}

/// The seconds that CNSim tells for its first load, without its warm-up.
fn cnsim(flits: u16, cycles: u32) -> Option<f64> {
    let (program, folder) = (std::env::var_os("CNSIM")?, tempfile::tempdir().unwrap());
    let settings = format!(
        "[Network]\ntopology=SingleChipMesh\nscale=16\nrouting_algorithm=XY\nbuffer_size=16\nvc_number=4\n\
         [Workload]\npacket_length={flits}\n[Simulation]\ninjection_increment=0.15\nsimulation_time={cycles}\nthreads=1\n\
         [Files]\noutput_file=out.csv\nlog_file=log.txt\n"
    );
    std::fs::write(folder.path().join("mesh.ini"), settings).unwrap();
    let mut child = Command::new(program)
        .arg("mesh.ini")
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    let seconds =
        lines.find_map(|line| line.strip_prefix("Time elapsed: ")?.strip_suffix('s')?.parse().ok());
    child.kill().and_then(|()| child.wait()).unwrap();
    seconds
}

fn largest() {
    let network = hhc(4);
    let (found, seconds) = fastest(1, || {
        run(&network, &Dsp::new(&network, Direction::BySource).unwrap(), 0.01, (0, 200, 1))
    });
    assert_eq!(found.verdict, Verdict::Stable);
    report(&format!("200 cycles at load 0.01, and {} to drain", found.cycles - 200), seconds, "s");
    report_peak_memory();
}

fn overloaded() {
    let network = hhc(2);
    for flits in [1, 4] {
        let (found, seconds) = fastest(1, || {
            run(
                &network,
                &Dsp::new(&network, Direction::BySource).unwrap(),
                1.0,
                (990_000, 10_000, flits),
            )
        });
        assert_eq!(
            (found.verdict, found.flits_injected),
            (Verdict::Saturated, found.flits_delivered)
        );
        report(
            &format!(
                "{flits}-flit: accepts {:.3} after a million cycles",
                found.flits_accepted as f64 / 64e4
            ),
            seconds,
            "s",
        );
    }
    report_peak_memory();
}

/// Every built-in network and routing at load 1, on no more channels than it claims to need.
fn least_channels() {
    let networks = [
        "hc:n=5",
        "hhc:m=2",
        "dual-cube:m=2",
        "mesh:k=6,n=2",
        "torus:k=6,n=2",
        "fat-tree:k=3,n=3",
        "dragonfly:p=2,a=3,h=2",
    ];
    let routings = [
        "",
        "routing = 'valiant'",
        "routing = 'adaptive'",
        "routing = 'adaptive'\ndiscipline = 'escape'",
        "router = 'up-down'",
    ];
    for network in networks {
        let accepted = routings.map(|routing| {
            let measure = |more: &str, column: &str| {
                let text = format!("kind = 'packets'\ntopology = '{network}'\nload = 1\npacket_flits = 4\n{routing}\n{more}");
                harness::measure(&text, column)
            };
            let classes = measure("warmup_cycles = 0\nmeasure_cycles = 1\nvirtual_channels = 32", "channel_classes");
            measure(&format!("warmup_cycles = 100000\nvirtual_channels = {classes}"), "accepted_load")
        });
        let least = accepted.into_iter().fold(1.0, f64::min);
        assert!(least > 0.0);
        report(&format!("{network}: least accepted load"), least, "");
    }
}
