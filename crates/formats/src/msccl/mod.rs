//! Schedules as the JSON of msccl-tools, which turns them into programs for GPUs. A schedule is refused
//! unless its program would give the right data and load in MSCCL.

mod runtime;

use std::collections::{BTreeMap, BTreeSet};

use cubenet_simulation::collective::{Action, Collective, Goal, Transfers};
use cubenet_simulation::timing::{ExchangeTransfers, Sides};
use cubenet_topology::{Network, Node};
use serde_json::{Value, json};

use self::runtime::{Buffers, MAX_COUNT, Program, Send};
use crate::FormatError;

/// The format has an entry for each pair of nodes, and its reader one for each pair and step.
pub const MAX_NODES: u64 = 1024;
/// MSCCL keeps this many bytes of a program's name.
const MAX_NAME: usize = 63;

fn refusal(problem: impl ToString) -> FormatError {
    FormatError::Invalid(problem.to_string())
}

/// Fails for a network that the format cannot hold.
pub fn check_network(network: &Network) -> Result<(), FormatError> {
    if network.nodes() > MAX_NODES {
        return Err(refusal(format!(
            "msccl-tools lists every pair of nodes, so the limit is {MAX_NODES} nodes, and the network has {}",
            network.nodes()
        )));
    }
    if network.has_switches() {
        return Err(refusal(
            "MSCCL takes every node for a GPU, and this network has switches: use the format simgrid",
        ));
    }
    Ok(())
}

/// Data that one node has before, and others must have after. Those with one address are the terms of a sum.
struct Chunk {
    before: Node,
    after: Vec<Node>,
    address: u64,
}

/// What must be achieved, in msccl-tools' terms.
#[derive(Default)]
struct Chunks {
    all: Vec<Chunk>,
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
    check_network(network)?;
    let (collective, mut chunks) = (goal.collective(), Chunks::default());
    if collective == Collective::AllReduce
        || collective.adds() && transfers.iter().any(|it| it.action == Action::Copy)
    {
        return Err(refusal(
            "`msccl ncclize` adds whatever reaches a GPU that holds the chunk, so it would add each finished sum to a \
             partial one: convert an all-reduce as a reduce-scatter and an all-gather, or use the format simgrid",
        ));
    }
    if collective.adds()
        && (0..transfers.iter().len()).any(|index| transfers.links(index).count() > 1)
    {
        return Err(refusal(
            "msccl-tools sends hop by hop and adds at every node on the way, so it cannot hold a sum that is routed \
             over several links: use a synthesized schedule among all nodes, or the format simgrid",
        ));
    }
    for ranks in goal.tasks() {
        chunks.offsets.push(chunks.addresses);
        for chunk in 0..goal.chunks(ranks.len()) {
            let (before, after) =
                (collective.before(ranks.len(), chunk), collective.after(ranks.len(), chunk));
            for _ in 0..goal.parts() {
                let address = chunks.addresses;
                let term = |&before: &Node| Chunk {
                    before,
                    after: ranks[after.clone()].to_vec(),
                    address,
                };
                chunks.all.extend(ranks[before.clone()].iter().map(term));
                chunks.addresses += 1;
            }
        }
    }
    let whole = match goal.tasks() {
        [ranks] if ranks.len() as u64 == network.nodes() => Some(&ranks[..]),
        _ => None,
    };
    let runtime_name = match collective {
        _ if whole.is_none() => "custom",
        Collective::AllGather => "allgather",
        Collective::ReduceScatter => "reduce_scatter",
        Collective::AllToAll => "alltoall",
        _ => "custom",
    };
    let schedule =
        Schedule { network, transfers, parts: goal.parts(), adds: collective.adds(), chunks };
    schedule.json(whole, [name, &collective.to_string()], runtime_name)
}

/// The schedule of an exchange. The ranks of a task follow their addresses.
pub fn of_exchange(
    network: &Network,
    name: &str,
    exchange: &ExchangeTransfers,
) -> Result<String, FormatError> {
    check_network(network)?;
    let mut chunks = Chunks::default();
    for Sides { sources, destinations, .. } in &exchange.tasks {
        chunks.offsets.push(chunks.addresses);
        for (&destination, &before) in
            destinations.iter().flat_map(|to| sources.iter().map(move |from| (to, from)))
        {
            chunks.all.push(Chunk { before, after: vec![destination], address: chunks.addresses });
            chunks.addresses += 1;
        }
    }
    let is_whole = |nodes: &[Node]| nodes.len() as u64 == network.nodes();
    let is_all = matches!(&exchange.tasks[..], [task] if is_whole(&task.sources) && is_whole(&task.destinations));
    let schedule =
        Schedule { network, transfers: &exchange.transfers, parts: 1, adds: false, chunks };
    schedule.json(None, [name, "all-to-all"], if is_all { "alltoall" } else { "custom" })
}

