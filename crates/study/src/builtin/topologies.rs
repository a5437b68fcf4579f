//! The built-in networks.

use cubenet_config::{About, Settings, Type, keys};
use cubenet_topology::{Dragonfly, DualCube, FatTree, Grid, Hhc, Hypercube, Network};

use super::{SpeedKeys, listed_speeds};
use crate::{PointError, Registry};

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

    struct GridKeys {
        /// the nodes along each side
        k: Option<u32> => Type::Integer(2, 1 << 31);
        /// the number of sides
        n: Option<usize> => Type::Integer(1, 31);
        /// in place of k and n: the nodes along each side in turn
        sides: Option<Vec<u32>> => Type::list(Type::Integer(2, 1 << 31));
    }

    struct FatTreeKeys {
        /// the links down from each switch
        k: u32 => Type::Integer(2, 1024);
        /// the levels of switches
        n: u32 => Type::Integer(1, 20);
    }

    struct DragonflyKeys {
        /// the processors of each switch
        p: u32 => Type::Integer(1, 1024);
        /// the switches of each group
        a: u32 => Type::Integer(1, 1024);
        /// the links from each switch to other groups
        h: u32 => Type::Integer(1, 1024);
    }

    struct DualCubeKeys {
        /// the dimension of a cluster
        m: u32 => Type::Integer(1, DualCube::MAX_M.into());
    }
}

pub(super) fn register(registry: &mut Registry) {
    let about = About::new("hc", "the hypercube of 2^n nodes").with_keys::<HypercubeKeys>();
    registry.add_topology(about.with_keys::<SpeedKeys>(), |settings| {
        let cube = Hypercube::new(settings.read::<HypercubeKeys>()?.n)?;
        let speeds = listed_speeds(settings, cube.n() as usize, "dimension")?;
        Ok(speeds.into_iter().fold(Network::new(cube), Network::with_port_speeds))
    });
    let about = About::new("hhc", "the hierarchical hypercube; give m or n").with_keys::<HhcKeys>();
    registry.add_topology(about, hhc);
    let about =
        About::new("dual-cube", "the dual-cube of 2^(2m + 1) nodes").with_keys::<DualCubeKeys>();
    registry.add_topology(about, |settings| {
        Ok(Network::new(DualCube::new(settings.read::<DualCubeKeys>()?.m)?))
    });

    let about =
        About::new("mesh", "a grid of k^n nodes, or of unequal sides").with_keys::<GridKeys>();
    registry.add_topology(about.with_keys::<SpeedKeys>(), |settings| {
        grid(Grid::mesh(&sides(settings)?)?, settings)
    });
    let about = About::new("torus", "a mesh whose rows wrap round").with_keys::<GridKeys>();
    registry.add_topology(about.with_keys::<SpeedKeys>(), |settings| {
        grid(Grid::torus(&sides(settings)?)?, settings)
    });
    let about =
        About::new("fat-tree", "the k-ary n-tree: k^n processors under n levels of switches");
    registry.add_topology(about.with_keys::<FatTreeKeys>().with_keys::<SpeedKeys>(), |settings| {
        let FatTreeKeys { k, n } = settings.read()?;
        let tree = FatTree::new(k, n)?;
        let Some(speeds) = listed_speeds(settings, n as usize, "level")? else {
            return Ok(Network::new(tree));
        };
        Ok(Network::new(tree).with_speeds(|node, port| speeds[tree.level(node, port)])?)
    });
    let about =
        About::new("dragonfly", "a h + 1 groups of switches, with one link between any two groups");
    registry.add_topology(about.with_keys::<DragonflyKeys>(), |settings| {
        let DragonflyKeys { p, a, h } = settings.read()?;
        Ok(Network::new(Dragonfly::new(p, a, h)?))
    });
}

fn grid(grid: Grid, settings: &Settings) -> Result<Network, PointError> {
    let speeds = listed_speeds(settings, grid.sides().len(), "side")?;
    let by_port = speeds.map(|speeds| grid.sides_of_ports().map(|side| speeds[side]).collect());
    Ok(by_port.into_iter().fold(Network::new(grid), Network::with_port_speeds))
}

fn sides(settings: &Settings) -> Result<Vec<u32>, PointError> {
    match settings.read()? {
        GridKeys { k: Some(k), n: Some(n), sides: None } => Ok(vec![k; n]),
        GridKeys { k: None, n: None, sides: Some(sides) } => Ok(sides),
        _ => Err(PointError::skipped(
            "give either `k` and `n`, as in k=8,n=2, or `sides`, as in sides=4,8",
        )),
    }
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
