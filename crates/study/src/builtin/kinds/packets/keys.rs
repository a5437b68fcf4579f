//! The keys of a packet experiment: the routing, what is sent, the routers' hardware and the run's length.

use cubenet_config::{Role, Type, keys};
use cubenet_packets::{Guard, Mode};
use serde::Deserialize;

const DELAY: Type = Type::Integer(1, 100);

keys! {
    pub(super) struct RoutingKeys {
        /// the router's paths, any shortest path, or the router's through a random node
        routing: Mode = "oblivious" => Type::choice::<Mode>();
        /// classes of channels that prevent deadlock, an escape channel for adaptive routing, or none
        discipline: Guard = "ordered" => Type::choice::<Guard>();
        /// look for a cycle of channels first, on up to 512 nodes
        analysis: bool = "true" => Type::Bool;
    }

    pub(super) struct LoadKeys {
        /// where packets go; by default uniform
        traffic: Option<String> => Type::Plugin(Role::Traffic);
        /// flits created by each node in each cycle
        load: Option<f64> => Type::Real(0.0, 1.0);
        /// in place of load: search for the highest stable one, and run at it
        find_saturation: bool = "false" => Type::Bool;
        /// in place of load and traffic: send an ATAPE as one batch, in this order
        schedule: Option<String> => Type::Plugin(Role::Schedule);
    }

    pub(super) struct EngineKeys {
        /// the length of a packet
        packet_flits: u16 = "1" => Type::Integer(1, 4096);
        /// for each link; by default 4, or as many as any point of the experiment needs
        virtual_channels: Option<u16> => Type::Integer(1, 64);
        /// the flits that a virtual channel holds
        buffer_flits: u16 = "8" => Type::Integer(1, 4096);
        /// cycles to choose an output
        routing_delay: u32 = "1" => DELAY;
        /// cycles of channel allocation
        channel_delay: u32 = "1" => DELAY;
        /// cycles of switch allocation
        switch_delay: u32 = "1" => DELAY;
        /// cycles to cross the switch
        crossbar_delay: u32 = "1" => DELAY;
        /// cycles to cross a link
        link_delay: u32 = "1" => DELAY;
        /// cycles to cross a link between clusters or groups; by default link_delay
        external_link_delay: Option<u32> => Type::Integer(1, 1000);
        /// whether long stages are pipelined, or stages, sinks and processors' links behave as in BookSim 2
        timing: Timing = "pipelined" => Type::choice::<Timing>();
        /// cycles before measuring
        warmup_cycles: u32 = "1000" => Type::Integer(0, 1 << 30);
        /// cycles whose new packets are measured
        measure_cycles: u32 = "2000" => Type::Integer(1, 1 << 30);
        /// the most cycles after that, for them to arrive
        drain_cycles: u32 = "5000" => Type::Integer(0, 1 << 30);
        /// a node whose first measured packet leaves a trail
        watch: Option<String> => Type::Nodes;
        /// write the first replication's link loads, for up to 262,144 links
        details: bool = "true" => Type::Bool;
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Timing {
    Pipelined,
    Booksim,
}
