//! The `packets` experiment: latency and throughput of a network with buffers.

mod figures;
mod measures;

use cubenet_routing::Pair;
use cubenet_simulation::exchange::ExchangeError;
use cubenet_simulation::packets::{
    Channel, Config, Delays, Examined, Load, Routing, Simulation, Verdict,
};
use cubenet_simulation::traffic::Traffic;
use cubenet_topology::Network;

use super::{atape, router_parameter, scene, topology_parameter};
use crate::{
    About, Column, DetailTable, ExperimentKind, FigureSpec, Outcome, Parameter, Point, PointError,
    Role, Summary, Type, faults,
};

pub(super) fn about() -> About {
    let (cycles, delay) = (
        |least| Type::Integer(least, 1 << 30),
        |name, summary| Parameter::defaulted(name, Type::Integer(1, 100), "1", summary),
    );
    let parameters = [
        topology_parameter(),
        router_parameter(),
        Parameter::defaulted(
            "routing",
            Type::Choice(vec!["oblivious", "adaptive", "valiant"]),
            "oblivious",
            "the router's paths, any shortest path, or the router's through a random node",
        ),
        Parameter::defaulted(
            "discipline",
            Type::Choice(vec!["ordered", "none"]),
            "ordered",
            "classes of channels that prevent deadlock, or none",
        ),
        Parameter::defaulted(
            "analysis",
            Type::Bool,
            "true",
            "look for a cycle of channels first, on up to 512 nodes",
        ),
        Parameter::optional(
            "traffic",
            Type::Plugin(Role::Traffic),
            "where packets go; by default uniform",
        ),
        Parameter::optional(
            "load",
            Type::Real(0.0, 1.0),
            "flits created by each node in each cycle",
        ),
        Parameter::defaulted(
            "find_saturation",
            Type::Bool,
            "false",
            "in place of load: search for the highest stable one, and run at it",
        ),
        Parameter::optional(
            "schedule",
            Type::Plugin(Role::Schedule),
            "in place of load and traffic: send an ATAPE as one batch, in this order",
        ),
        Parameter::defaulted("packet_flits", Type::Integer(1, 4096), "1", "the length of a packet"),
        Parameter::optional(
            "virtual_channels",
            Type::Integer(1, 64),
            "for each link; by default 4, or as many as the routing needs",
        ),
        Parameter::defaulted(
            "buffer_flits",
            Type::Integer(1, 4096),
            "8",
            "the flits that a virtual channel holds",
        ),
        delay("routing_delay", "cycles to choose an output"),
        delay("channel_delay", "cycles of channel allocation"),
        delay("switch_delay", "cycles of switch allocation"),
        delay("crossbar_delay", "cycles to cross the switch"),
        delay("link_delay", "cycles to cross a link"),
        Parameter::defaulted("warmup_cycles", cycles(0), "1000", "cycles before measuring"),
        Parameter::defaulted(
            "measure_cycles",
            cycles(1),
            "2000",
            "cycles whose new packets are measured",
        ),
        Parameter::defaulted(
            "drain_cycles",
            cycles(0),
            "5000",
            "the most cycles after that, for them to arrive",
        ),
        Parameter::optional(
            "watch",
            Type::Nodes,
            "a node whose first measured packet leaves a trail",
        ),
        Parameter::defaulted(
            "details",
            Type::Bool,
            "true",
            "write the first replication's link loads, for up to 262,144 links",
        ),
        scene::parameter(),
    ];
    let parameters = parameters
        .into_iter()
        .chain(atape::task_parameters())
        .chain(super::busy::parameters())
        .chain(faults::parameters());
    parameters
        .fold(About::new("packets", "flit-level latency and throughput under a load"), About::with)
}

pub(super) struct Packets;

impl ExperimentKind for Packets {
    fn columns(&self) -> Vec<Column> {
        measures::columns()
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![measures::LINKS, measures::TRAIL]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        with_routing(point, &mut Outcome::default(), |routing, _, _| {
            Ok(Simulation::new(routing, config(point, &point.network()?)?).map(drop)?)
        })
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        super::memory::of_packets(point)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        with_routing(point, &mut outcome, |routing, analysis, outcome| {
            simulate(point, routing, analysis, outcome)
        })?;
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        figures::defaults(summary)
    }
}

/// Exactly one of `load`, `find_saturation` and `schedule` says what is sent.
fn check_load(point: &Point) -> Result<(), PointError> {
    let settings = point.settings();
    let (batch, search) = (settings.is_given("schedule"), settings.get::<bool>("find_saturation")?);
    if [batch, search, settings.is_given("load")].iter().filter(|&&given| given).count() != 1 {
        return Err(PointError::skipped(
            "give one of `load`, `find_saturation = true`, and `schedule` for a batch",
        )
        .about("load"));
    }
    let for_batch = [
        "grouping",
        "k",
        "tasks",
        "task",
        "destinations",
        "busy_nodes",
        "busy_fraction",
        "busy_unit",
    ];
    let unused: &[&str] = if batch {
        &["traffic", "warmup_cycles", "measure_cycles", "drain_cycles"]
    } else {
        &for_batch
    };
    let problem = |key: &&str| {
        PointError::skipped(format!(
            "`{key}` has no meaning {} a `schedule`: remove it",
            if batch { "with" } else { "without" }
        ))
        .about(key)
    };
    unused.iter().find(|key| settings.is_given(key)).map_or(Ok(()), |key| Err(problem(key)))
}

