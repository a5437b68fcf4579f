//! From a point's settings to its routing and channel discipline. They are found once for all points
//! that share a network and a routing.

use std::ops::ControlFlow;
use std::sync::Arc;

use cubenet_config::PointError;
use cubenet_routing::{Router, UpDown};
use cubenet_simulation::packets::{Channel, Discipline, MAX_CHANNELS, Routing};
use cubenet_topology::{DualCube, Hhc, Network};

use super::keys::{EngineKeys, Guard, Mode, RoutingKeys};
use crate::{Outcome, Point, Points, Settled};

/// The channels of a link when none are asked for and no routing needs more.
const USUAL_CHANNELS: u16 = 4;
/// The keys that decide the classes of a point, besides its network.
const KEYS: [&str; 4] = ["router", "routing", "discipline", "virtual_channels"];
// The names of what is settled for all points.
const CHANNELS: &str = "channels";
const FALLS_BACK: &str = "falls back";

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
        let (method, guarded) = choose(point, &keys)?;
        if keys.routing == Mode::Adaptive && point.settings().is_given("router") {
            outcome.note("adaptive routing takes any shortest path, whatever the `router`");
        }
        match method {
            Method::UpDown => outcome.note("no network has enough virtual channels for its usual router, so packets take the paths of `up-down`, which may be longer"),
            Method::Escape if keys.discipline != Guard::Escape => outcome.note("no network has enough virtual channels for its classes, so one is an escape channel, whose paths may be longer"),
            _ => {}
        }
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
    Usual,
    /// The cheapest to find. A run without a discipline needs only its longest path.
    ByPorts,
    /// The best for so many classes.
    Within(u16),
    UpDown,
    Adaptive,
    Escape,
}

fn guard(point: &Point, method: Method) -> Result<Arc<Guarded>, PointError> {
    let network = point.network()?;
    point.share(&["router"], &format!("discipline {method:?}"), || {
        let router = match method {
            Method::Adaptive | Method::Escape => None,
            Method::UpDown => {
                Some((Arc::new(UpDown::new(&network)?) as Arc<dyn Router>, "up-down".to_owned()))
            }
            _ if network.latencies().is_empty() => Some(point.router()?),
            // BookSim routes an anynet file by its latencies.
            _ => Some(point.router_or("least-latency")?),
        };
        let discipline = match (&router, method) {
            (Some((router, _)), Method::Usual | Method::UpDown) => {
                Discipline::usual(&network, &**router)
            }
            (Some((router, _)), Method::Within(classes)) => {
                Discipline::within(&network, &**router, classes)
            }
            (Some((router, _)), _) => Discipline::by_ports(&network, &**router),
            (None, Method::Escape) => Discipline::escape(&network),
            (None, _) => Discipline::adaptive(&network),
        };
        Ok(Guarded { router, discipline: discipline? })
    })
}

/// The method that takes the paths that a point asks for.
fn own_method(keys: &RoutingKeys) -> Result<Method, PointError> {
    Ok(match (keys.discipline, keys.routing == Mode::Adaptive) {
        (Guard::Escape, true) => Method::Escape,
        (Guard::Escape, false) => {
            return Err(PointError::skipped("an escape channel needs `routing = \"adaptive\"`")
                .about("discipline"));
        }
        (_, true) => Method::Adaptive,
        (Guard::None, false) => Method::ByPorts,
        (Guard::Ordered, false) => Method::Usual,
    })
}

/// A method with the channels that it needs.
struct Fit {
    method: Method,
    guarded: Arc<Guarded>,
    needed: u16,
    /// Whether the point has that many.
    fits: bool,
}

