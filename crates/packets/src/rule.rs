//! How the class of a packet changes along its path, so that packets cannot wait for each other in a cycle.
//!
//! Within each class the links are put in an order, and a packet moves up one class whenever its next link
//! does not come after its last. So the class, and within it the rank of the link, rises along every path
//! through a cycle of the dependency graph, and no such cycle can wait on itself.

use cubenet_routing::UpDown;
use cubenet_topology::Port;

use super::paths::Link;

#[derive(Clone, Copy, Debug)]
pub(super) enum Rule<'a> {
    /// It never changes, and the routing may deadlock.
    Unguarded,
    /// It never changes, since the dependency graph has no cycle.
    Single,
    /// Every class has the order of ascending ports, with `first` before all others.
    Ports { first: Option<Port> },
    /// Each class has an order of its own.
    Layers(&'a Layers),
    /// As the router itself says for each pair and port.
    Own,
    /// Channel 0 follows this router, and a packet that enters it stays. The others are adaptive.
    Escape(&'a UpDown),
}

/// An order of the links for each class. A link has the index `router * ports + port`.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    pub(super) ports: usize,
    /// Each link's strongly connected part of the dependency graph. A packet that leaves a part can
    /// never return, so there it starts again at class 0.
    pub(super) parts: Vec<u32>,
    /// By class, the rank of each link. The last order serves all higher classes too.
    pub(super) orders: Vec<Vec<u32>>,
}

impl Rule<'_> {
    /// The class on the link `next` of a packet that had `class` on `last`.
    #[inline]
    pub(super) fn after(self, last: Link, class: u16, next: Link) -> u16 {
        match self {
            Self::Ports { first } => class.saturating_add(u16::from(
                Some(next.1) == first || Some(last.1) != first && next.1 <= last.1,
            )),
            Self::Layers(Layers { ports, parts, orders }) => {
                let [last, next] =
                    [last, next].map(|(router, port)| router.index() * ports + port.index());
                if parts[last] != parts[next] {
                    return 0;
                }
                let ranks = &orders[usize::from(class).min(orders.len() - 1)];
                class.saturating_add(u16::from(ranks[next] <= ranks[last]))
            }
            Self::Unguarded | Self::Single | Self::Own | Self::Escape(_) => 0,
        }
    }
}
