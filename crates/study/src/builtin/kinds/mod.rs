//! The built-in kinds of experiment. Each turns settings into a call of a model, and its result into a row.

mod atape;
mod bisection;
mod busy;
mod collective;
mod common;
mod default_figures;
mod disjoint;
mod jobs;
mod packets;
mod program;
mod properties;
mod ranks;
mod recognition;
mod resilience;
mod samples;
mod scene;
mod search;
mod stretch;
mod throughput;
mod timing;

pub(super) use self::atape::proof_memory;
use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    registry.add_experiment(atape::about(), atape::Atape);
    registry.add_experiment(collective::about(), collective::Collectives);
    registry.add_experiment(program::about(), program::Programs);
    registry.add_experiment(stretch::about(), stretch::PathStretch);
    registry.add_experiment(disjoint::about(), disjoint::Disjoint);
    registry.add_experiment(recognition::about(), recognition::Recognition);
    registry.add_experiment(search::about(), search::SearchCosts);
    registry.add_experiment(jobs::about(), jobs::Jobs);
    registry.add_experiment(properties::about(), properties::Properties);
    registry.add_experiment(packets::about(), packets::Packets);
}
