//! The classic HHC router. It crosses the external links that it needs in the order of a Gray code.
//!
//! We know of no single source for this form. At m = 2 the ring of betas is 0, 1, 3, 2, so a message at
//! beta 1 that needs the links 0 and 2 takes 2 first, although 0 is nearer. So the path is not always a
//! shortest one. It ignores faults, and costs O(2^m + hops).

use cubenet_topology::bits::gray;
use cubenet_topology::{Hhc, Network, Node, Port, Topology};

use crate::cube::correct_bits;
use crate::{RouteError, Router};

/// Crosses the external links that a message needs in the Gray order of their betas, going once
/// round the ring from the source's own beta.
#[derive(Clone, Copy, Debug)]
pub struct GrayOrder {
    hhc: Hhc,
}

impl GrayOrder {
    /// Fails unless the network is an HHC.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        let hhc = network.layout().hhc();
        Ok(Self {
            hhc: hhc.ok_or(RouteError::WrongNetwork { router: "gray-order", needs: "an HHC" })?,
        })
    }
}

impl Router for GrayOrder {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let hhc = self.hhc;
        let (mu, mut beta) = (hhc.alpha(source ^ destination.0), hhc.beta(source));
        let (first, ring) = (cubenet_topology::bits::gray_rank(beta), hhc.cluster_size());
        for next in (first..first + ring).map(|rank| gray(rank % ring)).filter(|b| mu >> b & 1 == 1)
        {
            correct_bits(beta ^ next, word);
            word.push(hhc.external_port());
            beta = next;
        }
        correct_bits(beta ^ hhc.beta(destination), word);
        Ok(())
    }

    fn xor_symmetries(&self) -> u64 {
        self.hhc.xor_symmetries()
    }

    fn orders_ports(&self) -> bool {
        true
    }
}
