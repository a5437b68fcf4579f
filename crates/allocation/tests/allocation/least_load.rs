use cubenet_allocation::{LeastLoad, Machine};
use cubenet_topology::{Network, Node};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{hhc, seeded};

fn machine(network: &Network) -> Machine {
    Machine::new(network, Box::new(LeastLoad::new(network).unwrap()))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn it_serves_every_request_that_fits_exactly(dead in vec(0..64u64, 0..30), sizes in vec(1..24u64, 1..6)) {
        let network = hhc(2).with_faults(&dead.into_iter().map(Node).collect::<Vec<_>>(), &[]).unwrap();
        let mut machine = machine(&network);
        for size in sizes {
            let fits = size <= machine.occupancy().free();
            prop_assert_eq!(machine.allocate(size).unwrap().map(|group| group.size()), fits.then_some(size));
        }
    }
}

#[test]
fn it_knows_what_runs_and_forgets_what_has_ended() {
    let network = hhc(3);
    let (mut running, mut silent) = (machine(&network), machine(&network));
    let pair = running.find_pair(32).unwrap().unwrap();
    running.take(&pair).unwrap();
    silent.occupy(pair.nodes()).unwrap();
    assert_ne!(running.find(16).unwrap(), silent.find(16).unwrap());
    running.release(&pair).unwrap();
    assert_eq!(running.find(16).unwrap(), machine(&network).find(16).unwrap());
}
