//! The hosts of a replay, and the route between two of them.
//!
//! SimGrid has one route for a pair of hosts. A transfer that takes another path goes to a *stand-in* for its
//! receiver. The receiver tells it when it is ready and hears when the data is there, over a link without delay.

use std::collections::BTreeMap;

use cubenet_simulation::collective::Transfers;
use cubenet_simulation::timing::Agenda;
use cubenet_topology::Node;

pub(super) type Path = Vec<(Node, Node)>;

/// A host that receives some transfers of one path, one after another.
pub(super) struct StandIn {
    pub(super) receiver: usize,
    pub(super) transfers: Vec<u32>,
}

/// Hosts are numbered as MPI's ranks: first the nodes that send or receive, and then the stand-ins.
pub(super) struct Hosts {
    pub(super) nodes: Vec<Node>,
    pub(super) stand_ins: Vec<StandIn>,
    /// By transfer, the host that its data flows to.
    pub(super) targets: Vec<usize>,
    pub(super) routes: BTreeMap<(usize, usize), Path>,
}

impl Hosts {
    pub(super) fn new(transfers: &Transfers, agendas: &[Agenda]) -> Self {
        let nodes = agendas.iter().map(|agenda| agenda.node).collect();
        let mut hosts =
            Self { nodes, stand_ins: Vec::new(), targets: Vec::new(), routes: BTreeMap::new() };
        let mut by_path: BTreeMap<Path, Vec<usize>> = BTreeMap::new();
        for (index, transfer) in transfers.iter().enumerate() {
            let (from, to) = (hosts.rank(transfer.from), hosts.rank(transfer.to));
            let path: Path = transfers.links(index).collect();
            if *hosts.routes.entry((from, to)).or_insert_with(|| path.clone()) == path {
                hosts.targets.push(to);
                continue;
            }
            let known = by_path.entry(path.clone()).or_default();
            let is_free = |&at: &usize| {
                let last = hosts.stand_ins[at].transfers.last();
                last.is_none_or(|&last| transfers.get(last as usize).due() <= transfer.step.into())
            };
            let at = known.iter().copied().find(is_free).unwrap_or(hosts.stand_ins.len());
            if at == hosts.stand_ins.len() {
                known.push(at);
                hosts.stand_ins.push(StandIn { receiver: to, transfers: Vec::new() });
                hosts.routes.insert((from, hosts.nodes.len() + at), path);
            }
            hosts.stand_ins[at].transfers.push(index as u32);
            hosts.targets.push(hosts.nodes.len() + at);
        }
        hosts
    }

    pub(super) fn count(&self) -> usize {
        self.nodes.len() + self.stand_ins.len()
    }

    pub(super) fn rank(&self, node: Node) -> usize {
        self.nodes.partition_point(|&host| host < node)
    }

    pub(super) fn name(&self, rank: usize) -> String {
        self.nodes
            .get(rank)
            .map_or_else(|| format!("stand-in-{rank}"), |node| format!("node-{node}"))
    }
}
