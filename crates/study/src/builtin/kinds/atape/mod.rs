//! The `atape` experiment: all-to-all personalized exchange, and its collisions.

mod demand;
mod details;
mod figures;
mod keys;
mod memory;
mod placing;
mod proof;
mod seconds;
mod tasks;

use std::sync::LazyLock;

use cubenet_config::{About, Keys, Settings};
use cubenet_simulation::exchange::{CollisionModel, Exchange, Measures, Schedule, Task, Timetable};
use cubenet_topology::Node;

pub(super) use self::keys::{CountOrAll, TaskKeys};
use self::keys::{DemandKeys, ExchangeKeys};
pub(crate) use self::memory::{of_exchange as exchange_memory, proof_memory, size_of_tasks};
pub(super) use self::tasks::Tasks;
use super::busy::{Busy, BusyKeys};
use super::common::{RouterKey, TopologyKey};
use super::scene::{self, PictureKey};
use super::timing::TimingKeys;
use crate::{
    Column, Content, DetailTable, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point,
    PointError, Summary,
};

pub(super) fn about() -> About {
    About::new("atape", "all-to-all personalized exchange between k sources and k destinations")
        .with_keys::<TopologyKey>()
        .with_keys::<TaskKeys>()
        .with_keys::<DemandKeys>()
        .with_keys::<RouterKey>()
        .with_keys::<ExchangeKeys>()
        .with_keys::<TimingKeys>()
        .with_keys::<PictureKey>()
        .with_keys::<BusyKeys>()
        .with_keys::<FaultKeys>()
}

pub(super) struct Atape;

impl ExperimentKind for Atape {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::yes_or_no(
                "served",
                "1 if every task got its processors, 0 if the allocator refused",
            ).usually("1")
            .headline(),
            Column::amount("tasks_served", "the tasks that ran").more_is_better().headline(),
            Column::amount("processors_used", "the processors that are a source or a destination").more_is_better()
                .headline(),
            Column::amount("processors_free", "the processors that work and were not busy").more_is_better().headline(),
            Column::text("group_kind", "the kinds of their groups, joined by +").headline(),
            Column::amount("messages", "messages sent").headline(),
            Column::amount("undeliverable", "messages not sent, because faults leave them no path").usually("0")
                .headline(),
            Column::amount("hops", "links crossed").in_unit("hops").headline(),
            Column::amount("collisions", "claims on a resource beyond the first").headline(),
            Column::amount("collisions_internal", "those on links inside clusters"),
            Column::amount("collisions_external", "those on links between clusters"),
            Column::amount(
                "collisions_between_tasks",
                "collisions minus what each task would have alone",
            ),
            Column::amount("rounds", "the rounds that hold a message").in_unit("rounds").headline(),
            Column::amount(
                "rounds_bound",
                "no one-port schedule on such paths has fewer rounds without collisions; empty unless these are one-port",
            ).in_unit("rounds")
            .headline(),
            Column::amount("clocks", "when the last message arrives, if none waits").in_unit("clocks").headline().minor(),
            Column::amount("clocks_queued", "the same when colliding messages wait their turn").in_unit("clocks").main()
                .headline(),
            Column::amount("clocks_bound", "no schedule without collisions is faster").in_unit("clocks").headline(),
            Column::amount("clocks_over_bound", "clocks_queued divided by clocks_bound"),
            Column::amount("clocks_proved", "a bound like clocks_bound, from a certificate").in_unit("clocks")
                .headline(),
            Column::number("gap", "clocks_queued divided by clocks_proved, minus 1").headline(),
            Column::amount("seconds", "the physical time, if bytes or a speed is given").in_unit("seconds").headline().rough(),
            scene::trace_column("hops", Some("collision_model")),
            Column::of(Content::File, "certificate_file", "the certificate, relative to the result folder"),
            scene::column(),
        ]
    }

    fn details(&self) -> Vec<DetailTable> {
        details::TABLES.into_iter().chain([scene::GROUPS]).collect()
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        exchange(point, &mut Outcome::default(), |exchange, schedule, _| {
            Ok(schedule.check(exchange)?)
        })
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        memory::of_point(point)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        match exchange(point, &mut outcome, |exchange, schedule, outcome| {
            measure(point, exchange, schedule, outcome)
        }) {
            Err(PointError::Refused(reason)) => {
                // To ask for as many tasks as fit and get none is a result, which means must count.
                let TaskKeys { tasks, .. } = point.settings().read()?;
                let none = (tasks == Some(CountOrAll::All)).then_some(0u32);
                outcome
                    .set("served", 0u32)
                    .set("tasks_served", none)
                    .set("processors_used", none)
                    .refuse(reason);
            }
            other => other?,
        }
        let network = point.network()?;
        let busy = Busy::of(point)?.all().into_iter().filter(|&node| network.is_alive(node));
        outcome.set("processors_free", network.living_processors() - busy.count() as u64);
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        figures::defaults(summary)
    }
}

