//! A cheap estimate of how long exchanges take: the messages on each link.

use cubenet_topology::Network;

/// In a list of links, a message that faults leave no path. It costs more than any load.
pub(super) const NO_PATH: usize = usize::MAX;

/// How many messages of the running exchanges cross each directed link, on one shortest path each.
#[derive(Clone, Debug)]
pub(super) struct Loads {
    messages: Vec<u32>,
}

/// What a link costs. The power makes the busiest links count most, since they decide the time. The
/// offset puts a price on a hop over an idle link, which keeps paths short and leaves room for others.
fn cost(messages: u32) -> f64 {
    (f64::from(messages) + 12.0).powi(3)
}

impl Loads {
    pub(super) fn new(network: &Network) -> Self {
        let links = network.nodes() as usize * usize::from(network.ports());
        Self { messages: vec![0; links] }
    }

    /// Puts `weight` messages on each link, and gives the rise in cost.
    pub(super) fn add(&mut self, links: &[usize], weight: u32) -> f64 {
        let mut rise = 0.0;
        for &link in links {
            if link == NO_PATH {
                rise += cost(u32::MAX);
                continue;
            }
            let before = self.messages[link];
            self.messages[link] = before.wrapping_add(weight);
            rise += cost(self.messages[link]) - cost(before);
        }
        rise
    }

    /// Undoes [`add`](Self::add).
    pub(super) fn remove(&mut self, links: &[usize], weight: u32) {
        for &link in links.iter().filter(|&&link| link != NO_PATH) {
            self.messages[link] = self.messages[link].wrapping_sub(weight);
        }
    }

    /// What [`add`](Self::add) would cost.
    pub(super) fn price(&mut self, links: &[usize], weight: u32) -> f64 {
        let rise = self.add(links, weight);
        self.remove(links, weight);
        rise
    }
}
