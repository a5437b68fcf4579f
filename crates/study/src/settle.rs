//! Defaults that a kind of experiment chooses for all points together, such as a resource that every
//! compared network must get alike.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use sha2::{Digest, Sha256};

use crate::run::guarded;
use crate::{Error, Observer, Point, PointError, Study};

/// What [`ExperimentKind::settle`](crate::ExperimentKind::settle) chose, by names of its own.
pub type Settled = BTreeMap<&'static str, u64>;

/// All points of a study, those of other shards too.
pub struct Points<'a> {
    study: &'a Study,
    observer: &'a dyn Observer,
}

impl Points<'_> {
    /// Asks `question` of one point for each combination of a network and values of `keys`, and of every
    /// replication if the answer is random. `take` gets each answer, and may end the visit. A point that
    /// fails is passed over, since it says why when it runs.
    pub fn ask<T>(
        &self,
        keys: &[&str],
        question: impl Fn(&Point) -> Result<T, PointError>,
        mut take: impl FnMut(T) -> ControlFlow<()>,
    ) {
        let (Study { design, common, .. }, mut seen) = (self.study, HashSet::new());
        for index in 0..design.sweep.points {
            let settings = design.sweep.settings(index);
            let first = || Point::new(common, &settings, index);
            if !seen.insert(first().identity(&[keys, &["seed"]].concat())) {
                continue;
            }
            for replication in 0..design.replications {
                let point = Point { replication, ..first() };
                let answer = guarded(|| question(&point));
                if self.observer.is_cancelled() || answer.is_ok_and(|it| take(it).is_break()) {
                    return;
                }
                if !point.random.into_inner() {
                    break;
                }
            }
        }
    }
}

impl Study {
    /// Lets the kind settle its defaults, unless it has already.
    pub(crate) fn settle(&self, observer: &dyn Observer) -> Result<(), Error> {
        if self.common.settled.get().is_none() {
            let settled = self.kind.settle(&Points { study: self, observer });
            if observer.is_cancelled() {
                return Err(Error::Cancelled);
            }
            self.common.settled.get_or_init(|| settled);
        }
        Ok(())
    }

    /// Equal for two points exactly when their rows must be.
    pub(crate) fn row_key(&self, settings: &cubenet_config::Settings) -> [u8; 32] {
        let key = self.design.point_key(settings);
        match self.common.settled.get().filter(|settled| !settled.is_empty()) {
            None => key,
            Some(settled) => Sha256::new()
                .chain_update(key)
                .chain_update(format!("{settled:?}"))
                .finalize()
                .into(),
        }
    }
}
