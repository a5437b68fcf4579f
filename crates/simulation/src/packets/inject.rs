//! Processors send their packets into their routers, one flit in a cycle.

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::Node;

use super::region::Region;
use super::shared::{NEVER, Purpose};
use super::sources::{Source, WHEEL};
use super::state::{Flit, HEAD, MEASURED, NO_PORT, Place, TAIL, WATCHED};
use super::{Load, PacketsError};

impl Region<'_> {
    pub(super) fn inject(&mut self, injecting: bool) -> Result<(), PacketsError> {
        let (shared, now) = (self.shared, self.now);
        let mut awake = std::mem::take(&mut self.sources.awake);
        awake.append(&mut self.sources.asleep[now as usize % WHEEL]);
        let (mut all, mut kept, mut failure) = (std::mem::take(&mut self.sources.all), 0, None);
        for place in 0..awake.len() {
            let index = awake[place];
            let source = &mut all[index as usize];
            let port = (index + 1) * shared.width - 1;
            if source.left == 0
                && source.created <= now
                && injecting
                && let Err(error) = self.begin(source, port)
            {
                // The lowest node's error, whatever the order of the list.
                failure =
                    failure.into_iter().chain([(index, error)]).min_by_key(|failure| failure.0);
            }
            let place = Place::new(port, shared.width as u8 - 1, source.vc, shared.vcs);
            if source.left > 0 && self.has_credit(place) {
                source.left -= 1;
                let slot = self.store(Flit {
                    flags: source.flit.flags | if source.left == 0 { TAIL } else { 0 },
                    ..source.flit
                });
                source.flit.flags &= !HEAD;
                self.vc(place).spent += 1;
                self.after(shared.config.delays.link + 1).arrivals.push((place, slot));
                self.report.flits_injected += 1;
                self.last_move = now;
            }
            if source.left > 0 || source.created <= now {
                awake[kept] = index;
                kept += 1;
            } else if source.created != NEVER {
                self.sources.asleep[source.created as usize % WHEEL].push(index);
            }
        }
        awake.truncate(kept);
        (self.sources.all, self.sources.awake) = (all, awake);
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// A sink takes every flit at once, so the credits of the processor's port are the source's.
    #[inline]
    fn has_credit(&mut self, place: Place) -> bool {
        self.vc(place).spent < self.shared.config.buffer_flits
    }

    /// Takes the next injection channel that has a credit, and draws the packet.
    #[inline]
    fn begin(&mut self, source: &mut Source, port: u32) -> Result<(), PacketsError> {
        let (shared, vcs) = (self.shared, self.shared.vcs as u8);
        let Some(vc) = (source.vc + 1..vcs)
            .chain(0..=source.vc)
            .find(|&vc| self.has_credit(Place::new(port, 0, vc, shared.vcs)))
        else {
            return Ok(());
        };
        let (routing, Source { node, number, created, .. }) = (shared.routing, *source);
        let (from, measured) = (Node(node.into()), shared.window.contains(&created));
        let to = match shared.load {
            Load::Steady { traffic, .. } => {
                traffic.destination(from, shared.destination_draw(node, number))?
            }
            Load::Batch(_) => shared.batched(node, number).unwrap_or(from),
        };
        if to.0 >= shared.nodes {
            routing.network.node(to.0).map_err(RouteError::from)?;
        }
        source.advance(shared);

        let mut reaches = |source: Node, destination: Node| {
            routing.word(Pair { source, destination }, &mut self.word, shared.faulty)
        };
        let via = routing.valiant.then(|| {
            Node(
                ((u128::from(shared.draw(Purpose::Via, node, number)) * u128::from(shared.nodes))
                    >> 64) as u64,
            )
        });
        // A packet whose random node is out of reach goes directly.
        let target = match via {
            Some(via) if reaches(via, to)? && reaches(from, via)? => via,
            _ if reaches(from, to)? => to,
            _ => {
                self.report.undeliverable += u64::from(measured);
                return Ok(());
            }
        };
        let watched = measured
            && shared.config.watch == Some(from)
            && std::mem::take(&mut self.sources.watching);
        if watched {
            self.watch(created, port, "created");
            self.watch(self.now, port, "injected");
        }
        self.measured_sent += u64::from(measured);
        let flags = HEAD | if measured { MEASURED } else { 0 } | if watched { WATCHED } else { 0 };
        let (route, target, destination) = (shared.pack(&self.word), target.0 as u32, to.0 as u32);
        source.flit = Flit {
            route,
            created,
            from: node,
            target,
            destination,
            flags,
            last_port: NO_PORT,
            ..Flit::default()
        };
        (source.left, source.vc) = (shared.config.packet_flits, vc);
        Ok(())
    }
}
