//! The records of the tuned engine. `vc` is short for virtual channel.
//!
//! A *link* record has the state of one output port together with that of the input at its far end, so
//! a hop touches two records and no more. With 4 channels a record is one cache line. The record of a
//! link to another region holds the input of its own port instead. A processor's link into its router
//! has a record of its own, after those of the routers.

use super::super::routing::{Aim, Hop};
use super::super::source::Source;

/// No flit, and no request. Slot 0 of the flits is written to, but never read.
pub(super) const NONE: u32 = 0;

/// The head of a packet in one buffer.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Flit {
    /// A head's hops from this router on, lowest bits first, under a leading 1. It is 1 or 0 once it has run out.
    pub(super) route: u64,
    /// The next head of its buffer.
    pub(super) next: u32,
    /// The buffer that it is in, and when it gets there.
    pub(super) link: u32,
    pub(super) vc: u8,
    pub(super) arrival: u32,
    pub(super) created: u32,
    pub(super) hops: u16,
    pub(super) flags: u8,
}

/// The flits of one buffer that are no heads.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub(super) arrived: u16,
    /// The flits that the front packet has yet to pass on, or 0 while its head is still there.
    pub(super) left: u16,
}

impl Body {
    /// Whether the next flit of a packet that holds a channel has arrived.
    #[inline(always)]
    pub(super) fn has_flit(self) -> bool {
        (self.left == 0) | (self.arrived > 0)
    }
}

/// What does not fit in the record of a head. Most runs need none.
#[derive(Clone, Default)]
pub(super) struct Trip {
    /// The hops after those of [`Flit::route`], the last first.
    pub(super) rest: Vec<Hop>,
    pub(super) aim: Aim,
}

/// Where a link ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// At a router of this region.
    Inside,
    /// At a processor, or nowhere.
    Processor,
    /// At a router of another region.
    Outside,
}

/// `V` is a power of two, and at least the number of channels.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Link<const V: usize> {
    // As an output.
    pub(super) end: End,
    /// The channels that a packet holds.
    pub(super) held: u64,
    /// During channel allocation, the last request for it, counted from 1.
    pub(super) last_request: u32,
    /// During switch allocation, how many flits want it.
    pub(super) output_wanted: u8,
    /// Its pointers in switch allocation, and for each channel in channel allocation.
    pub(super) grant: u8,
    pub(super) vc_grant: [u16; V],
    /// The flits that it has carried, modulo 256. The region has the rest, which is seldom touched.
    pub(super) carried: u8,
    /// The credits spent on each channel.
    pub(super) spent: [u16; V],

    // As an input.
    /// The first link of the router that it feeds, and its port there.
    pub(super) base: u32,
    pub(super) port: u8,
    pub(super) input_wanted: u8,
    /// Its pointers in switch allocation.
    pub(super) accept: u8,
    pub(super) next_vc: u8,
    /// The [`position`] that the front packet of each channel has won. It is also that channel's pointer.
    pub(super) won: [u16; V],
    /// The last head of each buffer.
    pub(super) back: [u32; V],
}

const _: () = assert!(size_of::<Link<4>>() == 64);

impl<const V: usize> Link<V> {
    pub(super) fn new(end: End, base: u32, port: u8) -> Self {
        Self {
            end,
            held: 0,
            last_request: NONE,
            output_wanted: 0,
            grant: 0,
            carried: 0,
            vc_grant: [0; V],
            spent: [0; V],
            base,
            port,
            input_wanted: 0,
            accept: 0,
            next_vc: 0,
            won: [u16::MAX; V],
            back: [NONE; V],
        }
    }

    /// A credit is the number of a channel among all of the region.
    #[inline(always)]
    pub(super) fn credit(link: u32, vc: u8) -> u32 {
        link * V as u32 + u32::from(vc)
    }

    /// The index of a channel, in a form that needs no check of its bounds.
    #[inline(always)]
    pub(super) fn at(vc: u8) -> usize {
        usize::from(vc) % V
    }

    /// The flits that wait beyond it.
    pub(super) fn beyond(&self) -> u32 {
        self.spent.iter().map(|&spent| u32::from(spent)).sum()
    }
}

/// The place of a channel in a round robin over all channels of a router.
#[inline(always)]
pub(super) fn position(port: u8, vc: u8) -> u16 {
    u16::from_le_bytes([vc, port])
}

/// A flit at the front of its buffer, with all that the allocators need to know of it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(super) struct Front {
    pub(super) flit: u32,
    pub(super) input: u32,
    pub(super) output: u32,
    pub(super) in_vc: u8,
    pub(super) in_port: u8,
    /// Until it has won a channel, this is its class.
    pub(super) out_vc: u8,
    pub(super) out_port: u8,
}

impl Front {
    /// The number of its input channel, which is also that of its credits.
    #[inline(always)]
    pub(super) fn channel<const V: usize>(&self) -> usize {
        Link::<V>::credit(self.input, self.in_vc) as usize
    }

    /// Its place in the round robin of its router's input channels.
    #[inline(always)]
    pub(super) fn position(&self) -> u16 {
        position(self.in_port, self.in_vc)
    }

    #[inline(always)]
    pub(super) fn redirect(&mut self, port: u8) {
        (self.output, self.out_port) =
            (self.output - u32::from(self.out_port) + u32::from(port), port);
    }
}

/// A request that has a flit and a credit.
#[derive(Clone, Copy, Default)]
pub(super) struct Bid {
    /// Its place among the requests.
    pub(super) place: u32,
    pub(super) input: u32,
    pub(super) output: u32,
    /// The nearer it is to each pointer, the higher. The bid for the input falls to 0 if the output is lost.
    pub(super) for_output: u16,
    pub(super) for_input: u16,
}

/// What becomes due in one cycle.
#[derive(Default)]
pub(super) struct Due {
    pub(super) credits: Vec<u32>,
    /// The channels at which a flit of a [`Body`] arrives.
    pub(super) bodies: Vec<u32>,
    /// Those that ask for a channel, that ask for the switch, and that have won it earlier.
    pub(super) heads: Vec<Front>,
    pub(super) active: Vec<Front>,
    pub(super) winners: Vec<Front>,
}

/// What crosses into another region in one cycle. Links and credits are counted over the whole network.
#[derive(Default)]
pub(super) struct Mail {
    pub(super) flits: Vec<Flit>,
    /// One for each flit, if the run has trips.
    pub(super) trips: Vec<Trip>,
    /// Each with the cycle from which it can be used.
    pub(super) credits: Vec<(u32, u32)>,
    pub(super) bodies: Vec<(u32, u32)>,
}

pub(super) struct Processor {
    pub(super) source: Source,
    /// The record of its link into its router, and the channel that its packet takes.
    pub(super) link: u32,
    pub(super) vc: u8,
}

/// The first `length` entries of a list that only ever grows, so that it is filled once.
#[inline(always)]
pub(super) fn scratch<T: Copy + Default>(list: &mut Vec<T>, length: usize) -> &mut [T] {
    if list.len() < length {
        list.resize(length, T::default());
    }
    &mut list[..length]
}
