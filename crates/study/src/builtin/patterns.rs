//! The built-in traffic patterns.

use cubenet_allocation::{Machine, RandomGroups};
use cubenet_config::{About, InputFile, Type, keys};
use cubenet_formats::{flows, matrix};
use cubenet_packets::traffic::{
    BitPattern, BitRule, Fixed, Flows, Hotspot, Matrix, Offset, Traffic, TrafficError, Uniform,
};
use cubenet_routing::Pair;
use cubenet_topology::{Grid, Network, Node};

use crate::{NodeSettings, PointError, Registry, Setup};

keys! {
    struct HotspotKeys {
        /// the hot nodes
        nodes: String = "0" => Type::Nodes;
        /// the share of packets that goes to them
        share: f64 = "0.1" => Type::Real(0.0, 1.0);
    }

    struct MatrixKeys {
        /// a row of weights for each source
        file: InputFile => Type::File;
        /// whether a source's load follows the sum of its row, or all have the full load
        volumes: bool = "true" => Type::Bool;
    }

    struct OffsetKeys {
        /// the grid whose coordinates the addresses are; by default a mesh's or torus's own, else one ring
        sides: Option<Vec<u64>> => Type::list(Type::Integer(1, 1 << 48));
    }

    struct FlowKeys {
        /// a source, a destination and a rate on each line
        file: InputFile => Type::File;
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.add::<dyn Traffic>(
        About::new("uniform", "any working node, the sender included"),
        |setup| Ok(Box::new(Uniform::new(setup.network))),
    );
    for (name, rule, summary) in [
        ("bit-complement", BitRule::Complement, "every address bit flipped"),
        ("bit-reverse", BitRule::Reverse, "the address bits read backward"),
        ("transpose", BitRule::Transpose, "the halves of the address swapped"),
        ("shuffle", BitRule::Shuffle, "the address rotated left by one bit"),
    ] {
        registry.add::<dyn Traffic>(About::new(name, summary), move |setup| {
            Ok(Box::new(BitPattern::new(setup.network, rule).map_err(PointError::skipped)?))
        });
    }

    type Build = fn(&Network, &[u64]) -> Result<Offset, TrafficError>;
    for (name, build, summary) in [
        ("tornado", Offset::tornado as Build, "just under halfway round every side of a grid"),
        ("neighbor", Offset::neighbor, "one step along every side of a grid"),
    ] {
        let about = About::new(name, summary).with_keys::<OffsetKeys>();
        registry.add::<dyn Traffic>(about, move |setup| {
            let (network, OffsetKeys { sides }) = (setup.network, setup.settings.read()?);
            let sides = sides.or_else(|| network.downcast().map(Grid::sides));
            if sides.is_none() {
                setup.note(format!("the network is no grid, so {name} takes its addresses as one ring: `sides` gives them a grid"));
            }
            let traffic = build(network, &sides.unwrap_or(vec![network.processors()]));
            Ok(Box::new(traffic.map_err(PointError::skipped)?))
        });
    }

    let about = About::new("hotspot", "a share to some hot nodes, and the rest uniformly")
        .with_keys::<HotspotKeys>();
    registry.add::<dyn Traffic>(about, |setup| {
        let hot = setup.settings.nodes("nodes", setup.network)?.unwrap_or_default();
        if let Some(dead) = hot.iter().find(|&&node| !setup.network.is_alive(node)) {
            return Err(PointError::skipped(format!("the hot node {dead} is dead")));
        }
        Ok(Box::new(
            Hotspot::new(setup.network, hot, setup.settings.read::<HotspotKeys>()?.share)
                .map_err(PointError::skipped)?,
        ))
    });

    registry.add::<dyn Traffic>(
        About::new("permutation", "one random permutation for each replication"),
        |setup| {
            let network = setup.network;
            let mut machine = Machine::new(network, Box::new(RandomGroups::new(setup.seed())));
            let shuffled = machine.find(network.living_processors().max(1))?;
            let mut images = shuffled.iter().flat_map(|group| group.nodes());
            let mut image = |node: Node| network.is_alive(node).then(|| images.next())?;
            let nodes = (0..network.processors()).map(Node);
            Ok(Box::new(Fixed(nodes.map(|node| image(node).unwrap_or(node)).collect())))
        },
    );

    let about = About::new("matrix", "destinations in proportion to weights from a file")
        .with_keys::<MatrixKeys>();
    registry.add::<dyn Traffic>(about, from_matrix);
    let about = About::new("flows", "a list of flows; the busiest source has the full load")
        .with_keys::<FlowKeys>();
    registry.add::<dyn Traffic>(about.reads(&["flows"]), from_flows);
}

fn from_matrix(setup: &Setup) -> Result<Box<dyn Traffic>, PointError> {
    let MatrixKeys { file, volumes } = setup.settings.read()?;
    let (rows, notes) = file.read(|input| matrix::read_for(setup.network, input))?;
    notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
    let blame = |error| PointError::skipped(format!("{}: {error}", file.name()));
    let flows = || {
        rows.iter().zip((0..).map(Node)).flat_map(|(row, source)| {
            (0..).map(move |to| Pair { source, destination: Node(to) }).zip(row.iter().copied())
        })
    };
    note_dead_volume(setup, &file, flows());
    Ok(match volumes {
        true => Box::new(Flows::new(flows()).map_err(blame)?),
        false => Box::new(Matrix::new(rows).map_err(blame)?),
    })
}

/// Dead processors send and receive nothing, so a user's table may lose most of its load.
fn note_dead_volume(setup: &Setup, file: &InputFile, flows: impl Iterator<Item = (Pair, f64)>) {
    let (mut all, mut dead) = (0.0, 0.0);
    for (Pair { source, destination }, rate) in flows {
        all += rate;
        if !setup.network.is_alive(source) || !setup.network.is_alive(destination) {
            dead += rate;
        }
    }
    if dead > 0.0 {
        let (name, percent) = (file.name(), 100.0 * dead / all);
        setup.note(format!(
            "{name}: {percent:.1}% of its volume is of dead processors, and is never sent"
        ));
    }
}

fn from_flows(setup: &Setup) -> Result<Box<dyn Traffic>, PointError> {
    let FlowKeys { file } = setup.settings.read()?;
    let read = file.read(|input| flows::read(setup.network, input))?;
    read.notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
    note_dead_volume(setup, &file, read.flows.iter().copied());
    let flows = Flows::new(read.flows)
        .map_err(|error| PointError::skipped(format!("{}: {error}", file.name())))?;
    if setup.point.optional("load")? != Some(flows.busiest()) {
        setup.note(format!(
            "{}: its rates are scaled so that the busiest source, with {}, has the full load",
            file.name(),
            flows.busiest()
        ));
    }
    Ok(Box::new(flows))
}
