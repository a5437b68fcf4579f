//! Moving messages one clock at a time and counting their claims: the innermost loop.

use std::ops::Range;

use cubenet_routing::{Pair, RouteError, Words};
use cubenet_topology::{Network, Port};

use super::links::{LinkTable, Stop, UNKNOWN};
use crate::exchange::{Collisions, ExchangeError};

/// A message on its way. `hop` and `end` index the ports of all words.
#[derive(Clone, Copy, Default)]
pub(super) struct Moving {
    pub(super) at: Stop,
    pub(super) goal: Stop,
    pub(super) hop: u32,
    pub(super) end: u32,
}

impl Moving {
    #[inline]
    pub(super) fn new(table: &mut LinkTable, pair: Pair, word: Range<usize>) -> Self {
        let (at, goal) = (table.stop(pair.source), table.stop(pair.destination));
        Self { at, goal, hop: word.start as u32, end: word.end as u32 }
    }
}

/// Moves every message one hop, drops those that arrive, and counts the claims that find `stamp`
/// already there. `None` if a message leaves the links or ends in the wrong place.
///
/// The loop does not branch on collisions or arrivals, which no predictor could foresee.
#[inline]
pub(super) fn advance(
    table: &mut LinkTable,
    moving: &mut Vec<Moving>,
    ports: &[Port],
    stamp: u64,
    external: Option<Port>,
) -> Option<Collisions> {
    let external = external.map_or(u32::MAX, |port| port.0.into());
    let (mut collisions, mut astray) = (Collisions::default(), false);
    let (list, mut read, mut kept) = (moving.as_mut_slice(), 0, 0);
    while read < list.len() {
        // Slices, so that their bounds stay in registers until the table has to grow.
        let (links, claims) = (table.links.as_slice(), table.claims.as_mut_slice());
        while let Some(&message) = list.get(read) {
            let port = u32::from(ports[message.hop as usize].0);
            let link = links[(message.at + port) as usize];
            if link.next == UNKNOWN {
                break;
            }
            let claim = &mut claims[link.resource as usize];
            let hit = u64::from(claim.stamp == stamp);
            claim.stamp = stamp;
            claim.collisions += hit;
            collisions.total += hit;
            collisions.external += hit & u64::from(port == external);
            let goes_on = message.hop + 1 != message.end;
            astray |= !goes_on & (link.next != message.goal);
            list[kept] = Moving { at: link.next, hop: message.hop + 1, ..message };
            kept += usize::from(goes_on);
            read += 1;
        }
        if let Some(message) = list.get(read) {
            table.discover(message.at, ports[message.hop as usize])?;
        }
    }
    moving.truncate(kept);
    (!astray).then_some(collisions)
}

/// Whether [`advance`] can index by these words: one for each message, none empty, no port too high.
pub(super) fn well_formed(table: &LinkTable, messages: usize, words: &Words) -> bool {
    let highest = words.ports().iter().fold(0, |highest, port| port.0.max(highest));
    words.len() == messages
        && u32::from(highest) < table.ports
        && u32::try_from(words.ports().len()).is_ok()
        && (0..messages).all(|index| !words.span(index).is_empty())
}

/// Names the message that made [`advance`] or [`well_formed`] fail.
#[cold]
pub(super) fn blame(
    network: &Network,
    pairs: impl Iterator<Item = Pair>,
    words: &Words,
) -> ExchangeError {
    let astray = |(index, pair): &(usize, Pair)| {
        let word = words.word(*index);
        let on_links = word.iter().all(|port| port.0 < network.ports());
        !on_links
            || word.is_empty()
            || network
                .follow(pair.source, word)
                .is_none_or(|path| path.last() != Some(&pair.destination))
    };
    match pairs.enumerate().find(astray) {
        Some((_, pair)) => RouteError::Astray { from: pair.source, to: pair.destination }.into(),
        None => ExchangeError::Unsupported(
            "the paths have over 2^32 hops, or use a one-way link".to_owned(),
        ),
    }
}
