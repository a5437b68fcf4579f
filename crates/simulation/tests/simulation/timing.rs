//! Max-min sharing and physical time, against plain forms that start afresh at every event.

use std::collections::BTreeMap;

use cubenet_routing::{Pair, Router, check_word};
use cubenet_simulation::collective::{Transfer, TransferList, Transfers};
use cubenet_simulation::timing::{Hardware, LinkSpeed, Sharing};
use cubenet_topology::{Network, Node};
use proptest::prelude::*;

use crate::{dsp, hhc, seeded};

/// Progressive filling. Each flow lists its links with its weights there.
pub fn plain_rates<L: Ord + Copy>(
    capacity: impl Fn(L) -> f64,
    flows: &[Vec<(L, f64)>],
) -> Vec<f64> {
    let mut rates = vec![None; flows.len()];
    while rates.contains(&None) {
        let mut links: BTreeMap<L, (f64, f64)> = BTreeMap::new();
        for (flow, rate) in flows.iter().zip(&rates) {
            for &(link, weight) in flow {
                let (left, rising) = links.entry(link).or_insert((capacity(link), 0.0));
                match rate {
                    Some(rate) => *left -= weight * rate,
                    None => *rising += weight,
                }
            }
        }
        let levels = links
            .iter()
            .filter(|(_, sums)| sums.1 > 0.0)
            .map(|(&link, sums)| (sums.0 / sums.1, link));
        let (level, full) = levels.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        for (flow, rate) in flows.iter().zip(&mut rates) {
            if flow.iter().any(|&(link, _)| link == full) {
                rate.get_or_insert(level);
            }
        }
    }
    rates.into_iter().flatten().collect()
}

/// The far end of the links that limit what a processor sends and receives.
const HOST: Node = Node(u64::MAX);

