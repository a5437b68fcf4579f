use std::collections::BTreeSet;

use cubenet_allocation::cube::Family;
use cubenet_allocation::parallel::{Algorithm, assign_leaders};
use cubenet_allocation::*;
use cubenet_topology::Node;
use cubenet_topology::bits::binomial;
use proptest::prelude::*;

use crate::seeded;
use crate::strategies::cube;

const ALGORITHMS: [Algorithm; 8] = {
    use Algorithm::*;
    [Buddy, Gray, ModifiedGray, TreeCollapsing, MultipleGray, Complete1, Complete2, Weight]
};

#[test]
fn the_worst_case_counts_are_the_known_ones() {
    // n, d; buddy and both Gray, tree collapsing, multiple Gray, L, complete 1, complete 2.
    for (n, d, [simple, collapsing, multiple, load, first, second]) in [
        (4, 1, [1, 4, 6, 2, 4, 4]),
        (4, 2, [2, 12, 12, 2, 8, 8]),
        (4, 3, [3, 12, 18, 1, 8, 6]),
        (5, 2, [2, 20, 20, 3, 12, 10]),
        (5, 3, [3, 30, 30, 2, 16, 12]),
        (6, 2, [2, 30, 40, 4, 16, 14]),
        (6, 3, [3, 60, 60, 3, 24, 16]),
        (6, 4, [4, 60, 80, 1, 16, 14]),
        (8, 2, [2, 56, 140, 7, 28, 22]),
        (8, 4, [4, 280, 280, 5, 80, 34]),
        (8, 6, [6, 168, 420, 1, 64, 18]),
        (10, 2, [2, 90, 504, 12, 48, 34]),
        (10, 5, [5, 1260, 1260, 8, 256, 64]),
        (10, 8, [8, 360, 2016, 1, 256, 22]),
    ] {
        let runs: Vec<_> = ALGORITHMS[..7]
            .iter()
            .map(|algorithm| algorithm.search_all(&Occupancy::new(1 << n), d).unwrap())
            .collect();
        let steps: Vec<u64> = runs.iter().map(|run| run.steps).collect();
        assert_eq!(
            steps,
            [simple, simple, simple, collapsing, multiple, first, second],
            "n {n}, d {d}"
        );
        assert_eq!(
            (runs[3].rounds, runs[5].max_load, runs[6].rounds),
            (collapsing, load, d.into())
        );
    }
}

#[test]
fn leaders_are_members_and_share_the_load_evenly() {
    for (n, d) in (1..=9).flat_map(|n| (0..=n).map(move |d| (n, d))) {
        let (subcubes, mut loads) = (Family::Complete.candidates(n, d), vec![0; 1 << n]);
        for (subcube, leader) in subcubes.iter().zip(assign_leaders(&subcubes).unwrap()) {
            assert_eq!(leader.0 & !subcube.mask(), subcube.base());
            loads[leader.index()] += 1;
        }
        assert_eq!(loads.iter().sum::<u64>(), subcubes.len() as u64);
        assert!(
            loads
                .iter()
                .all(|load| (binomial(n, d) >> d..=binomial(n, d).div_ceil(1 << d)).contains(load))
        );
    }
}

fn check(n: u32, busy: Vec<Node>) {
    let mut occupancy = Occupancy::new(1 << n);
    occupancy.take(&Group::listed(GroupKind::Listed, busy)).unwrap();
    for d in 0..=n {
        for algorithm in
            ALGORITHMS.into_iter().chain([Algorithm::Distributed(1), Algorithm::Distributed(3)])
        {
            let mut sequential = algorithm.sequential(n).unwrap();
            sequential.count_reads();
            let expected =
                sequential.find(&occupancy, 1 << d).unwrap().and_then(|group| group.as_subcube());
            let search = algorithm.search(&occupancy, d).unwrap();
            match algorithm {
                Algorithm::Distributed(3) => assert_eq!(
                    search.found.map(|found| occupancy.is_subcube_free(found)),
                    expected.map(|_| true)
                ),
                _ => assert_eq!(search.found, expected, "{algorithm:?}, n {n}, d {d}"),
            }
            if algorithm == Algorithm::Distributed(1) && occupancy.free() > 0 {
                assert_eq!(search.steps, sequential.search_cost().unwrap().reads);
            }
            let Some(family) = algorithm.family() else {
                assert_eq!(
                    (search.rounds, search.messages),
                    (n.into(), occupancy.free().saturating_sub(1))
                );
                continue;
            };
            let free = family
                .candidates(n, d)
                .into_iter()
                .filter(|subcube| subcube.nodes().all(|node| occupancy.is_free(node)));
            assert_eq!(
                algorithm.search_all(&occupancy, d).unwrap().reported,
                free.collect::<BTreeSet<_>>(),
                "{algorithm:?}, n {n}, d {d}"
            );
        }
    }
}

#[test]
fn parallel_equals_sequential_for_every_small_machine() {
    for n in 1..=3 {
        (0..1u64 << (1 << n)).for_each(|set| {
            check(n, (0..1 << n).filter(|node| set >> node & 1 == 1).map(Node).collect())
        });
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn parallel_equals_sequential(n in 4..=7u32, fraction in 0.0..0.5, seed: u64) {
        check(n, draw_busy(&cube(n), fraction, BusyUnit::Node, seed).unwrap());
    }
}
