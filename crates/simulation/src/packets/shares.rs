//! Which virtual channels of a link each class gets.

use cubenet_topology::bits::low;

/// How much each class uses each link, so that the channels can go where the packets are. A class that
/// only a few long paths reach would otherwise idle as many channels as the busiest class has.
#[derive(Debug)]
pub(super) struct Uses {
    /// By class, and then by `router * ports + port`.
    pub(super) weights: Vec<Vec<u64>>,
    /// No class gets more than an even share among this many. Under faults it is the number of classes of
    /// an intact network that shares evenly, so that a fault cannot gain it channels.
    pub(super) least_classes: u16,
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
    masks((0..classes).map(move |class| channels / classes + u32::from(class < channels % classes)))
}

impl Uses {
    /// The shares on one link, for paths of one or two legs, each with classes of its own. A class that
    /// uses the link gets one channel, and each further one goes to the class with most use for each channel.
    pub(super) fn shares(
        &self,
        link: usize,
        channels: u32,
        legs: u32,
    ) -> impl Iterator<Item = u64> {
        let of_leg = self.weights.iter().map(|weights| weights[link]);
        let uses: Vec<u64> = (0..legs).flat_map(|_| of_leg.clone()).collect();
        let mut counts: Vec<u32> = uses.iter().map(|&weight| u32::from(weight > 0)).collect();
        let most = channels.div_ceil(u32::from(self.least_classes) * legs);
        for _ in counts.iter().sum()..channels {
            let crowding = |&class: &usize| uses[class] / u64::from(counts[class]);
            let open = (0..uses.len()).rev().filter(|&class| (1..most).contains(&counts[class]));
            if let Some(class) = open.max_by_key(crowding) {
                counts[class] += 1;
            }
        }
        masks(counts)
    }
}
