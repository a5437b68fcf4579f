//! Running jobs that share links, and so slow each other's exchanges.
//!
//! A job computes and exchanges in turn, in equal *phases*. While it exchanges it is one flow. At the rate 1
//! it goes as fast as it would alone: it then fills its busiest link, and each other link in proportion to
//! its load. The rates of the jobs that exchange at one time are max-min fair.
//!
//! A job's start and end cost O(its links), and each phase O(those of them that other jobs can overfill).

use std::collections::BTreeSet;

use cubenet_allocation::Group;
use cubenet_topology::bits::mix;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{JobId, JobsError, LinkLoads};
use crate::timing::{FlowId, LinkId, Sharing};

/// A link, and the running jobs whose exchanges need it.
struct Link {
    id: LinkId,
    users: Vec<User>,
}

struct User {
    job: JobId,
    /// What it takes of the link at the rate 1.
    weight: f64,
    /// Whether the link is in the job's `shared`.
    is_shared: bool,
}

/// A running job that sends anything.
struct Sharer {
    /// The places of all its links.
    links: Vec<usize>,
    /// Those that may limit its rate, after a link of its own that holds its rate to 1.
    shared: Vec<(LinkId, f64)>,
    /// The time alone of one computation, and of one exchange.
    computing: f64,
    exchanging: f64,
    /// Its exchanges that have not begun.
    exchanges_left: u32,
    /// Its rate, while it exchanges. It needs a flow only if it shares links.
    rate: Option<f64>,
    flow: Option<FlowId>,
    /// When its present computation or exchange ends, and when the job does if nothing slows it after that.
    change: f64,
    finish: f64,
}

/// The links that running jobs share. It serves one [`Replay`](super::Replay).
pub struct Interference<'a> {
    loads: &'a LinkLoads<'a>,
    share: f64,
    phases: u32,
    sharing: Sharing,
    places: FxHashMap<u64, usize>,
    links: Vec<Link>,
    sharers: FxHashMap<JobId, Sharer>,
    jobs: FxHashMap<FlowId, JobId>,
    /// Times are kept as their bits, which sort as they do.
    changes: BTreeSet<(u64, JobId)>,
    slowed: BTreeSet<FlowId>,
    /// The delay that each running job has caused others, up to `now`.
    caused: FxHashMap<JobId, f64>,
    now: f64,
}

impl<'a> Interference<'a> {
    /// `share` is the part of its time that a job spends exchanging, before any factor on its run time.
    /// All of that factor is taken to be due to its exchange, as in [`ExchangeTime`](super::ExchangeTime).
    pub fn new(loads: &'a LinkLoads<'a>, share: f64, phases: u32) -> Self {
        Self {
            loads,
            share,
            phases: phases.max(1),
            sharing: Sharing::default(),
            places: FxHashMap::default(),
            links: Vec::new(),
            sharers: FxHashMap::default(),
            jobs: FxHashMap::default(),
            changes: BTreeSet::new(),
            slowed: BTreeSet::new(),
            caused: FxHashMap::default(),
            now: 0.0,
        }
    }

    /// The rate at which each of some jobs would exchange beside all the others, as a share of its rate
    /// alone. Each job has all the processors of its group.
    pub fn rates(loads: &'a LinkLoads<'a>, groups: &[Group]) -> Result<Vec<f64>, JobsError> {
        let mut all = Self::new(loads, 1.0, 1);
        for (job, group) in groups.iter().enumerate() {
            all.enter(JobId(job), (group, group.size()), 1.0, 1.0)?;
        }
        all.advance(0.0);
        all.settle(|_, _, _| {});
        let rate = |job| all.sharers.get(&JobId(job)).and_then(|sharer| sharer.rate);
        Ok((0..groups.len()).map(|job| rate(job).unwrap_or(1.0)).collect())
    }

    /// A job starts, with its run time already multiplied by `factor`. It computes first.
    pub(super) fn enter(
        &mut self,
        job: JobId,
        (group, size): (&Group, u64),
        factor: f64,
        finish: f64,
    ) -> Result<(), JobsError> {
        if size < 2 {
            return Ok(());
        }
        let phase = (finish - self.now) / f64::from(self.phases);
        let computing = phase * ((1.0 - self.share) / factor).min(1.0);
        let sharer = Sharer {
            links: Vec::new(),
            shared: Vec::new(),
            computing,
            exchanging: phase - computing,
            exchanges_left: self.phases,
            rate: None,
            flow: None,
            change: self.now + computing,
            finish,
        };
        self.changes.insert((sharer.change.to_bits(), job));
        self.sharers.insert(job, sharer);
        self.take_links(job, group, size)
    }

    fn place_of(&mut self, link: u64) -> usize {
        *self.places.entry(link).or_insert_with(|| {
            self.links.push(Link { id: self.sharing.add_link(1.0), users: Vec::new() });
            self.links.len() - 1
        })
    }

