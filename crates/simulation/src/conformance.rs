//! Checks that a plugin keeps the promises of its trait. Call them from the plugin's own tests.
//!
//! The simulator trusts what a plugin declares about its symmetry, so a false declaration gives
//! wrong numbers. Use small networks: the checks visit every pair of nodes.

use std::collections::BTreeSet;

use cubenet_allocation::{AllocationError, Allocator, Machine};
use cubenet_routing::{Pair, Router, Words, path};
use cubenet_topology::bits::ones;
use cubenet_topology::{Network, Node, Tabulated, Topology};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use thiserror::Error;

use crate::exchange::{Exchange, ExchangeError, Schedule, Task};

/// The largest network that can be checked.
pub const MAX_NODES: u64 = 1024;

/// A broken promise.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct Violation(String);

fn violation(problem: impl ToString) -> Violation {
    Violation(problem.to_string())
}

fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation(problem())) }
}

/// All pairs of the lowest `count` addresses.
fn pairs(network: &Network, count: u64) -> Result<Vec<Pair>, Violation> {
    let nodes = (0..count).map(Node);
    ensure(network.nodes() <= MAX_NODES, || {
        format!("check a network of at most {MAX_NODES} nodes")
    })?;
    Ok(nodes
        .clone()
        .flat_map(|source| nodes.clone().map(move |destination| Pair { source, destination }))
        .collect())
}

/// Links go both ways and join all nodes, and every declared symmetry, distance and count is true.
pub fn check_topology(network: &Network) -> Result<(), Violation> {
    let (pairs, declared) = (pairs(network, network.nodes())?, network.topology());
    let copy = Tabulated::new(network.nodes(), network.ports().into(), |node, slots| {
        network.neighbors(node).for_each(|(port, next)| slots[port.index()] = Some(next.0 as i64));
        Ok::<_, cubenet_topology::TopologyError>(())
    });
    let copy = copy.map_err(violation)?;
    let false_bits = declared.xor_symmetries() & !copy.xor_symmetries();
    ensure(false_bits == 0, || {
        format!(
            "flipping address bit {} is declared a symmetry, and is none",
            false_bits.trailing_zeros()
        )
    })?;
    ensure(declared.links() == copy.links(), || {
        format!("links() is {}, but there are {}", declared.links(), copy.links())
    })?;
    for bit in 0..network.address_bits() {
        ensure(declared.links_across(bit) == copy.links_across(bit), || {
            format!("links_across({bit}) should be {}", copy.links_across(bit))
        })?;
    }
    let copy = Network::new(copy);
    let (metric, true_metric) =
        (network.metric().map_err(violation)?, copy.metric().map_err(violation)?);
    for &Pair { source: a, destination: b } in &pairs {
        if let Some(group) = declared.cayley() {
            let real = copy
                .topology()
                .cayley()
                .ok_or_else(|| violation("the ports do not generate a Cayley graph"))?;
            ensure(group.compose(a, b) == real.compose(a, b), || {
                format!("compose({a}, {b}) should be {}", real.compose(a, b))
            })?;
            ensure(group.relative(a, b) == real.relative(a, b), || {
                format!("relative({a}, {b}) should be {}", real.relative(a, b))
            })?;
        }
        ensure(metric.distance(a, b) == true_metric.distance(a, b), || {
            format!("the distance from {a} to {b} is wrong")
        })?;
    }
    let copy = copy.with_switches(network.processors(), |_| true).map_err(violation)?;
    for node in (0..network.nodes()).map(Node) {
        ensure(copy.topology().is_terminal(node) || !network.topology().is_terminal(node), || {
            format!("terminal {node} must be a processor whose only link is at port 0, to a switch")
        })?;
    }
    ensure(network.distance_profile() == copy.distance_profile(), || {
        "nodes_by_distance() is wrong".to_owned()
    })
}

/// Every path follows links to its destination, is the same alone and in a batch, is appended to
/// what the buffer held, and keeps the declared symmetries.
pub fn check_router(network: &Network, router: &dyn Router) -> Result<(), Violation> {
    let (pairs, mut words) = (pairs(network, network.processors())?, Words::default());
    router.route_batch(&pairs, &mut words).map_err(violation)?;
    ensure(words.len() == pairs.len(), || {
        "route_batch gave another number of words than of pairs".to_owned()
    })?;
    let word = |from: Node, to: Node| words.word((from.0 * network.processors() + to.0) as usize);
    for &Pair { source, destination } in &pairs {
        let alone = path(network, router, source, destination).map_err(violation)?;
        let same = network.follow(source, word(source, destination)) == Some(alone);
        ensure(same, || {
            format!(
                "the route from {source} to {destination} differs in a batch: append to `word`, and keep no state"
            )
        })?;
        for bit in ones(router.xor_symmetries() & network.topology().xor_symmetries()) {
            let same =
                word(source, destination) == word(source ^ (1 << bit), destination ^ (1 << bit));
            ensure(same, || {
                format!(
                    "the route from {source} to {destination} changes with bit {bit}, which is declared a symmetry"
                )
            })?;
        }
    }
    Ok(())
}

