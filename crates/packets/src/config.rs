//! The routers' settings, and what the sources send.

use cubenet_routing::Pair;
use cubenet_topology::Node;

use crate::traffic::Traffic;

/// The cycles of each stage of a hop, from 1 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delays {
    /// Choosing the output.
    pub routing: u32,
    /// Channel allocation.
    pub channel: u32,
    /// Switch allocation.
    pub switch: u32,
    /// Crossing the switch.
    pub crossbar: u32,
    /// Crossing a link, for flits and for credits.
    pub link: u32,
}

impl Delays {
    pub(super) fn all(self) -> [u32; 5] {
        [self.routing, self.channel, self.switch, self.crossbar, self.link]
    }
}

/// How stages that take several cycles, and the links of processors, behave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// A stage takes new work in every cycle. A processor's link is like any other, and its sink takes
    /// every flit at once.
    #[default]
    Pipelined,
    /// As in BookSim 2. A stage of a router finishes its work before it takes more. A processor's link
    /// takes one cycle, and its sink returns credits as a buffer does.
    BookSim,
}

/// The default is BookSim 2's input-queued router with one cycle for each stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// For each link, up to 64. `None` is 4, or as many as the routing needs.
    pub virtual_channels: Option<u16>,
    /// The flits that one virtual channel holds.
    pub buffer_flits: u16,
    /// The length of every packet.
    pub packet_flits: u16,
    /// The pipeline.
    pub delays: Delays,
    /// The cycles of a link between clusters or groups, if they differ from those of other links.
    pub external_link_delay: Option<u32>,
    /// How the delays apply.
    pub timing: Timing,
    /// Cycles before measuring.
    pub warmup_cycles: u32,
    /// Cycles in which the packets that are created are measured.
    pub measure_cycles: u32,
    /// The most cycles after that, for the measured packets to arrive.
    pub drain_cycles: u32,
    /// Keys every draw.
    pub seed: u64,
    /// The node whose first measured packet leaves a trail.
    pub watch: Option<Node>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            virtual_channels: None,
            buffer_flits: 8,
            packet_flits: 1,
            delays: Delays { routing: 1, channel: 1, switch: 1, crossbar: 1, link: 1 },
            external_link_delay: None,
            timing: Timing::default(),
            warmup_cycles: 1000,
            measure_cycles: 2000,
            drain_cycles: 5000,
            seed: 1,
            watch: None,
        }
    }
}

/// What the sources send.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Load<'a> {
    /// Every processor creates packets as a Bernoulli process, of `load` flits a cycle.
    Steady {
        /// Where they go.
        traffic: &'a dyn Traffic,
        /// From 0 to 1.
        load: f64,
    },
    /// These packets all exist at cycle 0, and each source sends its own in order. All are measured.
    Batch(&'a [Pair]),
}
