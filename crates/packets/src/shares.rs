//! Which virtual channels of a link each class gets.

use cubenet_topology::bits::low;

/// How much each class uses each link, so that the channels can go where the packets are. A class that
/// only a few long paths reach would otherwise idle as many channels as the busiest class has.
#[derive(Debug)]
pub(super) struct Uses {
    /// By class, and then by `router * ports + port`.
    pub(super) weights: Vec<Vec<u64>>,
    /// Under faults, the classes of the intact network if that shares evenly, and otherwise 1. No class
    /// gets more channels than it has there, so that a fault cannot make the network faster.
    pub(super) intact_classes: u16,
}

/// Each class in turn takes its number of channels. The result has a bit for each channel of a class.
fn masks(counts: impl IntoIterator<Item = u32>) -> impl Iterator<Item = u64> {
    counts.into_iter().scan(0, |taken, count| {
        let before = std::mem::replace(taken, *taken + count);
        Some(low(*taken) & !low(before))
    })
}

/// Equal shares. Spare channels go to the lower classes, which more packets use.
pub(super) fn even(channels: u32, classes: u32) -> impl Iterator<Item = u64> {
    masks((0..classes).map(move |class| even_share(channels, classes, class)))
}

fn even_share(channels: u32, classes: u32, class: u32) -> u32 {
    channels / classes + u32::from(class < channels % classes)
}

impl Uses {
    /// The shares on one link, for paths of one or two legs, each with classes of its own. A class that
    /// uses the link gets one channel, and each further one goes to the class with most use for each channel.
    /// A class that never uses the link gets none.
    pub(super) fn shares(
        &self,
        link: usize,
        channels: u32,
        legs: u32,
    ) -> impl Iterator<Item = u64> {
        let of_leg = self.weights.iter().map(|weights| weights[link]);
        let uses: Vec<u64> = (0..legs).flat_map(|_| of_leg.clone()).collect();
        let mut counts: Vec<u32> = uses.iter().map(|&weight| u32::from(weight > 0)).collect();
        let (own, intact) = (self.weights.len() as u32, u32::from(self.intact_classes));
        let most = |class: u32| {
            even_share(
                channels,
                intact * legs,
                class / own * intact + (class % own).min(intact - 1),
            )
        };
        for _ in counts.iter().sum()..channels {
            let crowding = |&class: &usize| uses[class] / u64::from(counts[class]);
            let open = (0..uses.len())
                .rev()
                .filter(|&class| (1..most(class as u32)).contains(&counts[class]));
            if let Some(class) = open.max_by_key(crowding) {
                counts[class] += 1;
            }
        }
        masks(counts)
    }
}
