//! From a point's settings to its routing and channel discipline. They are found once for all points
//! that share a network and a routing.

use std::sync::Arc;

use cubenet_config::PointError;
use cubenet_routing::{LeastLatency, Router, UpDown};
use cubenet_simulation::packets::{Channel, Discipline, Routing};
use cubenet_topology::{Layout, Network};

use super::keys::{EngineKeys, Guard, Mode, RoutingKeys};
use crate::{Outcome, Point};

/// The channels of a link when none are asked for and the routing needs no more.
pub(super) const USUAL_CHANNELS: u16 = 4;
const MAX_CHANNELS: u16 = 64;

/// A router, or none for adaptive routing, with a discipline that suits it.
struct Guarded {
    router: Option<(Arc<dyn Router>, String)>,
    discipline: Discipline,
}

/// The routing of a point, and what is known of it before any packet is sent.
pub(super) struct Analysis {
    network: Network,
    keys: RoutingKeys,
    guarded: Arc<Guarded>,
    /// If the channel-dependency graph was built, the cycle that it has.
    pub(super) cycle: Option<Option<Vec<Channel>>>,
}

impl Analysis {
    pub(super) fn of(point: &Point, outcome: &mut Outcome) -> Result<Self, PointError> {
        let (keys, network): (RoutingKeys, _) = (point.settings().read()?, point.network()?);
        let (method, guarded) = choose(point, &keys, outcome)?;
        outcome.set("router", guarded.router.as_ref().map(|(_, label)| label.as_str()));
        let mut analysis = Self { network, keys, guarded, cycle: None };
        let routing = analysis.routing();
        if analysis.keys.analysis
            && analysis.network.nodes() <= Routing::MAX_ANALYSED
            && routing.classes() <= MAX_CHANNELS
        {
            let what = format!("cycle {method:?}");
            let cycle = point.share(&["router", "routing", "discipline"], &what, || {
                Ok(routing.dependency_cycle()?)
            })?;
            analysis.cycle = Some(Option::clone(&cycle));
        }
        Ok(analysis)
    }

    pub(super) fn routing(&self) -> Routing<'_> {
        let Guarded { router, discipline } = &*self.guarded;
        let routing =
            Routing::new(&self.network, router.as_ref().map(|(router, _)| &**router), discipline);
        let routing = if self.keys.routing == Mode::Valiant { routing.valiant() } else { routing };
        if self.keys.discipline == Guard::None { routing.without_discipline() } else { routing }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    ByPorts,
    FewestClasses,
    UpDown,
    PerHop,
    Escape,
}

fn guard(point: &Point, method: Method) -> Result<Arc<Guarded>, PointError> {
    let network = point.network()?;
    point.share(&["router"], &format!("discipline {method:?}"), || {
        let router = match method {
            // BookSim routes an anynet file by its latencies.
            Method::ByPorts | Method::FewestClasses
                if !network.latencies().is_empty() && !point.settings().is_given("router") =>
            {
                Some((
                    Arc::new(LeastLatency::new(&network)?) as Arc<dyn Router>,
                    "least-latency".to_owned(),
                ))
            }
            Method::ByPorts | Method::FewestClasses => Some(point.router()?),
            Method::UpDown => {
                Some((Arc::new(UpDown::new(&network)?) as Arc<dyn Router>, "up-down".to_owned()))
            }
            Method::PerHop | Method::Escape => None,
        };
        let discipline = match (&router, method) {
            (Some((router, _)), Method::ByPorts) => Discipline::by_ports(&network, &**router),
            (Some((router, _)), _) => Discipline::fewest_classes(&network, &**router),
            (None, Method::Escape) => Discipline::escape(&network),
            (None, _) => Discipline::per_hop(&network),
        };
        Ok(Guarded { router, discipline: discipline? })
    })
}

/// Tries the methods that suit a point in turn, until one fits its channels.
fn choose(
    point: &Point,
    keys: &RoutingKeys,
    outcome: &mut Outcome,
) -> Result<(Method, Arc<Guarded>), PointError> {
    let (settings, is_adaptive) = (point.settings(), keys.routing == Mode::Adaptive);
    // The cubes start from the order of their ports, under which their numbers have been published.
    let is_cube = point.network()?.layout() != Layout::Other;
    let methods: &[Method] = match keys.discipline {
        Guard::Escape if is_adaptive => &[Method::Escape],
        Guard::Escape => {
            return Err(PointError::skipped("an escape channel needs `routing = \"adaptive\"`")
                .about("discipline"));
        }
        Guard::None if is_adaptive => &[Method::PerHop],
        Guard::None => &[Method::ByPorts],
        Guard::Ordered if is_adaptive => &[Method::PerHop, Method::Escape],
        Guard::Ordered if is_cube && !point.router()?.0.avoids_deadlock() => {
            &[Method::ByPorts, Method::FewestClasses]
        }
        Guard::Ordered if is_cube || settings.is_given("router") => &[Method::FewestClasses],
        Guard::Ordered => &[Method::FewestClasses, Method::UpDown],
    };
    if is_adaptive && settings.is_given("router") {
        outcome.note("adaptive routing takes any shortest path, whatever the `router`");
    }

    let given = settings.read::<EngineKeys>()?.virtual_channels;
    let channels =
        given.unwrap_or(if is_adaptive && !is_cube { USUAL_CHANNELS } else { MAX_CHANNELS });
    let mut fewest = u16::MAX;
    for &method in methods {
        let guarded = guard(point, method)?;
        let needed = guarded.discipline.classes() << u8::from(keys.routing == Mode::Valiant);
        if needed <= channels || keys.discipline == Guard::None {
            match method {
                Method::UpDown => outcome.note(format!("the usual router needs {fewest} virtual channels, so packets take the paths of `up-down`, which may be longer")),
                Method::Escape if methods.len() > 1 => outcome.note(format!("a class for each hop needs {fewest} virtual channels, so one is an escape channel, whose paths may be longer")),
                _ => {}
            }
            return Ok((method, guarded));
        }
        fewest = fewest.min(needed);
    }
    let remedy = match (keys.routing, fewest <= MAX_CHANNELS) {
        (Mode::Adaptive, _) => "raise `virtual_channels`",
        (_, true) => {
            "raise `virtual_channels`, or use `router = \"up-down\"`, which needs 1 for each leg of a path"
        }
        (_, false) => "use `router = \"up-down\"`, which needs 1 for each leg of a path",
    };
    let problem = format!(
        "this routing needs {fewest} virtual channels to be free of deadlock, and has {channels}: {remedy}"
    );
    Err(PointError::skipped(problem).about("virtual_channels"))
}
