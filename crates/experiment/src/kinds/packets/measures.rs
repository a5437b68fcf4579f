//! The columns and details of a packet run.

use cubenet_simulation::packets::{PacketsReport, Verdict};

use crate::{Column, DetailTable, Outcome};

pub(super) const LINKS: DetailTable =
    DetailTable::new("links", &["from", "to", "flits", "link_load", "share_busier"]);
pub(super) const TRAIL: DetailTable = DetailTable::new("trail", &["cycle", "node", "event"]);
const MAX_LINK_ROWS: usize = 1 << 18;

pub(super) fn columns() -> Vec<Column> {
    vec![
        Column::text("verdict", "stable, saturated or deadlocked").headline(),
        Column::number(
            "latency",
            "mean cycles from a packet's creation to its tail's arrival; empty unless stable",
        )
        .headline(),
        Column::number("latency_p50", "the median"),
        Column::number("latency_p95", "the 95th percentile"),
        Column::number("latency_p99", "the 99th percentile").headline(),
        Column::number("latency_max", "the longest"),
        Column::number(
            "offered_load",
            "flits created while measuring, for each working node and cycle",
        ),
        Column::number("accepted_load", "flits that arrived while measuring, likewise").headline(),
        Column::number("saturation_load", "the highest stable load, to within 1/128").headline(),
        Column::number("completion", "the cycle at which a batch's last flit arrived").headline(),
        Column::number("packets", "measured packets that arrived"),
        Column::number(
            "undeliverable",
            "measured packets not sent, because faults leave them no path",
        )
        .headline(),
        Column::number("mean_hops", "the links that a measured packet crossed").headline(),
        Column::number("flit_hops", "crossings of a link by a flit, in the whole run"),
        Column::number("flits_injected", "flits that entered the network, in the whole run"),
        Column::number("flits_delivered", "flits that left it"),
        Column::number("cycles", "the length of the whole run"),
        Column::number(
            "max_link_load",
            "flits a cycle on the busiest directed link, over the whole run",
        ),
        Column::number("channel_classes", "the least number of virtual channels for this routing"),
        Column::text(
            "dependencies",
            "acyclic or cyclic, if the channel-dependency graph was built",
        ),
        Column::text("group_kind", "of a batch's tasks"),
        crate::kinds::scene::column(),
    ]
}

pub(super) fn record(report: &PacketsReport, details: bool, outcome: &mut Outcome) {
    let per_cycle = |flits: u64| flits as f64 / f64::from(report.cycles);
    outcome
        .set("verdict", report.verdict.name())
        .set("latency", report.mean_latency())
        .set("packets", report.packets())
        .set("undeliverable", report.undeliverable)
        .set("mean_hops", report.hops as f64 / report.packets() as f64)
        .set("flit_hops", report.flit_hops)
        .set("flits_injected", report.flits_injected)
        .set("flits_delivered", report.flits_delivered)
        .set("cycles", report.cycles)
        .set("max_link_load", report.link_flits.iter().map(|link| link.2).max().map(per_cycle));
    for (column, percent) in
        [("latency_p50", 50), ("latency_p95", 95), ("latency_p99", 99), ("latency_max", 100)]
    {
        outcome.set(column, report.percentile(percent));
    }
    if report.verdict == Verdict::Deadlocked {
        outcome.note(format!(
            "{} flits were stuck at cycle {}",
            report.flits_injected - report.flits_delivered,
            report.cycles
        ));
        outcome.answer_no();
    }
    if report.undeliverable > 0 {
        outcome.note("faults leave some packets no path; they are not sent, so the latency is of a lighter load");
    }
    for step in &report.trail {
        outcome.detail(TRAIL.name, [step.cycle.into(), step.node.0.into(), step.event.into()]);
    }
    if details && report.link_flits.len() > MAX_LINK_ROWS {
        outcome.note(format!("link loads are written for at most {MAX_LINK_ROWS} links"));
    } else if details {
        let mut links = report.link_flits.clone();
        links.sort_by_key(|link| std::cmp::Reverse(link.2));
        for (rank, &(from, to, flits)) in links.iter().enumerate() {
            let share = rank as f64 / links.len() as f64;
            outcome.detail(
                LINKS.name,
                [from.0.into(), to.0.into(), flits.into(), per_cycle(flits).into(), share.into()],
            );
        }
    }
}
