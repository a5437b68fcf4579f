use std::collections::BTreeSet;

use cubenet_allocation::cube::*;
use cubenet_allocation::*;
use cubenet_topology::{DualCube, Hhc, Hypercube, Network, Node};
use proptest::prelude::*;

use crate::{addresses, hhc, seeded};

pub fn cube(n: u32) -> Network {
    Network::new(Hypercube::new(n).unwrap())
}

fn first_fit(network: &Network, family: Family) -> Box<dyn Allocator> {
    on_network(network, move |n| FirstFit::new(family, n)).unwrap()
}

/// Every strategy, and whether it recognises all subcubes.
fn strategies(network: &Network) -> Vec<(Box<dyn Allocator>, bool)> {
    let complete = [Family::MultipleGray, Family::TreeCollapsing, Family::Complete];
    let mut all: Vec<_> = Family::ALL
        .iter()
        .map(|family| (first_fit(network, *family), complete.contains(family)))
        .collect();
    let lists = [
        on_network(network, FreeList::new),
        on_network(network, MaximalSet::new),
        on_network(network, PrimeCube::new),
    ];
    all.extend(
        [on_network(network, ByLevels::new), on_network(network, Weight::new)]
            .into_iter()
            .chain(lists)
            .map(|allocator| (allocator.unwrap(), true)),
    );
    all
}

fn with_busy<'a>(nodes: u64, busy: impl IntoIterator<Item = &'a u64>) -> Occupancy {
    let mut occupancy = Occupancy::new(nodes);
    occupancy
        .take(&Group::listed(GroupKind::Listed, busy.into_iter().copied().map(Node).collect()))
        .unwrap();
    occupancy
}

fn patterns(subcubes: impl IntoIterator<Item = Subcube>, n: u32) -> String {
    subcubes.into_iter().map(|subcube| subcube.pattern(n)).collect::<Vec<_>>().join(" ")
}

/// The free d-subcubes among the masks that `allowed` accepts, by trying every mask and base.
fn brute_force(occupancy: &Occupancy, d: u32, allowed: impl Fn(u64) -> bool) -> Vec<Subcube> {
    let nodes = occupancy.nodes();
    let all = (0..nodes).filter(|&mask| mask.count_ones() == d && allowed(mask)).flat_map(|mask| {
        (0..nodes).filter(move |base| base & mask == 0).map(move |base| Subcube::new(mask, base))
    });
    all.filter(|subcube| subcube.nodes().all(|node| occupancy.is_free(node))).collect()
}

#[test]
fn the_counts_of_recognised_subcubes_are_the_known_ones() {
    // Buddy, modified buddy, extended buddy, Gray, modified Gray, and every complete strategy.
    let known: [[&[u64]; 6]; 4] = [
        [
            &[16, 8, 4, 2, 1],
            &[16, 32, 12, 4, 1],
            &[16, 32, 20, 8, 1],
            &[16, 16, 8, 4, 1],
            &[16, 16, 16, 8, 1],
            &[16, 32, 24, 8, 1],
        ],
        [
            &[32, 16, 8, 4, 2, 1],
            &[32, 80, 32, 12, 4, 1],
            &[32, 80, 56, 28, 10, 1],
            &[32, 32, 16, 8, 4, 1],
            &[32, 32, 32, 28, 10, 1],
            &[32, 80, 80, 40, 10, 1],
        ],
        [
            &[64, 32, 16, 8, 4, 2, 1],
            &[64, 192, 80, 32, 12, 4, 1],
            &[64, 192, 144, 80, 36, 12, 1],
            &[64, 64, 32, 16, 8, 4, 1],
            &[64, 64, 64, 64, 44, 12, 1],
            &[64, 192, 240, 160, 60, 12, 1],
        ],
        [
            &[256, 128, 64, 32, 16, 8, 4, 2, 1],
            &[256, 1024, 448, 192, 80, 32, 12, 4, 1],
            &[256, 1024, 832, 512, 272, 128, 52, 16, 1],
            &[256, 256, 128, 64, 32, 16, 8, 4, 1],
            &[256, 256, 256, 256, 256, 208, 88, 16, 1],
            &[256, 1024, 1792, 1792, 1120, 448, 112, 16, 1],
        ],
    ];
    for counts in known {
        let n = counts[0].len() as u32 - 1;
        for d in 0..=n {
            for (index, (allocator, _)) in strategies(&cube(n)).into_iter().enumerate() {
                assert_eq!(
                    recognized(&cube(n), allocator, d),
                    Ok(counts[index.min(5)][d as usize]),
                    "n {n}, d {d}, strategy {index}"
                );
            }
        }
    }
}

