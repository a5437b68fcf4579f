//! The built-in allocators.

use cubenet_allocation::{Aligned, Allocator, ExtraGcs, LeastLoad, RandomGroups, Stage};

use crate::{About, Parameter, PointError, Registry, Type};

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
        .add::<dyn Allocator>(
            About::new("least-load", "any free processors that keep the loads on the links low"),
            |setup| Ok(Box::new(LeastLoad::new(setup.network)?)),
        );

    let about = About::new(
        "span",
        "your own grouping: a base, XOR any combination of the first few generators",
    )
    .with(Parameter::required(
        "generators",
        Type::Nodes,
        "address masks; a group of 2^d uses the first d",
    ))
    .with(Parameter::optional("name", Type::Text, "what results and figures call it"));
    registry.add::<dyn Allocator>(about, |setup| {
        let masks = setup.settings.nodes("generators", setup.network)?.unwrap_or_default();
        let generators: Vec<u64> = masks.iter().map(|mask| mask.0).collect();
        Ok(Box::new(Aligned::span(setup.network, &generators)?))
    });

    let stages = || Type::Choice(vec!["aligned", "flat", "leftover"]);
    let about =
        About::new("extra-gcs", "perfect HHC: an aligned group, else a flat, else leftovers")
            .with(Parameter::defaulted(
                "from",
                stages(),
                "aligned",
                "the first kind of group to try",
            ))
            .with(Parameter::defaulted(
                "up_to",
                stages(),
                "leftover",
                "the last kind of group to try",
            ));
    registry.add::<dyn Allocator>(about, |setup| {
        let stage = |name: &str| match name {
            "aligned" => Stage::Aligned,
            "flat" => Stage::Flat,
            _ => Stage::Leftover,
        };
        let stages = stage(setup.settings.get("from")?)..=stage(setup.settings.get("up_to")?);
        if stages.is_empty() {
            return Err(PointError::skipped(
                "`from` comes after `up_to`: the order is aligned, flat, leftover",
            ));
        }
        Ok(Box::new(ExtraGcs::new(setup.network)?.limited_to(stages)))
    });
}
