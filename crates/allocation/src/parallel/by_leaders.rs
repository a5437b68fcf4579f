//! Searches in which every subcube has a leader. A busy leader's subcubes cannot be free, so
//! nothing is lost when it does not run.

use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use super::assign_leaders;
use super::processors::{Message, Processors};
use crate::Subcube;
use crate::cube::{WeightScore, ascending_masks};

/// The d-subcubes along the lowest `directions` directions, each with its leader.
fn led_subcubes(cube: &mut Processors, directions: u32, d: u32) -> Vec<(Subcube, u64)> {
    let n = cube.n;
    let subcubes: Vec<Subcube> =
        ascending_masks(directions, d).flat_map(|mask| Subcube::translates(n, mask)).collect();
    let leaders = assign_leaders(&subcubes).unwrap_or_default();
    let mut loads = vec![0; 1 << n];
    leaders.iter().for_each(|leader| loads[leader.index()] += 1);
    cube.note_load(loads.into_iter().fold(0, usize::max));
    subcubes.into_iter().zip(leaders.into_iter().map(|leader| leader.0)).collect()
}

/// The free d-subcubes, as their leaders find by reading all their members.
fn read_subcubes(cube: &mut Processors, d: u32) -> Vec<(Subcube, u64)> {
    let mut all = led_subcubes(cube, cube.n, d);
    all.retain(|&(subcube, leader)| {
        cube.runs(leader)
            && subcube.nodes().filter(|&member| !cube.read(leader, member)).count() == 0
    });
    all
}

pub(super) fn complete_1(cube: &mut Processors, d: u32) {
    read_subcubes(cube, d).into_iter().for_each(|(subcube, _)| cube.report(subcube));
}

/// In phase j, the leader of a j-subcube hears from the leaders of its two halves.
pub(super) fn complete_2(cube: &mut Processors, d: u32) {
    // Each subcube of the last level, with its leader and the halves of it that are known to be free.
    let mut level: FxHashMap<Subcube, (u64, u8)> =
        (0..1 << cube.n).map(|node| (Subcube::new(0, node), (node, 2))).collect();
    for j in 1..=d {
        let led = led_subcubes(cube, cube.n - d + j, j);
        let halves = |&(subcube, to): &(Subcube, u64)| {
            let top = 1 << subcube.mask().ilog2();
            [0, top].map(|side| {
                let (from, free_halves) =
                    level[&Subcube::new(subcube.mask() ^ top, subcube.base() | side)];
                Message { from, to, value: (subcube, free_halves == 2) }
            })
        };
        let arrived = cube.round(led.iter().flat_map(halves).collect());
        level = led.into_iter().map(|(subcube, leader)| (subcube, (leader, 0))).collect();
        for Message { value: (subcube, free), .. } in arrived {
            level.entry(subcube).and_modify(|(_, free_halves)| *free_halves += u8::from(free));
        }
    }
    for (subcube, (leader, free_halves)) in level {
        if free_halves == 2 && cube.runs(leader) {
            cube.report(subcube);
        }
    }
}

/// Each leader scores its free subcubes, and the selection tree keeps the best.
pub(super) fn weight(cube: &mut Processors, d: u32) {
    let n = cube.n;
    let mut best: Vec<Option<WeightScore>> = vec![None; 1 << n];
    let better = |a: Option<WeightScore>, b: Option<WeightScore>| a.into_iter().chain(b).min();
    for (subcube, leader) in read_subcubes(cube, d) {
        let weight = |node: Node| {
            cube.read(leader, node)
                .then(|| (0..n).filter(|bit| !cube.read(leader, node ^ (1 << bit))).count() as u32)
        };
        best[leader as usize] =
            better(best[leader as usize], Some(WeightScore::new(n, subcube, weight)));
    }
    // In round i at most two active nodes share `address >> i`. The higher sends and retires.
    let mut active = cube.free.clone();
    for round in 1..=n {
        let pairs = active.windows(2).filter(|pair| pair[0] >> round == pair[1] >> round);
        for message in cube.round(
            pairs
                .map(|pair| Message { from: pair[1], to: pair[0], value: best[pair[1] as usize] })
                .collect(),
        ) {
            best[message.to as usize] = better(best[message.to as usize], message.value);
        }
        active.dedup_by_key(|node| *node >> round);
    }
    if let Some(winner) = active.first().and_then(|&last| best[last as usize]) {
        cube.report(winner.subcube());
    }
}
