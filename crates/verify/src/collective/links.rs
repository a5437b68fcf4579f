//! Whether transfers keep to working links, and have them to themselves where they must.

use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;

use super::findings::{Place, record};
use super::{FlowFault, FlowFinding, Transfers};

pub(super) fn check(network: &Network, transfers: &Transfers) -> Vec<FlowFinding> {
    let mut findings = Vec::new();
    // The step from which each link that was seen to exist is free.
    let mut free_from: FxHashMap<(Node, Node), u64> = FxHashMap::default();
    for (index, transfer) in transfers.iter().enumerate() {
        let (task, step, chunks) = (transfer.task, Some(transfer.step), transfers.chunks(index));
        let place =
            |at: usize| Place { task, step, chunk: chunks[at].chunk, line: chunks[at].line };
        for (from, to) in transfers.links(index) {
            let exists = || from.0 < network.nodes() && network.port_to(from, to).is_some();
            if !free_from.contains_key(&(from, to)) && !exists() {
                let detail = || format!("no working link leads from node {from} to node {to}");
                record(&mut findings, FlowFault::NoLink, place(0), detail);
                break;
            }
            let free = free_from.entry((from, to)).or_default();
            for (at, carried) in chunks.iter().enumerate().take_while(|_| !transfers.is_routed()) {
                if *free > u64::from(transfer.step) {
                    record(&mut findings, FlowFault::Collision, place(at), || {
                        format!("chunk {} finds the link {from} -> {to} taken", carried.chunk)
                    });
                }
                *free = transfer.due().max(*free);
            }
        }
    }
    findings
}
