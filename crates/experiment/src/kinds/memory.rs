//! Rough memory of a point, in bytes, from its settings alone. The constants are fitted to
//! measured runs, most of which they meet within a factor of two.

use cubenet_allocation::Allocator;
use cubenet_simulation::exchange::Exchange;

use crate::{InputFile, Plugin, Point, PointError, Role, Settings, Value};

/// The sources and the messages of all tasks.
fn exchange_size(settings: &Settings, nodes: f64) -> (f64, f64) {
    let count = |key: &str| match settings.value(key) {
        Some(Value::Integer(count)) => Some(*count as f64),
        other => other.map(|_| f64::INFINITY),
    };
    let Some(k) = count("k").map(|k| k.min(nodes)) else {
        let tasks = settings.optional::<Vec<&Settings>>("task").ok().flatten().unwrap_or_default();
        let sizes = tasks.iter().map(|task| task.get::<u64>("k").unwrap_or(0) as f64);
        return sizes.fold((0.0, 0.0), |(sources, messages), k| (sources + k, messages + k * k));
    };
    let sources = (k * count("tasks").unwrap_or(1.0)).min(nodes);
    (sources, sources * k)
}

/// Without symmetry, distances take a byte for each node and destination, up to a gigabyte.
fn faults(point: &Point, destinations: f64) -> Result<f64, PointError> {
    let settings = point.settings();
    let listed = ["faulty_nodes", "faulty_links"].iter().any(|key| settings.is_given(key));
    let drawn = ["random_faulty_nodes", "random_faulty_links"]
        .iter()
        .any(|key| settings.get::<u64>(key).is_ok_and(|count| count > 0));
    let nodes = point.shared_network()?.nodes() as f64;
    let searched = (listed || drawn) && nodes <= cubenet_topology::MAX_TABLE_NODES as f64;
    Ok(if searched { (nodes * destinations).min(1e9) } else { 0.0 })
}

pub(super) fn of_exchange(point: &Point) -> Result<u64, PointError> {
    let (settings, network) = (point.settings(), point.shared_network()?);
    let (sources, messages) = exchange_size(settings, network.nodes() as f64);
    // Without symmetry, the counter numbers each link that any message touches.
    let scattered =
        settings.optional::<&Plugin>("grouping")?.is_some_and(|plugin| plugin.name == "random");
    of_messages(point, settings.get("schedule")?, sources, messages, scattered)
}

/// The exchange of the largest job that is not past the limit on plans, which has its own message.
pub(super) fn of_job_exchanges(
    point: &Point,
    sizes: impl Iterator<Item = u64>,
) -> Result<u64, PointError> {
    let nodes = point.shared_network()?.nodes();
    let k = sizes
        .filter(|&k| k <= nodes && k.saturating_mul(k) <= Exchange::MAX_MESSAGES / 32)
        .max()
        .unwrap_or(0) as f64;
    let allocator: Box<dyn Allocator> = point.build("allocator", &point.network()?)?;
    let schedule = point.plugin_or("schedule", Role::Schedule, "planned")?;
    of_messages(point, &schedule, k, k * k, allocator.takes_any())
}

fn of_messages(
    point: &Point,
    schedule: &Plugin,
    sources: f64,
    messages: f64,
    scattered: bool,
) -> Result<u64, PointError> {
    let (settings, network) = (point.settings(), point.shared_network()?);
    let links = (network.nodes() as f64 * f64::from(network.ports())).min(8.0 * messages);
    let paths = if schedule.name == "matched" {
        // A table of rounds and two lists of partners, and then the negotiation of the last rounds.
        7.0 * messages + (4000.0 * messages).min(6e7)
    } else if let Ok(trace) = schedule.settings.get::<&InputFile>("file") {
        trace.path.metadata().map_or(0.0, |file| 4.0 * file.len() as f64)
    } else if ["planned", "optimized"].contains(&&*schedule.name) {
        // A bit for each link touched and each clock, of which there are about k. A small plan also
        // searches a graph of all shortest paths.
        let search = if messages > 1e6 { 0.0 } else { (700.0 * messages).min(2.5e8) };
        60.0 * messages + search + links * (messages / sources.max(1.0)) / 8.0
    } else if settings.optional::<u64>("stagger")? > Some(0) && messages < sources * sources {
        60.0 * messages
    } else {
        0.0
    };
    // The paths of a flow, and the planner's table of links and clocks.
    let proves = schedule.name == "optimized" || settings.optional("prove")? == Some(true);
    let paths = paths + if proves { 1e7 + (3000.0 * messages).min(8e8) } else { 0.0 };
    let counter = if scattered && paths == 0.0 { 60.0 * links.min(5e6) } else { 0.0 };
    Ok((100.0 * sources + counter + paths + faults(point, sources)?) as u64)
}

pub(super) fn of_packets(point: &Point) -> Result<u64, PointError> {
    let (settings, network) = (point.settings(), point.shared_network()?);
    let usual = network.layout().hhc().map_or(4, |hhc| hhc.cluster_size().max(4));
    let channels = settings.optional("virtual_channels")?.unwrap_or(usual) as f64;
    let nodes = network.nodes() as f64;
    let gates = nodes * (f64::from(network.ports()) + 1.0);
    let (_, batch) = exchange_size(settings, nodes);
    Ok((gates * (16.0 * channels + 64.0) + 48.0 * batch + faults(point, nodes)?) as u64)
}

pub(super) fn of_jobs(point: &Point) -> Result<u64, PointError> {
    let settings = point.settings();
    let workload = &settings.get::<&Plugin>("workload")?.settings;
    // A job's line in a log is about 90 bytes, and 15 when it is packed.
    let logged = workload.get::<&InputFile>("file").ok().and_then(|file| {
        let packed = file.path.extension().is_some_and(|extension| extension == "gz");
        Some(file.path.metadata().ok()?.len() / if packed { 15 } else { 90 })
    });
    let jobs = logged.unwrap_or(workload.get("jobs").unwrap_or(0));
    Ok(jobs.saturating_mul(if settings.get("job_rows")? { 600 } else { 84 }))
}
