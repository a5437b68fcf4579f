//! Running every point of a study.
//!
//! A run first fills a store with the rows that it lacks, and then writes the tables from the store
//! alone. So it makes no difference to them which run or which thread computed a row.

mod in_memory;
mod record;
mod relay;
mod report;
mod row;
mod shard;
pub(crate) mod statistics;
mod traits;
mod workers;

pub use self::in_memory::{MemoryStore, Outcomes};
use self::record::Record;
pub use self::report::{Problem, Report};
pub use self::row::{Row, Status};
pub use self::shard::Shard;
pub use self::traits::{Observer, RowId, Sink, Store};
use self::workers::Workers;
use crate::{Bytes, Error, Outcome, Point, Points, Study};

/// From so many points on, a second thread helps to write the tables.
const LONG_SWEEP: u64 = 100;

/// How much a run takes on. Neither limit changes a row.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RunLimits {
    /// Runs only this share of the points.
    pub shard: Option<Shard>,
    /// The most memory to use; by default what the machine has.
    pub memory: Option<Bytes>,
}

impl Study {
    /// Lets the kind settle its defaults, unless it has already.
    fn settle(&self, observer: &dyn Observer) -> Result<(), Error> {
        let Self { design, common, kind, .. } = self;
        if common.settled.get().is_none() {
            let settled =
                kind.settle(&Points { design, common, is_cancelled: &|| observer.is_cancelled() });
            if observer.is_cancelled() {
                return Err(Error::Cancelled);
            }
            common.settled.get_or_init(|| settled);
        }
        Ok(())
    }

    /// The numbers of all points, or of those of one shard.
    pub fn points(&self, shard: Option<Shard>) -> impl Iterator<Item = u64> + Send + use<> {
        (0..self.design.sweep.points).filter(move |&point| {
            shard.is_none_or(|own| Shard::owner(point, own.count()) == own.index())
        })
    }

    /// Runs the points on the current rayon pool, and writes their tables to `sink`.
    pub fn run(
        &self,
        limits: RunLimits,
        store: &dyn Store,
        sink: &mut dyn Sink,
        observer: &dyn Observer,
    ) -> Result<Report, Error> {
        self.settle(observer)?;
        let computed = Workers::run(self, limits, store, observer)?;
        store.flush()?;
        let mut report = Report::new(&self.outline);
        relay::relay(sink, self.design.sweep.points >= LONG_SWEEP, |out| {
            for index in self.points(limits.shard) {
                if observer.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                let record = Record::load(self, index, store, out)?;
                let summary = record.summary();
                report.add(&record, &summary);
                out.write("summary", summary)?;
                record.results().try_for_each(|row| out.write("results", row))?;
            }
            Ok(())
        })?;
        report.reused = report.points - computed;
        Ok(report.unless_all_skipped(self, limits)?)
    }

    /// Runs every point, and keeps the tables in memory. It touches no file but its inputs.
    pub fn collect(&self, observer: &dyn Observer) -> Result<Outcomes, Error> {
        let mut outcomes = Outcomes::new(&self.outline);
        outcomes.report =
            self.run(RunLimits::default(), &MemoryStore::default(), &mut outcomes, observer)?;
        Ok(outcomes)
    }

    /// Lists the points and those that would be skipped, without simulating anything.
    pub fn dry_run(&self, limits: RunLimits) -> Result<Report, Error> {
        self.settle(&())?;
        let mut report = Report::new(&self.outline);
        for index in self.points(limits.shard) {
            let settings = self.design.sweep.settings(index);
            let point = Point::new(&self.common, &settings, index);
            let mut row = Row::new(self, || self.kind.check(&point).map(|()| Outcome::default()));
            row.notes.extend(point.all_notes());
            if row.status != Status::Skipped {
                report.memory = report.memory.max(Bytes(workers::estimate(self, &point)));
            }
            let mut record = Record::new(self, index);
            record.push(row);
            report.add(&record, &record.summary());
        }
        Ok(report.unless_all_skipped(self, limits)?)
    }
}
