//! The `jobs` experiment: how long a stream of jobs waits under an allocator and a scheduler.

mod details;
mod exchanges;
mod figures;

use cubenet_allocation::{Group, Machine};
use cubenet_config::{About, Plugin, Role, Type, keys};
use cubenet_simulation::jobs::{
    ExchangeTime, Interference, JobsReport, Replay, Scheduler, Stream, StreamVerdict, Workload,
};

use self::details::Details;
use self::exchanges::{ExchangeKeys, Routed};
use super::common::{AllocatorKey, RouterKey, TopologyKey};
use crate::{
    Column, DetailTable, ExchangeSize, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point,
    PointError, Summary,
};

keys! {
    struct ReplayKeys {
        /// which waiting job goes next
        scheduler: String = "fcfs" => Type::Plugin(Role::Scheduler);
        /// the path of a log, or a synthetic workload
        workload: String => Type::Plugin(Role::Workload);
        /// divides the submission times
        speedup: f64 = "1" => Type::Real(1e-9, 1e9);
        /// multiplies the sizes of the jobs, which are then rounded up
        size_scale: f64 = "1" => Type::Real(1e-9, 1e9);
        /// repack running jobs when enough processors are free but no group is
        migration: bool = "false" => Type::Bool;
    }

    struct RecordKeys {
        /// count reads, by the slow search of the papers; by default only for a batch
        search_cost: Option<bool> => Type::Bool;
        /// write a row for each job
        job_rows: bool = "false" => Type::Bool;
        /// sample processors against time in the first replication
        chart: bool = "false" => Type::Bool;
    }
}

pub(super) fn about() -> About {
    About::new("jobs", "a stream of jobs under an allocator and a scheduler")
        .with_keys::<TopologyKey>()
        .with_keys::<AllocatorKey>()
        .with_keys::<ReplayKeys>()
        .with_keys::<ExchangeKeys>()
        .with_keys::<RouterKey>()
        .with_keys::<RecordKeys>()
        .with_keys::<FaultKeys>()
}

pub(super) struct Jobs;

impl ExperimentKind for Jobs {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::text(
                "verdict",
                "of an open stream: stable, saturated or undecided; only the first has waits",
            )
            .marking(&["saturated"])
            .headline(),
            Column::amount("jobs", "jobs that ran").headline(),
            Column::amount("jobs_unknown", "jobs left out for lack of a size or a time"),
            Column::amount(
                "jobs_oversized",
                "jobs left out because they are larger than the intact machine",
            ),
            Column::amount("completion", "from the first submission to the last finish")
                .in_unit("time_unit")
                .headline(),
            Column::number(
                "utilization",
                "allocated processor time over all processor time, from 0 to 1",
            )
            .more_is_better()
            .within(0.0, 1.0)
            .headline(),
            Column::amount("mean_wait", "from submission to start")
                .main()
                .in_unit("time_unit")
                .headline(),
            Column::amount("max_wait", "the longest wait").in_unit("time_unit"),
            Column::amount("mean_run", "from start to finish").in_unit("time_unit"),
            Column::amount("mean_response", "from submission to finish").in_unit("time_unit"),
            Column::number("mean_bounded_slowdown", "max(1, (wait + run) / max(run, 10))")
                .within(1.0, f64::INFINITY)
                .headline(),
            Column::number(
                "internal_fragmentation",
                "the share of allocated processor time that was not asked for",
            )
            .within(0.0, 1.0),
            Column::number(
                "external_fragmentation",
                "the share of processor time idle while the head waits although enough are free",
            )
            .within(0.0, 1.0)
            .headline(),
            Column::amount("attempts", "searches made by the allocator"),
            Column::amount("search_reads", "status bits or list entries read, per attempt")
                .headline(),
            Column::amount(
                "search_passes",
                "masks or codes tried after the first, per attempt (NR)",
            )
            .headline(),
            Column::amount("migrations", "times that running jobs were repacked"),
            Column::amount("processors_moved", "processors whose work moved"),
            Column::amount("migration_hops", "the sum of the distances that it moved")
                .in_unit("hops"),
            Column::amount("jobs_slowed", "jobs that others slowed, under interference"),
            Column::amount("mean_delay", "the time that a job lost to others").in_unit("time_unit"),
            Column::number("mean_interference", "a job's run time over its run time alone")
                .within(1.0, f64::INFINITY)
                .headline(),
            Column::number("max_interference", "the same for the job that was slowed most")
                .within(1.0, f64::INFINITY),
            Column::text("time_unit", "the unit of all times in the row"),
        ]
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![details::JOBS, details::CHART]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        let network = point.network()?;
        point.build::<dyn cubenet_allocation::Allocator>("allocator", &network)?;
        exchanges::check(point)?;
        workload(point).map(drop)
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let settings = point.settings();
        let stream = point.registry().memory(
            Role::Workload,
            settings.get("workload")?,
            ExchangeSize::default(),
        );
        // A job's row takes six times as much as the job.
        Ok((stream * if settings.read::<RecordKeys>()?.job_rows { 7.0 } else { 1.0 }) as u64)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut workload = workload(point)?;
        loop {
            let longer = workload.longer();
            let stream = workload
                .into_shared()
                .map_err(|error| PointError::from(error).about("workload"))?;
            match (replay(point, &stream)?, longer) {
                ((_, report), Some(longer)) if !report.is_conclusive => workload = longer,
                ((outcome, _), _) => return Ok(outcome),
            }
        }
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        figures::defaults(summary)
    }

    fn annotate(&self, summary: &Summary, figure: &mut FigureSpec) {
        figures::annotate(summary, figure);
    }
}