#[test]
fn the_search_orders_are_the_known_ones() {
    let modified = "00** 0*0* *00* 0*1* *01* 01** *10* *11* 10** 1*0* 1*1* 11**";
    for (family, order) in [
        (Family::Buddy, "00** 01** 10** 11**"),
        (Family::Gray, "00** 0*1* 01** *10* 11** 1*1* 10** *00*"),
        (Family::ModifiedBuddy, modified),
        (Family::ExtendedBuddy, &format!("{modified} 0**0 **00 0**1 **01 **10 **11 1**0 1**1")),
        (
            Family::ModifiedGray,
            "00** 01** 10** 11** 0*0* 0*1* 1*0* 1*1* **00 **01 **10 **11 *0*0 *0*1 *1*0 *1*1",
        ),
        (
            Family::TreeCollapsing,
            "00** 01** 11** 10** 0*0* 0*1* 1*1* 1*0* 0**0 0**1 1**1 1**0 *00* *01* *11* *10* **00 **01 **11 **10 *0*0 *0*1 *1*1 *1*0",
        ),
    ] {
        assert_eq!(patterns(family.candidates(4, 2), 4), order);
    }
    let masks = |d| {
        patterns(
            Family::ModifiedGray.candidates(5, d).into_iter().filter(|subcube| subcube.base() == 0),
            5,
        )
    };
    assert_eq!(
        [1, 2, 3, 4].map(masks),
        [
            "0000* *0000",
            "000** 00*0* **000 *0*00",
            "00*** 0*0** 0**0* *0*0* ***00 **0*0 *0**0",
            "0**** *0*** **0** ***0* ****0"
        ]
    );
    let codes = |n| {
        gray_codes(n)
            .map(|code| code.directions().iter().map(u32::to_string).collect::<String>())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(codes(4), "0123 1230 2031 3012 1302 2301");
    assert_eq!(codes(5), "01234 12340 20341 30142 13402 23401 40123 14203 24013 34012");
}

#[test]
fn the_three_forms_of_tree_collapsing_agree() {
    let text = |n: u32, d| {
        tree_collapsing_masks(n, d)
            .iter()
            .map(|mask| format!("{mask:05b}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(text(5, 2), "00011 00101 00110 01001 01100 01010 10001 11000 10100 10010");
    assert_eq!(text(5, 3), "00111 01011 01101 01110 10011 11001 11100 11010 10101 10110");
    for (n, d) in (1..=14).flat_map(|n| (0..=n).map(move |d| (n, d))) {
        let mut masks = tree_collapsing_masks(n, d);
        assert!(masks == masks_by_trees(n, d) && masks == masks_by_rotation(n, d), "n {n}, d {d}");
        masks.sort_unstable();
        assert_eq!(masks, (0..1u64 << n).filter(|mask| mask.count_ones() == d).collect::<Vec<_>>());
    }
}

#[test]
fn modified_buddy_is_not_statically_optimal() {
    let mut machine = Machine::new(&cube(5), first_fit(&cube(5), Family::ModifiedBuddy));
    let given = [8, 4, 8, 2, 8]
        .map(|size| machine.allocate(size).unwrap().and_then(|group| group.as_subcube()));
    assert_eq!(
        (patterns(given.into_iter().flatten(), 5).as_str(), machine.occupancy().free()),
        ("00*** 010** *11** 1000*", 10)
    );
}

#[test]
fn the_weight_table_is_the_known_one() {
    for (busy, expected) in [
        (&[0][..], "0001:1 001*:1 01**:1 1***:1"),
        (&[0, 3], "0001:2 0*01:2 01**:2 1***:2"),
        (&[0, 1, 6], "0010:2 001*:3 *01*:3 1***:3"),
        (&[0, 5, 10], "0001:2 001*:2 0*1*:3"),
        (&[1, 2, 7, 12], "0011:3 *000:3 10**:3"),
    ] {
        let occupancy = with_busy(16, busy);
        let best = (0..4).filter_map(|d| Weight::new(4).unwrap().best(&occupancy, d));
        assert_eq!(
            best.map(|best| format!("{}:{}", best.subcube().pattern(4), best.total()))
                .collect::<Vec<_>>()
                .join(" "),
            expected
        );
    }
}

#[test]
fn reads_stop_at_the_first_busy_member() {
    let mut machine = Machine::new(&cube(3), first_fit(&cube(3), Family::TreeCollapsing));
    machine.occupy([1, 3, 7, 5].map(Node)).unwrap();
    machine.count_reads();
    // Four translates of direction 0 fail at their second member, and then 0*0 is free.
    assert_eq!(addresses(&machine.allocate(2).unwrap().unwrap()), [0, 2]);
    assert_eq!(machine.search_cost().map(|cost| (cost.reads, cost.further_passes)), Some((10, 1)));
}

#[test]
fn an_hhc_gives_whole_clusters_and_fills_partly_used_ones_first() {
    let mut machine = Machine::new(&hhc(2), first_fit(&hhc(2), Family::Gray));
    machine.occupy([0, 1, 2, 3, 41].map(Node)).unwrap();
    let given = [2, 8, 2, 1, 4].map(|size| addresses(&machine.allocate(size).unwrap().unwrap()));
    assert_eq!(
        given,
        [
            vec![42, 43],
            vec![4, 5, 6, 7, 12, 13, 14, 15],
            vec![8, 9],
            vec![11],
            vec![24, 25, 26, 27]
        ]
    );
    assert!(
        on_network(&hhc(4), Weight::new).is_err()
            && on_network(&cube(27), |n| FirstFit::new(Family::Buddy, n)).is_err()
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_strategy_survives_churn(kind in 0..5u32, busy in prop::collection::vec(0..32u64, 0..4), steps in prop::collection::vec((0..6u32, 0..12usize), 1..40)) {
        let network = match kind {
            0 => hhc(2),
            1 => Network::new(Hhc::with_address_bits(7).unwrap()),
            2 => Network::new(DualCube::new(2).unwrap()),
            _ => cube(2 * kind - 1),
        };
        let betas = network.layout().hhc().map_or(0, |hhc| hhc.cluster_size() - 1);
        for ((allocator, complete), (plain, _)) in strategies(&network).into_iter().zip(strategies(&network)) {
            let mut machines = [allocator, plain].map(|allocator| Machine::new(&network, allocator));
            machines[1].count_reads();
            machines.iter_mut().for_each(|machine| machine.occupy(busy.iter().copied().map(Node)).unwrap());
            let (mut held, mut taken) = (Vec::<Group>::new(), busy.iter().copied().collect::<BTreeSet<u64>>());
            for &(d, victim) in &steps {
                if victim < held.len() {
                    let group = held.swap_remove(victim);
                    machines.iter_mut().for_each(|machine| machine.release(&group).unwrap());
                    group.nodes().for_each(|node| assert!(taken.remove(&node.0)));
                }
                let exists = !brute_force(machines[0].occupancy(), d, |mask| mask & betas == betas || mask & !betas == 0).is_empty();
                let [group, by_bits] = machines.each_mut().map(|machine| machine.allocate(1 << d).unwrap());
                prop_assert_eq!(&group, &by_bits);
                prop_assert!(!complete || group.is_some() == exists);
                prop_assert!(group.iter().all(|group| group.size() == 1 << d && group.nodes().all(|node| taken.insert(node.0))));
                held.extend(group);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn folding_equals_the_search_bit_by_bit(n in 1..=12u32, density in 0..8i32, seed: u64, collapsing: bool) {
        let family = if collapsing { Family::TreeCollapsing } else { Family::Complete };
        let mut machines = [(); 2].map(|()| Machine::new(&cube(n), first_fit(&cube(n), family)));
        machines[1].count_reads();
        let busy = draw_busy(&cube(n), 0.8 * 0.5f64.powi(density), BusyUnit::Node, seed).unwrap();
        machines.iter_mut().for_each(|machine| machine.occupy(busy.iter().copied()).unwrap());
        for d in 0..=n {
            prop_assert_eq!(machines[0].find(1 << d), machines[1].find(1 << d));
        }
    }

    #[test]
    fn prime_cubes_are_the_maximal_free_subcubes(busy in prop::collection::btree_set(0..32u64, 0..12)) {
        let occupancy = with_busy(32, &busy);
        let free: Vec<Subcube> = (0..=5).flat_map(|d| brute_force(&occupancy, d, |_| true)).collect();
        let within = |a: &Subcube, b: &Subcube| a != b && a.mask() & !b.mask() == 0 && a.base() & !b.mask() == b.base();
        let maximal: BTreeSet<Subcube> = free.iter().filter(|a| !free.iter().any(|b| within(a, b))).copied().collect();
        prop_assert_eq!(PrimeCube::new(5).unwrap().primes(&occupancy).to_vec(), Vec::from_iter(maximal));
    }

    #[test]
    fn the_maximal_set_is_the_greatest_partition(busy in prop::collection::btree_set(0..16u64, 2..10)) {
        /// The best counts, by taking or leaving each free subcube in turn.
        fn best(left: &Occupancy, options: &[Subcube]) -> [u64; 5] {
            let Some((&first, rest)) = options.split_first() else { return [0, 0, 0, 0, left.free()] };
            let mut without = left.clone();
            without.take(&Group::subcube(first)).unwrap();
            let mut taking = best(&without, &rest.iter().copied().filter(|&other| without.is_subcube_free(other)).collect::<Vec<_>>());
            taking[4 - first.dimension() as usize] += 1;
            taking.max(best(left, rest))
        }
        let occupancy = with_busy(16, &busy);
        let parts = MaximalSet::new(4).unwrap().partition(&occupancy).unwrap().to_vec();
        let counts = [4, 3, 2, 1, 0].map(|d| parts.iter().filter(|part| part.dimension() == d).count() as u64);
        prop_assert_eq!(counts, best(&occupancy, &(1..4).flat_map(|d| brute_force(&occupancy, d, |_| true)).collect::<Vec<_>>()));
    }

    #[test]
    fn weight_follows_its_four_rules(busy in prop::collection::btree_set(0..32u64, 0..12), d in 0..4u32) {
        let occupancy = with_busy(32, &busy);
        let weight = |busy: &BTreeSet<u64>, node: u64| (0..5).filter(|i| busy.contains(&(node ^ 1 << i))).count();
        let histogram = |busy: &BTreeSet<u64>, nodes: &[u64]| [5, 4, 3, 2, 1, 0].map(|w| nodes.iter().filter(|&&node| weight(busy, node) == w).count());
        let expected = brute_force(&occupancy, d, |_| true).into_iter().min_by_key(|subcube| {
            let members: Vec<u64> = subcube.nodes().map(|node| node.0).collect();
            let after: BTreeSet<u64> = busy.iter().chain(&members).copied().collect();
            let left: Vec<u64> = (0..32).filter(|node| !after.contains(node)).collect();
            (std::cmp::Reverse(members.iter().map(|&node| weight(&busy, node)).sum::<usize>()), histogram(&busy, &members), histogram(&after, &left))
        });
        prop_assert_eq!(Weight::new(5).unwrap().best(&occupancy, d).map(|best| best.subcube()), expected);
    }
}
