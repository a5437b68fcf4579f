//! Schedules as the JSON of msccl-tools, which turns them into programs for GPUs.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_simulation::collective::{Action, Collective, Goal, Transfers};
use cubenet_simulation::timing::{ExchangeTransfers, Sides};
use cubenet_topology::{Network, Node};
use serde_json::{Value, json};

use crate::FormatError;

/// The format has an entry for each pair of nodes, and its reader one for each pair and step.
pub const MAX_NODES: u64 = 1024;

/// Fails for a network that is too large for the format.
pub fn check_size(network: &Network) -> Result<(), FormatError> {
    if network.nodes() <= MAX_NODES {
        return Ok(());
    }
    Err(FormatError::Invalid(format!(
        "msccl-tools lists every pair of nodes, so the limit is {MAX_NODES} nodes, and the network has {}",
        network.nodes()
    )))
}

/// What must be achieved, in msccl-tools' terms. Chunks with the same address are the terms of a sum.
#[derive(Default)]
struct Chunks {
    /// The nodes that hold each before and after, and its address.
    all: Vec<(Node, Vec<Node>, u64)>,
    /// The first address of each task.
    offsets: Vec<u64>,
    addresses: u64,
}

/// The schedule of a collective.
pub fn of_collective(
    network: &Network,
    name: &str,
    goal: &Goal,
    transfers: &Transfers,
) -> Result<String, FormatError> {
    check_size(network)?;
    let (collective, mut chunks) = (goal.collective(), Chunks::default());
    if collective.adds()
        && (0..transfers.iter().len()).any(|index| transfers.links(index).count() > 1)
    {
        let problem = "msccl-tools sends hop by hop and adds at every node on the way, so it cannot hold a sum \
                       that is routed over several links: use a synthesized schedule, or the format simgrid";
        return Err(FormatError::Invalid(problem.to_owned()));
    }
    let entries = goal
        .tasks()
        .iter()
        .map(|ranks| (ranks.len() as u64).pow(3) * u64::from(goal.parts()))
        .sum::<u64>();
    if collective == Collective::AllReduce && entries > 1 << 24 {
        let problem = "msccl-tools lists every rank for each term of each sum, and the limit is 2^24 entries: \
                       use at most 256 ranks, or fewer parts";
        return Err(FormatError::Invalid(problem.to_owned()));
    }
    for ranks in goal.tasks() {
        chunks.offsets.push(chunks.addresses);
        for chunk in 0..collective.chunks(ranks.len()) {
            let (before, after) =
                (collective.before(ranks.len(), chunk), collective.after(ranks.len(), chunk));
            for _ in 0..goal.parts() {
                let term = |&node: &Node| (node, ranks[after.clone()].to_vec(), chunks.addresses);
                chunks.all.extend(ranks[before.clone()].iter().map(term));
                chunks.addresses += 1;
            }
        }
    }
    let runtime_name = match collective {
        _ if !matches!(goal.tasks(), [ranks] if is_whole(network, ranks)) => "custom",
        Collective::AllGather => "allgather",
        Collective::ReduceScatter => "reduce_scatter",
        Collective::AllReduce => "allreduce",
        Collective::AllToAll => "alltoall",
        _ => "custom",
    };
    let steps = steps(transfers, &chunks, goal.parts());
    Ok(algorithm(network, [name, &collective.to_string(), runtime_name], &chunks, steps))
}

/// The schedule of an exchange. The ranks of a task follow their addresses.
pub fn of_exchange(
    network: &Network,
    name: &str,
    exchange: &ExchangeTransfers,
) -> Result<String, FormatError> {
    check_size(network)?;
    let mut chunks = Chunks::default();
    for Sides { sources, destinations, .. } in &exchange.tasks {
        chunks.offsets.push(chunks.addresses);
        for (&destination, &source) in
            destinations.iter().flat_map(|to| sources.iter().map(move |from| (to, from)))
        {
            chunks.all.push((source, vec![destination], chunks.addresses));
            chunks.addresses += 1;
        }
    }
    let is_all = matches!(&exchange.tasks[..], [task] if is_whole(network, &task.sources) && is_whole(network, &task.destinations));
    let names = [name, "all-to-all", if is_all { "alltoall" } else { "custom" }];
    Ok(algorithm(network, names, &chunks, steps(&exchange.transfers, &chunks, 1)))
}

