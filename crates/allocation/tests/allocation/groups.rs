use std::collections::BTreeSet;

use cubenet_allocation::*;
use cubenet_topology::{Hhc, Hypercube, Network, Node};
use proptest::prelude::*;

use crate::{addresses, hhc, seeded};

fn gcs(network: &Network) -> Machine {
    Machine::new(network, Box::new(Aligned::gcs(network).unwrap()))
}

#[test]
fn the_cross_basis_is_the_known_one() {
    let basis = |m| cross_basis(Hhc::perfect(m).unwrap());
    assert_eq!(basis(2), [0x3, 0xf, 0x5, 0x1]);
    assert_eq!(basis(3), [0xf, 0xff, 0x33, 0x55, 0x11, 0x5, 0x3, 0x1]);
    assert_eq!(
        basis(4),
        [
            0xff, 0xffff, 0xf0f, 0x3333, 0x5555, 0x1111, 0x505, 0x303, 0x101, 0x55, 0x33, 0x11,
            0xf, 0x5, 0x3, 0x1
        ]
    );
}

#[test]
fn groups_come_by_lowest_free_base() {
    let mut machine = gcs(&hhc(2));
    let first = machine.allocate(8).unwrap().unwrap();
    assert_eq!(
        (addresses(&first), first.kind()),
        (vec![0, 1, 2, 3, 12, 13, 14, 15], GroupKind::Gcd)
    );
    assert_eq!(first.next_generator(), Some(0xf << 2));
    assert_eq!(addresses(&machine.allocate(7).unwrap().unwrap()), [4, 5, 6, 7, 8, 9, 10, 11]);
    machine.release(&first).unwrap();
    let cluster = machine.allocate(4).unwrap().unwrap();
    assert_eq!((addresses(&cluster), cluster.next_generator()), (vec![0, 1, 2, 3], Some(3 << 2)));
    assert_eq!(machine.largest(), 16);
}

#[test]
fn senseless_requests_are_errors() {
    let network = hhc(2);
    assert!(gcs(&network).allocate(0).is_err() && gcs(&network).allocate(65).is_err());
    assert!(
        Machine::new(&network, Box::new(Aligned::gcd(&network).unwrap())).allocate(16).is_err()
    );
    assert!(Aligned::gcs(&Network::new(Hypercube::new(6).unwrap())).is_err());
    assert!(Aligned::gcs(&Network::new(Hhc::with_address_bits(8).unwrap())).is_err());
    assert!(gcs(&network).occupy([Node(64)]).is_err());
}

#[test]
fn a_bad_group_changes_nothing() {
    let mut machine = gcs(&hhc(2));
    let twice = Group::listed(GroupKind::Listed, [1, 2, 1].map(Node).into());
    assert_eq!(machine.take(&twice), Err(AllocationError::Busy(Node(1))));
    assert_eq!(
        machine.release(&Group::subcube(Subcube::new(3, 4))),
        Err(AllocationError::Free(Node(4)))
    );
    assert_eq!(machine.occupancy(), &Occupancy::new(64));
}

#[test]
fn a_vast_machine_needs_no_bitmap() {
    let mut machine = gcs(&hhc(5));
    machine.occupy([Node(3)]).unwrap();
    let group = machine.allocate(1024).unwrap().unwrap();
    assert_eq!((addresses(&group)[0], machine.occupancy().free()), (32, (1 << 37) - 1025));
}

#[test]
fn random_groups_are_uniform() {
    let (mut random, occupancy) = (RandomGroups::new(7), Occupancy::new(16));
    for size in [2, 12] {
        let mut last_rank = [0; 16];
        (0..16_000).for_each(|_| {
            last_rank[random.draw(&occupancy, size).unwrap()[size as usize - 1].index()] += 1
        });
        // The standard deviation is 31.
        assert!(last_rank.iter().all(|count| (860..1140).contains(count)), "{last_rank:?}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_processor_is_given_twice(strategy in 0..3usize, steps in prop::collection::vec((1..40u64, any::<bool>()), 1..40)) {
        let network = hhc(2);
        let allocators: [Box<dyn Allocator>; 3] =
            [Box::new(Aligned::block(&network)), Box::new(Aligned::gcs(&network).unwrap()), Box::new(RandomGroups::new(1))];
        let mut machine = Machine::new(&network, allocators.into_iter().nth(strategy).unwrap());
        let (mut held, mut busy) = (Vec::<Group>::new(), BTreeSet::new());
        for (size, release) in steps {
            if release && !held.is_empty() {
                let group = held.swap_remove(size as usize % held.len());
                machine.release(&group).unwrap();
                busy.retain(|node| !addresses(&group).contains(node));
            } else if let Some(group) = machine.allocate(size).unwrap() {
                prop_assert!(addresses(&group).into_iter().all(|node| node < 64 && busy.insert(node)));
                held.push(group);
            }
            prop_assert_eq!(machine.occupancy().free(), 64 - busy.len() as u64);
        }
    }

    #[test]
    fn gcs_takes_the_lowest_base_that_brute_force_finds(busy in prop::collection::btree_set(0..64u64, 0..8), d in 0..=6usize) {
        let generators = [1, 2, 0x3 << 2, 0xf << 2, 0x5 << 2, 0x1 << 2];
        let coset = |base: u64| (0..1 << d).map(|r| (0..d).filter(|i| r >> i & 1 == 1).fold(base, |a, i| a ^ generators[i])).collect();
        let expected = (0..64).map(coset).find(|nodes: &Vec<u64>| nodes.iter().all(|node| !busy.contains(node)));
        let mut machine = gcs(&hhc(2));
        machine.occupy(busy.iter().copied().map(Node)).unwrap();
        prop_assert_eq!(machine.allocate(1 << d).unwrap().as_ref().map(addresses), expected);
    }
}
