//! The columns and details of a packet run.

use cubenet_packets::{Config, PacketsReport, Verdict};

use super::super::bisection;
use crate::{Cell, Column, DetailTable, Outcome};

pub(super) const LINKS: DetailTable =
    DetailTable::new("links", &["from", "to", "flits", "link_load", "share_busier"]);
pub(super) const TRAIL: DetailTable = DetailTable::new("trail", &["cycle", "node", "event"]);
/// The fewest measured packets that give a verdict.
const MIN_PACKETS: u64 = 20;
const MAX_LINK_ROWS: usize = 1 << 18;

pub(super) fn columns() -> Vec<Column> {
    vec![
        Column::text(
            "verdict",
            "stable, saturated, deadlocked, or undecided if the run was too short or lacked a path",
        ).marking(&["saturated", "deadlocked"])
        .headline(),
        Column::amount(
            "latency",
            "mean cycles from a packet's creation to its tail's arrival; empty unless stable",
        ).main()
        .in_unit("cycles")
        .headline(),
        Column::amount("network_latency", "the same from when it leaves its source's queue")
            .in_unit("cycles"),
        Column::amount("latency_p50", "the median of latency").in_unit("cycles"),
        Column::amount("latency_p95", "the 95th percentile").in_unit("cycles"),
        Column::amount("latency_p99", "the 99th percentile").in_unit("cycles").headline(),
        Column::amount("latency_max", "the longest").in_unit("cycles"),
        Column::amount(
            "offered_load",
            "flits created while measuring, for each working processor and cycle",
        )
        .in_unit("flits a cycle"),
        Column::amount("accepted_load", "flits that arrived while measuring, likewise").more_is_better()
            .in_unit("flits a cycle")
            .headline(),
        Column::number(
            "saturation_load",
            "the highest stable load, to within 1/128, or less below that load",
        ).more_is_better().main()
        .in_unit("flits a cycle")
        .within(0.0, 1.0)
        .headline(),
        Column::amount("throughput_per_link", "all flits that arrive in a cycle, over the links").more_is_better(),
        Column::amount(
            "throughput_equal_bisection",
            "accepted_load if the links were widened or narrowed to a bisection of half the processors; a lower bound where bisection is an upper one",
        ).more_is_better()
        .qualified_by(bisection::KIND),
        Column::amount("processors", "working processors"),
        Column::amount("links", "working links between routers, each counted once"),
        bisection::width_column(),
        bisection::kind_column(),
        Column::amount("completion", "the cycle at which a batch's last flit arrived").main()
            .in_unit("cycles")
            .headline(),
        Column::amount("packets", "measured packets that arrived"),
        Column::amount(
            "undeliverable",
            "packets of the whole run not sent, because faults leave them no path",
        ).usually("0")
        .headline(),
        Column::amount("mean_hops", "the links between routers that a packet crossed; empty unless stable").in_unit("hops")
            .headline(),
        Column::amount("flit_hops", "crossings of a link by a flit, in the whole run"),
        Column::amount("flits_injected", "flits that entered the network, in the whole run"),
        Column::amount("flits_delivered", "flits that left it"),
        Column::amount("cycles", "the length of the whole run").in_unit("cycles"),
        Column::number(
            "max_link_load",
            "flits a cycle on the busiest directed link, over the whole run",
        )
        .in_unit("flits a cycle")
        .within(0.0, 1.0),
        Column::amount("channel_classes", "the least number of virtual channels for this routing"),
        Column::text(
            "dependencies",
            "acyclic or cyclic, if the channel-dependency graph was built",
        ),
        Column::text("group_kind", "of a batch's tasks"),
        super::super::scene::column(),
    ]
}

pub(super) fn record(report: &PacketsReport, details: bool, outcome: &mut Outcome) {
    let per_cycle = |flits: u64| flits as f64 / f64::from(report.cycles);
    outcome
        .set("verdict", report.verdict.name())
        .set("latency", report.mean_latency())
        .set("network_latency", report.mean_network_latency())
        .set("packets", report.packets())
        .set("undeliverable", report.undeliverable)
        .set("mean_hops", report.mean_hops())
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

/// Takes back the verdict and the latencies of a steady run that was too short to tell, or lacked a path.
pub(super) fn withhold_verdict(
    report: &PacketsReport,
    config: &Config,
    slow_flight: Option<u64>,
    outcome: &mut Outcome,
) {
    let packets = report.flits_offered / u64::from(config.packet_flits);
    let reason = if report.verdict == Verdict::Deadlocked {
        return;
    } else if report.undeliverable > 0 {
        "no verdict and no latency, since faults leave some packets no path".to_owned()
    } else if packets < MIN_PACKETS || config.measure_cycles < config.packet_flits.into() {
        format!(
            "too few packets for a verdict: raise `measure_cycles` to well over a packet's length, and until {MIN_PACKETS} or more are created"
        )
    } else if let Some(cycles) =
        slow_flight.filter(|&cycles| cycles > config.warmup_cycles.min(config.drain_cycles).into())
    {
        format!(
            "too short a run for a verdict over links so slow: raise `warmup_cycles` and `drain_cycles` to {cycles} or more"
        )
    } else {
        return;
    };
    outcome.set("verdict", "undecided");
    for column in [
        "latency",
        "network_latency",
        "latency_p50",
        "latency_p95",
        "latency_p99",
        "latency_max",
        "saturation_load",
    ] {
        outcome.set(column, Cell::Empty);
    }
    outcome.note(reason);
}
