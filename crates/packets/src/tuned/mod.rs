//! The packet engine that runs. It gives exactly the report of the plain one, whose rules it follows.
//!
//! Only the flit at the front of a buffer is ever looked at. It stands in a list of the cycle in which
//! its next stage is due, so idle routers cost nothing, and a stage that decides nothing costs nothing:
//! a flit is put into the next buffer as soon as it crosses the switch, and a planned hop needs no
//! routing stage. Each allocator is a few passes over one list for the whole network, with few branches.
//!
//! A run is *basic* if it has no packets of several flits, BookSim's timing, unequal links, escape channels or
//! watched packet. The constant `BASIC` lets the compiler leave those out, and the flits then take the shorter way of
//! [`switch`] in place of [`streams`]. The constant `V` is the room for channels in the record of a link.
//!
//! Threads take *regions* of the routers. Every contest is decided by a pointer and never by a place in
//! a list, so the division changes no result.

mod channels;
mod crossing;
mod forward;
mod heads;
mod inject;
mod region;
mod routes;
mod state;
mod streams;
mod switch;

use cubenet_topology::Node;
use rayon::prelude::*;

use self::region::{Division, Region};
use super::PacketsError;
use super::engine::{Engine, Tally};
use super::shared::Shared;
use super::source::Source;

pub(super) struct Tuned<'a, const V: usize> {
    regions: Vec<Region<'a, V>>,
    is_basic: bool,
}

impl<'a, const V: usize> Tuned<'a, V> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        let (division, config) = (Division::new(shared), shared.config);
        let is_basic = V <= 16
            && config.packet_flits == 1
            && shared.has_usual_links()
            && !shared.routing.has_escape()
            && config.watch.is_none();
        let region = |index| Region::new(shared, division, index, is_basic);
        Self { regions: (0..division.regions).into_par_iter().map(region).collect(), is_basic }
    }
}

fn step<const V: usize, const BASIC: bool>(
    region: &mut Region<V>,
    now: u32,
    injecting: bool,
) -> Result<(), PacketsError> {
    region.now = now;
    region.read_mail();
    region.receive();
    region.route::<BASIC>()?;
    region.allocate_channels::<BASIC>()?;
    if BASIC {
        region.allocate_switch();
    } else {
        region.stream();
    }
    region.inject::<BASIC>(injecting)?;
    region.schedule_fronts();
    Ok(())
}

impl<const V: usize> Engine for Tuned<'_, V> {
    fn step(&mut self, now: u32, injecting: bool) -> Result<(), PacketsError> {
        let (step, regions) = (
            if V <= 16 && self.is_basic { step::<V, true> } else { step::<V, false> },
            &mut self.regions[..],
        );
        if let [only] = regions {
            return step(only, now, injecting);
        }
        regions
            .par_iter_mut()
            .find_map_first(|region| step(region, now, injecting).err())
            .map_or(Ok(()), Err)?;
        for from in 0..regions.len() {
            for to in 0..regions.len() {
                if let Ok([sender, receiver]) = regions.get_disjoint_mut([from, to]) {
                    std::mem::swap(&mut sender.outbox[to], &mut receiver.inbox[from]);
                }
            }
        }
        Ok(())
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.regions.iter().flat_map(|region| &region.processors).map(|processor| &processor.source)
    }

    fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.regions.iter().map(|region| &region.tally)
    }

    fn link_flits(&self) -> Vec<(Node, Node, u64)> {
        self.regions.iter().flat_map(Region::link_flits).collect()
    }
}
