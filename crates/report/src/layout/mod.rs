//! Where nodes and links go. Grids and trees have their own [`shapes`]. In any other network each cluster is a ring,
//! and the clusters stand in a grid. Both levels are in Gray-code order, so that neighbours in a cube are mostly
//! neighbours on the page.

mod shapes;

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use crate::Scene;

pub(crate) type Point = (f64, f64);
/// How far the middle of a link is off the straight line, and how far it winds in an S.
type Bend = (f64, f64);

/// The steps of a curved link. It is even, so that a link has a middle point.
const STEPS: u32 = 16;
/// A link may bow by up to this many steps of this many cells, to either side.
const BOWS: (u32, f64) = (8, 0.07);
/// Failing that, it may also wind by one of these.
const TWISTS: [f64; 7] = [0.0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5];
/// Up to this many nodes, each link's bow is chosen to keep it clear of them.
const MAX_AVOIDED: usize = 128;
/// A network without clusters or a cube's size is one ring, up to this many nodes.
const MAX_RING: u64 = 40;

/// Positions, in units of one cell of the grid.
pub(crate) struct Layout {
    pub(crate) size: Point,
    pub(crate) radius: f64,
    pub(crate) nodes: Vec<Point>,
    /// One behind each cluster.
    pub(crate) discs: Vec<(Point, f64)>,
    /// Whether no link needs to bend round a node.
    is_straight: bool,
}

impl Layout {
    pub(crate) fn of(scene: &Scene) -> Self {
        shapes::grid(scene).or_else(|| shapes::tree(scene)).unwrap_or_else(|| Self::rings(scene))
    }

    fn rings(scene: &Scene) -> Self {
        let block = match scene.nodes {
            4..=128 if scene.nodes.is_power_of_two() => 4,
            ..=MAX_RING => scene.nodes,
            _ => 8,
        };
        let mut rings: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for node in 0..scene.nodes as usize {
            let key = scene.clusters.get(node).copied().unwrap_or(node as u64 / block);
            rings.entry(key).or_default().push(node);
        }
        let count = rings.len();
        let columns = match count.is_power_of_two() {
            true => 1 << count.ilog2().div_ceil(2),
            false => (count as f64).sqrt().ceil() as usize,
        };
        let rows = count.div_ceil(columns);
        let members = rings.values().map(Vec::len).max().unwrap_or(1).max(4) as f64;
        let ring = if members > 4.0 { 0.45 - 0.9 / members } else { 0.28 };
        let radius = (0.7 * ring * (PI / members).sin()).min(0.112);

        let (mut nodes, mut discs) = (vec![(0.0, 0.0); scene.nodes as usize], Vec::new());
        for (index, members) in rings.values().enumerate() {
            let (column, row) = (place(index % columns, columns), place(index / columns, rows));
            let centre = (column as f64 + 0.5, row as f64 + 0.5);
            discs.extend((!scene.clusters.is_empty()).then_some((centre, 0.46)));
            for (rank, &node) in members.iter().enumerate() {
                let turn = place(rank, members.len()) as f64 / members.len() as f64;
                let (sin, cos) = (TAU * (turn + 0.625)).sin_cos();
                nodes[node] = (centre.0 + ring * cos, centre.1 + ring * sin);
            }
        }
        Self { size: (columns as f64, rows as f64), radius, nodes, discs, is_straight: false }
    }

    /// An odd number of points along a link, from `from` to `to`. Both directions share them.
    pub(crate) fn curve(&self, from: u64, to: u64) -> Vec<Point> {
        let (a, b) = (from.min(to) as usize, from.max(to) as usize);
        let (start, end) = (self.nodes[a], self.nodes[b]);
        let length = distance(start, end);
        let bend = if self.is_straight {
            (0.0, 0.0)
        } else if self.nodes.len() <= MAX_AVOIDED {
            self.clearest_bend([a, b])
        } else {
            let bow = if length < 0.8 { 0.0 } else { (0.05 * length).min(0.4) };
            (if self.within(&arc(start, end, (bow, 0.0), 2)) { bow } else { -bow }, 0.0)
        };
        let mut points = arc(start, end, bend, if bend == (0.0, 0.0) { 2 } else { STEPS });
        if from > to {
            points.reverse();
        }
        points
    }

