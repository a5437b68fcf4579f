//! The `atape` experiment: all-to-all personalized exchange, and its collisions.

mod demand;
mod details;
mod figures;
mod proof;
mod tasks;

use cubenet_simulation::exchange::{CollisionModel, Exchange, Schedule, Task};
use cubenet_topology::Node;

use self::tasks::Request;
use super::{busy, router_parameter, scene, topology_parameter};
use crate::{
    About, Column, DetailTable, ExperimentKind, FigureSpec, Outcome, Parameter, Point, PointError,
    Role, Summary, Type, Value,
};

/// The keys that say who exchanges with whom.
pub(super) fn task_parameters() -> [Parameter; 5] {
    let task = Type::Table(vec![
        Parameter::optional("sources", Type::Nodes, "its sources, in rank order"),
        Parameter::optional("destinations", Type::Nodes, "its destinations, in rank order"),
        Parameter::optional(
            "k",
            Type::at_least(1),
            "its size, if the grouping is to choose its sources",
        ),
    ]);
    let destinations = Type::Choice(vec!["same", "cross", "allocated", "random", "paired"]);
    [
        Parameter::optional(
            "grouping",
            Type::Plugin(Role::Allocator),
            "chooses each task's processors; by default block",
        ),
        Parameter::optional(
            "k",
            Type::CountOrAll,
            "the sources of one task; all is the whole network",
        ),
        Parameter::optional(
            "tasks",
            Type::CountOrAll,
            "tasks at once, by default 1; all is as many as fit",
        ),
        Parameter::optional("task", Type::list(task), "[[task]] tables, in place of k and tasks"),
        Parameter::defaulted(
            "destinations",
            destinations,
            "same",
            "the sources, the crossed group, a second group, free nodes, or half of a group of 2k",
        ),
    ]
}

pub(super) fn about() -> About {
    let models = Type::Choice(CollisionModel::ALL.iter().map(|model| model.name()).collect());
    let parameters = [
        Parameter::optional(
            "traffic",
            Type::Plugin(Role::Traffic),
            "in place of tasks: each free node sends one message",
        ),
        Parameter::optional(
            "demand",
            Type::File,
            "in place of tasks: a table of source, destination and count",
        ),
        router_parameter(),
        Parameter::defaulted(
            "schedule",
            Type::Plugin(Role::Schedule),
            "xor",
            "when each message leaves",
        ),
        Parameter::defaulted(
            "collision_model",
            models,
            "link",
            "the resource that messages cannot share",
        ),
        Parameter::defaulted(
            "stagger",
            Type::Integer(0, u32::MAX.into()),
            "0",
            "task i runs i times this many clocks late",
        ),
        Parameter::defaulted(
            "symmetry",
            Type::Bool,
            "true",
            "route one of each set of symmetric messages; same results",
        ),
        Parameter::defaulted(
            "max_messages",
            Type::at_least(1),
            "1073741824",
            "the most messages to route for one point",
        ),
        Parameter::defaulted(
            "details",
            Type::Bool,
            "true",
            "write the first replication's collisions by round, clock and link",
        ),
        Parameter::optional(
            "prove",
            Type::Bool,
            "prove a lower bound on the clocks; by default only under optimized",
        ),
        Parameter::defaulted("trace", Type::Bool, "false", "write every message to traces/"),
        scene::parameter(),
    ];
    [topology_parameter()]
        .into_iter()
        .chain(task_parameters())
        .chain(parameters)
        .chain(busy::parameters())
        .chain(crate::faults::parameters())
        .fold(
            About::new(
                "atape",
                "all-to-all personalized exchange between k sources and k destinations",
            ),
            About::with,
        )
}

pub(super) struct Atape;

