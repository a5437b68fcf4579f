//! Which [`Discipline`] a run gets, from the routing that is asked for and the channels that there are.
//!
//! Finding a discipline takes every route. So these functions only choose, and ask their caller for the
//! classes of a method, which it can keep for many runs.

use cubenet_routing::Router;
use cubenet_topology::{DualCube, Hhc, Network};
use serde::Deserialize;

use crate::{Discipline, PacketsError, Routing};

/// Which paths packets take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The router's.
    Oblivious,
    /// Any shortest one.
    Adaptive,
    /// The router's, through a random node.
    Valiant,
}

/// What keeps packets from deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guard {
    /// Classes of channels, taken in order.
    Ordered,
    /// An escape channel, for adaptive routing.
    Escape,
    /// Nothing.
    None,
}

/// A way to find a discipline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The one that the router is made for.
    Usual,
    /// The cheapest to find. A run without a guard needs only its longest path.
    ByPorts,
    /// The best for so many classes.
    Within(u16),
    /// That of the router `up-down`, which takes the place of the network's own.
    UpDown,
    /// Classes for all shortest paths.
    Adaptive,
    /// An escape channel beside all shortest paths.
    Escape,
}

impl Method {
    /// Whether packets follow a router.
    pub fn has_router(self) -> bool {
        !matches!(self, Self::Adaptive | Self::Escape)
    }

    /// Finds the discipline. `router` is given if the method [has one](Self::has_router).
    pub fn discipline(
        self,
        network: &Network,
        router: Option<&dyn Router>,
    ) -> Result<Discipline, PacketsError> {
        match (router, self) {
            (Some(router), Self::Usual | Self::UpDown) => Discipline::usual(network, router),
            (Some(router), Self::Within(classes)) => Discipline::within(network, router, classes),
            (Some(router), _) => Discipline::by_rule(network, router)
                .map_or_else(|| Discipline::by_ports(network, router), Ok),
            (None, Self::Escape) => Discipline::escape(network),
            (None, _) => Discipline::adaptive(network),
        }
    }
}

/// What a run asks for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// Its paths.
    pub mode: Mode,
    /// Its guard.
    pub guard: Guard,
    /// The most channels that a link has or can get.
    pub channels: u16,
}

/// A method with the channels that it needs.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The method.
    pub method: Method,
    /// The channels.
    pub needed: u16,
    /// Whether the request has that many.
    pub fits: bool,
}

impl Request {
    /// The method that takes the paths that are asked for. `None` for an escape channel beside fixed paths.
    pub fn own_method(self) -> Option<Method> {
        match (self.guard, self.mode == Mode::Adaptive) {
            (Guard::Escape, is_adaptive) => is_adaptive.then_some(Method::Escape),
            (_, true) => Some(Method::Adaptive),
            (Guard::None, false) => Some(Method::ByPorts),
            (Guard::Ordered, false) => Some(Method::Usual),
        }
    }

    /// `method` or, where the channels are too few for the usual discipline, another for the same paths.
    pub fn best_fit<E>(
        self,
        method: Method,
        classes: impl Fn(Method) -> Result<u16, E>,
    ) -> Result<Fit, E> {
        let legs = 1 + u16::from(self.mode == Mode::Valiant);
        let fit = |method: Method| {
            let classes = classes(method)?;
            let needed = if self.guard == Guard::None { 1 } else { classes.saturating_mul(legs) };
            Ok(Fit { method, needed, fits: needed <= self.channels })
        };
        let first = fit(method)?;
        if first.fits || method != Method::Usual {
            return Ok(first);
        }
        Ok(std::cmp::min_by_key(first, fit(Method::Within(self.channels / legs))?, |fit| {
            fit.needed
        }))
    }

    /// The method with longer paths and fewer classes. It never replaces a router that the user has named, or
    /// that of an HHC or a dual-cube, whose paths are what is studied.
    pub fn fallback(self, network: &Network, names_router: bool) -> Option<Method> {
        let intact = network.intact();
        let keeps_paths = names_router
            || intact.downcast::<Hhc>().is_some()
            || intact.downcast::<DualCube>().is_some();
        match self.mode {
            Mode::Adaptive => Some(Method::Escape),
            _ => (!keeps_paths).then_some(Method::UpDown),
        }
    }

    /// A routing with the legs and the guard that are asked for.
    pub fn applied_to(self, routing: Routing<'_>) -> Routing<'_> {
        let routing = if self.mode == Mode::Valiant { routing.valiant() } else { routing };
        if self.guard == Guard::None { routing.without_discipline() } else { routing }
    }
}