struct Schedule<'a> {
    network: &'a Network,
    transfers: &'a Transfers,
    parts: u16,
    adds: bool,
    chunks: Chunks,
}

impl Schedule<'_> {
    /// A step for each hop of each step, and more where a link would carry too many chunks at once.
    fn steps(&self, gpu: impl Fn(Node) -> u64) -> Vec<Vec<Send>> {
        let Self { transfers, chunks, .. } = self;
        let mut steps: BTreeMap<(u32, usize), Vec<Send>> = BTreeMap::new();
        for (index, transfer) in transfers.iter().enumerate() {
            let first =
                chunks.offsets.get(transfer.task as usize).unwrap_or(&0) + u64::from(transfer.part);
            let addresses = transfers
                .chunks(index)
                .iter()
                .map(|it| first + u64::from(it.chunk) * u64::from(self.parts));
            for (hop, (from, to)) in transfers.links(index).enumerate() {
                let send = |address| Send { from: gpu(from), to: gpu(to), address };
                steps.entry((transfer.step, hop)).or_default().extend(addresses.clone().map(send));
            }
        }
        let mut held =
            BTreeSet::from_iter(chunks.all.iter().map(|it| (it.address, gpu(it.before))));
        let mut split: Vec<Vec<Send>> = Vec::new();
        for mut sends in steps.into_values() {
            // A copy that reaches a node which holds it, as a relay may, would be added there.
            sends.retain(|send| self.adds || held.insert((send.address, send.to)));
            sends.sort_unstable();
            let first = split.len();
            for of_link in sends.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
                for (more, some) in of_link.chunks(MAX_COUNT).enumerate() {
                    split.resize(split.len().max(first + more + 1), Vec::new());
                    split[first + more].extend(some);
                }
            }
        }
        split
    }

    /// If the `ranks` are all nodes, each is the GPU of its rank. Otherwise a node is the GPU of its address.
    fn json(
        &self,
        ranks: Option<&[Node]>,
        [name, collective]: [&str; 2],
        runtime_name: &'static str,
    ) -> Result<String, FormatError> {
        let nodes =
            ranks.map_or_else(|| (0..self.network.nodes()).map(Node).collect(), <[Node]>::to_vec);
        let numbers: BTreeMap<Node, u64> = nodes.iter().copied().zip(0..).collect();
        let gpu = |node: Node| numbers[&node];
        let (mut inputs, mut outputs) = (Buffers::new(), Buffers::new());
        for Chunk { before, after, address } in &self.chunks.all {
            inputs.entry(gpu(*before)).or_default().insert(*address);
            after
                .iter()
                .for_each(|&node| _ = outputs.entry(gpu(node)).or_default().insert(*address));
        }
        let program =
            Program { gpus: nodes.len(), runtime_name, inputs, outputs, steps: self.steps(gpu) };
        if self.adds {
            program.check_sums().map_err(refusal)?;
        }
        program.check_loads().map_err(refusal)?;

        let step = |sends: &Vec<Send>| {
            let rounds =
                sends.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)).map(<[_]>::len).max();
            let sends = Vec::from_iter(sends.iter().map(|it| [it.address, it.from, it.to]));
            json!({ "msccl_type": "step", "rounds": rounds, "sends": sends })
        };
        let steps: Vec<Value> = program.steps.iter().map(step).collect();
        let chunk = |Chunk { before, after, address }: &Chunk| {
            let post = Vec::from_iter(after.iter().copied().map(gpu));
            json!({ "msccl_type": "chunk", "pre": [gpu(*before)], "post": post, "addr": address })
        };
        let links_into = |&to: &Node| {
            Vec::from_iter(
                nodes.iter().map(|&from| u8::from(self.network.port_to(from, to).is_some())),
            )
        };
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
        let title = format!("{collective} on {name}");
        let whole = json!({
            "msccl_type": "algorithm",
            "name": title[..title.floor_char_boundary(MAX_NAME)],
            "instance": instance,
            "input_map": program.inputs,
            "output_map": program.outputs,
            "steps": steps,
            "collective": {
                "msccl_type": "collective",
                "name": collective,
                "nodes": nodes.len(),
                "chunks": Vec::from_iter(self.chunks.all.iter().map(chunk)),
                "triggers": {},
                "runtime_name": runtime_name,
            },
            "topology": { "msccl_type": "topology", "name": name, "switches": [], "links": Vec::from_iter(nodes.iter().map(links_into)) },
        });
        Ok(format!("{whole}\n"))
    }
}
