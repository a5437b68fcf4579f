//! First fit, for an exchange that has many rounds and few messages in each, such as a demand with a hot spot.
//!
//! The messages of the busiest processors go first, each into the earliest round in which its two ports and the claims
//! of one of its paths are free. If a sends three messages to b, and c one to d on other links, a's take the rounds 0 to
//! 2, and c's round 0. Repeats of a pair are routed once, and go on searching where the last one fitted. It costs
//! O((messages + distinct pairs × rounds / 64) × hops) at worst. A *port* is a processor's turn to send or to receive,
//! and a *claim* a resource at a hop. A message without a path is left out, and the count reports it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cubenet_routing::{Pair, RouteError};
use rustc_hash::FxHashMap;

use super::paths::{Claim, Paths};
use crate::exchange::schedules::round_table::Entry;
use crate::exchange::{Exchange, Sender};

/// Whether a table with a place for every source in every round would be large and nearly empty.
pub(super) fn suits(exchange: &Exchange) -> bool {
    let room = exchange.most_messages().saturating_mul(Sender::all(exchange.tasks).count() as u64);
    room > exchange.messages().saturating_mul(32).max(1 << 20)
}

/// The sources that send in one round, by task and rank, and what each does.
#[derive(Default)]
pub(super) struct Round {
    pub(super) senders: Vec<Sender>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Port(u32),
    Claim(Claim),
}

/// The rounds in which each need is taken.
#[derive(Default)]
struct Taken {
    /// By blocks of 64 rounds.
    bits: FxHashMap<(Need, u32), u64>,
    /// The first block that is not full.
    open: FxHashMap<Need, u32>,
}

impl Taken {
    /// The first round that has room, if none before `from` has.
    fn earliest(&self, needs: &[Need], from: u32) -> u32 {
        let mut block =
            needs.iter().filter_map(|need| self.open.get(need)).fold(from / 64, |a, &b| a.max(b));
        loop {
            let bits = |need: &Need| self.bits.get(&(*need, block)).copied().unwrap_or(0);
            let free = |free: u64, need| Some(free & !bits(need)).filter(|&free| free != 0);
            match needs.iter().try_fold(u64::MAX, free) {
                Some(free) => return 64 * block + free.trailing_zeros(),
                None => block += 1,
            }
        }
    }

    fn take(&mut self, need: Need, round: u32) {
        let bits = self.bits.entry((need, round / 64)).or_default();
        *bits |= 1 << (round % 64);
        if *bits == u64::MAX {
            let open = self.open.entry(need).or_default();
            while self.bits.get(&(need, *open)) == Some(&u64::MAX) {
                *open += 1;
            }
        }
    }
}

/// The rounds, and the most messages that must make one claim.
pub(super) fn fill(paths: &Paths) -> Result<(Vec<Round>, u64), RouteError> {
    // Each message is the index of its source and the rank of its destination.
    let (mut repeats, mut loads) =
        (BTreeMap::<Pair, Vec<(usize, usize)>>::new(), vec![0u64; paths.ports.len()]);
    for (source, sender) in paths.senders.iter().enumerate() {
        for (rank, &destination) in
            paths.exchange.tasks[sender.task].destinations().iter().enumerate()
        {
            repeats
                .entry(Pair { source: sender.node, destination })
                .or_default()
                .push((source, rank));
            paths.ports_of(source, rank).into_iter().for_each(|port| loads[port as usize] += 1);
        }
    }
    let mut repeats = Vec::from_iter(repeats.into_values());
    let ports = |messages: &[(usize, usize)]| paths.ports_of(messages[0].0, messages[0].1);
    repeats.sort_by_key(|messages| {
        Reverse(ports(messages).map(|port| loads[port as usize]).into_iter().max())
    });

    let (mut walker, mut taken, mut placed) = (paths.walker(), Taken::default(), Vec::new());
    let (mut forced, all) = (FxHashMap::<Claim, u64>::default(), paths.exchange.messages());
    for messages in &repeats {
        let both = walker.all(paths.senders[messages[0].0], messages[0].1)?;
        paths
            .forced(both)
            .for_each(|claim| *forced.entry(claim).or_default() += messages.len() as u64);
        let needs = both.map(|claims| {
            let claims = claims.iter().copied().map(Need::Claim);
            Vec::from_iter(ports(messages).map(Need::Port).into_iter().chain(claims))
        });
        let mut from = [0; 2];
        for &(source, rank) in messages {
            let choices = || (0..2).filter(|&choice| !both[choice].is_empty());
            choices()
                .for_each(|choice| from[choice] = taken.earliest(&needs[choice], from[choice]));
            let Some(choice) = choices().min_by_key(|&choice| (from[choice], both[choice].len()))
            else {
                break;
            };
            needs[choice].iter().for_each(|&need| taken.take(need, from[choice]));
            placed.push((from[choice], source, Entry { rank, choice }));
        }
        (paths.exchange.progress)(placed.len() as u64, all);
    }
    placed.sort_unstable_by_key(|&(round, source, _)| (round, source));
    let round = |own: &[(u32, usize, Entry)]| {
        let (senders, entries) =
            own.iter().map(|&(_, source, entry)| (paths.senders[source], entry)).unzip();
        Round { senders, entries }
    };
    Ok((
        placed.chunk_by(|a, b| a.0 == b.0).map(round).collect(),
        forced.into_values().max().unwrap_or(0),
    ))
}
