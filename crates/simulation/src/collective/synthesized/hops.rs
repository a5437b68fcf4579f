//! From the hops that spread chunks to the transfers of a collective.

use crate::collective::{Action, Collective};

/// One piece over one link. Each method numbers pieces and links in its own way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub(super) step: u32,
    pub(super) span: u16,
    pub(super) piece: u32,
    pub(super) link: u32,
}

pub(super) fn steps(hops: &[Hop]) -> u32 {
    hops.iter().map(|hop| hop.step + u32::from(hop.span)).max().unwrap_or(0)
}

/// The hops of a collective whose chunks are spread by `hops`. To sum a chunk is to spread it
/// backward: a hop that adds crosses its link the other way.
pub(super) fn of_collective(
    collective: Collective,
    hops: &[Hop],
) -> impl Iterator<Item = (Hop, Action)> {
    let (all, adds) = (steps(hops), collective.adds());
    let backward = if adds { hops } else { &[] };
    let forward = if adds && collective != Collective::AllReduce { &[] } else { hops };
    let delay = if adds { all } else { 0 };
    let sum =
        move |hop: &Hop| (Hop { step: all - hop.step - u32::from(hop.span), ..*hop }, Action::Add);
    let copy = move |hop: &Hop| (Hop { step: delay + hop.step, ..*hop }, Action::Copy);
    backward.iter().map(sum).chain(forward.iter().map(copy))
}