/// A method on the channels that a point has or can get. Where they are too few for the usual discipline,
/// another may still take the same paths.
fn best_fit(point: &Point, keys: &RoutingKeys, method: Method) -> Result<Fit, PointError> {
    let channels = point.settings().read::<EngineKeys>()?.virtual_channels.unwrap_or(MAX_CHANNELS);
    let legs = 1 + u16::from(keys.routing == Mode::Valiant);
    let fit = |method: Method| {
        let guarded = guard(point, method)?;
        let needed = match keys.discipline {
            Guard::None => 1,
            _ => guarded.discipline.classes().saturating_mul(legs),
        };
        Ok::<_, PointError>(Fit { method, guarded, needed, fits: needed <= channels })
    };
    let first = fit(method)?;
    if first.fits || method != Method::Usual {
        return Ok(first);
    }
    Ok(std::cmp::min_by_key(first, fit(Method::Within(channels / legs))?, |fit| fit.needed))
}

/// The method with longer paths and fewer classes. It never replaces a router that the user has named, or
/// that of an HHC or a dual-cube, whose paths are what is studied.
fn fallback(point: &Point, keys: &RoutingKeys) -> Result<Option<Method>, PointError> {
    let network = point.network()?;
    let intact = network.intact();
    let keeps_paths = point.settings().is_given("router")
        || intact.downcast::<Hhc>().is_some()
        || intact.downcast::<DualCube>().is_some();
    Ok(match keys.routing {
        Mode::Adaptive => Some(Method::Escape),
        _ => (!keeps_paths).then_some(Method::UpDown),
    })
}

/// All points get the same channels: as many as the most demanding of them needs. And they fall back on
/// longer paths only all together, since one network alone on such paths would lose any comparison.
pub(super) fn settle(points: &Points) -> Settled {
    let (mut channels, mut any_fits) = (USUAL_CHANNELS, false);
    let own_fit = |point: &Point| {
        let keys: RoutingKeys = point.settings().read()?;
        best_fit(point, &keys, own_method(&keys)?)
    };
    let needed = |point: &Point| match point.settings().is_given("virtual_channels") {
        true => Ok(None),
        false => own_fit(point).map(|fit| fit.fits.then_some(fit.needed)),
    };
    points.ask(&KEYS, needed, |needed| {
        channels = channels.max(needed.unwrap_or(0));
        any_fits |= needed.is_some();
        ControlFlow::Continue(())
    });
    if !any_fits {
        points.ask(&KEYS, own_fit, |fit| {
            any_fits = fit.fits;
            if any_fits { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
    Settled::from([(CHANNELS, channels.into()), (FALLS_BACK, u64::from(!any_fits))])
}

/// The virtual channels of each link.
pub(super) fn channels(point: &Point) -> Result<u16, PointError> {
    let settled = point.settled(CHANNELS).map_or(USUAL_CHANNELS, |channels| channels as u16);
    Ok(point.settings().read::<EngineKeys>()?.virtual_channels.unwrap_or(settled))
}

fn choose(point: &Point, keys: &RoutingKeys) -> Result<(Method, Arc<Guarded>), PointError> {
    let own = best_fit(point, keys, own_method(keys)?)?;
    if own.fits {
        return Ok((own.method, own.guarded));
    }
    if let Some(method) = fallback(point, keys)?.filter(|_| point.settled(FALLS_BACK) == Some(1)) {
        let other = best_fit(point, keys, method)?;
        if other.fits {
            return Ok((other.method, other.guarded));
        }
    }
    let raise = if own.needed <= MAX_CHANNELS { "raise `virtual_channels`, or " } else { "" };
    let remedy = match keys.routing {
        Mode::Adaptive => "use `discipline = \"escape\"`, which needs 2",
        _ => "use `router = \"up-down\"`, which needs 1 for each leg of a path",
    };
    let problem = format!(
        "this routing needs {} virtual channels to be free of deadlock, and has {}: {raise}{remedy}",
        own.needed,
        point.settings().read::<EngineKeys>()?.virtual_channels.unwrap_or(MAX_CHANNELS)
    );
    Err(PointError::skipped(problem).about("virtual_channels"))
}