fn replay(point: &Point, stream: &Stream) -> Result<(Outcome, JobsReport), PointError> {
    let (settings, network, mut outcome) = (point.settings(), point.network()?, Outcome::default());
    let machine = Machine::new(&network, point.build("allocator", &network)?);
    let mut scheduler: Box<dyn Scheduler> = point.build("scheduler", &network)?;
    let ReplayKeys { speedup, size_scale, migration, .. } = settings.read()?;
    let exchange: ExchangeKeys = settings.read()?;
    let (share, interference) = (exchange.exchange_share, exchange.interferes());
    let RecordKeys { search_cost, job_rows, chart } = settings.read()?;

    let sizes = stream.jobs.iter().map(|job| job.scaled_size(size_scale));
    let sizes: Vec<u64> =
        sizes.filter(|&size| share > 0.0 && size <= network.living_processors()).collect();
    let (own, intact) = exchanges::set_up(point, &sizes, &mut outcome)?.unzip();
    let networks = [own, intact.flatten()];
    let loads = networks.each_ref().map(|routed| routed.as_ref().map(Routed::loads));
    let [own, intact] = [0, 1].map(|at| Some(networks[at].as_ref()?.cost(loads[at].as_ref()?)));
    let mut times = own.map(|own| ExchangeTime::by_cost(own, intact, share));
    let mut stretch =
        |group: &Group, size| times.as_mut().map_or(Ok(1.0), |times| times.stretch(group, size));
    let mut replay = Replay::new(&network);
    (replay.speedup, replay.migration, replay.progress) = (speedup, migration, point.progress());
    replay.count_reads = search_cost.unwrap_or(stream.ticks.is_some());
    replay.size_scale = size_scale;
    replay.stretch = Some(&mut stretch);
    replay.interference = loads[0]
        .as_ref()
        .filter(|_| interference)
        .map(|loads| Interference::new(loads, share, exchange.phases));
    outcome.set("search_cost", replay.count_reads);

    let mut details =
        Details::new(&network, job_rows, interference, chart && point.replication() == 0);
    let report = replay.run(stream, machine, &mut *scheduler, &mut |record| {
        details.record(record, &mut outcome)
    })?;
    details.finish(&mut outcome);
    let left_out = format!(
        "{} lack a size or a time, and {} are too large for the machine",
        report.unknown, report.oversized
    );
    if report.jobs == 0 {
        return Err(PointError::skipped(format!("no job can run: {left_out}")).about("workload"));
    }
    if report.unknown + report.oversized > 0 {
        outcome.note(format!("some jobs did not run: {left_out}"));
    }
    stream.notes.iter().for_each(|note| outcome.note(note));
    set_measures(&report, &mut outcome);
    outcome.set(
        "time_unit",
        if stream.time_unit.is_empty() { "time units" } else { stream.time_unit },
    );
    if interference && stream.ticks.is_some() {
        outcome
            .note("a job holds its processors until a tick, so the least delay costs a whole one");
    }
    if interference {
        outcome
            .set("jobs_slowed", report.jobs_slowed)
            .set("mean_delay", report.mean_delay)
            .set("mean_interference", 1.0 + report.mean_relative_delay)
            .set("max_interference", 1.0 + report.max_relative_delay);
    }
    if report.verdict == Some(StreamVerdict::Undecided) {
        outcome.note("the waits have not settled, so there are none: raise the workload's `jobs`, or leave it out");
    }
    Ok((outcome, report))
}

fn workload(point: &Point) -> Result<Box<dyn Workload>, PointError> {
    let plugin: &Plugin = point.settings().get("workload")?;
    // One random stream for each kind of workload: its parameters then reshape the same draws.
    let purpose = format!("workload {}", plugin.name);
    point
        .build_seeded(plugin, &point.network()?, Some(&purpose))
        .map_err(|error| error.about("workload"))
}

fn set_measures(report: &JobsReport, outcome: &mut Outcome) {
    let per_attempt = |total: u64| total as f64 / report.attempts as f64;
    outcome
        .set("verdict", report.verdict.map(StreamVerdict::name))
        .set("jobs", report.jobs)
        .set("jobs_unknown", report.unknown)
        .set("jobs_oversized", report.oversized)
        .set("completion", report.completion)
        .set("utilization", report.utilization)
        .set("mean_wait", report.mean_wait)
        .set("max_wait", report.max_wait)
        .set("mean_run", report.mean_run)
        .set("mean_response", report.mean_wait + report.mean_run)
        .set("mean_bounded_slowdown", report.mean_bounded_slowdown)
        .set("internal_fragmentation", report.internal_fragmentation)
        .set("external_fragmentation", report.external_fragmentation)
        .set("attempts", report.attempts)
        .set("search_reads", report.search_cost.map(|cost| per_attempt(cost.reads)))
        .set("search_passes", report.search_cost.map(|cost| per_attempt(cost.further_passes)))
        .set("migrations", report.migrations)
        .set("processors_moved", report.processors_moved)
        .set("migration_hops", report.migration_hops);
}
