//! The `program` experiment: the time of phases of computing and of messages.

mod measures;
mod phases;

use cubenet_config::{About, Role, Type, keys};
use cubenet_formats::trace::{ProgramSetup, Timing, TraceSetup, write_transfers};
use cubenet_plot::PlotKind;
use cubenet_report::Show;
use cubenet_simulation::mapping::Mapping;
use cubenet_simulation::program::{Program, RankGrid};
use cubenet_topology::Node;

use self::phases::{PhaseTable, Table};
use super::atape::Tasks;
use super::busy::BusyKeys;
use super::common::{RouterKey, TopologyKey};
use super::default_figures::{figure_of_means, pictures};
use super::ranks::{self, MAPPING, RankKeys};
use super::scene::{self, PictureKey};
use super::timing::{self, TimingKeys};
use crate::{
    Column, Content, DetailTable, ExperimentKind, FaultKeys, FigureSpec, Outcome, Point,
    PointError, Summary,
};

keys! {
    struct ProgramKeys {
        /// [[phase]] tables, in the order in which they run
        phase: Vec<PhaseTable> => Type::list(Type::Table(PhaseTable::parameters()));
        /// how often they run
        repeat: u64 = "1" => Type::Integer(1, 1 << 28);
        /// the ranks along each side, with the first side fastest; by default one line
        grid: Option<Vec<usize>> => Type::list(Type::Integer(1, 1 << 22));
        /// of each collective that names none
        algorithm: String = "mpich" => Type::Plugin(Role::Algorithm);
        /// write the transfers of one run to traces/, for `convert`
        trace: bool = "false" => Type::Bool;
    }
}

pub(super) fn about() -> About {
    About::new(
        "program",
        "phases of computing, collectives, halos and matrices of bytes, in seconds",
    )
    .with_keys::<TopologyKey>()
    .with_keys::<ProgramKeys>()
    .with_keys::<RankKeys>()
    .with_keys::<RouterKey>()
    .with_keys::<TimingKeys>()
    .with_keys::<PictureKey>()
    .with_keys::<BusyKeys>()
    .with_keys::<FaultKeys>()
}

pub(super) struct Programs;

impl ExperimentKind for Programs {
    fn columns(&self) -> Vec<Column> {
        let placing = vec![
            Column::yes_or_no(
                "served",
                "1 if every task got processors that reach each other, else 0",
            )
            .usually("1"),
            Column::amount("tasks_served", "the tasks that ran").more_is_better(),
            Column::text("group_kind", "the kinds of their groups, joined by +"),
        ];
        let files = vec![
            Column::of(Content::File, "trace_file", "the trace, relative to the result folder"),
            scene::column(),
        ];
        [placing, measures::columns(), files].concat()
    }

    fn details(&self) -> Vec<DetailTable> {
        vec![measures::PHASES, measures::TASKS, MAPPING, scene::GROUPS]
    }

    fn check(&self, point: &Point) -> Result<(), PointError> {
        with_program(point, &mut Outcome::default(), |_, _, _, _| Ok(()))
    }

    /// A transfer with its path takes about 300 bytes, and a fitted mapping 4 for each pair of ranks.
    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        let (keys, processors): (ProgramKeys, _) =
            (point.settings().read()?, point.topology()?.processors() as f64);
        let k = point.settings().read::<RankKeys>()?.k.and_then(|k| k.count()).map(|k| k as f64);
        let k = k
            .or(keys.grid.as_ref().map(|grid| grid.iter().map(|&side| side as f64).product()))
            .unwrap_or(processors)
            .min(processors);
        let partners = |phase: &PhaseTable| match (&phase.collective, &phase.along, &keys.grid) {
            (None, ..) => 8.0,
            (_, Some(along), Some(grid)) => {
                along.iter().filter_map(|&side| grid.get(side)).map(|&it| it as f64).product()
            }
            _ => k,
        };
        Ok((300.0 * (k * keys.phase.iter().map(partners).sum::<f64>()).min(2e7)
            + 4.0 * k.min(4096.0).powi(2)) as u64)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let mut outcome = Outcome::default();
        match with_program(point, &mut outcome, |program, groups, tables, outcome| {
            measure(point, program, groups, tables, outcome)
        }) {
            Err(PointError::Refused(reason)) => outcome.set("served", 0u32).refuse(reason),
            other => other?,
        }
        Ok(outcome)
    }

    fn figures(&self, summary: &Summary) -> Vec<FigureSpec> {
        let x = ["bytes", "k", "repeat", "topology", "grouping", "mapping"];
        let time = figure_of_means(summary, "time", &x, &["microseconds"], "time (\u{b5}s)");
        let mut phases = FigureSpec::new(
            "phases",
            measures::PHASES.name,
            PlotKind::Bars,
            "number",
            &["seconds"],
        );
        phases.plot.x_axis.label = Some("phase".to_owned());
        phases.plot.y_axis.label = Some("mean time of a rank (s)".to_owned());
        let phases = Some(phases).filter(|_| {
            summary.points() <= 8 && summary.numbers("seconds").iter().any(Option::is_some)
        });
        [time].into_iter().chain(phases).chain(pictures(summary, Show::Load)).collect()
    }
}

