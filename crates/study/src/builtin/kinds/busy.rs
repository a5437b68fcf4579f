//! Processors that are busy before a point begins.

use cubenet_allocation::{BusyUnit, draw_busy};
use cubenet_config::{Type, keys};
use cubenet_topology::Node;
use serde::Deserialize;

use crate::{NodeSettings, Point, PointError};

keys! {
    pub(super) struct BusyKeys {
        /// processors that are taken
        busy_nodes: Option<String> => Type::Nodes;
        /// the share that is busy at random
        busy_fraction: f64 = "0" => Type::Real(0.0, 1.0);
        /// what busy_fraction draws
        busy_unit: Unit = "node" => Type::choice::<Unit>();
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Unit {
    Node,
    Cluster,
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
        let highest = busy.listed.iter().max().map_or(0, |node| node.0);
        network.processor(highest).map_err(|error| PointError::from(error).about("busy_nodes"))?;
        let BusyKeys { busy_fraction: fraction, busy_unit, .. } = settings.read()?;
        if fraction > 0.0 {
            let (unit, unit_name) = match busy_unit {
                Unit::Node => (BusyUnit::Node, "node"),
                Unit::Cluster => (BusyUnit::Cluster, "cluster"),
            };
            let seed =
                point.seed(&format!("busy {fraction} of {} by {unit_name}", network.processors()));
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
