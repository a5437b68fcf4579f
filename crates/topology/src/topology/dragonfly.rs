//! The dragonfly of Kim, Dally, Scott and Abts: groups of switches that are all joined to each other,
//! with one link between any two groups.
//!
//! The switches follow the processors in the addresses, group by group. A switch's ports lead to its
//! p processors, then to the a - 1 other switches of its group, and then to h other groups. The
//! external links of a group go to the other groups in ascending order.

use super::Topology;
use crate::{MAX_TABLE_NODES, Node, Port, TopologyError};

/// A dragonfly of a h + 1 groups, which is the most that its links can join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dragonfly {
    p: u64,
    a: u64,
    h: u64,
}

/// The rank of `other` among all numbers but `own`.
fn rank(other: u64, own: u64) -> u64 {
    other - u64::from(other > own)
}

/// The inverse of [`rank`].
fn with_rank(rank: u64, own: u64) -> u64 {
    rank + u64::from(rank >= own)
}

impl Dragonfly {
    /// A group has `a` switches. Each serves `p` processors, and has `h` external links.
    pub fn new(p: u32, a: u32, h: u32) -> Result<Self, TopologyError> {
        for (parameter, value) in [("p", p), ("a", a), ("h", h)] {
            TopologyError::check_parameter("dragonfly", parameter, value, (1, 1024))?;
        }
        let dragonfly = Self { p: p.into(), a: a.into(), h: h.into() };
        TopologyError::check_nodes("dragonfly", dragonfly.nodes(), MAX_TABLE_NODES)?;
        Ok(dragonfly)
    }

    fn switches(self) -> u64 {
        self.a * (self.a * self.h + 1)
    }

    /// The switch of a group that has the link to another, and which of its external links that is.
    fn gateway(self, group: u64, other: u64) -> (u64, u64) {
        let link = rank(other, group);
        (group * self.a + link / self.h, link % self.h)
    }

    /// Its parameter a.
    pub fn switches_of_group(self) -> u64 {
        self.a
    }

    /// The ports between two different processors: to the switch with the link to the destination's
    /// group, over that link, and on to the destination's switch.
    pub fn minimal_word(self, source: Node, destination: Node) -> impl Iterator<Item = Port> {
        let Self { p, a, .. } = self;
        let (from, to) = (source.0 / p, destination.0 / p);
        let local = |from: u64, to: u64| (from != to).then(|| p + rank(to % a, from % a));
        let between = match from / a == to / a {
            true => [local(from, to), None, None],
            false => {
                let ((exit, link), (entry, _)) =
                    (self.gateway(from / a, to / a), self.gateway(to / a, from / a));
                [local(from, exit), Some(p + a - 1 + link), local(entry, to)]
            }
        };
        let ports = [0].into_iter().chain(between.into_iter().flatten()).chain([destination.0 % p]);
        ports.map(|port| Port(port as u16))
    }
}

impl Topology for Dragonfly {
    fn nodes(&self) -> u64 {
        self.switches() * (self.p + 1)
    }

    fn ports(&self) -> u16 {
        (self.p + self.a - 1 + self.h) as u16
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let (Self { p, a, h }, first, port) = (*self, self.processors(), u64::from(port.0));
        let Some(switch) = node.0.checked_sub(first) else {
            return (port == 0).then_some(Node(first + node.0 / p));
        };
        let (group, place) = (switch / a, switch % a);
        if switch >= self.switches() || port >= self.ports().into() {
            None
        } else if port < p {
            Some(Node(switch * p + port))
        } else if port < p + a - 1 {
            Some(Node(first + group * a + with_rank(port - p, place)))
        } else {
            let other = with_rank(place * h + port - (p + a - 1), group);
            Some(Node(first + self.gateway(other, group).0))
        }
    }

    fn processors(&self) -> u64 {
        self.switches() * self.p
    }

    fn is_terminal(&self, node: Node) -> bool {
        node.0 < self.processors()
    }

    fn cluster(&self, node: Node) -> Option<Node> {
        let switch = node.0.checked_sub(self.processors()).unwrap_or(node.0 / self.p);
        Some(Node(switch / self.a * self.a * self.p))
    }

    fn usual_router(&self) -> &'static str {
        "minimal"
    }

    fn links(&self) -> u64 {
        self.processors() + self.switches() * (self.a - 1 + self.h) / 2
    }
}
