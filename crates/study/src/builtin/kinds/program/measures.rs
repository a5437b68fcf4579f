//! Where a program's time and bytes go: in all, by phase, by task and by link.

use std::collections::BTreeMap;

use cubenet_simulation::program::{Program, Unrolled};
use cubenet_simulation::timing::{Elapsed, rounded};
use cubenet_topology::Node;

use super::phases::Table;
use crate::{Column, DetailTable, Outcome};

/// `seconds` is the mean over the ranks of the time in a phase, waiting included, and `max_seconds` the longest.
pub(super) const PHASES: DetailTable = DetailTable::new(
    "phases",
    &["number", "work", "chosen", "seconds", "max_seconds", "sent_bytes", "hop_bytes"],
);
pub(super) const TASKS: DetailTable = DetailTable::new("tasks", &["task", "ranks", "seconds"]);

pub(super) fn columns() -> Vec<Column> {
    let time = |name, summary| Column::amount(name, summary).in_unit("seconds").rough();
    let bytes = |name, summary| Column::amount(name, summary).in_unit("bytes");
    vec![
        Column::amount("ranks", "the ranks of a task, if all tasks have as many").headline(),
        time("seconds", "until the last rank is done").main().headline(),
        time("seconds_communication", "that, less the longest that one rank computes").headline(),
        Column::amount("microseconds", "seconds, for figures").in_unit("microseconds").rough(),
        Column::amount("transfers", "messages sent, in all repeats like the rest"),
        bytes("sent_bytes", "their bytes"),
        bytes("hop_bytes", "those, counted once for each link that they cross"),
        Column::amount("mean_hops", "hop_bytes over sent_bytes").in_unit("hops").headline(),
        bytes("max_link_bytes", "the bytes over the busiest directed link").headline(),
    ]
}

/// Gives the bytes over each directed link. `tables` is empty if no details are wanted.
pub(super) fn record(
    program: &Program,
    unrolled: &Unrolled,
    groups: &[Vec<Node>],
    tables: &[Table],
    outcome: &mut Outcome,
) -> BTreeMap<(Node, Node), f64> {
    let (all, transfers, runs) =
        (program.time(unrolled), &unrolled.transfers, program.repeat as f64);
    let of = |node: &Node| all.binary_search_by_key(node, |it| it.node).ok().map(|at| &all[at]);
    let last =
        |nodes: &mut dyn Iterator<Item = &Elapsed>| nodes.map(|it| it.seconds).fold(0.0, f64::max);
    let mut computing = BTreeMap::<Node, f64>::new();
    for &(node, seconds) in unrolled.stages.iter().flat_map(|stage| &stage.computing) {
        *computing.entry(node).or_default() += seconds * runs;
    }
    let phases = unrolled.stages.len();
    let (mut loads, mut sent, mut hop_bytes) =
        (BTreeMap::new(), vec![0.0; phases], vec![0.0; phases]);
    for index in 0..transfers.iter().len() {
        let (bytes, phase) = (unrolled.bytes(index) * runs, unrolled.phase_of(index));
        sent[phase] += bytes;
        for link in transfers.links(index) {
            hop_bytes[phase] += bytes;
            *loads.entry(link).or_default() += bytes;
        }
    }
    let (seconds, [all_sent, all_hops]) =
        (last(&mut all.iter()), [&sent, &hop_bytes].map(|it| rounded(it.iter().sum())));
    let longest_computing = rounded(computing.into_values().fold(0.0, f64::max));
    outcome
        .set(
            "ranks",
            Some(groups[0].len()).filter(|&k| groups.iter().all(|group| group.len() == k)),
        )
        .set("seconds", seconds)
        .set(
            "seconds_communication",
            if all_sent > 0.0 { rounded((seconds - longest_computing).max(0.0)) } else { 0.0 },
        )
        .set("microseconds", rounded(seconds * 1e6))
        .set("transfers", transfers.iter().len() as u64 * program.repeat)
        .set("sent_bytes", all_sent)
        .set("hop_bytes", all_hops)
        .set("mean_hops", (all_sent > 0.0).then(|| all_hops / all_sent))
        .set("max_link_bytes", rounded(loads.values().copied().fold(0.0, f64::max)));
    for (at, (table, phase)) in tables.iter().zip(program.phases).enumerate() {
        let ranks = phase.task.map_or(groups, |task| &groups[task..=task]).iter().flatten();
        let times = Vec::from_iter(ranks.map(|node| of(node).map_or(0.0, |it| it.by_stage[at])));
        let (mean, most) = (
            times.iter().sum::<f64>() / times.len() as f64,
            times.iter().copied().fold(0.0, f64::max),
        );
        let words = [at.into(), table.name().into(), unrolled.chosen[at].as_deref().into()];
        outcome.detail(
            PHASES.name,
            [&words[..], &[mean, most, sent[at], hop_bytes[at]].map(|it| rounded(it).into())]
                .concat(),
        );
    }
    for (task, group) in groups.iter().enumerate().filter(|_| !tables.is_empty()) {
        outcome.detail(
            TASKS.name,
            [task.into(), group.len().into(), last(&mut group.iter().filter_map(of)).into()],
        );
    }
    loads
}