impl ExperimentKind for Atape {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::yes_or_no(
                "served",
                "1 if every task got its processors, 0 if the allocator refused",
            )
            .headline(),
            Column::amount("tasks_served", "the tasks that ran").headline(),
            Column::amount("processors_used", "the processors that are a source or a destination")
                .headline(),
            Column::text("group_kind", "the kinds of their groups, joined by +").headline(),
            Column::amount("messages", "messages sent").headline(),
            Column::amount("undeliverable", "messages not sent, because faults leave them no path")
                .headline(),
            Column::amount("hops", "links crossed"),
            Column::amount("collisions", "claims on a resource beyond the first").headline(),
            Column::amount("collisions_internal", "those on links inside clusters"),
            Column::amount("collisions_external", "those on links between clusters"),
            Column::amount(
                "collisions_between_tasks",
                "collisions minus what each task would have alone",
            ),
            Column::amount("rounds", "the rounds that hold a message").headline(),
            Column::amount(
                "rounds_bound",
                "no one-port schedule on such paths has fewer rounds without collisions",
            )
            .headline(),
            Column::amount("clocks", "when the last message arrives, if none waits").headline(),
            Column::amount("clocks_queued", "the same when colliding messages wait their turn")
                .headline(),
            Column::amount("clocks_bound", "no schedule without collisions is faster").headline(),
            Column::amount("clocks_over_bound", "clocks_queued divided by clocks_bound"),
            Column::amount("clocks_proved", "a bound like clocks_bound, from a certificate")
                .headline(),
            Column::number("gap", "clocks divided by clocks_proved, minus 1").headline(),
            Column::text("trace_file", "the trace, relative to the result folder"),
            Column::text("certificate_file", "the certificate, relative to the result folder"),
            scene::column(),
        ]
    }

    fn details(&self) -> Vec<DetailTable> {
        details::TABLES.into()
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        exchange(point, &mut Outcome::default(), |exchange, schedule, _| {
            Ok(schedule.check(exchange)?)
        })
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        super::memory::of_exchange(point)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        match exchange(point, &mut outcome, |exchange, schedule, outcome| {
            measure(point, exchange, schedule, outcome)
        }) {
            Err(PointError::Refused(reason)) => {
                // To ask for as many tasks as fit and get none is a result, which means must count.
                let none =
                    matches!(point.settings().value("tasks"), Some(Value::Text(_))).then_some(0u32);
                outcome
                    .set("served", 0u32)
                    .set("tasks_served", none)
                    .set("processors_used", none)
                    .refuse(reason);
            }
            other => other?,
        }
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        figures::defaults(summary)
    }
}

/// For another kind: the exchange of [`task_parameters`] and `schedule`, in lock step.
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
    let mut keys = task_parameters().into_iter().chain(busy::parameters());
    if !keys.any(|key| settings.is_given(key.name))
        && let Some(tasks) = schedule.tasks()?
    {
        return Ok(tasks);
    }
    Request::read(point, &network)?.serve(outcome)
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
    exchange.model = CollisionModel::named(settings.get("collision_model")?).unwrap_or_default();
    exchange.stagger = settings.get("stagger")?;
    exchange.symmetry = settings.get("symmetry")?;
    exchange.max_messages = settings.get("max_messages")?;
    exchange.progress = point.progress();
    if settings.get("trace")? {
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
    let timetable = schedule.timetable(exchange)?;
    let measures = exchange.measure(&timetable)?;
    // The bound is on sending every message.
    let bound = (measures.undeliverable == 0).then(|| exchange.clocks_bound()).transpose()?;
    outcome
        .set("served", 1u32)
        .set("tasks_served", exchange.tasks().len())
        .set("processors_used", processors_used(exchange.tasks()))
        .set("messages", measures.messages)
        .set("undeliverable", measures.undeliverable)
        .set("hops", measures.hops)
        .set("collisions", measures.collisions)
        .set(
            "collisions_internal",
            measures.collisions_external.map(|external| measures.collisions - external),
        )
        .set("collisions_external", measures.collisions_external)
        .set("collisions_between_tasks", measures.collisions_between_tasks)
        .set("rounds", measures.rounds)
        .set("rounds_bound", bound.and(measures.rounds).map(|_| exchange.rounds_bound(&timetable)))
        .set("clocks", measures.clocks)
        .set("clocks_queued", measures.clocks_queued)
        .set("clocks_bound", bound)
        .set(
            "clocks_over_bound",
            measures.clocks_queued.zip(bound).map(|(clocks, bound)| clocks as f64 / bound as f64),
        );
    if measures.clocks_queued.is_none() {
        outcome.note("clocks_queued is empty: circuits cannot be queued by symmetry, and there are more than max_messages");
    }
    if point.settings().get("details")? && point.replication() == 0 {
        details::record(exchange, &measures, outcome);
    }
    if point.settings().get("trace")? {
        let (name, file) = point.create_file("traces")?;
        cubenet_formats::trace::write(exchange, &timetable, file)?;
        outcome.set("trace_file", name);
    }
    proof::record(point, exchange, &timetable, &measures, schedule.uses_router(), outcome)?;
    // A demand is a task for each message, which would make a group of every node.
    let groups = if demand::key(point).is_some() { &[] } else { exchange.tasks() };
    scene::store(point, outcome, |scene| scene.add_tasks(groups))
}