/// A runtime's own collectives have node r as rank r.
fn is_whole(network: &Network, ranks: &[Node]) -> bool {
    ranks.iter().copied().eq((0..network.nodes()).map(Node))
}

/// A step for each hop of each step, with a round for each chunk on its busiest link.
fn steps(transfers: &Transfers, chunks: &Chunks, parts: u16) -> Vec<Value> {
    let mut steps: BTreeMap<(u32, usize), Vec<[u64; 3]>> = BTreeMap::new();
    for (index, transfer) in transfers.iter().enumerate() {
        let first =
            chunks.offsets.get(transfer.task as usize).unwrap_or(&0) + u64::from(transfer.part);
        for (hop, (from, to)) in transfers.links(index).enumerate() {
            let addresses = transfers
                .chunks(index)
                .iter()
                .map(|carried| first + u64::from(carried.chunk) * u64::from(parts));
            steps
                .entry((transfer.step, hop))
                .or_default()
                .extend(addresses.map(|address| [address, from.0, to.0]));
        }
    }
    if transfers.iter().all(|transfer| transfer.action == Action::Copy) {
        // msccl-tools adds what reaches a node that holds the address, as a relay of a routed copy may.
        let mut held =
            BTreeSet::from_iter(chunks.all.iter().map(|(node, _, address)| (*address, node.0)));
        steps.retain(|_, sends| {
            sends.retain(|&[address, _, to]| held.insert((address, to)));
            !sends.is_empty()
        });
    }
    let step = |mut sends: Vec<[u64; 3]>| {
        sends.sort_unstable_by_key(|&[address, from, to]| (from, to, address));
        let rounds = sends.chunk_by(|a, b| a[1..] == b[1..]).map(<[_]>::len).max();
        json!({ "msccl_type": "step", "rounds": rounds, "sends": sends })
    };
    steps.into_values().map(step).collect()
}

fn algorithm(
    network: &Network,
    [name, collective, runtime_name]: [&str; 3],
    chunks: &Chunks,
    steps: Vec<Value>,
) -> String {
    let (mut inputs, mut outputs) =
        (BTreeMap::<u64, BTreeSet<u64>>::new(), BTreeMap::<u64, BTreeSet<u64>>::new());
    for (before, after, address) in &chunks.all {
        inputs.entry(before.0).or_default().insert(*address);
        after.iter().for_each(|node| _ = outputs.entry(node.0).or_default().insert(*address));
    }
    let chunk = |(before, after, address): &(Node, Vec<Node>, u64)| json!({ "msccl_type": "chunk", "pre": [before.0], "post": Vec::from_iter(after.iter().map(|node| node.0)), "addr": address });
    let nodes = || (0..network.nodes()).map(Node);
    let links_into =
        |to| Vec::from_iter(nodes().map(|from| u8::from(network.port_to(from, to).is_some())));
    let rounds: u64 = steps.iter().filter_map(|step| step["rounds"].as_u64()).sum();
    let instance = json!({
        "msccl_type": "instance",
        "steps": steps.len(),
        "extra_rounds": rounds - steps.len() as u64,
        "chunks": 1,
        "pipeline": null,
        "extra_memory": null,
        "allow_exchange": false,
    });
    let whole = json!({
        "msccl_type": "algorithm",
        "name": format!("{collective} on {name}"),
        "instance": instance,
        "input_map": inputs,
        "output_map": outputs,
        "steps": steps,
        "collective": {
            "msccl_type": "collective",
            "name": collective,
            "nodes": network.nodes(),
            "chunks": Vec::from_iter(chunks.all.iter().map(chunk)),
            "triggers": {},
            "runtime_name": runtime_name,
        },
        "topology": { "msccl_type": "topology", "name": name, "switches": [], "links": Vec::from_iter(nodes().map(links_into)) },
    });
    format!("{whole}\n")
}
