//! The speeds that a network gives its own links. They win over those of an experiment.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{MAX_TABLE_PORTS, Network, Node, Port, TopologyError};

/// What a network says of the speed of one link, in each of its directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnSpeed {
    /// Bytes a second, besides those of the `lanes`.
    pub bandwidth: f64,
    /// How many parallel links of the experiment's bandwidth it holds.
    pub lanes: u32,
    /// Seconds, in place of the experiment's.
    pub latency: Option<f64>,
}

impl Default for OwnSpeed {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl OwnSpeed {
    /// The bytes a second of a link for which neither the network nor the experiment gives any.
    pub const USUAL_BANDWIDTH: f64 = 25e9;

    /// A single link. What is not given is left to the experiment.
    pub fn new(bandwidth: Option<f64>, latency: Option<f64>) -> Self {
        Self { bandwidth: bandwidth.unwrap_or(0.0), lanes: bandwidth.is_none().into(), latency }
    }

    /// Its bandwidth where a lane has `usual`.
    pub fn bandwidth_or(self, usual: f64) -> f64 {
        self.bandwidth + f64::from(self.lanes) * usual
    }
}

/// All that decides how fast a link is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkKind {
    /// Whether it leaves a cluster.
    pub is_external: bool,
    /// Its own speed.
    pub speed: OwnSpeed,
}

#[derive(Debug)]
pub(super) struct Speeds {
    kinds: Vec<LinkKind>,
    /// The kind at each port of each node. There is one row if all nodes are alike.
    table: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Network {
    /// Gives each link the speed that `of` tells for a node and its port. Both ends must agree.
    pub fn with_speeds(self, of: impl Fn(Node, Port) -> OwnSpeed) -> Result<Self, TopologyError> {
        let (ports, entries) = (usize::from(self.ports()), self.nodes() * u64::from(self.ports()));
        TopologyError::check_size("a speed for each link", entries, MAX_TABLE_PORTS)?;
        let mut speeds = Speeds { kinds: Vec::new(), table: vec![ABSENT; entries as usize] };
        let mut numbers = FxHashMap::default();
        for (from, port, to) in self.links() {
            let (back, speed) = (self.port_to(to, from).unwrap_or(port), of(from, port));
            if speed != of(to, back) {
                return Err(TopologyError::Malformed(format!(
                    "port {port} of node {from} and port {back} of node {to} are one link: give them one speed"
                )));
            }
            let is_external = self.topology.is_external(from, to);
            let latency = speed.latency.map(f64::to_bits);
            let key = (is_external, speed.bandwidth.to_bits(), speed.lanes, latency);
            let kind = *numbers.entry(key).or_insert_with(|| {
                speeds.kinds.push(LinkKind { is_external, speed });
                speeds.kinds.len() as u32 - 1
            });
            speeds.table[from.index() * ports + port.index()] = kind;
            speeds.table[to.index() * ports + back.index()] = kind;
        }
        if speeds.table.chunks(ports).all(|row| *row == speeds.table[..ports]) {
            speeds.table = speeds.table[..ports].to_vec();
        }
        Ok(self.holding(speeds))
    }

    /// Gives a speed for each port, in a network of any size that has no clusters. A link must have the same
    /// speed at both its ports.
    pub fn with_port_speeds(self, by_port: Vec<OwnSpeed>) -> Self {
        let table = (0..by_port.len() as u32).collect();
        let kinds = by_port.into_iter().map(|speed| LinkKind { is_external: false, speed });
        self.holding(Speeds { kinds: kinds.collect(), table })
    }

    fn holding(self, speeds: Speeds) -> Self {
        let says_any = speeds.kinds.iter().any(|kind| kind.speed != OwnSpeed::default());
        Self { speeds: says_any.then(|| Arc::new(speeds)), ..self }
    }

    /// Records why the speeds in a file could not be read. The links still serve whatever counts no seconds.
    pub fn with_unclear_speeds(self, problem: String) -> Self {
        Self { unclear_speeds: Some(problem.into()), ..self }
    }

    /// Fails if the network has speeds that could not be read.
    pub fn check_speeds(&self) -> Result<(), TopologyError> {
        let problem = self.intact().unclear_speeds.as_ref();
        problem.map_or(Ok(()), |problem| Err(TopologyError::Malformed(problem.to_string())))
    }

    /// Whether any link has a speed of its own.
    pub fn has_speeds(&self) -> bool {
        self.intact().speeds.is_some()
    }

    /// Whether the own speeds depend on the port alone, so that every symmetry keeps them.
    pub fn has_symmetric_speeds(&self) -> bool {
        self.intact().speeds.as_ref().is_none_or(|it| it.table.len() == usize::from(self.ports()))
    }

    /// The kind of the link between two neighbours.
    #[inline]
    pub fn link_kind(&self, from: Node, to: Node) -> LinkKind {
        let intact = self.intact();
        let own = intact.speeds.as_deref().and_then(|Speeds { kinds, table }| {
            let entry =
                from.index() * usize::from(self.ports()) + intact.port_to(from, to)?.index();
            kinds.get(table[entry % table.len()] as usize).copied()
        });
        own.unwrap_or_else(|| LinkKind {
            is_external: self.topology.is_external(from, to),
            ..LinkKind::default()
        })
    }

    /// The kinds that the links have, faults aside.
    pub fn link_kinds(&self) -> Vec<LinkKind> {
        match &self.intact().speeds {
            Some(speeds) => speeds.kinds.clone(),
            None => [false, self.has_external_links()]
                .map(|is_external| LinkKind { is_external, ..LinkKind::default() })
                .into(),
        }
    }

    /// Whether the links differ in their own bandwidths.
    pub fn has_unequal_bandwidths(&self) -> bool {
        let own = |kind: &LinkKind| kind.speed.bandwidth_or(OwnSpeed::USUAL_BANDWIDTH);
        let kinds = self.intact().speeds.as_ref().map_or(&[][..], |speeds| &speeds.kinds);
        kinds.iter().any(|kind| own(kind) != own(&kinds[0]))
    }

    /// The name of the router that is used when none is named. Unequal links spoil the evenness of `shortest`.
    pub fn usual_router(&self) -> &'static str {
        match self.topology.usual_router() {
            "shortest" if self.has_unequal_bandwidths() && !self.has_symmetric_speeds() => {
                "balanced"
            }
            usual => usual,
        }
    }
}
