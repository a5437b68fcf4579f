use std::collections::BTreeSet;

use cubenet_allocation::placement::*;
use cubenet_allocation::*;
use cubenet_topology::bits::combine;
use cubenet_topology::{Hhc, Network, Node};
use proptest::prelude::*;

use crate::{addresses, hhc, seeded};

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_placement_takes_both_groups_or_neither(
        allocator in 0..4usize, placement in 0..5usize, busy in (0.0..0.6, any::<u64>()), sizes in prop::collection::vec(1..=16u64, 1..8),
    ) {
        let network = hhc(2);
        let allocator: Box<dyn Allocator> = match allocator {
            0 => Box::new(Aligned::block(&network)),
            1 => Box::new(Aligned::gcs(&network).unwrap()),
            2 => Box::new(ExtraGcs::new(&network).unwrap()),
            _ => Box::new(RandomGroups::new(1)),
        };
        let mut machine = Machine::new(&network, allocator);
        machine.occupy(draw_busy(&network, busy.0, BusyUnit::Cluster, busy.1).unwrap()).unwrap();
        let (start, mut all) = (machine.occupancy().clone(), Vec::new());
        let placements: [&mut dyn Placement; 5] = [&mut Same, &mut Cross { available: start.clone() }, &mut Paired, &mut Allocated, &mut Random(RandomGroups::new(2))];
        for k in sizes {
            let before = machine.occupancy().clone();
            let Ok(placed) = placements[placement].place(&mut machine, Sources::Count(k)) else {
                prop_assert_eq!(machine.occupancy(), &before);
                continue;
            };
            let both: BTreeSet<Node> = placed.sources.iter().chain(&placed.destinations).copied().collect();
            prop_assert_eq!([placed.sources.len(), placed.destinations.len()], [k as usize; 2]);
            prop_assert_eq!(both.len() as u64, if placement == 0 { k } else { 2 * k });
            for node in both {
                let is_crossed = placement == 1 && !placed.sources.contains(&node);
                prop_assert!(start.is_free(node) && (is_crossed || before.is_free(node) && !machine.occupancy().is_free(node)));
            }
            all.push(placed);
        }
        all.iter().for_each(|placed| placed.release(&mut machine).unwrap());
        prop_assert_eq!(machine.occupancy(), &start);
    }

    #[test]
    fn a_span_serves_the_free_coset_with_the_lowest_member(
        generators in prop::collection::vec(1..128u64, 0..5), busy in (0.0..0.3, any::<u64>()), dimension in 0..5usize,
    ) {
        let network = Network::new(Hhc::with_address_bits(7).unwrap());
        let members = |base: u64, d: usize| (0..1 << d).map(|rank| base ^ combine(&generators, rank)).collect::<Vec<u64>>();
        let independent = BTreeSet::from_iter(members(0, generators.len())).len() == 1 << generators.len();
        let span = Aligned::span(&network, &generators);
        prop_assert_eq!(span.is_ok(), independent);
        if let Ok(span) = span {
            let (mut machine, d) = (Machine::new(&network, Box::new(span)), dimension.min(generators.len()));
            machine.occupy(draw_busy(&network, busy.0, BusyUnit::Node, busy.1).unwrap()).unwrap();
            for _ in 0..4 {
                let expected = (0..128).map(|base| members(base, d)).find(|nodes| nodes.iter().all(|&node| machine.occupancy().is_free(Node(node))));
                prop_assert_eq!(machine.allocate(1 << d).unwrap().as_ref().map(addresses), expected);
            }
        }
    }
}
