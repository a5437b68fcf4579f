//! Grids as grids, and trees as trees, for a scene that has passed its check. Lengths are in the cells of the layout.

use super::Layout;
use crate::Scene;

const RADIUS: f64 = 0.112;
/// From one node to the next: in a grid, and among the leaves of a tree.
const PITCH: f64 = 0.55;
const LEAF_PITCH: f64 = 0.28;

/// The sides run across and down in turn, so a third side sets planes next to each other. A lone ring stays a ring.
pub(super) fn grid(scene: &Scene) -> Option<Layout> {
    if scene.sides.len() < 2 {
        return None;
    }
    let (mut nodes, mut extent) = (vec![(0.4, 0.4)], [0.0; 2]);
    for (side, &length) in scene.sides.iter().enumerate() {
        let step = extent[side % 2] + if side < 2 { PITCH } else { 1.7 * PITCH };
        let (across, down) = if side % 2 == 0 { (step, 0.0) } else { (0.0, step) };
        let moved = |at: u64| {
            nodes.iter().map(move |(x, y)| (x + across * at as f64, y + down * at as f64))
        };
        nodes = (0..length).flat_map(moved).collect();
        extent[side % 2] += step * (length - 1) as f64;
    }
    let size = (extent[0] + 0.8, extent[1] + 0.8);
    Some(Layout { size, radius: RADIUS, nodes, discs: Vec::new(), is_straight: false })
}

/// Processors at the bottom, and each switch as high as it is far from them. `None` unless every link joins two levels.
pub(super) fn tree(scene: &Scene) -> Option<Layout> {
    let (processors, links) =
        (scene.nodes - scene.switches, || scene.links.iter().chain(&scene.dead_links));
    let mut levels = Vec::from_iter((0..scene.nodes).map(|node| (node < processors).then_some(0)));
    let mut rows = vec![Vec::from_iter(0..processors as usize)];
    loop {
        let (mut row, level) = (Vec::new(), rows.len());
        for (from, to) in links().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            if levels[from as usize] == Some(level - 1) && levels[to as usize].is_none() {
                levels[to as usize] = Some(level);
                row.push(to as usize);
            }
        }
        if row.is_empty() {
            break;
        }
        row.sort_unstable();
        rows.push(row);
    }
    if rows.len() < 2
        || levels.contains(&None)
        || links().any(|&(a, b)| levels[a as usize] == levels[b as usize])
    {
        return None;
    }
    rows[0].sort_by_key(|&leaf| scene.clusters.get(leaf));
    let width = LEAF_PITCH * rows.iter().map(Vec::len).max()? as f64;
    let rise = (width / 8.0).max(0.7);
    let (mut nodes, height) =
        (vec![(0.0, 0.0); levels.len()], rise * (rows.len() - 1) as f64 + 0.4);
    for (level, row) in rows.iter().enumerate() {
        for (at, &node) in row.iter().enumerate() {
            nodes[node] =
                (width * (at as f64 + 0.5) / row.len() as f64, height - 0.2 - rise * level as f64);
        }
    }
    Some(Layout {
        size: (width, height),
        radius: RADIUS,
        nodes,
        discs: Vec::new(),
        is_straight: true,
    })
}

#[cfg(test)]
mod tests {
    use cubenet_topology::{Dragonfly, FatTree, Grid, Network};

    use super::*;

    #[test]
    fn a_link_of_a_grid_runs_along_a_row_or_a_column() {
        let scene = Scene::of(&Network::new(Grid::torus(&[5, 4, 3]).unwrap())).unwrap();
        let nodes = Layout::of(&scene).nodes;
        for (a, b) in scene.links.iter().map(|&(a, b)| (nodes[a as usize], nodes[b as usize])) {
            assert!((a.0 == b.0) != (a.1 == b.1));
        }
    }

    #[test]
    fn a_link_of_a_tree_leads_up_and_a_dragonfly_is_no_tree() {
        let scene = Scene::of(&Network::new(FatTree::new(2, 3).unwrap())).unwrap();
        let nodes = Layout::of(&scene).nodes;
        assert!(scene.links.iter().all(|&(a, b)| nodes[a as usize].1 > nodes[b as usize].1));
        assert!(
            tree(&Scene::of(&Network::new(Dragonfly::new(2, 2, 1).unwrap())).unwrap()).is_none()
        );
    }
}
