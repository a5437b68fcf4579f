//! Exact shortest paths on any network.
//!
//! This is the textbook descent along distances to the destination, and it avoids faults. On the 3-cube,
//! ports 1 and 2 both lead from 0 closer to 6, so the path is 0, 2, 6. Once the distances are known,
//! a route costs O(hops × ports), or O(hops) where a closed form or a table of steps applies.

use cubenet_topology::{DualCube, Layout, Network, Node, Port};

use crate::cube::{correct_bits, dual_cube_word};
use crate::{RouteError, Router};

/// The largest Cayley graph whose steps are tabulated, at 8 bytes a node.
const MAX_STEP_TABLE: u64 = 1 << 21;

/// Takes, at every node, the lowest port that leads closer. Time is linear in the path once the
/// distance table exists.
#[derive(Clone, Debug)]
pub struct Shortest {
    network: Network,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    Hypercube,
    DualCube(DualCube),
    /// For each node of a Cayley graph, the first step toward node 0.
    Steps(Vec<(u32, Port)>),
    Search,
    /// For faults in a network too large for tables.
    Bounded,
}

impl Shortest {
    /// Fails if the network is too large for exact distances.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        let Ok(metric) = network.metric() else {
            network.intact().metric()?;
            return Ok(Self { network: network.clone(), method: Method::Bounded });
        };
        let intact = network.topology().cayley().is_some();
        let method = match network.layout() {
            Layout::Hypercube(_) if intact => Method::Hypercube,
            Layout::DualCube(cube) if intact => Method::DualCube(cube),
            _ if intact && network.nodes() <= MAX_STEP_TABLE => {
                let descent = metric.descent(Node(0), Node(0));
                let step = |node| {
                    descent
                        .steps(Node(node))
                        .next()
                        .map_or((0, Port(0)), |(port, next)| (next.0 as u32, port))
                };
                Method::Steps((0..network.nodes()).map(step).collect())
            }
            _ => Method::Search,
        };
        Ok(Self { network: network.clone(), method })
    }
}

impl Router for Shortest {
    #[inline]
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        match (&self.method, self.network.topology().cayley()) {
            (Method::Hypercube, _) => correct_bits(source.0 ^ destination.0, word),
            (Method::DualCube(cube), _) => dual_cube_word(*cube, source, destination, word),
            (Method::Steps(steps), Some(group)) => {
                let mut at = group.relative(destination, source).index();
                while let Some(&(next, port)) = steps.get(at).filter(|_| at != 0) {
                    word.push(port);
                    at = next as usize;
                }
            }
            (Method::Bounded, _) => {
                let found =
                    self.network.faults().and_then(|it| it.bounded_word(source, destination, true));
                word.extend(found.ok_or(RouteError::Dropped { from: source, to: destination })?);
            }
            _ => {
                let descent = self.network.metric()?.descent(source, destination);
                let mut at = descent.start();
                descent.height(at).ok_or(RouteError::NoPath { from: source, to: destination })?;
                while let Some((port, next)) = descent.steps(at).next() {
                    word.push(port);
                    at = next;
                }
            }
        }
        Ok(())
    }

    fn xor_symmetries(&self) -> u64 {
        self.network.topology().xor_symmetries()
    }
}
