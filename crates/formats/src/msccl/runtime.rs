//! What `msccl ncclize` translates rightly, and what MSCCL's loader (src/graph/topo.cc) accepts.
//!
//! ncclize gives each address one place on a GPU: in its input, else in its output, else in its scratch
//! buffer. Whatever arrives at a place that holds data is *added* to it. For that addition the receiver
//! reads its own buffer at the *sender's* place, so the two places must be the same.

use std::collections::{BTreeMap, BTreeSet};

/// The most chunks of one operation.
pub(super) const MAX_COUNT: usize = 71;
/// The most operations of a thread block, which sends to one peer and receives from one.
const MAX_OPERATIONS: usize = 256;
const MAX_PEERS: usize = 32;
/// The loader has room for 4,096 elements of a GPU, of which its thread blocks and copies take some.
const MAX_OPERATIONS_OF_GPU: usize = 3900;

/// One chunk from one GPU to a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Send {
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) address: u64,
}

/// By GPU, the addresses in one of its buffers.
pub(super) type Buffers = BTreeMap<u64, BTreeSet<u64>>;

pub(super) struct Program {
    pub(super) gpus: usize,
    /// MSCCL's name of the collective.
    pub(super) runtime_name: &'static str,
    pub(super) inputs: Buffers,
    pub(super) outputs: Buffers,
    pub(super) steps: Vec<Vec<Send>>,
}

impl Program {
    /// Says why the program would not load. Operations are counted as if none were merged.
    pub(super) fn check_loads(&self) -> Result<(), String> {
        let sizes = |buffers: &Buffers, name: &str| {
            let times = if self.runtime_name == name { self.gpus } else { 1 };
            Vec::from_iter(buffers.values().map(|addresses| addresses.len() * times))
        };
        let sizes =
            [sizes(&self.inputs, "allgather"), sizes(&self.outputs, "reduce_scatter")].concat();
        if sizes.iter().any(|size| *size != sizes[0]) {
            return Err("MSCCL loads a program only if all inputs and outputs have one size, or if it is an \
                        all-gather or a reduce-scatter among all GPUs"
                .to_owned());
        }
        let copied = |(gpu, inputs): (&u64, &BTreeSet<u64>)| {
            Some(inputs.intersection(self.outputs.get(gpu)?).count())
        };
        if let Some(copies) =
            self.inputs.iter().filter_map(copied).find(|&copies| copies > MAX_COUNT)
        {
            return Err(format!(
                "a GPU would copy {copies} chunks at once, and MSCCL's limit is {MAX_COUNT}: use fewer `parts`"
            ));
        }
        // By GPU, the chunks that it sends to each peer, and those that it receives from each.
        let mut loads: BTreeMap<u64, [BTreeMap<u64, usize>; 2]> = BTreeMap::new();
        for send in self.steps.iter().flatten() {
            *loads.entry(send.from).or_default()[0].entry(send.to).or_default() += 1;
            *loads.entry(send.to).or_default()[1].entry(send.from).or_default() += 1;
        }
        for (gpu, ways) in loads {
            let of_block: usize = ways.iter().filter_map(|peers| peers.values().max()).sum();
            let all: usize = ways.iter().flat_map(BTreeMap::values).sum();
            let peers = ways[0].len().max(ways[1].len());
            for (what, count, limit) in [
                ("operations in one thread block", of_block, MAX_OPERATIONS),
                ("operations", all, MAX_OPERATIONS_OF_GPU),
                ("peers", peers, MAX_PEERS),
            ] {
                if count > limit {
                    return Err(format!(
                        "GPU {gpu} may need {count} {what}, and MSCCL's limit is {limit}: use fewer ranks or `parts`"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Says why sends that all add would give wrong sums.
    pub(super) fn check_sums(&self) -> Result<(), String> {
        let place = |gpu: u64, address: u64| {
            let inputs = self.inputs.get(&gpu).filter(|inputs| inputs.contains(&address));
            inputs.map(|inputs| inputs.range(..address).count()).ok_or_else(|| {
                format!(
                    "a sum passes through node {gpu}, which has no term of it, and `msccl ncclize` would add from the \
                     wrong buffer there: let all nodes take part"
                )
            })
        };
        for step in &self.steps {
            let read = BTreeSet::from_iter(step.iter().map(|send| (send.from, send.address)));
            for &Send { from, to, address } in step {
                if place(from, address)? != place(to, address)? {
                    return Err(format!(
                        "nodes {from} and {to} keep a sum at different places, since tasks share one of them"
                    ));
                }
                if read.contains(&(to, address)) {
                    return Err(format!(
                        "node {to} sends and receives a chunk in one step, which `msccl ncclize` rejects"
                    ));
                }
            }
        }
        Ok(())
    }
}
