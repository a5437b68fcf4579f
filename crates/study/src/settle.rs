//! Defaults that a kind of experiment chooses for all points together, such as a resource that every
//! compared network must get alike.

use std::collections::HashSet;
use std::ops::ControlFlow;

use cubenet_config::Design;

use crate::point::{Common, guarded};
use crate::{Point, PointError};

/// All points of a study, those of other shards too.
pub struct Points<'a> {
    pub(crate) design: &'a Design,
    pub(crate) common: &'a Common,
    pub(crate) is_cancelled: &'a dyn Fn() -> bool,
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
        let (Self { design, common, is_cancelled }, mut seen) = (self, HashSet::new());
        for index in 0..design.sweep.points {
            let settings = design.sweep.settings(index);
            let first = || Point::new(common, &settings, index);
            if !seen.insert(first().identity(&[keys, &["seed"]].concat())) {
                continue;
            }
            for replication in 0..design.replications {
                let point = Point { replication, ..first() };
                let answer = guarded(|| question(&point));
                if is_cancelled() || answer.is_ok_and(|it| take(it).is_break()) {
                    return;
                }
                if !point.random.into_inner() {
                    break;
                }
            }
        }
    }
}