    /// The simplest bend that keeps a link well clear of other nodes, or else the clearest.
    fn clearest_bend(&self, ends: [usize; 2]) -> Bend {
        let mut best = ((0.0, 0.0), f64::MIN);
        for twist in TWISTS {
            for bow in
                (0..=BOWS.0).flat_map(|step| [BOWS.1, -BOWS.1].map(|size| size * f64::from(step)))
            {
                let points = arc(self.nodes[ends[0]], self.nodes[ends[1]], (bow, twist), 4 * STEPS);
                let room = self.clearance(&points, ends, best.1);
                if room >= 2.0 * self.radius {
                    return (bow, twist);
                } else if room > best.1 + 1e-9 {
                    best = ((bow, twist), room);
                }
            }
            if best.1 >= 1.4 * self.radius {
                break;
            }
        }
        best.0
    }

    fn within(&self, points: &[Point]) -> bool {
        let inside = |at: f64, side: f64| (0.03..side - 0.03).contains(&at);
        points.iter().all(|&(x, y)| inside(x, self.size.0) && inside(y, self.size.1))
    }

    /// How near the points come to a node other than their `ends`; -1 if they leave the page.
    /// The search stops once it is no better than `floor`.
    fn clearance(&self, points: &[Point], ends: [usize; 2], floor: f64) -> f64 {
        let mut room = if self.within(points) { f64::INFINITY } else { -1.0 };
        for (_, &at) in self.nodes.iter().enumerate().filter(|(node, _)| !ends.contains(node)) {
            if room <= floor {
                break;
            }
            room = points.iter().map(|&on| distance(at, on)).fold(room, f64::min);
        }
        room
    }
}

/// The place of `code` in the Gray code of `count` words, or `code` itself if there is no such code.
fn place(code: usize, count: usize) -> usize {
    let shifts = 0..if count.is_power_of_two() { usize::BITS } else { 1 };
    shifts.fold(0, |place, shift| place ^ code >> shift)
}

fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

fn arc(start: Point, end: Point, (bow, twist): Bend, steps: u32) -> Vec<Point> {
    let (dx, dy) = (end.0 - start.0, end.1 - start.1);
    let point = |step: u32| {
        let t = f64::from(step) / f64::from(steps);
        let off =
            4.0 * t * (1.0 - t) * (bow + twist * (2.0 - 4.0 * t)) / distance(start, end).max(1e-9);
        (start.0 + t * dx - off * dy, start.1 + t * dy + off * dx)
    };
    (0..=steps).map(point).collect()
}

#[cfg(test)]
mod tests {
    use cubenet_topology::{DualCube, Hhc, Network};

    use super::*;

    #[test]
    fn a_cluster_has_its_own_disc_and_no_link_crosses_a_node() {
        for network in
            [Network::new(Hhc::perfect(2).unwrap()), Network::new(DualCube::new(2).unwrap())]
        {
            let scene = Scene::of(&network).unwrap();
            let layout = Layout::of(&scene);
            let disc = |node: usize| {
                layout
                    .discs
                    .iter()
                    .position(|&(centre, radius)| {
                        distance(centre, layout.nodes[node]) + layout.radius < radius
                    })
                    .unwrap()
            };
            for (a, b) in (0..layout.nodes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(disc(a) == disc(b), scene.clusters[a] == scene.clusters[b]);
                assert!(distance(layout.nodes[a], layout.nodes[b]) > 2.6 * layout.radius);
            }
            for &(a, b) in &scene.links {
                let room = layout.clearance(&layout.curve(a, b), [a as usize, b as usize], 0.0);
                assert!(room > layout.radius, "{a} to {b}");
            }
        }
    }
}
