//! The routers against known paths, a plain dSPordering and petgraph.

use cubenet_routing::*;
use cubenet_topology::*;
use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DIRECTIONS: [Direction; 4] =
    [Direction::BySource, Direction::Forward, Direction::Backward, Direction::Best];

fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

fn addresses(network: &Network, router: &dyn Router, from: u64, to: u64) -> Vec<u64> {
    path(network, router, Node(from), Node(to)).unwrap().iter().map(|node| node.0).collect()
}

fn routers(network: &Network) -> Vec<Box<dyn Router>> {
    fn boxed(router: Result<impl Router + 'static, RouteError>) -> Option<Box<dyn Router>> {
        Some(Box::new(router.ok()?))
    }
    let others =
        [boxed(Shortest::new(network)), boxed(ECube::new(network)), boxed(GrayOrder::new(network))];
    DIRECTIONS
        .map(|direction| boxed(Dsp::new(network, direction)))
        .into_iter()
        .chain(others)
        .flatten()
        .collect()
}

fn networks() -> Vec<Network> {
    let mut all: Vec<_> = [2, 3, 5, 6, 8, 11, 13, 37]
        .map(|n| Network::new(Hhc::with_address_bits(n).unwrap()))
        .into();
    all.extend([1, 3, 20].map(|m| Network::new(DualCube::new(m).unwrap())));
    all.extend([1, 6, 40].map(|n| Network::new(Hypercube::new(n).unwrap())));
    all
}

/// dSPordering as its definition reads.
fn plain_dsp(m: u32, from: u64, to: u64, direction: Direction) -> Vec<u64> {
    let size = 1u64 << m;
    let mut mu: Vec<u64> = (0..size).filter(|b| (from ^ to) >> m >> b & 1 == 1).collect();
    let forward = match direction {
        Direction::BySource => mu.contains(&(from % size)),
        Direction::Best => {
            let both = [Direction::Forward, Direction::Backward].map(|d| plain_dsp(m, from, to, d));
            return both.into_iter().min_by_key(Vec::len).unwrap();
        }
        other => other == Direction::Forward,
    };
    let ring: Vec<u64> = (0..size).map(|i| i ^ i >> 1).collect();
    let position = |beta: u64| ring.iter().position(|&b| b == beta).unwrap() as u64;
    let mut path = vec![from];
    let walk = |path: &mut Vec<u64>, beta: u64| {
        for bit in 0..m {
            let at = *path.last().unwrap();
            if (at ^ beta) >> bit & 1 == 1 {
                path.push(at ^ 1 << bit);
            }
        }
    };
    while !mu.is_empty() {
        let here = path.last().unwrap() % size;
        let along = |b| if forward { size + position(b) - position(here) } else { size + position(here) - position(b) } % size;
        let next = *mu.iter().min_by_key(|&&b| ((b ^ here).count_ones(), along(b))).unwrap();
        mu.retain(|&b| b != next);
        walk(&mut path, next);
        path.push(path.last().unwrap() ^ 1 << (u64::from(m) + next));
    }
    walk(&mut path, to % size);
    path
}

#[test]
fn dsp_gives_the_known_paths() {
    let cases: [(_, &[u64], &[u64], _, _); 2] = [
        (2, &[0, 4, 5, 13, 15, 47, 46, 62, 63, 61], &[0, 4, 6, 22, 23, 55, 53, 61], true, 7),
        (
            3,
            &[4, 0, 8, 9, 25, 27, 91, 90, 122],
            &[4, 0, 8, 10, 42, 43, 107, 105, 121, 120, 122],
            false,
            8,
        ),
    ];
    for (m, forward, backward, dsp_goes_forward, distance) in cases {
        let (network, from, to) = (hhc(m), forward[0], forward[forward.len() - 1]);
        let route =
            |direction| addresses(&network, &Dsp::new(&network, direction).unwrap(), from, to);
        assert_eq!(route(Direction::Forward), forward);
        assert_eq!(route(Direction::Backward), backward);
        assert_eq!(route(Direction::BySource), if dsp_goes_forward { forward } else { backward });
        assert_eq!(network.metric().unwrap().distance(Node(from), Node(to)), Some(distance));
    }
}

#[test]
fn dsp_has_the_known_stretch() {
    let extra = |m, direction| {
        let network = hhc(m);
        Stretch::measure(&network, &Dsp::new(&network, direction).unwrap(), &|_, _| {})
            .unwrap()
            .by_extra_hops()
    };
    assert_eq!(extra(2, Direction::BySource), [(0, 64 * 63 - 256), (2, 64 * 64 / 16)].into());
    assert_eq!(extra(2, Direction::Best), [(0, 64 * 63)].into());
    let m3 = extra(3, Direction::BySource);
    assert_eq!(m3.keys().copied().collect::<Vec<_>>(), [0, 2, 4]);
    assert_eq!(m3[&2] + m3[&4], 4_288 * (2048 * 2048 / 16_384));
}

