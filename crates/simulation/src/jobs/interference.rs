//! Running jobs that share links, and so slow each other's exchanges.
//!
//! Each job is one flow. At the rate 1 it exchanges as fast as it would alone: it then fills its busiest
//! link, and each other link in proportion to its load. The rates are max-min fair.

use std::collections::BTreeSet;

use cubenet_allocation::Group;
use rustc_hash::FxHashMap;

use super::{JobId, JobsError, LinkLoads};
use crate::timing::{FlowId, LinkId, Sharing};

struct Sharer {
    job: JobId,
    /// The share of its time alone that it spends exchanging.
    exchanging: f64,
    /// The time alone that it gets through in a unit of time.
    speed: f64,
    finish: f64,
}

/// The links that running jobs share. It serves one [`Replay`](super::Replay).
pub struct Interference<'a> {
    loads: &'a LinkLoads<'a>,
    share: f64,
    sharing: Sharing,
    links: FxHashMap<u64, LinkId>,
    sharers: FxHashMap<FlowId, Sharer>,
    flows: FxHashMap<JobId, FlowId>,
    slowed: BTreeSet<FlowId>,
    /// The delay that each running job has caused others, up to `now`.
    caused: FxHashMap<JobId, f64>,
    now: f64,
}

impl<'a> Interference<'a> {
    /// `share` is the part of its time that a job spends exchanging, before any factor on its run time.
    /// All of that factor is taken to be due to its exchange, as in [`ExchangeTime`](super::ExchangeTime).
    pub fn new(loads: &'a LinkLoads<'a>, share: f64) -> Self {
        Self {
            loads,
            share,
            sharing: Sharing::default(),
            links: FxHashMap::default(),
            sharers: FxHashMap::default(),
            flows: FxHashMap::default(),
            slowed: BTreeSet::new(),
            caused: FxHashMap::default(),
            now: 0.0,
        }
    }

    /// The rate at which each of some jobs would exchange beside all the others, as a share of its rate
    /// alone. Each job has all the processors of its group.
    pub fn rates(loads: &'a LinkLoads<'a>, groups: &[Group]) -> Result<Vec<f64>, JobsError> {
        let mut all = Self::new(loads, 1.0);
        let flows: Vec<_> = groups
            .iter()
            .map(|group| all.start_flow(group, group.size()))
            .collect::<Result<_, _>>()?;
        all.sharing.settle(|_, _| {});
        Ok(flows.into_iter().map(|flow| flow.map_or(1.0, |flow| all.sharing.rate(flow))).collect())
    }

    fn start_flow(&mut self, group: &Group, size: u64) -> Result<Option<FlowId>, JobsError> {
        let (loads, flip) = self.loads.of(group, size)?;
        let uses = loads.links.iter().map(|&(link, load)| {
            let link = *self.links.entry(link ^ flip).or_insert_with(|| self.sharing.add_link(1.0));
            (link, f64::from(load) / f64::from(loads.busiest))
        });
        let uses: Vec<(LinkId, f64)> = uses.collect();
        Ok((!uses.is_empty()).then(|| self.sharing.start(uses)))
    }

    /// A job starts, with its run time already multiplied by `factor`.
    pub(super) fn enter(
        &mut self,
        job: JobId,
        (group, size): (&Group, u64),
        factor: f64,
        finish: f64,
    ) -> Result<(), JobsError> {
        let exchanging = (1.0 - (1.0 - self.share) / factor).max(0.0);
        self.place(Sharer { job, exchanging, speed: 1.0, finish }, group, size)
    }

    fn place(&mut self, sharer: Sharer, group: &Group, size: u64) -> Result<(), JobsError> {
        if let Some(flow) = self.start_flow(group, size)? {
            self.flows.insert(sharer.job, flow);
            self.sharers.insert(flow, sharer);
        }
        Ok(())
    }

    fn remove(&mut self, job: JobId) -> Option<Sharer> {
        let flow = self.flows.remove(&job)?;
        self.sharing.stop(flow);
        self.slowed.remove(&flow);
        self.sharers.remove(&flow)
    }

    /// A job's traffic follows it to other processors.
    pub(super) fn migrate(
        &mut self,
        job: JobId,
        group: &Group,
        size: u64,
    ) -> Result<(), JobsError> {
        self.remove(job).map_or(Ok(()), |sharer| self.place(sharer, group, size))
    }

    /// A job ends. Gives the delay that it caused others.
    pub(super) fn leave(&mut self, job: JobId) -> f64 {
        self.remove(job);
        self.caused.remove(&job).unwrap_or(0.0)
    }

    /// Lets time pass. What a job loses is put down to the others on the link that holds it back, in
    /// proportion to what they take of that link.
    pub(super) fn advance(&mut self, now: f64) {
        for &flow in &self.slowed {
            let Sharer { speed, finish, .. } = self.sharers[&flow];
            let lost = (now.min(finish) - self.now).max(0.0) * (1.0 - speed);
            let others = self.sharing.at_bottleneck(flow).iter().filter(|other| other.0 != flow);
            let takings = others.map(|&(other, weight)| (other, weight * self.sharing.rate(other)));
            let total: f64 = takings.clone().map(|(_, taken)| taken).sum();
            for (other, taken) in takings {
                *self.caused.entry(self.sharers[&other].job).or_default() += lost * taken / total;
            }
        }
        self.now = now;
    }

    /// Shares the links anew, and visits each job whose finish moves, with the old and the new one.
    pub(super) fn settle(&mut self, mut moved: impl FnMut(JobId, f64, f64)) {
        self.sharing.settle(|flow, rate| {
            let Some(sharer) = self.sharers.get_mut(&flow) else { return };
            let speed = 1.0 / (1.0 + sharer.exchanging * (1.0 / rate - 1.0));
            let (old, finish) = (std::mem::replace(&mut sharer.speed, speed), sharer.finish);
            if speed != old && finish > self.now {
                sharer.finish = self.now + (finish - self.now) * old / speed;
                moved(sharer.job, finish, sharer.finish);
            }
            _ = if speed < 1.0 { self.slowed.insert(flow) } else { self.slowed.remove(&flow) };
        });
    }
}
