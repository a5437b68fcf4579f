//! The built-in networks.

use cubenet_topology::{DualCube, Hhc, Hypercube, Network};

use crate::{About, Parameter, PointError, Registry, Type};

pub(super) fn register(registry: &mut Registry) {
    let n = Parameter::required("n", Type::Integer(1, Hypercube::MAX_N.into()), "the dimension");
    registry.add_topology(About::new("hc", "the hypercube of 2^n nodes").with(n), |settings| {
        Ok(Network::new(Hypercube::new(settings.get("n")?)?))
    });

    let about = About::new("hhc", "the hierarchical hypercube; give m or n")
        .with(Parameter::optional(
            "m",
            Type::Integer(1, Hhc::MAX_M.into()),
            "the perfect HHC of 2^(2^m + m) nodes",
        ))
        .with(Parameter::optional(
            "n",
            Type::Integer(2, Hhc::MAX_N.into()),
            "the HHC of 2^n nodes, perfect or not",
        ));
    registry.add_topology(about, |settings| {
        let hhc = match (settings.optional("m")?, settings.optional("n")?) {
            (Some(m), None) => Hhc::perfect(m)?,
            (_, Some(n)) => Hhc::with_address_bits(n)?,
            (None, None) => {
                return Err(PointError::skipped("an hhc needs `m` or `n`, as in hhc:m=3"));
            }
        };
        if settings.optional("m")?.is_some_and(|m: u32| m != hhc.m()) {
            return Err(PointError::skipped(format!(
                "this `n` makes m = {}: give only one of the two",
                hhc.m()
            ))
            .about("n"));
        }
        Ok(Network::new(hhc))
    });

    let m = Parameter::required(
        "m",
        Type::Integer(1, DualCube::MAX_M.into()),
        "the dimension of a cluster",
    );
    registry.add_topology(
        About::new("dual-cube", "the dual-cube of 2^(2m + 1) nodes").with(m),
        |settings| Ok(Network::new(DualCube::new(settings.get("m")?)?)),
    );
}
