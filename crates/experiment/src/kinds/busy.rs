//! Processors that are busy before a point begins.

use cubenet_allocation::{BusyUnit, draw_busy};
use cubenet_topology::Node;

use crate::{Parameter, Point, PointError, Type};

pub(super) fn parameters() -> [Parameter; 3] {
    [
        Parameter::optional("busy_nodes", Type::Nodes, "processors that are taken"),
        Parameter::defaulted(
            "busy_fraction",
            Type::Real(0.0, 1.0),
            "0",
            "the share that is busy at random",
        ),
        Parameter::defaulted(
            "busy_unit",
            Type::Choice(vec!["node", "cluster"]),
            "node",
            "what busy_fraction draws",
        ),
    ]
}

pub(super) struct Busy {
    pub(super) listed: Vec<Node>,
    pub(super) drawn: Vec<Node>,
}

impl Busy {
    pub(super) fn of(point: &Point) -> Result<Self, PointError> {
        let (settings, network) = (point.settings(), point.network()?);
        let mut busy = Self {
            listed: settings.nodes("busy_nodes", &network)?.unwrap_or_default(),
            drawn: Vec::new(),
        };
        let (fraction, unit_name): (f64, &str) =
            (settings.get("busy_fraction")?, settings.get("busy_unit")?);
        if fraction > 0.0 {
            let unit = if unit_name == "cluster" { BusyUnit::Cluster } else { BusyUnit::Node };
            let seed =
                point.seed(&format!("busy {fraction} of {} by {unit_name}", network.nodes()));
            busy.drawn = draw_busy(&network, fraction, unit, seed)
                .map_err(|error| PointError::from(error).about("busy_fraction"))?;
        }
        Ok(busy)
    }

    /// Both kinds, each node once.
    pub(super) fn all(self) -> Vec<Node> {
        let mut all = [self.listed, self.drawn].concat();
        all.sort_unstable();
        all.dedup();
        all
    }
}
