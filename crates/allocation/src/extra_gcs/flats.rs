//! Flats: whole clusters `alpha ^ U`, for any subspace U of the cross masks.
//!
//! They are our generalization of the GCS. At m = 2 the cross masks have an even number of ones, so the
//! alphas 0000, 0101, 1010 and 1111 form a flat of 16 processors. All shapes are listed once, and a
//! search costs O(families × (clusters + shapes of one family)).

use std::collections::BTreeSet;

use cubenet_topology::Hhc;
use cubenet_topology::bits::{Subspace, combine, deposit, low};

use crate::{Group, GroupKind, Occupancy, Subcube, cross_masks};

/// A *family* is the 2^(m+1) clusters that differ by cross masks. Within one, a cluster is named
/// by its index among the sorted cross masks, and a set of clusters is a bitmap of those indices.
#[derive(Clone, Debug)]
pub(super) struct Flats {
    hhc: Hhc,
    masks: Subspace,
    /// For each dimension, every flat of a family.
    shapes: Vec<Vec<Shape>>,
}

/// A flat within any one family.
#[derive(Clone, Debug)]
struct Shape {
    /// The bitmap of its clusters.
    bits: u64,
    /// The differences between their indices.
    space: Subspace,
}

impl Flats {
    pub(super) fn new(hhc: Hhc) -> Self {
        let masks = cross_masks(hhc);
        let indices = 0..masks.size();
        let (mut shapes, mut bases) = (Vec::new(), BTreeSet::from([Vec::new()]));
        while !bases.is_empty() {
            let (mut flats, mut larger) = (Vec::new(), BTreeSet::new());
            for space in bases.into_iter().map(Subspace::span) {
                for least in indices.clone().filter(|index| index & space.pivots() == 0) {
                    flats.push(Shape {
                        bits: space.members().fold(0, |bits, member| bits | 1 << (member ^ least)),
                        space: space.clone(),
                    });
                    let mut grown = space.clone();
                    larger.extend(grown.insert(least).then(|| grown.basis().to_vec()));
                }
            }
            flats.sort_by_key(|&Shape { bits, .. }| (bits.trailing_zeros(), bits));
            shapes.push(flats);
            bases = larger;
        }
        Self { hhc, masks, shapes }
    }

    /// A free flat of 2^`dimension` processors, in the lowest family that has one.
    pub(super) fn find(&self, occupancy: &Occupancy, dimension: u32) -> Option<Group> {
        let hhc = self.hhc;
        let clusters = dimension.checked_sub(hhc.m())?;
        let shapes = self.shapes.get(clusters as usize)?;
        let masks: Vec<u64> = self.masks.members().collect();
        let family_bits = low(hhc.alpha_bits()) & !self.masks.pivots();
        (0..1u64 << family_bits.count_ones()).map(|index| deposit(index, family_bits)).find_map(
            |family| {
                let is_free =
                    |mask: &u64| occupancy.is_subcube_free(Subcube::cluster(hhc, family ^ mask));
                let free = masks
                    .iter()
                    .rev()
                    .fold(0u64, |bits, mask| bits << 1 | u64::from(is_free(mask)));
                let Shape { bits, space } = (free.count_ones() >> clusters > 0)
                    .then(|| shapes.iter().find(|shape| free & shape.bits == shape.bits))??;
                let crossing = space
                    .basis()
                    .iter()
                    .map(|&index| combine(self.masks.basis(), index) << hhc.m());
                let generators: Vec<u64> =
                    (0..hhc.m()).map(|bit| 1 << bit).chain(crossing).collect();
                let base = hhc.node(family ^ masks[bits.trailing_zeros() as usize], 0);
                Some(Group::coset(GroupKind::Flat, base, &generators, dimension))
            },
        )
    }
}