/// For another kind: the exchange of [`TaskKeys`] and `schedule`, in lock step.
pub(super) fn with_exchange(
    point: &Point,
    outcome: &mut Outcome,
    then: impl FnOnce(&Exchange, &dyn Schedule) -> Result<(), PointError>,
) -> Result<(), PointError> {
    let (network, (router, _)) = (point.network()?, point.router()?);
    let schedule: Box<dyn Schedule> = point.build("schedule", &network)?;
    let tasks = tasks_of(point, &*schedule, outcome)?;
    then(&Exchange::new(&network, &*router, &tasks)?, &*schedule)
        .map_err(|error| error.about("schedule"))
}

/// The tasks of a demand, of the keys that describe tasks, or else of the schedule itself.
fn tasks_of(
    point: &Point,
    schedule: &dyn Schedule,
    outcome: &mut Outcome,
) -> Result<Vec<Task>, PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    if let Some(key) = demand::key(point) {
        return demand::tasks(point, key, outcome);
    }
    if task_key(settings).is_none()
        && let Some(tasks) = schedule.tasks()?
    {
        return Ok(tasks);
    }
    Tasks::read(point, &network)?.serve(outcome)
}

/// The first key that the user gave about tasks or busy processors.
pub(super) fn task_key(settings: &Settings) -> Option<&'static str> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        TaskKeys::parameters().iter().chain(&BusyKeys::parameters()).map(|key| key.name).collect()
    });
    NAMES.iter().copied().find(|key| settings.is_given(key))
}

fn processors_used(tasks: &[Task]) -> usize {
    let mut nodes: Vec<Node> = tasks
        .iter()
        .flat_map(|task| [task.sources(), task.destinations()])
        .flatten()
        .copied()
        .collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes.len()
}

/// Sets the exchange up and hands it to `then`.
fn exchange(
    point: &Point,
    outcome: &mut Outcome,
    then: impl FnOnce(&Exchange, &dyn Schedule, &mut Outcome) -> Result<(), PointError>,
) -> Result<(), PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    let (router, router_label) = point.router()?;
    let schedule: Box<dyn Schedule> = point.build("schedule", &network)?;
    if schedule.uses_router() {
        outcome.set("router", router_label);
    }
    let tasks = tasks_of(point, &*schedule, outcome)?;
    let mut exchange = Exchange::new(&network, &*router, &tasks)?;
    let keys: ExchangeKeys = settings.read()?;
    exchange.model = CollisionModel::named(&keys.collision_model).unwrap_or_default();
    exchange.stagger = keys.stagger;
    exchange.symmetry = keys.symmetry;
    exchange.max_messages = keys.max_messages;
    exchange.progress = point.progress();
    if keys.trace {
        exchange
            .check_kept(exchange.messages())
            .map_err(|error| PointError::skipped(error).about("trace"))?;
    }
    then(&exchange, &*schedule, outcome)
        .map_err(|error| error.about(if settings.is_given("schedule") { "schedule" } else { "k" }))
}

fn measure(
    point: &Point,
    exchange: &Exchange,
    schedule: &dyn Schedule,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let keys: ExchangeKeys = point.settings().read()?;
    let timetable = schedule.timetable(exchange)?;
    let measures = exchange.measure(&timetable)?;
    outcome
        .set("served", 1u32)
        .set("tasks_served", exchange.tasks().len())
        .set("processors_used", processors_used(exchange.tasks()))
        .set("messages", measures.messages)
        .set("undeliverable", measures.undeliverable);
    if keys.trace {
        let (name, file) = point.create_file("traces", "csv")?;
        cubenet_formats::trace::write(exchange, &timetable, file)?;
        outcome.set("trace_file", name);
    }
    seconds::record(point, exchange, &timetable, &measures, outcome)?;
    // The messages that are left would make a damaged network look fast.
    if measures.undeliverable > 0 {
        outcome.note(
            "faults leave some messages no path, so the exchange never ends and has no measures",
        );
    } else {
        record_counts(exchange, &timetable, &measures, outcome)?;
        proof::record(point, exchange, &timetable, &measures, outcome)?;
        if keys.details && point.replication() == 0 {
            details::record(exchange, &measures, outcome);
        }
    }
    // A demand is a task for each message, which would make a group of every node.
    let groups = if demand::key(point).is_some() { &[] } else { exchange.tasks() };
    scene::store(point, outcome, |scene| scene.add_tasks(groups.iter().map(Task::sides)))
}

fn record_counts(
    exchange: &Exchange,
    timetable: &Timetable,
    measures: &Measures,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let bound = exchange.clocks_bound()?;
    outcome
        .set("hops", measures.hops)
        .set("collisions", measures.collisions)
        .set(
            "collisions_internal",
            measures.collisions_external.map(|external| measures.collisions - external),
        )
        .set("collisions_external", measures.collisions_external)
        .set("collisions_between_tasks", measures.collisions_between_tasks)
        .set("rounds", measures.rounds)
        .set("rounds_bound", measures.rounds.and_then(|_| exchange.rounds_bound(timetable)))
        .set("clocks", measures.clocks)
        .set("clocks_queued", measures.clocks_queued)
        .set("clocks_bound", bound)
        .set(
            "clocks_over_bound",
            measures.clocks_queued.map(|clocks| clocks as f64 / bound as f64),
        );
    if measures.clocks_queued.is_none() {
        outcome.note("clocks_queued is empty: circuits cannot be queued by symmetry, and there are more than max_messages");
    }
    Ok(())
}