fn with_routing(
    point: &Point,
    outcome: &mut Outcome,
    then: impl FnOnce(&Routing, &Analysis, &mut Outcome) -> Result<(), PointError>,
) -> Result<(), PointError> {
    check_load(point)?;
    let (settings, network) = (point.settings(), point.network()?);
    let mode: &str = settings.get("routing")?;
    if mode == "adaptive" && settings.is_given("router") {
        outcome.note("adaptive routing takes any shortest path, whatever the `router`");
    }
    let router = (mode != "adaptive").then(|| point.router()).transpose()?;
    outcome.set("router", router.as_ref().map(|(_, label)| label.as_str()));
    let analysis =
        point.share(&["router", "routing", "discipline", "analysis"], "routing", || {
            analyse(point)
        })?;
    then(
        &Routing::again(&network, router.as_ref().map(|(router, _)| &**router), analysis.routing),
        &analysis,
        outcome,
    )
}

/// What is known of a routing before any packet is sent.
struct Analysis {
    routing: Examined,
    /// If the channel-dependency graph was built, the cycle that it has.
    cycle: Option<Option<Vec<Channel>>>,
}

fn analyse(point: &Point) -> Result<Analysis, PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    let mode: &str = settings.get("routing")?;
    let router = (mode != "adaptive").then(|| point.router()).transpose()?;
    let mut routing = match &router {
        None => Routing::adaptive(&network)?,
        Some((router, _)) => Routing::oblivious(&network, &**router)?,
    };
    if mode == "valiant" {
        routing = routing.valiant();
    }
    if settings.get::<&str>("discipline")? == "none" {
        routing = routing.without_discipline();
    }
    let is_wanted = settings.get("analysis")?
        && network.nodes() <= Routing::MAX_ANALYSED
        && routing.classes() <= 64;
    Ok(Analysis {
        routing: routing.examined(),
        cycle: is_wanted.then(|| routing.dependency_cycle()).transpose()?,
    })
}

fn config(point: &Point, network: &Network) -> Result<Config, PointError> {
    let (settings, mut config) = (point.settings(), Config::default());
    config.virtual_channels = settings.optional("virtual_channels")?;
    (config.buffer_flits, config.packet_flits) =
        (settings.get("buffer_flits")?, settings.get("packet_flits")?);
    let delay = |stage: &str| settings.get(&format!("{stage}_delay"));
    config.delays = Delays {
        routing: delay("routing")?,
        channel: delay("channel")?,
        switch: delay("switch")?,
        crossbar: delay("crossbar")?,
        link: delay("link")?,
    };
    (config.warmup_cycles, config.measure_cycles, config.drain_cycles) = (
        settings.get("warmup_cycles")?,
        settings.get("measure_cycles")?,
        settings.get("drain_cycles")?,
    );
    config.seed = point.seed("packets");
    config.watch = match settings.nodes("watch", network)?.as_deref() {
        None => None,
        Some(&[node]) => Some(node),
        Some(_) => return Err(PointError::skipped("`watch` takes one node").about("watch")),
    };
    Ok(config)
}

fn simulate(
    point: &Point,
    routing: &Routing,
    analysis: &Analysis,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    let config = config(point, &network)?;
    let mut simulation = Simulation::new(routing, config.clone())?;
    simulation.progress = point.progress();
    outcome
        .set("virtual_channels", u32::from(simulation.virtual_channels()))
        .set("channel_classes", u32::from(routing.classes()));
    if config.virtual_channels.is_none() && simulation.virtual_channels() > 4 {
        let channels = simulation.virtual_channels();
        outcome.note(format!("the routing needs {channels} virtual channels and got them; to compare networks, set `virtual_channels`"));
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
    } else if settings.get::<&str>("discipline")? == "none" {
        outcome.note("without a discipline or an analysis, a longer run may deadlock");
    }

    let report = if settings.is_given("schedule") {
        let report = simulation.run(Load::Batch(&batch(point, outcome)?))?;
        outcome
            .set("completion", (report.verdict == Verdict::Stable).then_some(report.last_arrival));
        report
    } else {
        let plugin = point.plugin_or("traffic", Role::Traffic, "uniform")?;
        let traffic: Box<dyn Traffic> =
            point.build_plugin(&plugin, &network).map_err(|error| error.about("traffic"))?;
        let Some(load) = settings
            .optional("load")?
            .map_or_else(|| simulation.saturation_load(&*traffic), |load| Ok(Some(load)))?
        else {
            outcome.set("verdict", Verdict::Deadlocked.name()).answer_no();
            return Ok(());
        };
        let report = simulation.run(Load::Steady { traffic: &*traffic, load })?;
        let per_node = |flits: u64| {
            (report.verdict != Verdict::Deadlocked).then(|| {
                flits as f64 / network.living_nodes() as f64 / f64::from(config.measure_cycles)
            })
        };
        outcome
            .set("traffic", plugin.label)
            .set("saturation_load", (!settings.is_given("load")).then_some(load));
        outcome
            .set("offered_load", per_node(report.flits_offered))
            .set("accepted_load", per_node(report.flits_accepted));
        report
    };
    measures::record(&report, settings.get("details")? && point.replication() == 0, outcome);
    if !settings.is_given("schedule") {
        measures::doubt(&report, &config, outcome);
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
