//! Dimension-order routing, on the hypercube and inside clusters.
//!
//! On the hypercube this is e-cube routing (Sullivan and Bashkow, 1977). It flips the differing bits from
//! the lowest up, so 000 reaches 110 by way of 010. The path is a shortest one, and costs O(hops).

use cubenet_topology::bits::ones;
use cubenet_topology::{DualCube, Layout, Network, Node, Port};

use crate::{RouteError, Router};

/// Appends the ports that flip the bits of `difference`, lowest first.
#[inline]
pub(crate) fn correct_bits(difference: u64, word: &mut Vec<Port>) {
    for bit in ones(difference) {
        word.push(Port(bit as u16));
    }
}

/// A shortest word on a dual-cube: the source's own field, then the other class's.
pub(crate) fn dual_cube_word(
    cube: DualCube,
    source: Node,
    destination: Node,
    word: &mut Vec<Port>,
) {
    let relative = cubenet_topology::Cayley::relative(&cube, source, destination);
    let field = cube.cluster_mask(Node(0));
    let (own, other) = (relative.0 & field, relative.0 >> cube.m() & field);
    let (changes_class, cross) = (cube.class(relative) == 1, Port(cube.m() as u16));
    correct_bits(own, word);
    if changes_class || other != 0 {
        word.push(cross);
        correct_bits(other, word);
        if !changes_class {
            word.push(cross);
        }
    }
}

/// The e-cube router of the hypercube: corrects the lowest differing bit first.
#[derive(Clone, Copy, Debug)]
pub struct ECube(());

impl ECube {
    /// Fails unless the network is a hypercube.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        match network.layout() {
            Layout::Hypercube(_) => Ok(Self(())),
            _ => Err(RouteError::WrongNetwork { router: "e-cube", needs: "a hypercube" }),
        }
    }
}

impl Router for ECube {
    #[inline]
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        correct_bits(source.0 ^ destination.0, word);
        Ok(())
    }

    fn xor_symmetries(&self) -> u64 {
        u64::MAX
    }
}