/// Over a seeded run of requests and releases, every group is free, large enough and without
/// repeats; an idle machine serves one processor; and two allocators built alike agree.
pub fn check_allocator(
    network: &Network,
    build: &dyn Fn() -> Box<dyn Allocator>,
) -> Result<(), Violation> {
    ensure(network.nodes() <= MAX_NODES, || {
        format!("check a network of at most {MAX_NODES} nodes")
    })?;
    let (mut machines, mut held) = ([(); 2].map(|()| Machine::new(network, build())), Vec::new());
    let mut stream = ChaCha8Rng::seed_from_u64(0);
    for step in 0..2000 {
        if !held.is_empty() && stream.random_bool(0.45) {
            let group = held.swap_remove(stream.random_range(0..held.len() as u64) as usize);
            machines
                .iter_mut()
                .try_for_each(|machine| machine.release(&group))
                .map_err(violation)?;
            continue;
        }
        let largest =
            network.processors() >> stream.random_range(0..network.processor_bits().max(1));
        let size = if held.is_empty() && step % 2 == 0 {
            1
        } else {
            stream.random_range(1..=largest.max(1))
        };
        let [group, twin] = machines.each_mut().map(|machine| machine.allocate(size));
        ensure(group == twin, || {
            format!("two allocators built alike differ on a request of {size}")
        })?;
        match group {
            Err(AllocationError::Size { .. }) if size > 1 => {}
            Err(error) => return Err(violation(format!("on a request of {size}: {error}"))),
            Ok(None) => ensure(size > 1 || !held.is_empty(), || {
                "an idle machine refused one processor".to_owned()
            })?,
            Ok(Some(group)) => held.push(group),
        }
    }
    Ok(())
}

/// On blocks of several sizes, alone and filling the network, each pair is sent once along links,
/// and symmetry changes no count. Tasks that it calls unsupported are passed over, but not all.
pub fn check_schedule(
    network: &Network,
    router: &dyn Router,
    schedule: &dyn Schedule,
) -> Result<(), Violation> {
    let nodes: Vec<Node> = pairs(network, network.processors())?
        .iter()
        .take(network.processors() as usize)
        .map(|pair| pair.destination)
        .collect();
    let mut checked = 0;
    for (k, count) in [2, 3, 4, 8, 12, 16, nodes.len().min(64)]
        .into_iter()
        .flat_map(|k| [(k.max(1), 1), (k.max(1), usize::MAX)])
    {
        let tasks: Result<Vec<Task>, _> =
            nodes.chunks_exact(k).take(count).map(|block| Task::among(block.to_vec())).collect();
        let tasks = tasks.map_err(violation)?;
        let exchange = Exchange::new(network, router, &tasks).map_err(violation)?;
        match check_exchange(exchange, schedule) {
            Err(ExchangeError::Unsupported(_)) => {}
            Err(error) => return Err(violation(format!("at k = {k}: {error}"))),
            Ok(Some(problem)) => return Err(violation(format!("at k = {k}: {problem}"))),
            Ok(None) => checked += tasks.len(),
        }
    }
    ensure(checked > 0, || "the schedule supports none of the tasks that were tried".to_owned())
}

fn check_exchange(
    mut exchange: Exchange,
    schedule: &dyn Schedule,
) -> Result<Option<String>, ExchangeError> {
    let (timetable, mut sent, mut wrong) = (schedule.timetable(&exchange)?, BTreeSet::new(), None);
    exchange.trace(&timetable, |flight, _| {
        let Pair { source, destination } = flight.pair;
        let task = exchange.tasks().get(flight.task as usize);
        let belongs = task.is_some_and(|task| {
            task.sources().contains(&source) && task.destinations().contains(&destination)
        });
        if !belongs || !sent.insert(flight.pair) {
            wrong.get_or_insert(format!(
                "the message from {source} to {destination} is sent twice, or belongs to no task"
            ));
        }
        Ok::<_, ExchangeError>(())
    })?;
    if wrong.is_some() {
        return Ok(wrong);
    }
    exchange.symmetry = false;
    let whole = exchange.measure(&timetable)?;
    exchange.symmetry = true;
    let same = exchange.measure(&timetable).is_ok_and(|reduced| {
        reduced.by_round == whole.by_round && reduced.by_resource() == whole.by_resource()
    });
    Ok((!same).then(|| {
        "counting by symmetry gives other numbers: is_invariant says yes too often".to_owned()
    }))
}
