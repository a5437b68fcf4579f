//! The `recognition` experiment: how many subcubes an allocator can find.

use cubenet_allocation::{Allocator, recognized, subcube_count};
use cubenet_config::{About, Type, keys};
use cubenet_topology::Network;

use super::common::{AllocatorKey, TopologyKey, refuse_faults};
use super::default_figures::figure_of_means;
use crate::{Column, ExperimentKind, FigureSpec, Outcome, Point, PointError, Summary};

/// The most subcubes times nodes. Every subcube costs a search of the whole machine.
const MAX_WORK: u64 = 1 << 30;

pub(super) fn about() -> About {
    About::new("recognition", "the subcubes that an allocator finds when each is all that is free")
        .with_keys::<TopologyKey>()
        .with_keys::<AllocatorKey>()
        .with_keys::<RecognitionKeys>()
}

keys! {
    struct RecognitionKeys {
        /// the dimension of the subcubes
        dimension: u32 => Type::Integer(0, 48);
    }
}

pub(super) struct Recognition;

fn prepare(point: &Point) -> Result<(Network, Box<dyn Allocator>, u32), PointError> {
    let (network, RecognitionKeys { dimension: d }) = (point.network()?, point.settings().read()?);
    let (n, allocator) = (network.processor_bits(), point.build("allocator", &network)?);
    refuse_faults(&network)?;
    let work = subcube_count(n, d).saturating_mul(network.processors());
    if !network.processors().is_power_of_two() {
        Err(PointError::skipped("subcubes need a network of 2^n nodes"))
    } else if d > n {
        Err(PointError::skipped(format!("the dimension is {d}, but addresses have {n} bits"))
            .about("dimension"))
    } else if work > MAX_WORK || network.processors() > cubenet_allocation::MAX_GROUP {
        Err(PointError::skipped(format!(
            "subcubes times nodes is {work}, and the limit is {MAX_WORK}: use a smaller network"
        )))
    } else {
        Ok((network, allocator, d))
    }
}

impl ExperimentKind for Recognition {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::amount("recognized", "subcubes of the address bits that the allocator finds")
                .more_is_better()
                .headline(),
            Column::amount("subcubes", "all subcubes of this dimension").headline(),
            Column::number("share_recognized", "the first over the second")
                .more_is_better()
                .within(0.0, 1.0),
        ]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        prepare(point).map(drop)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let (network, allocator, d) = prepare(point)?;
        let (found, all) =
            (recognized(&network, allocator, d)?, subcube_count(network.processor_bits(), d));
        let mut outcome = Outcome::default();
        outcome
            .set("recognized", found)
            .set("subcubes", all)
            .set("share_recognized", found as f64 / all as f64);
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        vec![figure_of_means(
            summary,
            "recognized",
            &["dimension", "allocator"],
            &["recognized"],
            "subcubes recognised",
        )]
    }
}