#[test]
fn gray_order_goes_round_the_ring_from_the_source() {
    let network = hhc(2);
    // From beta 3 the ring reads 3, 2, 0, 1.
    assert_eq!(
        addresses(&network, &GrayOrder::new(&network).unwrap(), 3, 61),
        [3, 35, 34, 50, 48, 52, 53, 61]
    );
}

#[test]
fn tabulated_dsp_equals_the_definition_for_every_word() {
    for m in 1..=3 {
        let network = hhc(m);
        let pairs: Vec<Pair> = (0..1 << m)
            .flat_map(|from| {
                (0..network.nodes())
                    .map(move |to| Pair { source: Node(from), destination: Node(to) })
            })
            .collect();
        for direction in DIRECTIONS {
            let words =
                route_parallel(&network, &Dsp::new(&network, direction).unwrap(), &pairs).unwrap();
            assert_eq!(words.len(), pairs.len());
            for (pair, word) in pairs.iter().zip(words.iter()) {
                let expected = plain_dsp(m, pair.source.0, pair.destination.0, direction);
                assert_eq!(
                    network.follow(pair.source, word).unwrap(),
                    expected.into_iter().map(Node).collect::<Vec<_>>()
                );
            }
        }
    }
}

#[test]
fn shortest_equals_petgraphs_distance() {
    for network in networks().iter().filter(|network| network.nodes() <= 1 << 13) {
        let (graph, router) = (network.graph().unwrap(), Shortest::new(network).unwrap());
        for from in (0..network.nodes()).step_by(network.nodes() as usize / 9 + 1) {
            for (to, distance) in dijkstra(&graph, NodeIndex::new(from as usize), None, |_| 1) {
                assert_eq!(
                    addresses(network, &router, from, to.index() as u64).len(),
                    distance + 1
                );
            }
        }
    }
}

#[test]
fn routers_refuse_what_they_cannot_do() {
    let cube = Network::new(Hypercube::new(3).unwrap());
    assert!(Dsp::new(&cube, Direction::BySource).is_err() && GrayOrder::new(&cube).is_err());
    assert!(ECube::new(&hhc(2)).is_err());
    let router = ECube::new(&cube).unwrap();
    assert_eq!(addresses(&cube, &router, 6, 1), [6, 7, 5, 1]);
    assert!(path(&cube, &router, Node(0), Node(8)).is_err());
    assert!(
        route_parallel(&cube, &router, &[Pair { source: Node(9), destination: Node(0) }]).is_err()
    );
}

#[test]
fn every_path_follows_links_to_its_destination() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    };
    for network in networks() {
        let routers = routers(&network);
        let node = || 0..network.nodes();
        proptest!(config.clone(), |(from in node(), to in node(), flip in node())| {
            for router in &routers {
                let nodes = addresses(&network, &**router, from, to);
                prop_assert_eq!((nodes[0], nodes[nodes.len() - 1]), (from, to));
                prop_assert!(nodes.windows(2).all(|link| network.port_to(Node(link[0]), Node(link[1])).is_some()));

                let flip = flip & router.xor_symmetries();
                let moved: Vec<u64> = nodes.iter().map(|node| node ^ flip).collect();
                prop_assert_eq!(addresses(&network, &**router, from ^ flip, to ^ flip), moved);
            }
        });
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn dsp_equals_the_definition_on_large_networks(m in 4..=5u32, from: u64, to: u64) {
        let network = hhc(m);
        let (from, to) = (from % network.nodes(), to % network.nodes());
        for direction in DIRECTIONS {
            prop_assert_eq!(addresses(&network, &Dsp::new(&network, direction).unwrap(), from, to), plain_dsp(m, from, to, direction));
        }
    }
}

#[test]
fn parallel_shortest_is_shortest_and_never_collides_under_a_cross_mask() {
    for m in 1..=5 {
        let (network, size) = (hhc(m), 1u64 << m);
        let (router, metric) =
            (ParallelShortest::new(&network).unwrap(), network.metric().unwrap());
        // A cross mask holds the betas of one parity under some mask.
        let half = |mask: u64, parity| {
            (0..size)
                .filter(|beta| (beta & mask).count_ones() % 2 == parity)
                .map(|beta| 1 << beta)
                .sum::<u64>()
        };
        for cross in (0..size).flat_map(|mask| [half(mask, 0), half(mask, 1)]) {
            for offset in (0..size).map(|beta| cross << m | beta) {
                // All clusters act alike, so two messages meet if they leave one beta by one port at one clock.
                let mut claims = std::collections::BTreeSet::new();
                for from in 0..size {
                    let nodes = addresses(&network, &router, from, from ^ offset);
                    assert_eq!(
                        Some(nodes.len() as u32 - 1),
                        metric.distance(Node(from), Node(from ^ offset))
                    );
                    assert!(nodes.windows(2).enumerate().all(|(clock, link)| claims.insert((
                        clock,
                        link[0] % size,
                        link[0] ^ link[1]
                    ))));
                    let moved = addresses(&network, &router, from ^ size, from ^ size ^ offset);
                    assert!(moved.iter().map(|node| node ^ size).eq(nodes));
                }
            }
        }
    }
}
