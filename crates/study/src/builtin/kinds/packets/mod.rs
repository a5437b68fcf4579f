//! The `packets` experiment: latency and throughput of a network with buffers.

mod figures;
mod keys;
mod measures;
mod routing;

use cubenet_config::{About, Role};
use cubenet_packets::traffic::ToLiving;
use cubenet_packets::{Config, Delays, Guard, Load, Simulation, Timing, Verdict};
use cubenet_routing::Pair;
use cubenet_simulation::exchange::ExchangeError;
use cubenet_topology::{Bisection, Network};

use self::keys::{EngineKeys, LoadKeys, RoutingKeys};
use self::routing::Analysis;
use super::atape::{self, TaskKeys};
use super::bisection;
use super::busy::BusyKeys;
use super::common::{RouterKey, TopologyKey, distance_memory};
use super::scene::{self, PictureKey};
use crate::{
    Column, DetailTable, ExperimentKind, FaultKeys, FigureSpec, NodeSettings, Outcome, Point,
    PointError, Points, Settled, Summary,
};

pub(super) fn about() -> About {
    About::new("packets", "flit-level latency and throughput under a load")
        .with_keys::<TopologyKey>()
        .with_keys::<RouterKey>()
        .with_keys::<RoutingKeys>()
        .with_keys::<LoadKeys>()
        .with_keys::<EngineKeys>()
        .with_keys::<PictureKey>()
        .with_keys::<TaskKeys>()
        .with_keys::<BusyKeys>()
        .with_keys::<FaultKeys>()
}

pub(super) struct Packets;

impl ExperimentKind for Packets {
    fn columns(&self) -> Vec<Column> {
        measures::columns()
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![measures::LINKS, measures::TRAIL, scene::GROUPS]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        check_load(point)?;
        let analysis = Analysis::of(point, &mut Outcome::default())?;
        Ok(Simulation::new(&analysis.routing(), config(point, &point.network()?)?).map(drop)?)
    }

    fn settle(&self, points: &Points) -> Settled {
        routing::settle(points)
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let (network, channels) = (point.topology()?, f64::from(routing::channels(point)?));
        let nodes = network.nodes() as f64;
        let ports = nodes * (f64::from(network.ports()) + 1.0);
        let batch = atape::size_of_tasks(point)?.messages;
        Ok((ports * (12.0 * channels + 64.0) + 48.0 * batch + distance_memory(point, nodes)?)
            as u64)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        check_load(point)?;
        let analysis = Analysis::of(point, &mut outcome)?;
        simulate(point, &analysis, &mut outcome)?;
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        figures::defaults(summary)
    }
}

/// Exactly one of `load`, `find_saturation` and `schedule` says what is sent.
fn check_load(point: &Point) -> Result<(), PointError> {
    let settings = point.settings();
    let (batch, search) =
        (settings.is_given("schedule"), settings.read::<LoadKeys>()?.find_saturation);
    if [batch, search, settings.is_given("load")].iter().filter(|&&given| given).count() != 1 {
        return Err(PointError::skipped(
            "give one of `load`, `find_saturation = true`, and `schedule` for a batch",
        )
        .about("load"));
    }
    let steady = ["traffic", "warmup_cycles", "measure_cycles", "drain_cycles"];
    let (unused, with) = match batch {
        true => (steady.into_iter().find(|key| settings.is_given(key)), "with"),
        false => (atape::task_key(settings), "without"),
    };
    unused.map_or(Ok(()), |key| {
        Err(PointError::skipped(format!("`{key}` has no meaning {with} a `schedule`: remove it"))
            .about(key))
    })
}

fn config(point: &Point, network: &Network) -> Result<Config, PointError> {
    let (settings, mut config) = (point.settings(), Config::default());
    let keys: EngineKeys = settings.read()?;
    config.virtual_channels = Some(routing::channels(point)?);
    (config.buffer_flits, config.packet_flits) = (keys.buffer_flits, keys.packet_flits);
    config.delays = Delays {
        routing: keys.routing_delay,
        channel: keys.channel_delay,
        switch: keys.switch_delay,
        crossbar: keys.crossbar_delay,
        link: keys.link_delay,
    };
    (config.warmup_cycles, config.measure_cycles, config.drain_cycles) =
        (keys.warmup_cycles, keys.measure_cycles, keys.drain_cycles);
    config.external_link_delay = keys.external_link_delay;
    config.timing =
        if keys.timing == keys::Timing::Booksim { Timing::BookSim } else { Timing::Pipelined };
    config.seed = point.seed("packets");
    config.watch = match settings.nodes("watch", network)?.as_deref() {
        None => None,
        Some(&[node]) => Some(node),
        Some(_) => return Err(PointError::skipped("`watch` takes one node").about("watch")),
    };
    Ok(config)
}

