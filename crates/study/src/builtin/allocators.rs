//! The built-in allocators.

use cubenet_allocation::{Aligned, Allocator, ExtraGcs, LeastLoad, RandomGroups, Stage};
use cubenet_config::{About, Settings, Type, keys};
use serde::Deserialize;

use super::Named;
use crate::{ExchangeSize, NodeSettings, PointError, Registry};

keys! {
    struct SpanKeys {
        /// address masks; a group of 2^d uses the first d
        generators: String => Type::Nodes;
    }

    struct ExtraGcsKeys {
        /// the first kind of group to try
        from: GroupStage = "aligned" => Type::choice::<GroupStage>();
        /// the last kind of group to try
        up_to: GroupStage = "leftover" => Type::choice::<GroupStage>();
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GroupStage {
    Aligned,
    Flat,
    Leftover,
}

/// The groups of an allocator that takes any processors have no symmetry. So the counter of
/// collisions numbers each link that any message touches.
fn scattered(_: &Settings, size: ExchangeSize) -> f64 {
    60.0 * size.links.min(5e6)
}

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
        })
        .estimating(scattered)
        .add::<dyn Allocator>(
            About::new("least-load", "any free processors that keep the loads on the links low"),
            |setup| Ok(Box::new(LeastLoad::new(setup.network)?)),
        )
        .estimating(scattered);

    let about = About::new(
        "span",
        "your own grouping: a base, XOR any combination of the first few generators",
    )
    .with_keys::<SpanKeys>()
    .with_keys::<Named>();
    registry.add::<dyn Allocator>(about, |setup| {
        let masks = setup.settings.nodes("generators", setup.network)?.unwrap_or_default();
        let generators: Vec<u64> = masks.iter().map(|mask| mask.0).collect();
        Ok(Box::new(Aligned::span(setup.network, &generators)?))
    });

    let about =
        About::new("extra-gcs", "perfect HHC: an aligned group, else a flat, else leftovers")
            .with_keys::<ExtraGcsKeys>();
    registry.add::<dyn Allocator>(about, |setup| {
        let stage = |stage: GroupStage| match stage {
            GroupStage::Aligned => Stage::Aligned,
            GroupStage::Flat => Stage::Flat,
            GroupStage::Leftover => Stage::Leftover,
        };
        let ExtraGcsKeys { from, up_to } = setup.settings.read()?;
        let stages = stage(from)..=stage(up_to);
        if stages.is_empty() {
            return Err(PointError::skipped(
                "`from` comes after `up_to`: the order is aligned, flat, leftover",
            ));
        }
        Ok(Box::new(ExtraGcs::new(setup.network)?.limited_to(stages)))
    });
}
