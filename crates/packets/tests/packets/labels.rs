//! The names of a network's nodes do not decide how much it carries.

use cubenet_packets::traffic::Uniform;
use cubenet_packets::*;
use cubenet_routing::Balanced;
use cubenet_topology::*;
use proptest::prelude::*;

use crate::{hhc, seeded};

const NODES: usize = 64;

/// What the network accepts of a load, when it is read from a file with these labels.
fn accepted(network: &Network, labels: &[u32], load: f64) -> f64 {
    let mut lists = vec![Vec::new(); NODES];
    for (node, &label) in (0..).map(Node).zip(labels) {
        let list = &mut lists[label as usize];
        list.extend(network.neighbors(node).map(|(_, next)| labels[next.index()]));
        list.sort_by_key(|next| label ^ next);
    }
    let network = Network::new(Tabulated::from_lists(&lists).unwrap());
    let router = Balanced::new(&network).unwrap();
    let (discipline, mut config) =
        (Discipline::usual(&network, &router).unwrap(), Config::default());
    config.drain_cycles = 1;
    let routing = Routing::new(&network, Some(&router), &discipline);
    let load = Load::Steady { traffic: &Uniform::new(&network), load };
    Simulation::new(&routing, config).unwrap().run(load).unwrap().flits_accepted as f64
}

fn labels() -> impl Strategy<Value = Vec<u32>> {
    Just(Vec::from_iter(0..NODES as u32)).prop_shuffle().no_shrink()
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn relabelling_moves_the_accepted_load_by_under_a_tenth(one in labels(), other in labels()) {
        let [mesh, torus] = [Grid::mesh(&[8, 8]), Grid::torus(&[8, 8])].map(|grid| Network::new(grid.unwrap()));
        // A mesh takes 0.38. Far past that, the seed alone moves its throughput by a tenth.
        let cases = [(Network::new(Hypercube::new(6).unwrap()), 1.0), (hhc(2), 1.0), (torus, 1.0), (mesh, 0.5)];
        for (kind, (network, load)) in cases.iter().enumerate() {
            let ratio = accepted(network, &one, *load) / accepted(network, &other, *load);
            prop_assert!((ratio - 1.0).abs() < 0.1, "{kind}: {ratio}");
        }
    }
}
