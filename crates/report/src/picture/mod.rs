//! Pictures of a [`Scene`]: its network with groups, loads or collisions, or its schedule against time.

mod network;
mod nodes;
mod space_time;

use cubenet_plot::{Axis, Figure, Style};
use cubenet_topology::Node;

use crate::{ReportError, Scene, Show, TracedExchange};

/// How to draw a [`Scene`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The subject.
    pub show: Show,
    /// The paths to draw on the network.
    pub routes: Vec<Vec<Node>>,
    /// Whether addresses are in binary.
    pub in_binary: bool,
    /// The time axis of a space-time chart.
    pub x_axis: Axis,
    /// The colour bar of loads and collisions.
    pub value_axis: Axis,
    /// A title above the figure.
    pub title: Option<String>,
    /// Size and colour.
    pub style: Style,
}

impl Picture {
    /// Draws it. All but [`Show::Groups`], and the loads of a packet run, need `traffic`.
    pub fn draw(
        &self,
        scene: &Scene,
        traffic: Option<&TracedExchange>,
    ) -> Result<Figure, ReportError> {
        scene.check()?;
        let invalid = |problem: &str| ReportError::Invalid(problem.to_owned());
        let traffic = || traffic.ok_or_else(|| invalid("this picture needs a trace"));
        let values = match (self.show, &scene.loads) {
            (Show::SpaceTime, _) if !self.routes.is_empty() => {
                return Err(invalid("a route cannot be drawn on a space-time chart"));
            }
            (Show::SpaceTime, _) => return space_time::draw(self, traffic()?),
            (Show::Groups, _) => None,
            (Show::Load, Some(loads)) => Some(network::Values::of_loads(
                loads,
                scene.load_unit.as_deref().unwrap_or("flits a cycle"),
            )),
            (Show::Load, None) => Some(network::Values::of_messages(traffic()?)),
            (Show::Collisions, _) => Some(network::Values::of_collisions(traffic()?)),
        };
        network::draw(self, scene, values)
    }
}
