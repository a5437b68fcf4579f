//! The records of flits, channels and ports, and the entries of the work lists.
//!
//! `vc` is short for virtual channel. A `port` is counted over the whole network, and its `number`
//! within its router.

pub(super) const HEAD: u8 = 1;
pub(super) const TAIL: u8 = 2;
pub(super) const MEASURED: u8 = 4;
pub(super) const WATCHED: u8 = 8;
/// No flit; slot 0 of the pool is never used.
pub(super) const NONE: u32 = 0;
pub(super) const NO_PORT: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Flit {
    /// The next ports, lowest bits first, under a leading 1. It is refilled when it runs out.
    pub(super) route: u64,
    /// The next flit of its buffer unless it is the last, or the next free slot.
    pub(super) next: u32,
    pub(super) created: u32,
    /// The ends of the present leg, and of the packet.
    pub(super) from: u32,
    pub(super) target: u32,
    pub(super) destination: u32,
    pub(super) hops: u16,
    /// The hops that it had made when the leg began.
    pub(super) leg_start: u16,
    pub(super) flags: u8,
    pub(super) class: u8,
    pub(super) last_port: u8,
}

/// One virtual channel of a port: the input buffer, and what is known of the output's far end.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct VirtualChannel {
    pub(super) front: u32,
    pub(super) back: u32,
    /// Where the front packet goes, once it has a channel; also the channel allocator's accept pointer.
    pub(super) out_number: u8,
    pub(super) out_vc: u8,
    /// Credits spent on the output.
    pub(super) spent: u16,
    /// The channel allocator's grant pointer of the output.
    pub(super) grant: u16,
}

/// One port of one router, as an input and as an output. The last port is the processor's.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct PortState {
    /// The output's channels that a packet holds.
    pub(super) held: u64,
    /// The port at the other end, counted over the whole network.
    pub(super) peer: u32,
    pub(super) flits: u32,
    /// Within one allocation, how many want the output and the input, or else their best bids.
    pub(super) output_bid: u16,
    pub(super) input_bid: u8,
    pub(super) peer_number: u8,
    /// The switch allocator's pointers: inputs at the output, outputs and channels at the input.
    pub(super) grant: u8,
    pub(super) accept: u8,
    pub(super) next_vc: u8,
}

/// A virtual channel, with all the indices that would otherwise take a load to work out.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) port: u32,
    /// Among all the virtual channels.
    pub(super) index: u32,
    /// The port's number in its router, and the virtual channel's in its port.
    pub(super) number: u8,
    pub(super) vc: u8,
}

impl Place {
    #[inline(always)]
    pub(super) fn new(port: u32, number: u8, vc: u8, vcs: u32) -> Self {
        Self { port, index: port * vcs + u32::from(vc), number, vc }
    }

    /// Its place in its router's round robin.
    #[inline(always)]
    pub(super) fn position(self) -> u16 {
        u16::from(self.number) << 6 | u16::from(self.vc)
    }
}

/// A routed head that wants one of an output's channels.
#[derive(Clone, Copy, Default)]
pub(super) struct Request {
    pub(super) input: Place,
    pub(super) output: u32,
    pub(super) number: u8,
    pub(super) flags: u8,
    pub(super) vcs: u64,
}

/// An input channel that holds an output channel and has a flit, whose flags these are.
#[derive(Clone, Copy, Default)]
pub(super) struct Active {
    pub(super) input: Place,
    pub(super) output: Place,
    pub(super) flags: u8,
}

/// What becomes due in one cycle.
#[derive(Default)]
pub(super) struct Due {
    pub(super) arrivals: Vec<(Place, u32)>,
    pub(super) credits: Vec<u32>,
    pub(super) heads: Vec<(Place, u32)>,
    pub(super) requests: Vec<Request>,
    pub(super) active: Vec<Active>,
}

/// What crosses into another region in one cycle. Ports and virtual channels are counted over the whole network.
#[derive(Default)]
pub(super) struct Mail {
    pub(super) flits: Vec<(Place, Flit)>,
    pub(super) credits: Vec<u32>,
}

/// Makes room for more entries, so that a loop can write them without touching the list's length.
#[inline(always)]
pub(super) fn grow<T: Copy + Default>(list: &mut Vec<T>, more: usize) -> &mut [T] {
    let first = list.len();
    list.resize(first + more, T::default());
    &mut list[first..]
}

/// Moves the entries that pass a test to the end of `out`, in any order. The tests of 64 entries are
/// made before any moves, so that their loads overlap and no branch waits for them.
#[inline(always)]
pub(super) fn move_if<T: Copy, U>(
    list: &mut Vec<T>,
    out: &mut Vec<U>,
    test: impl Fn(&T) -> bool,
    wrap: impl Fn(T) -> U,
) {
    for first in (0..list.len()).step_by(64).rev() {
        let block = &list[first..list.len().min(first + 64)];
        let mut passed =
            block.iter().rev().fold(0u64, |bits, entry| 2 * bits + u64::from(test(entry)));
        while let Some(place) = passed.checked_ilog2() {
            passed ^= 1 << place;
            out.push(wrap(list.swap_remove(first + place as usize)));
        }
    }
}
