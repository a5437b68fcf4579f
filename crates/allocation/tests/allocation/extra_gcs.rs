use std::collections::BTreeSet;

use cubenet_allocation::*;
use cubenet_topology::{Network, Node};
use proptest::prelude::*;

use crate::{addresses, hhc, seeded};

fn machine(network: &Network, up_to: Stage, busy: &[Node]) -> Machine {
    let mut machine = Machine::new(
        network,
        Box::new(ExtraGcs::new(network).unwrap().limited_to(Stage::Aligned..=up_to)),
    );
    machine.occupy(busy.iter().copied()).unwrap();
    machine
}

/// The truth tables of the affine functions of beta.
fn affine_masks(m: u32) -> Vec<u64> {
    let table = |linear: u64, constant: u32| {
        (0..1u64 << m).filter(|b| (b & linear).count_ones() % 2 == constant).map(|b| 1 << b).sum()
    };
    (0..1 << m).flat_map(|linear| [table(linear, 0), table(linear, 1)]).collect()
}

/// Whether `clusters` can be doubled `more` times, by cross masks, within the free ones.
fn grows(clusters: &[u64], more: u32, free: &BTreeSet<u64>, masks: &[u64]) -> bool {
    more == 0
        || masks.iter().enumerate().any(|(index, mask)| {
            let new = clusters.iter().map(|alpha| alpha ^ mask);
            new.clone().all(|alpha| free.contains(&alpha) && !clusters.contains(&alpha))
                && grows(
                    &clusters.iter().copied().chain(new).collect::<Vec<_>>(),
                    more - 1,
                    free,
                    &masks[index + 1..],
                )
        })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_flat_is_found_whenever_brute_force_finds_one(m in 1..=3u32, j in 0..=4u32, fraction in 0.1..0.95, seed: u64) {
        let (network, j, masks) = (hhc(m), j.min(m + 1), affine_masks(m));
        let mut busy = draw_busy(&network, fraction, BusyUnit::Cluster, seed).unwrap();
        busy.push(Node(seed % network.nodes()));
        let taken: BTreeSet<u64> = busy.iter().map(|node| node.0 >> m).collect();
        let free: BTreeSet<u64> = (0..1 << (1 << m)).filter(|alpha| !taken.contains(alpha)).collect();
        let found = machine(&network, Stage::Flat, &busy).allocate(1 << (m + j)).unwrap();
        prop_assert_eq!(found.is_some(), free.iter().any(|&alpha| grows(&[alpha], j, &free, &masks)));
        if let Some(group) = found {
            let clusters: BTreeSet<u64> = group.nodes().map(|node| node.0 >> m).collect();
            prop_assert!(clusters.len() == 1 << j && grows(&[*clusters.first().unwrap()], j, &clusters, &masks));
        }
    }

    #[test]
    fn it_gives_free_processors_once_and_refuses_only_when_too_few_are_free(
        m in 1..=3u32, fraction in 0.0..0.9, by_cluster: bool, seed: u64,
        steps in prop::collection::vec((prop_oneof![1..40u64, (0..8u32).prop_map(|d| 1 << d)], any::<bool>()), 1..25),
    ) {
        let network = hhc(m);
        let drawn = draw_busy(&network, fraction, if by_cluster { BusyUnit::Cluster } else { BusyUnit::Node }, seed).unwrap();
        let (mut machine, mut held) = (machine(&network, Stage::Leftover, &drawn), Vec::<Group>::new());
        let mut busy: BTreeSet<u64> = drawn.iter().map(|node| node.0).collect();
        for (size, release) in steps {
            let size = size.min(network.nodes());
            if release && let Some(group) = held.pop() {
                machine.release(&group).unwrap();
                group.nodes().for_each(|node| assert!(busy.remove(&node.0)));
            }
            let group = machine.allocate(size).unwrap();
            prop_assert_eq!(group.as_ref().map(Group::size), Some(size).filter(|size| size + busy.len() as u64 <= network.nodes()));
            prop_assert!(group.iter().flat_map(addresses).all(|node| node < network.nodes() && busy.insert(node)));
            held.extend(group);
        }
    }
}

#[test]
fn the_shares_served_are_the_known_ones() {
    let network = hhc(3);
    for (k, fraction, expected) in [
        (32, 0.7, [0.39, 1.0]),
        (32, 0.8, [0.07, 0.94]),
        (64, 0.5, [0.12, 0.74]),
        (64, 0.7, [0.0, 0.03]),
    ] {
        for (stage, expected) in [Stage::Aligned, Stage::Flat].into_iter().zip(expected) {
            let serves = |&seed: &u64| {
                machine(
                    &network,
                    stage,
                    &draw_busy(&network, fraction, BusyUnit::Cluster, seed).unwrap(),
                )
                .find(k)
                .unwrap()
                .is_some()
            };
            let share = (0..400).filter(serves).count() as f64 / 400.0;
            // Three standard errors of the difference of two samples of 400, plus rounding.
            assert!(
                (share - expected).abs()
                    <= 3.0 * f64::sqrt(expected * (1.0 - expected) / 200.0) + 0.005,
                "{k} {fraction} {stage:?} {share}"
            );
        }
    }
}

#[test]
fn the_largest_machine_serves_any_size() {
    let network = hhc(4);
    let mut machine = machine(
        &network,
        Stage::Leftover,
        &draw_busy(&network, 0.7, BusyUnit::Cluster, 1).unwrap(),
    );
    let kinds = [16, 32, 64, 512, 100_001]
        .map(|k| machine.allocate(k).unwrap().map(|group| (group.kind().name(), group.size())));
    assert_eq!(
        kinds,
        [("subcube", 16), ("gcd", 32), ("gcs", 64), ("leftover", 512), ("leftover", 100_001)]
            .map(Some)
    );
}

#[test]
fn busy_clusters_of_a_dual_cube_are_whole() {
    let network = Network::new(cubenet_topology::DualCube::new(2).unwrap());
    let busy: BTreeSet<Node> =
        draw_busy(&network, 0.75, BusyUnit::Cluster, 1).unwrap().into_iter().collect();
    assert_eq!(busy.len(), 24);
    assert!(
        busy.iter()
            .all(|&node| network.neighbors(node).take(2).all(|(_, next)| busy.contains(&next)))
    );
}
