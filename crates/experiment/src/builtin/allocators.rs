//! The built-in allocators.

use cubenet_allocation::{Aligned, Allocator, RandomGroups};

use crate::{About, Registry};

pub(super) fn register(registry: &mut Registry) {
    registry
        .add::<dyn Allocator>(About::new("block", "consecutive addresses"), |setup| {
            Ok(Box::new(Aligned::block(setup.network)))
        })
        .add::<dyn Allocator>(
            About::new("gcd", "perfect HHC: part of a cluster, or two crossed clusters"),
            |setup| Ok(Box::new(Aligned::gcd(setup.network)?)),
        )
        .add::<dyn Allocator>(
            About::new("gcs", "perfect HHC: as gcd, then more clusters along the cross basis"),
            |setup| Ok(Box::new(Aligned::gcs(setup.network)?)),
        )
        .add::<dyn Allocator>(About::new("random", "free processors drawn at random"), |setup| {
            Ok(Box::new(RandomGroups::new(setup.seed())))
        });
}
