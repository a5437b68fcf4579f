//! Tree collapsing by folding, against the search bit by bit.

use std::time::Instant;

use cubenet::allocation::cube::{Family, FirstFit};
use cubenet::allocation::{Allocator, Occupancy, RandomGroups};

use crate::harness::{Case, report};

pub const CASES: &[Case] = &[("tree-collapsing-churn", || {
    [(10, 200_000), (16, 20_000), (20, 3_000)].into_iter().for_each(churn)
})];

/// Requests of uniform d < n. After each refusal, a random task is released.
fn churn((n, requests): (u32, usize)) {
    let [plain, folding] = [true, false].map(|bit_by_bit| {
        let mut allocator = FirstFit::new(Family::TreeCollapsing, n).unwrap();
        if bit_by_bit {
            allocator.count_reads();
        }
        let mut random = RandomGroups::new(1);
        let mut below =
            |count: usize| random.draw(&Occupancy::new(count as u64), 1).unwrap()[0].index();
        let (mut occupancy, mut held, mut seconds) = (Occupancy::new(1 << n), Vec::new(), 0.0);
        for _ in 0..requests {
            let size = 1 << below(n as usize);
            let started = Instant::now();
            let found = allocator.find(&occupancy, size).unwrap();
            seconds += started.elapsed().as_secs_f64();
            match found {
                Some(group) => occupancy.take(&group).map(|()| held.push(group)).unwrap(),
                None => occupancy.release(&held.swap_remove(below(held.len()))).unwrap(),
            }
        }
        (seconds, occupancy)
    });
    assert!(plain.1 == folding.1);
    let each = |seconds: f64| seconds * 1e6 / requests as f64;
    report(
        &format!("n = {n}: {:.2} against {:.2} microseconds", each(folding.0), each(plain.0)),
        plain.0 / folding.0,
        "times",
    );
}
