//! From a point's settings to its routing and channel discipline. They are found once for all points
//! that share a network and a routing.

use std::ops::ControlFlow;
use std::sync::Arc;

use cubenet_packets::{
    Channel, Discipline, Fit, Guard, MAX_CHANNELS, Method, Mode, Request, Routing,
};
use cubenet_routing::{Router, UpDown};
use cubenet_topology::Network;

use super::keys::{EngineKeys, RoutingKeys};
use crate::{Outcome, Point, PointError, Points, Settled};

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
    request: Request,
    guarded: Arc<Guarded>,
    /// If the channel-dependency graph was built, the cycle that it has.
    pub(super) cycle: Option<Option<Vec<Channel>>>,
}

impl Analysis {
    pub(super) fn of(point: &Point, outcome: &mut Outcome) -> Result<Self, PointError> {
        let (keys, network): (RoutingKeys, _) = (point.settings().read()?, point.network()?);
        let (request, method) = (request(point)?, choose(point)?);
        let guarded = guard(point, method)?;
        if keys.routing == Mode::Adaptive && point.settings().is_given("router") {
            outcome.note("adaptive routing takes any shortest path, whatever the `router`");
        }
        match method {
            Method::UpDown => outcome.note("no network has enough virtual channels for its usual router, so packets take the paths of `up-down`, which may be longer"),
            Method::Escape if keys.discipline != Guard::Escape => outcome.note("no network has enough virtual channels for its classes, so one is an escape channel, whose paths may be longer"),
            _ => {}
        }
        outcome.set("router", guarded.router.as_ref().map(|(_, label)| label.as_str()));
        let mut analysis = Self { network, request, guarded, cycle: None };
        let routing = analysis.routing();
        if keys.analysis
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
        let router = router.as_ref().map(|(router, _)| &**router);
        self.request.applied_to(Routing::new(&self.network, router, discipline))
    }
}

fn guard(point: &Point, method: Method) -> Result<Arc<Guarded>, PointError> {
    let network = point.network()?;
    point.share(&["router"], &format!("discipline {method:?}"), || {
        let router = match method {
            _ if !method.has_router() => None,
            Method::UpDown => {
                Some((Arc::new(UpDown::new(&network)?) as Arc<dyn Router>, "up-down".to_owned()))
            }
            _ if network.latencies().is_empty() => Some(point.router()?),
            // BookSim routes an anynet file by its latencies.
            _ => Some(point.router_or("least-latency")?),
        };
        let paths = router.as_ref().map(|(router, _)| &**router);
        Ok(Guarded { discipline: method.discipline(&network, paths)?, router })
    })
}

fn request(point: &Point) -> Result<Request, PointError> {
    let RoutingKeys { routing, discipline, .. } = point.settings().read()?;
    let channels = point.settings().read::<EngineKeys>()?.virtual_channels.unwrap_or(MAX_CHANNELS);
    Ok(Request { mode: routing, guard: discipline, channels })
}

fn best_fit(point: &Point, method: Method) -> Result<Fit, PointError> {
    request(point)?.best_fit(method, |method| Ok(guard(point, method)?.discipline.classes()))
}

/// The best fit for the paths that the point asks for.
fn own_fit(point: &Point) -> Result<Fit, PointError> {
    let method = request(point)?.own_method().ok_or_else(|| {
        PointError::skipped("an escape channel needs `routing = \"adaptive\"`").about("discipline")
    })?;
    best_fit(point, method)
}

/// All points get the same channels: as many as the most demanding of them needs. And they fall back on
/// longer paths only all together, since one network alone on such paths would lose any comparison.
pub(super) fn settle(points: &Points) -> Settled {
    let (mut channels, mut any_fits) = (USUAL_CHANNELS, false);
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

fn choose(point: &Point) -> Result<Method, PointError> {
    let (request, own) = (request(point)?, own_fit(point)?);
    if own.fits {
        return Ok(own.method);
    }
    let fallback = request.fallback(&point.network()?, point.settings().is_given("router"));
    if let Some(method) = fallback.filter(|_| point.settled(FALLS_BACK) == Some(1)) {
        let other = best_fit(point, method)?;
        if other.fits {
            return Ok(other.method);
        }
    }
    let raise = if own.needed <= MAX_CHANNELS { "raise `virtual_channels`, or " } else { "" };
    let remedy = match request.mode {
        Mode::Adaptive => "use `discipline = \"escape\"`, which needs 2",
        _ => "use `router = \"up-down\"`, which needs 1 for each leg of a path",
    };
    let problem = format!(
        "this routing needs {} virtual channels to be free of deadlock, and has {}: {raise}{remedy}",
        own.needed, request.channels
    );
    Err(PointError::skipped(problem).about("virtual_channels"))
}
