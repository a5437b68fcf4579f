//! Channel allocation. One pass chains the requests for each output. The next settles each chain when it
//! reaches its last request, and most chains have only that one.

use cubenet_topology::Port;
use cubenet_topology::bits::low;

use super::super::PacketsError;
use super::region::Region;
use super::state::{Front, Link, NONE, position, scratch};

impl<const V: usize> Region<'_, V> {
    pub(super) fn allocate_channels<const BASIC: bool>(&mut self) -> Result<(), PacketsError> {
        let (shared, now) = (self.shared, self.now);
        let done = now + shared.config.delays.channel;
        let mut heads = std::mem::take(&mut self.at(now).heads);
        let mut losers = std::mem::take(&mut self.at(now + 1).heads);
        if !BASIC {
            losers.extend(self.take_stalled(&mut heads, 1));
            self.wanted.clear();
            for head in &mut heads {
                let wanted = if shared.routing.has_escape() {
                    self.choose(head)?
                } else {
                    shared.channels(self.first_link + head.output, head.out_vc)
                };
                self.wanted.push(wanted);
            }
        }
        let (links, earlier, lost) =
            (&mut self.links[..], scratch(&mut self.earlier, heads.len()), &mut self.lost);
        if !BASIC {
            allocate(links, &mut heads, earlier, |index, _| self.wanted[index], lost);
        } else if !shared.link_vcs.is_empty() {
            let first = self.first_link;
            let wanted = |_, head: &Front| shared.channels(first + head.output, head.out_vc);
            allocate(links, &mut heads, earlier, wanted, lost);
        } else if shared.class_vcs[0] == low(V as u32) {
            allocate(links, &mut heads, earlier, |_, _| low(V as u32), lost);
        } else {
            allocate(
                links,
                &mut heads,
                earlier,
                |_, head| shared.class_vcs[usize::from(head.out_vc)],
                lost,
            );
        }
        // The winners stay where they are, and their list goes on to the next stage.
        lost.sort_unstable();
        losers.extend(lost.drain(..).rev().map(|index| heads.swap_remove(index as usize)));
        if !BASIC {
            self.watch(&heads, "won a channel");
        }
        heads.append(&mut self.at(done).active);
        std::mem::swap(&mut heads, &mut self.at(done).active);
        (self.at(now).heads, self.at(now + 1).heads) = (heads, losers);
        Ok(())
    }

    /// With an escape channel, points a head at its output for this cycle, and gives the channels that it asks for.
    fn choose(&self, head: &mut Front) -> Result<u64, PacketsError> {
        let (shared, base) = (self.shared, head.output - u32::from(head.out_port));
        let has_escaped = head.in_vc == 0 && (head.input as usize) < self.carried.len();
        let room = |port: Port| {
            let link = &self.links[base as usize + port.index()];
            let has_room = |spent: &u16| shared.config.buffer_flits - spent >= shared.packet_room();
            let roomy = link
                .spent
                .iter()
                .rev()
                .fold(0, |bits, spent| bits << 1 | u64::from(has_room(spent)));
            (roomy & !link.held & low(shared.vcs), link.beyond())
        };
        let (escaped_by, aim) =
            (has_escaped.then_some(Port(head.in_port.into())), &self.trips[head.flit as usize].aim);
        let (port, wanted) = shared.routing.choose(self.router(base), escaped_by, aim, room)?;
        head.redirect(port.0 as u8);
        Ok(wanted & low(shared.vcs))
    }
}

// The hot loops take their tables as separate slices, so that the compiler can keep them in registers.
#[inline(never)]
fn allocate<const V: usize>(
    links: &mut [Link<V>],
    heads: &mut [Front],
    earlier: &mut [u32],
    wanted: impl Fn(usize, &Front) -> u64 + Copy,
    lost: &mut Vec<u32>,
) {
    // This pass also reads the inputs, since here no branch waits for memory.
    let mut read = 0;
    for (number, (head, earlier)) in (1..).zip(heads.iter().zip(earlier.iter_mut())) {
        read |= links[head.input as usize].port;
        *earlier = std::mem::replace(&mut links[head.output as usize].last_request, number);
    }
    std::hint::black_box(read);
    for index in (0..heads.len().min(earlier.len())).rev() {
        let link = &mut links[heads[index].output as usize];
        let (is_last, granted) =
            (link.last_request == index as u32 + 1, wanted(index, &heads[index]) & !link.held);
        if is_last & (earlier[index] == NONE) & (granted != 0) {
            link.last_request = NONE;
            accept(links, &mut heads[index], granted);
        } else if is_last {
            link.last_request = NONE;
            contest(links, heads, earlier, index, wanted, lost);
        }
    }
}

/// Settles the chain of requests that ends at `last`. All channels of the output decide side by side.
#[inline(never)]
fn contest<const V: usize>(
    links: &mut [Link<V>],
    heads: &mut [Front],
    earlier: &[u32],
    last: usize,
    wanted: impl Fn(usize, &Front) -> u64,
    lost: &mut Vec<u32>,
) {
    let link = &links[heads[last].output as usize];
    let (pointers, free) = (link.vc_grant, !link.held);
    let turns = |index: usize| -> [u16; V] {
        let (position, wanted) = (heads[index].position(), wanted(index, &heads[index]));
        std::array::from_fn(|vc| {
            position.wrapping_sub(pointers[vc]) | u16::from(wanted >> vc & 1 == 0).wrapping_neg()
        })
    };
    let (mut first, mut next) = (turns(last), earlier[last]);
    while let Some(index) = (next as usize).checked_sub(1) {
        let own = turns(index);
        (first, next) = (std::array::from_fn(|vc| first[vc].min(own[vc])), earlier[index]);
    }
    let grantees: [u16; V] = std::array::from_fn(|vc| first[vc].wrapping_add(pointers[vc]));
    let mut next = last + 1;
    while let Some(index) = next.checked_sub(1) {
        let head = &mut heads[index];
        let grants = grantees
            .iter()
            .rev()
            .fold(0, |bits, &grantee| bits << 1 | u64::from(grantee == head.position()));
        match grants & free & wanted(index, head) {
            0 => lost.push(index as u32),
            granted => accept(links, head, granted),
        }
        next = earlier[index] as usize;
    }
}

/// Takes the first of the granted channels from the input's pointer on.
#[inline(always)]
fn accept<const V: usize>(links: &mut [Link<V>], head: &mut Front, granted: u64) {
    let pointer = &mut links[head.input as usize].won[Link::<V>::at(head.in_vc)];
    let [last_vc, last_port] = pointer.to_le_bytes();
    let later =
        granted & !1 << (last_vc % 64) & u64::from(last_port == head.out_port).wrapping_neg();
    let vc = Link::<V>::at(
        std::hint::select_unpredictable(later != 0, later, granted).trailing_zeros() as u8,
    );
    *pointer = position(head.out_port, vc as u8);
    let output = &mut links[head.output as usize];
    output.held |= 1 << vc;
    output.vc_grant[vc] = head.position() + 1;
    head.out_vc = vc as u8;
}
