//! The built-in traffic patterns.

use cubenet_allocation::{Machine, RandomGroups};
use cubenet_formats::{FormatError, matrix};
use cubenet_simulation::traffic::{BitPattern, BitRule, Fixed, Hotspot, Matrix, Traffic, Uniform};
use cubenet_topology::Node;

use crate::{About, InputFile, Parameter, PointError, Registry, Type};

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
        .with(Parameter::defaulted("nodes", Type::Nodes, "0", "the hot nodes"))
        .with(Parameter::defaulted(
            "share",
            Type::Real(0.0, 1.0),
            "0.1",
            "the share of packets that goes to them",
        ));
    registry.add::<dyn Traffic>(about, |setup| {
        let hot = setup.settings.nodes("nodes", setup.network)?.unwrap_or_default();
        Ok(Box::new(
            Hotspot::new(setup.network, hot, setup.settings.get("share")?)
                .map_err(PointError::skipped)?,
        ))
    });

    registry.add::<dyn Traffic>(
        About::new("permutation", "one random permutation for each replication"),
        |setup| {
            let mut machine =
                Machine::new(setup.network.intact(), Box::new(RandomGroups::new(setup.seed())));
            let shuffled = machine.find(setup.network.nodes())?;
            Ok(Box::new(Fixed(
                shuffled.iter().flat_map(|group| group.nodes()).collect::<Vec<Node>>(),
            )))
        },
    );

    let file = Parameter::required("file", Type::File, "a row of weights for each source");
    registry.add::<dyn Traffic>(
        About::new("matrix", "destinations in proportion to weights from a file").with(file),
        |setup| {
            let traffic = setup.settings.get::<&InputFile>("file")?.read(|file| {
                let rows = matrix::read(file, setup.network.nodes())?;
                Matrix::new(rows).map_err(|error| FormatError::Invalid(error.to_string()))
            });
            Ok(Box::new(traffic?))
        },
    );
}