    fn take_links(&mut self, job: JobId, group: &Group, size: u64) -> Result<(), JobsError> {
        let (loads, flip) = self.loads.of(group, size)?;
        // No link has a number this high, and no other running job has this processor.
        let own = self.place_of(!group.nodes().next().unwrap_or_default().0);
        let shared = vec![(self.links[own].id, 1.0)];
        self.sharers.entry(job).and_modify(|sharer| sharer.shared = shared);
        let (mut links, mut met, mut known) =
            (Vec::new(), BTreeSet::from([job]), FxHashSet::default());
        for &(link, load) in &loads.links {
            let place = self.place_of(link ^ flip);
            let Link { id, users } = &mut self.links[place];
            users.push(User { job, weight: load / loads.busiest, is_shared: false });
            links.push(place);
            // A link that its users cannot overfill limits no rate, and of links with the same users
            // and weights (the same fingerprint) one is enough.
            let fingerprint = || {
                users
                    .iter()
                    .fold(0, |hash, it| mix(mix(hash ^ it.job.0 as u64) ^ it.weight.to_bits()))
            };
            if users.iter().map(|user| user.weight).sum::<f64>() <= 1.0
                || !known.insert(fingerprint())
            {
                continue;
            }
            for user in users.iter_mut().filter(|user| !user.is_shared) {
                user.is_shared = true;
                self.sharers.entry(user.job).and_modify(|it| it.shared.push((*id, user.weight)));
                met.insert(user.job);
            }
        }
        self.sharers.entry(job).and_modify(|sharer| sharer.links = links);
        met.into_iter().for_each(|job| self.renew_flow(job));
        Ok(())
    }

    fn give_up_links(&mut self, job: JobId) {
        for &place in self.sharers.get(&job).map_or(&[][..], |sharer| &sharer.links) {
            self.links[place].users.retain(|user| user.job != job);
        }
    }

    /// Ends a job's flow, and starts one over its shared links if it is exchanging.
    fn renew_flow(&mut self, job: JobId) {
        let Some(sharer) = self.sharers.get_mut(&job) else { return };
        if let Some(flow) = sharer.flow.take() {
            self.sharing.stop(flow);
            self.slowed.remove(&flow);
            self.jobs.remove(&flow);
        }
        // One that was slowed needs a flow to hear of its new rate.
        if sharer.rate.is_some_and(|rate| rate < 1.0 || sharer.shared.len() > 1) {
            let flow = self.sharing.start(sharer.shared.iter().copied());
            sharer.flow = Some(flow);
            self.jobs.insert(flow, job);
        }
    }

    /// A job's traffic follows it to other processors.
    pub(super) fn migrate(
        &mut self,
        job: JobId,
        group: &Group,
        size: u64,
    ) -> Result<(), JobsError> {
        self.give_up_links(job);
        if self.sharers.contains_key(&job) { self.take_links(job, group, size) } else { Ok(()) }
    }

    /// A job ends. Gives the delay that it caused others.
    pub(super) fn leave(&mut self, job: JobId) -> f64 {
        self.give_up_links(job);
        self.sharers.entry(job).and_modify(|sharer| sharer.rate = None);
        self.renew_flow(job);
        if let Some(sharer) = self.sharers.remove(&job) {
            self.changes.remove(&(sharer.change.to_bits(), job));
        }
        self.caused.remove(&job).unwrap_or(0.0)
    }

    /// When a job next begins or ends an exchange.
    pub(super) fn next_change(&self) -> Option<f64> {
        self.changes.first().map(|&(time, _)| f64::from_bits(time))
    }

    /// Lets time pass, at most up to the next change. What a job loses is put down to the others on the link
    /// that holds it back, in proportion to what they take of that link.
    pub(super) fn advance(&mut self, now: f64) {
        for &flow in &self.slowed {
            let lost = (now - self.now) * (1.0 - self.sharing.rate(flow));
            let others = self.sharing.at_bottleneck(flow).iter().filter(|other| other.0 != flow);
            let takings = others.map(|&(other, weight)| (other, weight * self.sharing.rate(other)));
            let total: f64 = takings.clone().map(|(_, taken)| taken).sum();
            for (other, taken) in takings {
                *self.caused.entry(self.jobs[&other]).or_default() += lost * taken / total;
            }
        }
        self.now = now;
        while self.next_change().is_some_and(|change| change <= now) {
            if let Some((_, job)) = self.changes.pop_first() {
                self.turn(job);
            }
        }
    }

    /// A job goes from computing to exchanging, or back.
    fn turn(&mut self, job: JobId) {
        let Some(sharer) = self.sharers.get_mut(&job) else { return };
        let begins = sharer.rate.take().is_none();
        if begins {
            (sharer.rate, sharer.exchanges_left) = (Some(1.0), sharer.exchanges_left - 1);
        }
        if begins || sharer.exchanges_left > 0 {
            let length = if begins { sharer.exchanging } else { sharer.computing };
            sharer.change = (self.now + length).min(sharer.finish).max(self.now);
            self.changes.insert((sharer.change.to_bits(), job));
        }
        self.renew_flow(job);
    }

    /// Shares the links anew, and visits each job whose finish moves, with the old and the new one.
    pub(super) fn settle(&mut self, mut moved: impl FnMut(JobId, f64, f64)) {
        self.sharing.settle(|flow, rate| {
            let job = self.jobs[&flow];
            let Some(sharer) = self.sharers.get_mut(&job) else { return };
            let old = sharer.rate.replace(rate).unwrap_or(rate);
            if rate != old {
                let (change, finish) =
                    (self.now + (sharer.change - self.now) * old / rate, sharer.finish);
                self.changes.remove(&(sharer.change.to_bits(), job));
                self.changes.insert((change.to_bits(), job));
                (sharer.finish, sharer.change) =
                    ((finish + change - sharer.change).max(change), change);
                moved(job, finish, sharer.finish);
            }
            _ = if rate < 1.0 { self.slowed.insert(flow) } else { self.slowed.remove(&flow) };
        });
    }
}