fn simulate(point: &Point, analysis: &Analysis, outcome: &mut Outcome) -> Result<(), PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    let (routing, config) = (&analysis.routing(), config(point, &network)?);
    let mut simulation = Simulation::new(routing, config.clone())?;
    simulation.progress = point.progress();
    outcome
        .set("virtual_channels", u32::from(simulation.virtual_channels()))
        .set("channel_classes", u32::from(routing.classes()));
    let (processors, links) = (network.living_processors(), network.router_links());
    let cut = *point.share(&[], "bisection", || Ok(Bisection::of(&network)))?;
    bisection::record(cut, outcome.set("processors", processors).set("links", links));
    super::timing::note_even_links(&network, "cycles", outcome);
    let is_external = |(from, _, to)| network.topology().is_external(from, to);
    if config.external_link_delay.is_some() && !network.links().any(is_external) {
        outcome.note("`external_link_delay` has no effect: the network has no clusters or groups");
    }
    if let Some(cycle) = &analysis.cycle {
        outcome.set("dependencies", if cycle.is_some() { "cyclic" } else { "acyclic" });
        if let Some(cycle) = cycle {
            let nodes: Vec<String> =
                cycle.iter().chain(cycle.first()).map(|channel| channel.from.to_string()).collect();
            outcome.set("verdict", Verdict::Deadlocked.name()).answer_no();
            outcome.note(format!(
                "not simulated: packets can wait for each other round the links {}",
                nodes.join(" > ")
            ));
            return Ok(());
        }
    } else if settings.read::<RoutingKeys>()?.discipline == Guard::None {
        outcome.note("without a discipline or an analysis, a longer run may deadlock");
    }

    let report = if settings.is_given("schedule") {
        let report = simulation.run(Load::Batch(&batch(point, outcome)?))?;
        outcome.set("completion", report.is_complete().then_some(report.last_arrival));
        report
    } else {
        let plugin = point.plugin_or("traffic", Role::Traffic, "uniform")?;
        let traffic = point.build_plugin(&plugin, &network).map_err(|it| it.about("traffic"))?;
        let traffic = &*ToLiving::wrap(&network, traffic);
        let run_at = |load: f64| simulation.run(Load::Steady { traffic, load });
        let report = match settings.read::<LoadKeys>()?.load {
            Some(load) => run_at(load)?,
            None => match simulation.saturation_load(traffic)? {
                Ok(load) => {
                    outcome.set("saturation_load", load);
                    run_at(load)?
                }
                Err(report) => report,
            },
        };
        let per_cycle = |flits: u64| flits as f64 / f64::from(config.measure_cycles);
        let is_live = report.verdict != Verdict::Deadlocked;
        // Packets without a path are dropped at once, which would leave the links to those with short ones.
        let accepted =
            (is_live && report.undeliverable == 0).then(|| per_cycle(report.flits_accepted));
        let per_node =
            |flits: u64| flits as f64 / processors as f64 / f64::from(config.measure_cycles);
        let equal_cut = accepted.zip(cut).map(|(total, cut)| total / 2.0 / cut.upper as f64);
        outcome
            .set("traffic", plugin.label)
            .set("offered_load", is_live.then(|| per_node(report.flits_offered)))
            .set("accepted_load", accepted.map(|_| per_node(report.flits_accepted)))
            .set("throughput_per_link", accepted.map(|total| total / links as f64))
            .set("throughput_equal_bisection", equal_cut);
        report
    };
    measures::record(
        &report,
        settings.read::<EngineKeys>()?.details && point.replication() == 0,
        outcome,
    );
    if !settings.is_given("schedule") {
        measures::withhold_verdict(&report, &config, simulation.slow_flight(), outcome);
    }
    let loads = report
        .link_flits
        .iter()
        .map(|&(from, to, flits)| (from, to, flits as f64 / f64::from(report.cycles)));
    scene::store(point, outcome, |scene| scene.set_loads(loads))
}

/// The messages of an exchange, in the order in which its schedule starts them.
fn batch(point: &Point, outcome: &mut Outcome) -> Result<Vec<Pair>, PointError> {
    let (mut flights, mut own_paths) = (Vec::new(), false);
    atape::with_exchange(point, outcome, |exchange, schedule| {
        own_paths = !schedule.uses_router();
        exchange.trace(&schedule.timetable(exchange)?, |flight, _| {
            flights.push((flight.start, flight.pair));
            Ok::<_, ExchangeError>(())
        })?;
        match exchange.messages() - flights.len() as u64 {
            0 => Ok(()),
            lost => Err(PointError::skipped(format!(
                "faults leave {lost} messages of the exchange no path"
            ))),
        }
    })?;
    if own_paths {
        outcome.note("packets leave in the schedule's order, but take the paths of the routing, not the schedule's");
    }
    flights.sort_by_key(|&(start, _)| start);
    Ok(flights.into_iter().map(|(_, pair)| pair).collect())
}
