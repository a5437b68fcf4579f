//! The `collective` experiment: the steps and the seconds of a broadcast, an all-reduce and the like.

use cubenet_config::{About, Role, Type, keys};
use cubenet_formats::trace::{Timing, TraceSetup, write_transfers};
use cubenet_plot::Scale;
use cubenet_report::Show;
use cubenet_simulation::collective::{
    Algorithm, Collective, CollectiveError, Goal, Problem, Transfers,
};
use cubenet_simulation::exchange::Task;
use cubenet_simulation::mapping::Mapping;
use cubenet_simulation::timing::rounded;

use super::atape::{Tasks, size_of_tasks};
use super::busy::BusyKeys;
use super::common::{RouterKey, TopologyKey};
use super::default_figures::{figure_of_means, pictures};
use super::ranks::{self, MAPPING, RankKeys};
use super::scene::{self, PictureKey};
use super::timing::{self, TimingKeys};
use crate::{
    Column, DetailTable, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point, PointError, Summary,
};

keys! {
    struct CollectiveKeys {
        /// what the ranks must achieve; rank 0 is the root
        collective: String => Type::Choice(Collective::ALL.iter().map(|entry| entry.0).collect());
        /// how they do it
        algorithm: String = "synthesized" => Type::Plugin(Role::Algorithm);
        /// the parts that each chunk is split into, and pipelined in; by default 1, but synthesized chooses
        parts: Option<u16> => Type::Integer(1, 4096);
        /// on a whole Cayley graph, synthesize for one node and let all do the same
        symmetry: bool = "true" => Type::Bool;
        /// write every transfer to traces/
        trace: bool = "false" => Type::Bool;
    }
}

