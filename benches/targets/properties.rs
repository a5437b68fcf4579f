//! Throughput beside HiGHS, and the bisection of large networks without symmetry.

use cubenet::topology::bits::mix;
use cubenet::topology::{Bisection, Capacities, Network, Tabulated, Throughput};

use crate::harness::{Case, fastest, report};
use crate::routing::peer;

pub const CASES: &[Case] = &[("throughput", throughput), ("bisection", bisection)];

/// So many random rings through all nodes, laid over each other.
fn random(nodes: u32, rings: u64) -> Network {
    let mut lists = vec![Vec::new(); nodes as usize];
    for ring in 0..rings {
        let mut order = Vec::from_iter(0..nodes);
        order.sort_by_key(|&node| mix(ring << 32 | u64::from(node)));
        for (&a, &b) in order.iter().zip(order.iter().cycle().skip(1)) {
            if !lists[a as usize].contains(&b) {
                lists[a as usize].push(b);
                lists[b as usize].push(a);
            }
        }
    }
    Network::new(Tabulated::from_lists(&lists).unwrap())
}

fn throughput() {
    for (nodes, rings) in [(1024, 2), (1024, 5), (128, 2)] {
        let (network, capacities) =
            (random(nodes, rings), Capacities { of: &|_, _| 1.0, work: Throughput::FULL_WORK });
        let (flow, ours) =
            fastest(1, || Throughput::of(&network, capacities, &|_, _| ()).unwrap().unwrap());
        let gap = 100.0 * (flow.bound / flow.rate - 1.0);
        report(&format!("{nodes} nodes of degree {}, to within {gap:.1}%", 2 * rings), ours, "s");
        if let Some([seconds, best]) =
            (nodes == 128).then(|| peer("highspy", &network, &[])).flatten()
        {
            assert!((flow.rate..=flow.bound).contains(&best));
            report("HiGHS", seconds, "s");
            report("against HiGHS", seconds / ours, "times");
        }
    }
}

fn bisection() {
    let network = random(1 << 14, 3);
    report("16,384 nodes of degree 6", fastest(1, || Bisection::of(&network)).1, "s");
}