fn plain_seconds(network: &Network, hardware: &Hardware, transfers: &Transfers, bytes: f64) -> f64 {
    let all: Vec<&Transfer> = transfers.iter().collect();
    let mut left: Vec<f64> =
        (0..all.len()).map(|at| transfers.chunks(at).len() as f64 * bytes).collect();
    let (mut flows_from, mut now) = (vec![None; all.len()], 0.0f64);
    let (mut entered, mut idle_from, mut ready) =
        (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    while left.iter().any(|&bytes| bytes > 0.0) {
        for (at, own) in all.iter().enumerate() {
            for node in [own.from, own.to] {
                let holds_up = |(other, &bytes): (&&Transfer, &f64)| {
                    bytes > 0.0
                        && [other.from, other.to].contains(&node)
                        && other.due() <= own.step.into()
                };
                if !ready.contains_key(&(at, node)) && !all.iter().zip(&left).any(holds_up) {
                    let idle: &mut f64 = idle_from.entry(node).or_default();
                    *idle = idle.max(now);
                    let start = *entered.entry((node, own.step)).or_insert(*idle);
                    *idle += if node == own.from { hardware.overhead() } else { 0.0 };
                    ready.insert((at, node), if node == own.from { *idle } else { start });
                }
            }
            if let [Some(one), Some(other)] = [own.from, own.to].map(|node| ready.get(&(at, node)))
            {
                let latency: f64 =
                    transfers.links(at).map(|link| hardware.link(network, link).latency()).sum();
                flows_from[at] = Some(one.max(*other) + latency);
            }
        }
        let is_flowing =
            |&at: &usize| left[at] > 0.0 && flows_from[at].is_some_and(|from| from <= now + 1e-9);
        let flowing: Vec<usize> = (0..all.len()).filter(is_flowing).collect();
        let paths: Vec<Vec<_>> = flowing
            .iter()
            .map(|&at| {
                let ends = [(all[at].from, HOST), (HOST, all[at].to)];
                transfers.links(at).chain(ends).map(|link| (link, 1.0)).collect()
            })
            .collect();
        let bandwidth = |link: (Node, Node)| match link.0 == HOST || link.1 == HOST {
            true => hardware.injection(network, Node(0)).unwrap_or(1e9),
            false => hardware.link(network, link).bandwidth(),
        };
        let rates = plain_rates(bandwidth, &paths);
        let ends = flowing.iter().zip(&rates).map(|(&at, rate)| left[at] / rate);
        let starts = flows_from.iter().flatten().map(|from| from - now).filter(|&wait| wait > 1e-9);
        let wait = ends.chain(starts).reduce(f64::min).unwrap();
        for (&at, rate) in flowing.iter().zip(rates) {
            left[at] = Some(left[at] - rate * wait).filter(|&bytes| bytes > 1e-7).unwrap_or(0.0);
        }
        now += wait;
    }
    now
}

#[test]
fn a_long_flow_takes_what_two_short_ones_leave() {
    let mut sharing = Sharing::default();
    let (narrow, wide) = (sharing.add_link(2.0), sharing.add_link(10.0));
    let flows = [&[narrow][..], &[narrow, wide], &[wide]]
        .map(|links| sharing.start(links.iter().map(|&link| (link, 1.0))));
    sharing.settle(|_, _| {});
    assert_eq!(flows.map(|flow| sharing.rate(flow)), [1.0, 1.0, 9.0]);
    sharing.stop(flows[0]);
    sharing.settle(|_, _| {});
    assert_eq!((sharing.rate(flows[1]), sharing.rate(flows[2])), (2.0, 8.0));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn rates_after_any_changes_are_those_of_a_fresh_filling(
        capacities in prop::collection::vec(1..4u8, 8),
        changes in prop::collection::vec((prop::collection::btree_map(0..8usize, 1..3u8, 1..4), 0..30usize, any::<bool>()), 1..60),
    ) {
        let mut sharing = Sharing::default();
        let links: Vec<_> = capacities.iter().map(|&capacity| sharing.add_link(capacity.into())).collect();
        let (mut flows, mut paths, mut told) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (uses, victim, settles) in changes {
            if victim < flows.len() {
                sharing.stop(flows.remove(victim));
                paths.remove(victim);
            } else {
                let uses: Vec<(usize, f64)> = uses.into_iter().map(|(link, weight)| (link, weight.into())).collect();
                flows.push(sharing.start(uses.iter().map(|&(link, weight)| (links[link], weight))));
                paths.push(uses);
            }
            if settles {
                sharing.settle(|flow, rate| _ = told.insert(flow, rate));
                for (flow, rate) in flows.iter().zip(plain_rates(|link| capacities[link].into(), &paths)) {
                    prop_assert!((sharing.rate(*flow) - rate).abs() < 1e-9, "{} is not {rate}", sharing.rate(*flow));
                    prop_assert_eq!(told[flow], sharing.rate(*flow));
                }
            }
        }
    }

    #[test]
    fn contended_transfers_take_as_long_as_in_the_plain_form(
        sent in prop::collection::vec((0..5u32, 0..24u64, 1..24u64, 1..4u32, 1..3u16), 1..50),
        (slower, latency, overhead) in (1..5u8, 0..3u8, 0..2u8),
    ) {
        let (network, mut list) = (hhc(2), TransferList::routed());
        for (step, from, offset, chunks, span) in sent {
            let (source, destination, mut word) = (Node(from), Node((from + offset) % 24), Vec::new());
            dsp(&network).route(source, destination, &mut word).unwrap();
            let path = check_word(&network, Pair { source, destination }, &word).unwrap();
            let mut transfer = Transfer::new(step, source, destination);
            transfer.span = span;
            list.push(transfer, &path[1..word.len()], 0..chunks).unwrap();
        }
        let speed = |factor: f64| LinkSpeed::new(10.0 / factor, f64::from(latency) * factor).unwrap();
        let hardware = Hardware::new(speed(1.0), speed(slower.into()), overhead.into()).unwrap();
        let hardware = if slower % 2 == 0 { hardware.with_injection(12.0).unwrap() } else { hardware };
        let transfers = list.finish();
        let (tuned, plain) = (hardware.seconds(&network, &transfers, &|_| 70.0, &|_, _| {}), plain_seconds(&network, &hardware, &transfers, 70.0));
        prop_assert!((tuned - plain).abs() < 1e-6, "{tuned} is not {plain}");
    }
}
