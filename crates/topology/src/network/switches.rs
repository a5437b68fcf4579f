//! Which nodes of a network are processors, and which are switches that only pass messages on.

use std::sync::Arc;

use crate::{Network, Node, Port, Topology, TopologyError};

/// Any graph, with some of its nodes made switches. It claims no symmetry, since that of the graph
/// might take a processor to a switch.
#[derive(Debug)]
struct Switched {
    graph: Arc<dyn Topology>,
    /// For each processor, whether it is a terminal.
    terminals: Vec<bool>,
}

impl Topology for Switched {
    fn nodes(&self) -> u64 {
        self.graph.nodes()
    }

    fn ports(&self) -> u16 {
        self.graph.ports()
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        self.graph.neighbor(node, port)
    }

    fn processors(&self) -> u64 {
        self.terminals.len() as u64
    }

    fn cluster(&self, node: Node) -> Option<Node> {
        self.graph.cluster(node)
    }

    fn is_external(&self, from: Node, to: Node) -> bool {
        self.graph.is_external(from, to)
    }

    fn is_terminal(&self, node: Node) -> bool {
        self.terminals.get(node.index()) == Some(&true)
    }
}

impl Network {
    /// The same links, with only the lowest `processors` addresses as processors. Of those whose only
    /// link is at port 0 and leads to a switch, `is_terminal` tells which have no router of their own.
    pub fn with_switches(
        self,
        processors: u64,
        is_terminal: impl Fn(Node) -> bool,
    ) -> Result<Self, TopologyError> {
        if processors == self.nodes() {
            return Ok(self);
        }
        if !(1..self.nodes()).contains(&processors) {
            let problem =
                format!("there cannot be {processors} processors among {} nodes", self.nodes());
            return Err(TopologyError::Malformed(problem));
        }
        TopologyError::check_size("a list of terminals", processors, crate::MAX_TABLE_NODES)?;
        let hangs = |node| {
            self.neighbors(node)
                .map(|(port, next)| (port, next.0 >= processors))
                .eq([(Port(0), true)])
        };
        let terminals =
            (0..processors).map(Node).map(|node| hangs(node) && is_terminal(node)).collect();
        let topology = Arc::new(Switched { graph: self.topology.clone(), terminals });
        Ok(Self { topology, metric: Arc::default(), ..self })
    }

    /// The number of processors. Their addresses run from 0, and those of any switches follow.
    #[inline]
    pub fn processors(&self) -> u64 {
        self.topology.processors()
    }

    /// Whether some nodes are not processors.
    pub fn has_switches(&self) -> bool {
        self.processors() < self.nodes()
    }

    /// The number of processors that work.
    pub fn living_processors(&self) -> u64 {
        let dead = |faults: &super::Faults| faults.nodes().range(..Node(self.processors())).count();
        self.processors() - self.faults().map_or(0, dead) as u64
    }

    /// The number of bits in the highest address of a processor.
    pub fn processor_bits(&self) -> u32 {
        u64::BITS - self.processors().saturating_sub(1).leading_zeros()
    }

    /// The processor with this address, if there is one.
    pub fn processor(&self, address: u64) -> Result<Node, TopologyError> {
        match (self.node(address)?, self.processors()) {
            (node, processors) if address < processors => Ok(node),
            (node, _) if self.is_renumbered() => {
                Err(TopologyError::Malformed(format!("node {} is a switch", self.number_of(node))))
            }
            (_, processors) => Err(TopologyError::Switch { address, processors }),
        }
    }

    /// The switch that serves a node, faults aside, if that node is a terminal.
    pub fn switch_of(&self, node: Node) -> Option<Node> {
        self.topology.is_terminal(node).then(|| self.intact().neighbor(node, Port(0)))?
    }

    /// The working links between routers, which are all but those of terminals.
    pub fn router_links(&self) -> u64 {
        let processors = (0..if self.has_switches() { self.processors() } else { 0 }).map(Node);
        let linked = |&node: &Node| {
            self.topology.is_terminal(node) && self.neighbor(node, Port(0)).is_some()
        };
        self.topology.links() - processors.filter(linked).count() as u64
    }
}