pub(super) fn about() -> About {
    About::new(
        "collective",
        "broadcast, all-gather, all-reduce and the others, in steps and in seconds",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<CollectiveKeys>()
    .with_keys::<RankKeys>()
    .with_keys::<RouterKey>()
    .with_keys::<TimingKeys>()
    .with_keys::<PictureKey>()
    .with_keys::<BusyKeys>()
    .with_keys::<FaultKeys>()
}

pub(super) struct Collectives;

impl ExperimentKind for Collectives {
    fn columns(&self) -> Vec<Column> {
        vec![
            Column::yes_or_no(
                "served",
                "1 if every task got processors that reach each other, else 0",
            )
            .usually("1"),
            Column::amount("tasks_served", "the tasks that ran").more_is_better(),
            Column::text("group_kind", "the kinds of their groups, joined by +"),
            Column::amount("ranks", "the ranks of a task, if all tasks have as many"),
            Column::text("chosen", "the algorithm that mpich chose").headline(),
            Column::amount("seconds", "the physical time, with links shared by max-min fairness")
                .in_unit("seconds")
                .main()
                .headline()
                .rough(),
            Column::amount("microseconds", "the same, for figures").in_unit("microseconds").rough(),
            Column::amount("seconds_bound", "no algorithm takes less time with these ranks")
                .in_unit("seconds")
                .headline()
                .rough(),
            Column::amount("steps", "the steps until the last transfer has arrived")
                .in_unit("steps")
                .headline(),
            Column::amount(
                "steps_bound",
                "no schedule with one chunk on a link at a time has fewer steps",
            )
            .in_unit("steps")
            .headline(),
            Column::amount(
                "external_span",
                "the steps that such a schedule allows for its slowest link",
            )
            .in_unit("steps"),
            Column::amount(
                "buffer_bytes",
                "the size as nccl-tests counts it: the larger buffer of a rank",
            )
            .in_unit("bytes"),
            Column::amount("algorithm_bandwidth", "buffer_bytes over seconds")
                .in_unit("bytes/s")
                .more_is_better()
                .rough(),
            Column::amount(
                "bus_bandwidth",
                "that, times the factor of nccl-tests for the collective",
            )
            .in_unit("bytes/s")
            .more_is_better()
            .rough(),
            Column::amount("transfers", "messages sent"),
            Column::amount("link_bytes", "the bytes that cross links, counted once for each link")
                .in_unit("bytes"),
            Column::amount("external_bytes", "those of them that cross external links")
                .in_unit("bytes"),
            scene::trace_column("transfers", None),
            scene::column(),
        ]
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![scene::GROUPS, MAPPING]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        with_problem(point, &mut Outcome::default(), |_, _, _, _| Ok(()))
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let (keys, size): (CollectiveKeys, _) = (point.settings().read()?, size_of_tasks(point)?);
        let network = point.topology()?;
        let ranks = if size.sources > 0.0 { size.sources } else { network.processors() as f64 };
        let k = if size.sources > 0.0 { size.messages / ranks } else { ranks };
        let collective = Collective::named(&keys.collective).unwrap_or(Collective::AllToAll);
        let algorithm: Box<dyn Algorithm> = point.build("algorithm", network)?;
        let extent =
            algorithm.extent(collective, k as usize, point.settings().read::<Timing>()?.size());
        let parts = f64::from(keys.parts.unwrap_or(1));
        let is_whole = k == network.nodes() as f64
            && network.topology().cayley().is_some()
            && !point.has_faults();
        let spreads = matches!(
            collective,
            Collective::AllGather | Collective::ReduceScatter | Collective::AllReduce
        );
        // A synthesizer keeps one node's share of a whole Cayley graph.
        let is_symmetric =
            is_whole && spreads && keys.symmetry && !keys.trace && !algorithm.uses_router();
        let copies = parts * ranks / k / if is_symmetric { k } else { 1.0 };
        Ok((200.0 * ranks
            + copies * ranks::schedule_memory(&*algorithm, collective, extent, network))
            as u64)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        match with_problem(point, &mut outcome, |problem, algorithm, tasks, outcome| {
            measure(point, problem, algorithm, tasks, outcome)
        }) {
            Err(PointError::Refused(reason)) => outcome.set("served", 0u32).refuse(reason),
            other => other?,
        }
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let x = ["bytes", "k", "parts", "external_bandwidth", "tasks", "algorithm", "mapping"];
        let mut figure = figure_of_means(summary, "time", &x, &["microseconds"], "time (\u{b5}s)");
        let is_by_size = figure.plot.x == "bytes" && !summary.swept().is_empty();
        let takes_time =
            summary.numbers("seconds").into_iter().flatten().all(|seconds| seconds > 0.0);
        if is_by_size && takes_time {
            (figure.plot.x_axis.scale, figure.plot.y_axis.scale) = (Scale::Log, Scale::Log);
        }
        [figure].into_iter().chain(pictures(summary, Show::Groups)).collect()
    }
}

/// Sets the problem up, checks it, and hands it to `then`.
fn with_problem(
    point: &Point,
    outcome: &mut Outcome,
    then: impl FnOnce(&Problem, &dyn Algorithm, &[Task], &mut Outcome) -> Result<(), PointError>,
) -> Result<(), PointError> {
    let (settings, network) = (point.settings(), point.network()?);
    let (keys, timing): (CollectiveKeys, Timing) = (settings.read()?, settings.read()?);
    timing::record(point, &timing, outcome)?;
    let (router, label) = point.router()?;
    let algorithm: Box<dyn Algorithm> = point.build("algorithm", &network)?;
    if algorithm.uses_router() {
        outcome.set("router", label);
    }
    let parts = keys.parts.unwrap_or(1);
    if u64::from(parts) > timing.size() {
        return Err(PointError::skipped("a chunk has fewer bytes than parts").about("parts"));
    }
    let tasks = Tasks::of_collective(point, &network, None, outcome)?;
    let collective = Collective::named(&keys.collective).unwrap_or(Collective::AllToAll);
    let ranks = tasks.iter().map(|task| task.sources().to_vec()).collect();
    let goal = Goal::new(&network, collective, ranks, parts).map_err(CollectiveError::from)?;
    let mut problem = Problem::new(&network, &*router, &goal, timing.hardware()?, timing.size());
    problem.chooses_parts = keys.parts.is_none();
    point.build::<dyn Mapping>("mapping", &network)?;
    (problem.symmetry, problem.progress) = (keys.symmetry, point.progress());
    algorithm.check(&problem)?;
    if keys.trace {
        Transfers::check_size(goal.least_moves())
            .map_err(|error| PointError::skipped(error).about("trace"))?;
    }
    then(&problem, &*algorithm, &tasks, outcome)
}

fn measure(
    point: &Point,
    problem: &Problem,
    algorithm: &dyn Algorithm,
    tasks: &[Task],
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let mapping: Box<dyn Mapping> = point.build("mapping", problem.network)?;
    let goal = problem.mapped(algorithm, &*mapping)?;
    if point.settings().is_given("mapping") {
        ranks::record(point, goal.tasks(), outcome);
    }
    let mut mapped = *problem;
    mapped.goal = &goal;
    let solution = algorithm.solve(&mapped)?;
    let (problem, measures) = (&solution.of(&mapped), mapped.measure(&solution)?);
    record_bandwidths(problem, measures.seconds, outcome);
    solution.note().into_iter().for_each(|note| outcome.note(note));
    if measures.steps_bound.is_some() && problem.network.metric().is_err() {
        outcome
            .note("steps_bound leaves distances out, which are not known on a network this large");
    }
    outcome
        .set("served", 1u32)
        .set("tasks_served", tasks.len())
        .set("chosen", solution.chosen())
        .set("parts", u32::from(problem.goal.parts()))
        .set("seconds_bound", problem.seconds_bound())
        .set("steps", measures.steps)
        .set("steps_bound", measures.steps_bound)
        .set("external_span", measures.external_span.map(u32::from))
        .set("seconds", measures.seconds)
        .set("microseconds", rounded(measures.seconds * 1e6))
        .set("transfers", measures.transfers)
        .set("link_bytes", measures.link_bytes)
        .set("external_bytes", measures.external_bytes);
    if point.settings().get("trace")? {
        let (transfers, (name, file)) =
            (solution.transfers(problem)?, point.create_file("traces", "csv")?);
        write_transfers(&transfers, file)?;
        outcome.set("trace_file", name);
        timing::write_setup(point, &TraceSetup::new(Some(problem.goal), point.settings().read()?))?;
    }
    scene::store(point, outcome, |scene| scene.add_tasks(tasks.iter().map(Task::sides)))
}

/// The columns of nccl-tests (doc/PERFORMANCE.md), which describe one task.
fn record_bandwidths(problem: &Problem, seconds: f64, outcome: &mut Outcome) {
    let k = problem.goal.tasks()[0].len();
    if problem.goal.tasks().iter().any(|ranks| ranks.len() != k) {
        return;
    }
    let (bytes, others) = (problem.bytes as f64, (k - 1) as f64 / k as f64);
    let (buffer, factor) = match problem.goal.collective() {
        Collective::Broadcast | Collective::Reduce => (bytes, 1.0),
        Collective::AllReduce => (bytes, 2.0 * others),
        _ => (bytes * k as f64, others),
    };
    outcome.set("ranks", k).set("buffer_bytes", buffer);
    if seconds > 0.0 {
        outcome
            .set("algorithm_bandwidth", rounded(buffer / seconds))
            .set("bus_bandwidth", rounded(factor * buffer / seconds));
    }
}
