//! The order in which tree collapsing (Chuang and Tzeng) tries the masks of d directions.
//!
//! The three forms give the same sequence, with each of the C(n, d) masks once. There are none if
//! `d > n` or `n > 63`.
//!
//! For n = 4 and d = 2 the order is 0011, 0101, 0110, 1001, 1100, 1010. The direct form costs O(C(n, d)).

use std::ops::ControlFlow;

use cubenet_topology::bits::low;

/// The direct form, which needs no memory but its recursion.
pub(super) fn visit_masks<B>(
    n: u32,
    d: u32,
    visit: &mut impl FnMut(u64) -> ControlFlow<B>,
) -> ControlFlow<B> {
    fn below<B>(
        high: u64,
        top: u32,
        rest: u32,
        visit: &mut impl FnMut(u64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        visit(high | low(rest))?;
        (rest..top)
            .rev()
            .filter(|_| rest > 0)
            .try_for_each(|h| below(high | 1 << h, h, rest - 1, visit))
    }
    visit(low(d))?;
    (d..n).filter(|_| d > 0).try_for_each(|h| below(1 << h, h, d - 1, visit))
}

/// The masks by the direct form.
pub fn tree_collapsing_masks(n: u32, d: u32) -> Vec<u64> {
    let mut masks = Vec::new();
    if d <= n && n < 64 {
        let _ = visit_masks::<()>(n, d, &mut |mask| {
            masks.push(mask);
            ControlFlow::Continue(())
        });
    }
    masks
}

/// Algorithm G. A tree is an order of the directions, and its mask is the last d. Collapsing it at
/// a level moves that level's direction to the end.
pub fn masks_by_trees(n: u32, d: u32) -> Vec<u64> {
    let collapse = |tree: &Vec<u32>, level: u32, _| {
        let mut tree = tree.clone();
        tree[level as usize..].rotate_left(1);
        tree
    };
    let trees = generate(n, d, (0..n.min(64)).rev().collect(), &collapse);
    trees
        .iter()
        .map(|tree| tree.iter().rev().take(d as usize).map(|direction| 1 << direction).sum())
        .collect()
}

/// Algorithm G*. Collapse number r at a level rotates the mask right, from position level + r on.
pub fn masks_by_rotation(n: u32, d: u32) -> Vec<u64> {
    generate(n, d, low(d), &|&mask, level, r| {
        let width = n - level - r;
        mask & !low(width) | (mask & low(width)) >> 1 | (mask & 1) << (width - 1)
    })
}

/// The recursion of both algorithms, in preorder. `collapse` gets the level and the collapses so far.
fn generate<T>(n: u32, d: u32, first: T, collapse: &dyn Fn(&T, u32, u32) -> T) -> Vec<T> {
    let mut all = Vec::new();
    let mut pending: Vec<(T, u32, u32)> =
        (d <= n && n < 64).then_some((first, 0, 0)).into_iter().collect();
    while let Some((item, level, done)) = pending.pop() {
        let mut children: Vec<_> = (level..n - d)
            .filter(|_| done < d)
            .map(|at| (collapse(&item, at, done), at, done + 1))
            .collect();
        // The root's children come from the last level up, and all others' from their own level down.
        if done > 0 {
            children.reverse();
        }
        pending.extend(children);
        all.push(item);
    }
    all
}
