//! Drawing the ends of paths among the working processors.

use cubenet_allocation::random_words;
use cubenet_topology::{Network, Node};

use crate::{Point, PointError};

/// `count` lists of `size` distinct working processors each. Points that agree in their faults get the same.
pub(super) fn draw(
    point: &Point,
    network: &Network,
    count: u64,
    size: usize,
) -> Result<Vec<Vec<Node>>, PointError> {
    let working = network.living_processors();
    if working < size as u64 {
        return Err(PointError::skipped(format!(
            "this needs {size} working processors, and there are {working}"
        )));
    }
    let words = random_words(point.seed(&format!("lists of {size} ends")));
    let drawn = words
        .map(|word| Node(((u128::from(word) * u128::from(network.processors())) >> 64) as u64));
    let mut living = drawn.filter(|&node| network.is_alive(node));
    let list = |_| {
        let mut ends = Vec::with_capacity(size);
        while ends.len() < size {
            let next = living.next().filter(|node| !ends.contains(node));
            ends.extend(next);
        }
        ends
    };
    Ok((0..count).map(list).collect())
}
