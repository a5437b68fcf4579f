//! The built-in traffic patterns.

use cubenet_allocation::{Machine, RandomGroups};
use cubenet_config::{About, InputFile, PointError, Type, keys};
use cubenet_formats::{flows, matrix};
use cubenet_routing::Pair;
use cubenet_simulation::traffic::{
    BitPattern, BitRule, Fixed, Flows, Hotspot, Matrix, Traffic, Uniform,
};
use cubenet_topology::Node;

use crate::{Registry, Setup};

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
        /// whether a source's load follows the sum of its row; by default all have the full load
        volumes: Option<bool> => Type::Bool;
    }

    struct FlowKeys {
        /// a source, a destination and a rate on each line
        file: InputFile => Type::File;
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.add::<dyn Traffic>(About::new("uniform", "any node, the sender included"), |setup| {
        Ok(Box::new(Uniform::new(setup.network)))
    });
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

    let about = About::new("hotspot", "a share to some hot nodes, and the rest uniformly")
        .with_keys::<HotspotKeys>();
    registry.add::<dyn Traffic>(about, |setup| {
        let hot = setup.settings.nodes("nodes", setup.network)?.unwrap_or_default();
        Ok(Box::new(
            Hotspot::new(setup.network, hot, setup.settings.read::<HotspotKeys>()?.share)
                .map_err(PointError::skipped)?,
        ))
    });

    registry.add::<dyn Traffic>(
        About::new("permutation", "one random permutation for each replication"),
        |setup| {
            let mut machine =
                Machine::new(setup.network.intact(), Box::new(RandomGroups::new(setup.seed())));
            let shuffled = machine.find(setup.network.processors())?;
            Ok(Box::new(Fixed(
                shuffled.iter().flat_map(|group| group.nodes()).collect::<Vec<Node>>(),
            )))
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
    let (rows, mut notes) = file.read(|input| matrix::read_for(setup.network, input))?;
    let sums: Vec<f64> = rows.iter().map(|row| row.iter().sum()).collect();
    if volumes.is_none() && sums.iter().any(|sum| (sum - sums[0]).abs() > 0.01 * sums[0]) {
        notes.push("its rows have different sums, yet every source has the same load; `volumes = true` keeps their proportions".to_owned());
    }
    notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
    let blame = |error| PointError::skipped(format!("{}: {error}", file.name()));
    if volumes != Some(true) {
        return Ok(Box::new(Matrix::new(rows).map_err(blame)?));
    }
    let flows = rows.into_iter().zip((0..).map(Node)).flat_map(|(row, source)| {
        (0..).map(move |to| Pair { source, destination: Node(to) }).zip(row)
    });
    Ok(Box::new(Flows::new(flows).map_err(blame)?))
}

fn from_flows(setup: &Setup) -> Result<Box<dyn Traffic>, PointError> {
    let FlowKeys { file } = setup.settings.read()?;
    let read = file.read(|input| flows::read(setup.network, input))?;
    read.notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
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
