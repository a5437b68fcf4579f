//! The built-in networks.

use cubenet_config::{About, PointError, Settings, Type, keys};
use cubenet_topology::{DualCube, Hhc, Hypercube, Network};

use crate::Registry;

keys! {
    struct HypercubeKeys {
        /// the dimension
        n: u32 => Type::Integer(1, Hypercube::MAX_N.into());
    }

    struct HhcKeys {
        /// the perfect HHC of 2^(2^m + m) nodes
        m: Option<u32> => Type::Integer(1, Hhc::MAX_M.into());
        /// the HHC of 2^n nodes, perfect or not
        n: Option<u32> => Type::Integer(2, Hhc::MAX_N.into());
    }

    struct DualCubeKeys {
        /// the dimension of a cluster
        m: u32 => Type::Integer(1, DualCube::MAX_M.into());
    }
}

pub(super) fn register(registry: &mut Registry) {
    let about = About::new("hc", "the hypercube of 2^n nodes").with_keys::<HypercubeKeys>();
    registry.add_topology(about, |settings| {
        Ok(Network::new(Hypercube::new(settings.read::<HypercubeKeys>()?.n)?))
    });
    let about = About::new("hhc", "the hierarchical hypercube; give m or n").with_keys::<HhcKeys>();
    registry.add_topology(about, hhc);
    let about =
        About::new("dual-cube", "the dual-cube of 2^(2m + 1) nodes").with_keys::<DualCubeKeys>();
    registry.add_topology(about, |settings| {
        Ok(Network::new(DualCube::new(settings.read::<DualCubeKeys>()?.m)?))
    });
}

fn hhc(settings: &Settings) -> Result<Network, PointError> {
    let HhcKeys { m, n } = settings.read()?;
    let hhc = match (m, n) {
        (Some(m), None) => Hhc::perfect(m)?,
        (_, Some(n)) => Hhc::with_address_bits(n)?,
        (None, None) => return Err(PointError::skipped("an hhc needs `m` or `n`, as in hhc:m=3")),
    };
    if m.is_some_and(|m| m != hhc.m()) {
        let problem = format!("this `n` makes m = {}: give only one of the two", hhc.m());
        return Err(PointError::skipped(problem).about("n"));
    }
    Ok(Network::new(hhc))
}
