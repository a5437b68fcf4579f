//! Which outputs a packet may take, and on which class of channels.
//!
//! A packet moves up one class whenever its next port does not come after its last in a fixed order
//! of the ports. So (class, port) rises along every path, and no cycle of packets can wait on itself.

use std::sync::{Mutex, PoisonError};

use cubenet_routing::{Pair, RouteError, Router, check_word};
use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Network, Node, Port};
use rayon::prelude::*;

use super::{PacketsError, ensure};

/// The most routes that are examined to count the classes.
const MAX_ROUTES: u64 = 1 << 26;

/// A router with its channel discipline.
#[derive(Clone, Copy)]
pub struct Routing<'a> {
    pub(super) network: &'a Network,
    /// `None` for minimal adaptive routing.
    pub(super) router: Option<&'a dyn Router>,
    pub(super) valiant: bool,
    /// The classes of one leg, or `None` without a discipline.
    pub(super) leg_classes: Option<u16>,
    /// The hops of the longest route.
    pub(super) longest: u32,
    /// Whether the last port, an HHC's external link, comes first in the order.
    last_first: bool,
}

/// What was found by examining a routing. It can be kept, to spare examining the same one again.
#[derive(Clone, Copy, Debug)]
pub struct Examined {
    leg_classes: Option<u16>,
    longest: u32,
    last_first: bool,
    valiant: bool,
}

impl<'a> Routing<'a> {
    /// All that it knows besides its network and router.
    pub fn examined(&self) -> Examined {
        let Self { leg_classes, longest, last_first, valiant, .. } = *self;
        Examined { leg_classes, longest, last_first, valiant }
    }

    /// The routing that was [`examined`](Self::examined), given the same network and router again.
    pub fn again(network: &'a Network, router: Option<&'a dyn Router>, examined: Examined) -> Self {
        let Examined { leg_classes, longest, last_first, valiant } = examined;
        Self { network, router, valiant, leg_classes, longest, last_first }
    }

    /// Follows a router's paths. Examines every route that symmetry does not give, to count the classes.
    pub fn oblivious(network: &'a Network, router: &'a dyn Router) -> Result<Self, PacketsError> {
        let orders = [false, true].map(|last_first| Self {
            network,
            router: Some(router),
            valiant: false,
            leg_classes: Some(1),
            longest: 0,
            last_first,
        });
        let symmetries = network.topology().xor_symmetries() & router.xor_symmetries();
        let distinct = low(network.address_bits()) & !symmetries;
        let destinations = network.nodes() >> symmetries.count_ones();
        let routes = destinations.saturating_mul(network.nodes());
        ensure(routes <= MAX_ROUTES, || {
            format!(
                "counting the channel classes needs {routes} routes, and the limit is {MAX_ROUTES}: use a smaller network, or adaptive routing"
            )
        })?;
        // The most rises in each of the two orders, and the most hops.
        let most = Mutex::new([0u16; 3]);
        let failure = (0..destinations).into_par_iter().find_map_first(|index| {
            let (destination, mut word, mut own) =
                (Node(deposit(index, distinct)), Vec::new(), [0; 3]);
            let result = (0..network.nodes()).map(Node).try_for_each(|source| {
                if orders[0].word(Pair { source, destination }, &mut word, true)? {
                    let rises = |order: &Self| {
                        word.windows(2)
                            .filter(|hops| order.rises(hops[0], hops[1]))
                            .count()
                            .min(999) as u16
                    };
                    own = [
                        own[0].max(rises(&orders[0])),
                        own[1].max(rises(&orders[1])),
                        own[2].max(word.len().min(9999) as u16),
                    ];
                }
                Ok::<_, RouteError>(())
            });
            let mut most = most.lock().unwrap_or_else(PoisonError::into_inner);
            *most = std::array::from_fn(|place| most[place].max(own[place]));
            result.err()
        });
        failure.map_or(Ok(()), Err)?;
        let most = most.into_inner().unwrap_or_else(PoisonError::into_inner);
        let best = usize::from(most[1] < most[0]);
        Ok(Self { leg_classes: Some(most[best] + 1), longest: most[2].into(), ..orders[best] })
    }

    /// Takes, of the outputs that lead closer, the one with the fewest flits beyond it. Needs as
    /// many classes as the diameter.
    pub fn adaptive(network: &'a Network) -> Result<Self, PacketsError> {
        let diameter = network.distance_profile().map_err(RouteError::from)?.diameter();
        network
            .metric()
            .and_then(|metric| metric.check_destinations(network.nodes()))
            .map_err(RouteError::from)?;
        Ok(Self {
            network,
            router: None,
            valiant: false,
            leg_classes: Some(diameter.clamp(1, 999) as u16),
            longest: diameter,
            last_first: false,
        })
    }

    /// Goes through a random node first, with classes of its own for each leg.
    pub fn valiant(self) -> Self {
        Self { valiant: true, ..self }
    }

    /// Lets every packet take any channel. This can deadlock.
    pub fn without_discipline(self) -> Self {
        Self { leg_classes: None, ..self }
    }

    /// The least number of virtual channels.
    pub fn classes(&self) -> u16 {
        self.leg_classes.map_or(1, |classes| classes << u8::from(self.valiant))
    }

    /// Whether taking `next` after `last` moves a packet up a class.
    #[inline]
    pub(super) fn rises(&self, last: Port, next: Port) -> bool {
        let first = if self.last_first { self.network.ports() - 1 } else { u16::MAX };
        self.leg_classes.is_some() && (next.0 == first || last.0 != first && next <= last)
    }

    /// Replaces `word` with the route of a pair, and tells whether there is one. Adaptive routing
    /// has no word. With `check`, the route is walked over the links.
    #[inline]
    pub(super) fn word(
        &self,
        pair: Pair,
        word: &mut Vec<Port>,
        check: bool,
    ) -> Result<bool, RouteError> {
        word.clear();
        let Some(router) = self.router else {
            return Ok(self.network.metric()?.distance(pair.source, pair.destination).is_some());
        };
        let arrives = |word: &[Port]| {
            word.iter().try_fold(pair.source, |at, &port| self.network.neighbor(at, port))
                == Some(pair.destination)
        };
        let routed = router.route(pair.source, pair.destination, word);
        match routed.and_then(|()| {
            if !check || arrives(word) {
                Ok(())
            } else {
                check_word(self.network, pair, word).map(drop)
            }
        }) {
            Err(RouteError::NoPath { .. } | RouteError::Blocked { .. }) => Ok(false),
            other => other.map(|()| true),
        }
    }
}
