//! Groups that are cosets of a fixed chain of subspaces: `block`, `gcd`, `gcs` and `span`.
//!
//! `block` is the buddy system (Knowlton, 1965). GCD and GCS are named by Phisutthangkoon and Siripanth
//! (2022), and their generators are our reconstruction. A request is rounded up to 2^d, and gets a base
//! XOR every combination of the first d generators. At m = 2 those of a GCD are 1, 2 and 12, so base 0
//! gives the nodes 0 to 3 and 12 to 15. A search costs O(nodes).

use cubenet_topology::bits::{Subspace, deposit, low};
use cubenet_topology::{Hhc, Network, Node};

use crate::allocator::dimension_for;
use crate::{AllocationError, Allocator, Group, GroupKind, Occupancy, Subcube, cross_basis};

/// Serves 2^d processors with `base ^ span(first d generators)`, by lowest free base.
///
/// A search is linear in the machine, and a run of requests with no release scans it once.
#[derive(Clone, Debug)]
pub struct Aligned {
    generators: Vec<u64>,
    /// Up to this dimension the generators are the lowest address bits.
    plain_dimensions: u32,
    max_dimension: u32,
    address_bits: u32,
    /// Whether the generators are a user's own.
    is_span: bool,
    /// For each dimension, the number of leading groups known to be busy.
    cursors: Vec<u64>,
}

impl Aligned {
    /// Consecutive addresses, on any network.
    pub fn block(network: &Network) -> Self {
        let bits = network.processor_bits();
        Self::new((0..bits).map(|bit| 1 << bit).collect(), bits, bits)
    }

    /// Part of a cluster, or two crossed clusters (a GCD), on a perfect HHC.
    pub fn gcd(network: &Network) -> Result<Self, AllocationError> {
        let hhc = perfect_hhc("gcd", network)?;
        Ok(Self { max_dimension: hhc.m() + 1, ..Self::crossed(hhc) })
    }

    /// As [`gcd`](Self::gcd), and above that clusters along the cross basis (a GCS).
    pub fn gcs(network: &Network) -> Result<Self, AllocationError> {
        perfect_hhc("gcs", network).map(Self::crossed)
    }

    /// Any generators, on any network. There may be fewer than address bits, which limits the size
    /// of a group. Fails unless each is a mask of address bits that the ones before it cannot make.
    pub fn span(network: &Network, generators: &[u64]) -> Result<Self, AllocationError> {
        let (address_bits, mut earlier) = (network.processor_bits(), Subspace::default());
        for &generator in generators {
            let problem = match generator {
                0 => "changes no bit: remove it",
                _ if generator > low(address_bits) => "has more bits than an address",
                _ if !earlier.insert(generator) => "is the XOR of earlier ones: remove it",
                _ => continue,
            };
            return Err(AllocationError::Generator { generator, problem });
        }
        let chain = Self::new(generators.to_vec(), 0, generators.len() as u32);
        Ok(Self { address_bits, is_span: true, ..chain })
    }

    pub(crate) fn crossed(hhc: Hhc) -> Self {
        let betas = (0..hhc.m()).map(|bit| 1 << bit);
        let generators = betas.chain(cross_basis(hhc).into_iter().map(|mask| mask << hhc.m()));
        Self::new(generators.collect(), hhc.m(), hhc.m() + hhc.alpha_bits())
    }

    fn new(generators: Vec<u64>, plain_dimensions: u32, max_dimension: u32) -> Self {
        Self {
            cursors: vec![0; generators.len() + 1],
            address_bits: generators.len() as u32,
            is_span: false,
            generators,
            plain_dimensions,
            max_dimension,
        }
    }

    /// The free group of this base, if there is one.
    fn group(&self, occupancy: &Occupancy, base: Node, dimension: u32, size: u64) -> Option<Group> {
        let plain = Subcube::new(low(dimension.min(self.plain_dimensions)), base.0);
        if plain.base() | plain.mask() >= occupancy.nodes() {
            // The last block of a network whose size is not a power of two is cut short.
            let nodes = (base.0..base.0 + size).map(Node);
            let kind = if size.is_power_of_two() { GroupKind::Subcube } else { GroupKind::Block };
            return nodes
                .clone()
                .all(|node| occupancy.is_free(node))
                .then(|| Group::listed(kind, nodes.collect()));
        }
        if !occupancy.is_subcube_free(plain) {
            return None;
        }
        let kind = match dimension.saturating_sub(self.plain_dimensions) {
            _ if self.is_span => GroupKind::Span,
            0 if self
                .generators
                .get(dimension as usize)
                .is_none_or(|next| next.is_power_of_two()) =>
            {
                return Some(Group::subcube(plain));
            }
            0 => GroupKind::Subcube,
            1 => GroupKind::Gcd,
            _ => GroupKind::Gcs,
        };
        let group = Group::coset(kind, base, &self.generators, dimension);
        let free = group.nodes().all(|node| occupancy.is_free(node));
        free.then_some(group)
    }
}

pub(crate) fn perfect_hhc(
    allocator: &'static str,
    network: &Network,
) -> Result<Hhc, AllocationError> {
    let hhc = network.layout().hhc().filter(|hhc| hhc.is_perfect());
    hhc.ok_or_else(|| AllocationError::WrongNetwork {
        allocator,
        needs: "a perfect HHC".to_owned(),
    })
}

impl Allocator for Aligned {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        AllocationError::check_size(
            size,
            "this grouping",
            low(self.max_dimension).saturating_add(1),
        )?;
        if size > occupancy.free() {
            return Ok(None);
        }
        let dimension = dimension_for(size);
        let (used, bits) = (dimension as usize, self.address_bits);
        let base_bits =
            low(bits) & !Subspace::span(self.generators[..used].iter().copied()).pivots();
        while self.cursors[used] <= low(bits - dimension) {
            let base = Node(deposit(self.cursors[used], base_bits));
            let is_last = base.0 | low(dimension.min(self.plain_dimensions)) >= occupancy.nodes();
            if is_last && self.is_span {
                break;
            }
            let group = self.group(occupancy, base, dimension, size);
            if group.is_some() || is_last {
                return Ok(group);
            }
            self.cursors[used] += 1;
        }
        Ok(None)
    }

    fn released(&mut self, _: &Occupancy, _: &Group) {
        self.cursors.fill(0);
    }
}
