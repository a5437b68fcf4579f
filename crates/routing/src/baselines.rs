//! The usual routers of the mesh, the torus, the fat tree and the dragonfly. None goes round
//! faults by itself.
//!
//! All are textbook methods, and a route costs O(hops), plus O(sides) on a grid.
//!
//! - [`DimensionOrder`], or XY routing: on a mesh, (0, 0) reaches (2, 1) by way of (1, 0) and (2, 0).
//! - [`Nca`], nearest common ancestor routing: at k = 2, processors 0 and 1 share a switch and are 2 hops
//!   apart, while a message from 0 to 2 climbs one more level and takes 4.
//! - [`Minimal`], after Kim, Dally, Scott and Abts (2008): at most a local, an external and a local hop
//!   between the two switches.

use cubenet_topology::{Dragonfly, FatTree, Grid, Network, Node, Port, Topology};

use crate::{ChannelRule, Classes, Pair, RouteError, Router};

fn own<'a, T: Topology>(
    network: &'a Network,
    router: &'static str,
    needs: &'static str,
) -> Result<&'a T, RouteError> {
    network.downcast().ok_or(RouteError::WrongNetwork { router, needs })
}

/// On a mesh or a torus: the shortest way along the first side, then along the second, and so on.
#[derive(Clone, Debug)]
pub struct DimensionOrder(Grid);

impl DimensionOrder {
    /// Fails on any other network.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        own(network, "dimension-order", "a mesh or a torus").cloned().map(Self)
    }
}

impl Router for DimensionOrder {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        for (port, steps) in self.0.steps(source, destination) {
            if steps > cubenet_topology::MAX_TABLE_NODES {
                return Err(RouteError::Other(format!(
                    "a path of {steps} hops is too long to list"
                )));
            }
            word.extend(std::iter::repeat_n(port, steps as usize));
        }
        Ok(())
    }

    /// In each direction round a ring, one class has the messages that cross the *dateline* between the
    /// last node and the first, and the other has the rest. Neither covers the whole ring.
    fn takes_upper_class(&self, pair: Pair, port: Port) -> Option<bool> {
        Some(self.0.coordinate(pair.source, port) > self.0.coordinate(pair.destination, port))
    }

    /// Paths can follow each other all the way round a ring only if it has five nodes or more.
    fn channel_rule(&self) -> Option<ChannelRule> {
        let (sides, wraps) = (self.0.sides(), self.0.cayley().is_some());
        let longest: u64 = sides.iter().map(|side| if wraps { side / 2 } else { side - 1 }).sum();
        let has_cycles = wraps && sides.iter().any(|&side| side > 4);
        let classes = if has_cycles { Classes::Own } else { Classes::One };
        Some(ChannelRule { classes, longest: longest.try_into().ok()? })
    }
}

/// How a message chooses among the links that lead up a fat tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ascent {
    /// At random for each packet. Where a pair needs one path, by a hash of the pair.
    Hashed,
    /// By the digits of its destination, so that a link down serves one destination ("d-mod-k").
    ByDestination,
}

/// On a fat tree: up to a nearest common ancestor of the two processors, and down again.
#[derive(Clone, Debug)]
pub struct Nca {
    network: Network,
    k: u64,
    ascent: Ascent,
}

impl Nca {
    /// Fails on any other network.
    pub fn new(network: &Network, ascent: Ascent) -> Result<Self, RouteError> {
        let k = own::<FatTree>(network, "nca or d-mod-k", "a fat tree")?.k();
        Ok(Self { network: network.clone(), k, ascent })
    }

    /// The digits of `choices` in base k say which link leads up from each level.
    fn word(&self, pair: Pair, mut choices: u64, word: &mut Vec<Port>) -> Result<(), RouteError> {
        self.network.processor(pair.source.max(pair.destination).0)?;
        let (k, Node(from), Node(to)) = (self.k, pair.source, pair.destination);
        if from == to {
            return Ok(());
        }
        word.push(Port(0));
        // The number of processors under the switch that the message has reached.
        let mut span = k;
        while from / span != to / span {
            word.push(Port((k + choices % k) as u16));
            (choices, span) = (choices / k, span * k);
        }
        while span > 1 {
            span /= k;
            word.push(Port((to / span % k) as u16));
        }
        Ok(())
    }
}

impl Router for Nca {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let choices = match self.ascent {
            Ascent::Hashed => cubenet_topology::bits::mix(source.0 << 32 | destination.0),
            Ascent::ByDestination => destination.0,
        };
        self.word(Pair { source, destination }, choices, word)
    }

    /// No path leads up again once it has led down.
    fn channel_rule(&self) -> Option<ChannelRule> {
        let longest = 2 * (self.network.processors().checked_ilog(self.k)? - 1);
        Some(ChannelRule { classes: Classes::One, longest })
    }

    fn draws(&self) -> bool {
        self.ascent == Ascent::Hashed
    }

    fn route_drawn(&self, pair: Pair, draw: u64, word: &mut Vec<Port>) -> Result<(), RouteError> {
        match self.ascent {
            Ascent::Hashed => self.word(pair, draw, word),
            Ascent::ByDestination => self.route(pair.source, pair.destination, word),
        }
    }
}

/// On a dragonfly: over the one link between the two groups, with at most one hop inside each.
#[derive(Clone, Debug)]
pub struct Minimal {
    network: Network,
    dragonfly: Dragonfly,
}

impl Minimal {
    /// Fails on any other network.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        Ok(Self { dragonfly: *own(network, "minimal", "a dragonfly")?, network: network.clone() })
    }
}

impl Router for Minimal {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        self.network.processor(source.max(destination).0)?;
        if source != destination {
            word.extend(self.dragonfly.minimal_word(source, destination));
        }
        Ok(())
    }

    /// External ports are the highest, so the class rises only for the hop within the last group.
    fn channel_rule(&self) -> Option<ChannelRule> {
        let has_local_links = self.dragonfly.switches_of_group() > 1;
        has_local_links.then_some(ChannelRule { classes: Classes::ByPorts(2), longest: 3 })
    }
}