/// Places the tasks, checks the phases, and hands both to `then`.
fn with_program(
    point: &Point,
    outcome: &mut Outcome,
    then: impl FnOnce(&Program, &[Vec<Node>], &[Table], &mut Outcome) -> Result<(), PointError>,
) -> Result<(), PointError> {
    let (settings, network, tables) = (point.settings(), point.network()?, Table::all(point)?);
    let (ProgramKeys { repeat, grid, .. }, timing): (_, Timing) =
        (settings.read()?, settings.read()?);
    timing::record(point, &timing, outcome)?;
    for key in ["bytes", "algorithm"]
        .into_iter()
        .filter(|key| !tables.iter().any(|table| table.inherits(key)))
    {
        outcome.set(key, None::<u64>);
        if settings.is_given(key) {
            outcome
                .note(format!("`{key}` changes nothing, since no collective phase lacks its own"));
        }
    }
    let in_grid = grid
        .as_ref()
        .map(|grid| grid.iter().fold(1, |ranks: u64, &side| ranks.saturating_mul(side as u64)));
    let mut usual_k = in_grid;
    if in_grid.is_none() && !settings.is_given("k") && !settings.is_given("task") {
        for table in &tables {
            usual_k = usual_k.max(table.matrix(None)?.map(|matrix| matrix.ranks));
        }
    }
    let tasks = Tasks::of_collective(point, &network, usual_k, outcome)?;
    let sizes = Vec::from_iter(tasks.iter().map(|task| task.k()));
    if let Some((ranks, k)) =
        in_grid.and_then(|ranks| Some((ranks, sizes.iter().find(|&&k| k as u64 != ranks)?)))
    {
        let problem = format!(
            "the grid has {ranks} ranks, and the group has {k}: make the sides multiply to {k}, or leave the size to the grid"
        );
        return Err(PointError::skipped(problem).about("grid"));
    }
    let sides = grid.as_ref().map_or(1, Vec::len);
    let phases: Vec<_> = tables
        .iter()
        .map(|table| table.phase(point, &network, &sizes, sides, outcome))
        .collect::<Result<_, _>>()?;
    let (router, label) = point.router()?;
    outcome.set("router", label);
    point.build::<dyn Mapping>("mapping", &network)?;
    let program = Program {
        network: &network,
        router: &*router,
        hardware: timing.hardware()?,
        grid: grid.map(RankGrid),
        phases: &phases,
        repeat,
        progress: point.progress(),
    };
    then(
        &program,
        &Vec::from_iter(tasks.iter().map(|task| task.sources().to_vec())),
        &tables,
        outcome,
    )
}

fn measure(
    point: &Point,
    program: &Program,
    groups: &[Vec<Node>],
    tables: &[Table],
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let groups =
        program.mapped(groups, &*point.build::<dyn Mapping>("mapping", program.network)?)?;
    let unrolled = program.unroll(&groups)?;
    ranks::record(point, &groups, outcome);
    outcome.set("served", 1u32).set("tasks_served", groups.len());
    let loads = measures::record(
        program,
        &unrolled,
        &groups,
        if point.replication() == 0 { tables } else { &[] },
        outcome,
    );
    if point.settings().get("trace")? {
        let (name, file) = point.create_file("traces", "csv")?;
        write_transfers(&unrolled.transfers, file)?;
        outcome.set("trace_file", name);
        let (sizes, program) =
            (unrolled.sizes, Some(ProgramSetup::new(&unrolled.stages, program.repeat)));
        timing::write_setup(
            point,
            &TraceSetup { sizes, program, ..TraceSetup::new(None, point.settings().read()?) },
        )?;
    }
    scene::store(point, outcome, |scene| {
        scene.add_tasks(groups.iter().map(|group| [&group[..]; 2]));
        scene.set_loads(loads.into_iter().map(|((from, to), bytes)| (from, to, bytes / 1e6)));
        scene.set_load_unit("MB");
    })
}
