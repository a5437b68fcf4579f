//! The trait for routing one hop at a time, as a buffered network does.

use cubenet_topology::{Node, Port};

use crate::{Pair, RouteError, Router};

/// A set of virtual channels. Deadlock is avoided by the order in which a packet uses the classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChannelClass(pub u16);

/// An output that a packet may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    /// The link.
    pub port: Port,
    /// The channels of that link that the packet may use.
    pub class: ChannelClass,
}

/// What a router knows of a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Head {
    /// Its two ends.
    pub pair: Pair,
    /// Where it is.
    pub at: Node,
    /// The links that it has crossed.
    pub hops: u32,
    /// The output that it took last.
    pub last: Option<Candidate>,
}

impl Head {
    /// A packet at its source.
    pub fn new(pair: Pair) -> Self {
        Self { pair, at: pair.source, hops: 0, last: None }
    }

    /// The packet after it took `output` and reached `next`.
    pub fn advance(self, output: Candidate, next: Node) -> Self {
        Self { at: next, hops: self.hops.saturating_add(1), last: Some(output), ..self }
    }
}

/// Chooses the outputs that a packet may take next.
pub trait HopRouter: Send + Sync {
    /// Appends the candidates. None means that the packet has arrived.
    fn candidates(&self, head: &Head, outputs: &mut Vec<Candidate>) -> Result<(), RouteError>;
}

/// Follows the words of any [`Router`], in the next channel class whenever the port does not rise.
///
/// Then (class, port) rises strictly along every path, so no cycle of packets can wait on itself.
pub struct FollowWord<'a>(pub &'a dyn Router);

impl HopRouter for FollowWord<'_> {
    fn candidates(&self, head: &Head, outputs: &mut Vec<Candidate>) -> Result<(), RouteError> {
        let mut word = Vec::new();
        self.0.route(head.pair.source, head.pair.destination, &mut word)?;
        if let Some(&port) = word.get(head.hops as usize) {
            let class = head
                .last
                .map_or(0, |last| last.class.0.saturating_add(u16::from(port <= last.port)));
            outputs.push(Candidate { port, class: ChannelClass(class) });
        }
        Ok(())
    }
}
