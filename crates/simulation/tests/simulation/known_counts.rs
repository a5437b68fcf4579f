use cubenet_allocation::{Aligned, cross_masks};
use cubenet_routing::{Direction, Dsp, ECube};
use cubenet_simulation::exchange::*;
use cubenet_topology::{Hypercube, Network, Node};

use crate::{dsp, gcs, groups, hhc, measure};

const ALL: usize = usize::MAX;

/// m, grouping, k, tasks, router, model; then messages, hops, collisions and clocks.
type Row = (u32, &'static str, u64, usize, &'static str, &'static str, [u64; 4]);

/// Counts under `xor`, from a model that shares no code with this one.
const KNOWN: &[Row] = &[
    (2, "block", 4, ALL, "dsp", "link", [192, 256, 0, 4]),
    (2, "block", 8, ALL, "dsp", "link", [448, 1024, 64, 20]),
    (2, "block", 16, ALL, "dsp", "link", [960, 2944, 128, 56]),
    (2, "block", 32, ALL, "dsp", "link", [1984, 7936, 384, 146]),
    (2, "block", 64, ALL, "dsp", "link", [4032, 19456, 896, 350]),
    (2, "gcs", 4, ALL, "dsp", "link", [192, 256, 0, 4]),
    (2, "gcs", 8, ALL, "dsp", "link", [448, 1408, 0, 24]),
    (2, "gcs", 16, ALL, "dsp", "link", [960, 4608, 0, 78]),
    (2, "gcs", 32, ALL, "dsp", "link", [1984, 9728, 0, 166]),
    (2, "gcs", 64, ALL, "dsp", "link", [4032, 19456, 896, 350]),
    (2, "gcs", 16, ALL, "dsp", "half-duplex", [960, 4608, 1536, 78]),
    (2, "gcs", 16, ALL, "dsp", "node", [960, 4608, 896, 78]),
    (2, "gcs", 16, ALL, "dsp", "circuit", [960, 4608, 2688, 78]),
    (3, "block", 16, 1, "dsp", "link", [240, 704, 96, 56]),
    (3, "block", 32, 1, "dsp", "link", [992, 3840, 704, 152]),
    (3, "block", 64, 1, "dsp", "link", [4032, 19712, 3904, 384]),
    (3, "block", 128, 1, "dsp", "link", [16256, 93696, 16640, 888]),
    (3, "block", 256, 1, "dsp", "link", [65280, 454912, 82240, 2106]),
    (3, "block", 16, ALL, "dsp", "link", [30720, 90112, 12288, 56]),
    (3, "block", 128, ALL, "dsp", "link", [260096, 1499136, 266240, 888]),
    (3, "gcs", 16, 1, "dsp", "link", [240, 1344, 0, 92]),
    (3, "gcs", 32, 1, "dsp", "link", [992, 9216, 0, 310]),
    (3, "gcs", 64, 1, "dsp", "link", [4032, 37888, 0, 638]),
    (3, "gcs", 128, 1, "dsp", "link", [16256, 159744, 0, 1354]),
    (3, "gcs", 256, 1, "dsp", "link", [65280, 639488, 26368, 2778]),
    (3, "gcs", 16, ALL, "dsp", "link", [30720, 172032, 0, 92]),
    (3, "gcs", 128, ALL, "dsp", "link", [260096, 2555904, 0, 1354]),
    (4, "gcs", 32, 1, "dsp", "link", [992, 9984, 0, 332]),
    (4, "gcs", 512, 1, "dsp", "link", [261632, 4997120, 0, 10282]),
    (4, "gcs", 32, 1, "dsp-forward", "link", [992, 9984, 32, 332]),
    (4, "gcs", 512, 1, "dsp-forward", "link", [261632, 4997120, 2048, 10282]),
    (4, "gcs", 32, 1, "dsp-backward", "link", [992, 9984, 32, 332]),
    (4, "gcs", 512, 1, "dsp-backward", "link", [261632, 4997120, 2048, 10282]),
    (4, "block", 32, 1, "dsp", "link", [992, 3584, 736, 144]),
    (3, "block", 2048, 1, "dsp", "link", [2048 * 2047, 41435136, 5870592, 23022]),
];

#[test]
fn every_known_count_is_exact_with_and_without_symmetry() {
    for row @ &(m, grouping, k, count, router, model, expected) in KNOWN {
        let network = hhc(m);
        let allocator = if grouping == "gcs" {
            Aligned::gcs(&network).unwrap()
        } else {
            Aligned::block(&network)
        };
        let direction = match router {
            "dsp-forward" => Direction::Forward,
            "dsp-backward" => Direction::Backward,
            _ => Direction::BySource,
        };
        let (tasks, router) =
            (groups(&network, allocator, k, count), Dsp::new(&network, direction).unwrap());
        let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
        exchange.model = CollisionModel::named(model).unwrap();
        for symmetry in [true, false] {
            (exchange.symmetry, exchange.queue) = (symmetry, false);
            let found = measure(&exchange, &Xor);
            assert_eq!(
                [found.messages, found.hops, found.collisions, found.clocks],
                expected,
                "{row:?}"
            );
        }
    }
}

/// The cross masks under which some round of the whole network collides. All clusters act alike,
/// so two messages share a link exactly when they share (clock, beta, port).
fn colliding_cross_masks(m: u32) -> usize {
    let network = hhc(m);
    let (hhc, router) = (network.layout().hhc().unwrap(), dsp(&network));
    let collides = |difference: u64| {
        let mut claims = std::collections::HashSet::new();
        (0..hhc.cluster_size()).any(|beta| {
            let path =
                cubenet_routing::path(&network, &router, Node(beta), Node(beta ^ difference))
                    .unwrap();
            path.windows(2).enumerate().any(|(clock, link)| {
                !claims.insert((clock, hhc.beta(link[0]), link[0].0 ^ link[1].0))
            })
        })
    };
    cross_masks(hhc)
        .members()
        .filter(|mask| (0..hhc.cluster_size()).any(|beta| collides(mask << m | beta)))
        .count()
}

#[test]
fn no_round_along_a_cross_mask_collides_up_to_m_4() {
    assert_eq!([1, 2, 3, 4, 5].map(colliding_cross_masks), [0, 0, 0, 0, 10]);
}

#[test]
fn all_the_largest_guaranteed_groups_run_at_once_without_collisions() {
    for m in 1..=4 {
        let network = hhc(m);
        let (router, tasks) = (dsp(&network), gcs(&network, 2 << (2 * m), ALL));
        let found = measure(&Exchange::new(&network, &router, &tasks).unwrap(), &Xor);
        assert_eq!((found.messages, found.collisions), (network.nodes() * ((2 << (2 * m)) - 1), 0));
        assert_eq!(found.clocks_queued, Some(found.clocks));
    }
}

#[test]
fn staggered_groups_collide_with_each_other() {
    let network = hhc(3);
    let (router, tasks) = (dsp(&network), gcs(&network, 16, ALL));
    let mut exchange = Exchange::new(&network, &router, &tasks).unwrap();
    exchange.stagger = 1;
    let found = measure(&exchange, &Xor);
    assert!(found.collisions > 0);
    assert_eq!((found.collisions_between_tasks, found.clocks), (found.collisions, 92 + 127));
}

#[test]
fn a_block_that_queues_is_faster_than_a_gcs() {
    let network = hhc(3);
    let (router, tasks) = (dsp(&network), groups(&network, Aligned::block(&network), 32, 1));
    let queued =
        measure(&Exchange::new(&network, &router, &tasks).unwrap(), &Xor).clocks_queued.unwrap();
    // A separate model gives 240 when the lowest beta goes first, and 256 for the lowest address.
    // The GCS of this size needs 310.
    assert_eq!(queued, 240);
}

#[test]
fn the_bounds_are_the_known_ones() {
    for (m, k, bound) in [(2, 32, 32), (2, 64, 128), (3, 128, 120), (3, 2048, 8192)] {
        let network = hhc(m);
        let (router, tasks) = (dsp(&network), gcs(&network, k, 1));
        assert_eq!(Exchange::new(&network, &router, &tasks).unwrap().clocks_bound(), Ok(bound));
    }
    let cube = Network::new(Hypercube::new(10).unwrap());
    let (router, tasks) =
        (ECube::new(&cube).unwrap(), groups(&cube, Aligned::block(&cube), 1024, 1));
    assert_eq!(Exchange::new(&cube, &router, &tasks).unwrap().clocks_bound(), Ok(512));
}
