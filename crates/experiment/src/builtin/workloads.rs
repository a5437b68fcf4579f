//! The built-in workloads and job schedulers.

use cubenet_formats::swf;
use cubenet_simulation::jobs::{
    Batch, Easy, Fcfs, Poisson, RunTimes, Scan, Scheduler, Sizes, Sjf, Ticks, Workload,
};

use crate::{About, InputFile, Parameter, PointError, Registry, Setup, Type};

pub(super) fn register(registry: &mut Registry) {
    scheduler::<Fcfs>(registry, "fcfs", "in order of submission, until one fails");
    scheduler::<Easy>(registry, "easy", "fcfs, and later jobs that do not delay the head");
    scheduler::<Sjf>(registry, "sjf", "shortest requested time first, until one fails");
    scheduler::<Scan>(registry, "scan", "a queue for each size, served in turn");

    let file = Parameter::required("file", Type::File, "the log, plain or gzipped");
    registry.add::<dyn Workload>(
        About::new("swf", "a Standard Workload Format log; its path alone will do").with(file),
        |setup| Ok(Box::new(setup.settings.get::<&InputFile>("file")?.read(swf::read)?)),
    );

    let shapes = Type::Choice(vec!["exponential", "uniform", "constant", "hyperexponential"]);
    let about = synthetic("poisson", "jobs that arrive independently", "1000")
        .with(Parameter::defaulted(
            "load",
            Type::Real(0.0, 1000.0),
            "0.5",
            "the processors asked for at a time, as a share of all",
        ))
        .with(Parameter::defaulted(
            "run_times",
            shapes,
            "exponential",
            "the shape of their distribution",
        ))
        .with(Parameter::defaulted("mean_run", Type::Real(0.0, 1e12), "100", "the mean run time"));
    registry.add::<dyn Workload>(about, poisson);

    let (residence, one_or_all) =
        (|| Type::Integer(0, 1_000_000), || Type::Choice(vec!["one", "all"]));
    let about = synthetic(
        "batch",
        "Chuang and Tzeng's: all jobs wait at time 0, and time passes in ticks",
        "100",
    )
    .with(Parameter::defaulted("min_residence", residence(), "5", "the shortest run time"))
    .with(Parameter::defaulted("max_residence", residence(), "10", "the longest"))
    .with(Parameter::defaulted(
        "residence",
        Type::Choice(vec!["integer", "real"]),
        "integer",
        "whether run times are whole",
    ))
    .with(Parameter::defaulted(
        "allocations",
        one_or_all(),
        "one",
        "the jobs that may start in a tick",
    ))
    .with(Parameter::defaulted(
        "releases",
        one_or_all(),
        "all",
        "the finished jobs that are released in a tick",
    ));
    registry.add::<dyn Workload>(about, batch);
}

fn scheduler<S: Scheduler + Default + 'static>(
    registry: &mut Registry,
    name: &'static str,
    summary: &'static str,
) {
    registry.add::<dyn Scheduler>(About::new(name, summary), |_| Ok(Box::new(S::default())));
}

fn synthetic(name: &'static str, summary: &'static str, jobs: &'static str) -> About {
    let shapes = Type::Choice(vec!["uniform", "halving", "normal", "decreasing"]);
    About::new(name, summary)
        .with(Parameter::defaulted("jobs", Type::Integer(1, 20_000_000), jobs, "how many"))
        .with(Parameter::defaulted(
            "sizes",
            shapes,
            "uniform",
            "the distribution of the dimension d of a job",
        ))
        .with(Parameter::optional(
            "min_dimension",
            Type::Integer(0, 48),
            "the least d; by default 0",
        ))
        .with(Parameter::optional(
            "max_dimension",
            Type::Integer(0, 48),
            "the greatest d; by default the machine's",
        ))
        .with(Parameter::optional(
            "weights",
            Type::list(Type::Real(0.0, 1e12)),
            "a weight for each d from 0, in place of the three above",
        ))
        .with(Parameter::defaulted(
            "powers_of_two",
            Type::Bool,
            "true",
            "if false, any size that rounds up to 2^d",
        ))
}

fn sizes(setup: &Setup) -> Result<Sizes, PointError> {
    let settings = setup.settings;
    let least = settings.optional("min_dimension")?.unwrap_or(0);
    let greatest = settings.optional("max_dimension")?.unwrap_or(setup.network.nodes().ilog2());
    let sizes = match (settings.optional::<Vec<f64>>("weights")?, settings.get("sizes")?) {
        (Some(_), _)
            if ["sizes", "min_dimension", "max_dimension"]
                .iter()
                .any(|key| settings.is_given(key)) =>
        {
            return Err(PointError::skipped(
                "`weights` takes the place of `sizes`, `min_dimension` and `max_dimension`",
            ));
        }
        (Some(weights), _) => Sizes::weighted(&weights),
        _ if least > greatest => {
            return Err(PointError::skipped(format!(
                "`min_dimension` is above the greatest, {greatest}"
            )));
        }
        (_, "uniform") => Sizes::geometric(least..=greatest, 1.0),
        (_, "halving") => Sizes::geometric(least..=greatest, 0.5),
        _ if least > 0 => {
            return Err(PointError::skipped("the published distributions start at dimension 0"));
        }
        (_, "normal") => Sizes::normal(greatest),
        _ => Sizes::decreasing(greatest),
    }?;
    Ok(if settings.get("powers_of_two")? { sizes } else { sizes.or_between() })
}

fn poisson(setup: &Setup) -> Result<Box<dyn Workload>, PointError> {
    let settings = setup.settings;
    let run_times = match settings.get("run_times")? {
        "uniform" => RunTimes::Uniform,
        "constant" => RunTimes::Constant,
        "hyperexponential" => RunTimes::Hyperexponential,
        _ => RunTimes::Exponential,
    };
    let offered_processors = settings.get::<f64>("load")? * setup.network.nodes() as f64;
    let (jobs, mean_run) = (settings.get("jobs")?, settings.get("mean_run")?);
    Ok(Box::new(Poisson {
        jobs,
        offered_processors,
        sizes: sizes(setup)?,
        run_times,
        mean_run,
        seed: setup.seed(),
    }))
}

fn batch(setup: &Setup) -> Result<Box<dyn Workload>, PointError> {
    let settings = setup.settings;
    let is = |key: &str, choice: &str| settings.get::<&str>(key).map(|value| value == choice);
    Ok(Box::new(Batch {
        jobs: settings.get("jobs")?,
        sizes: sizes(setup)?,
        residence: settings.get("min_residence")?..=settings.get("max_residence")?,
        whole_residence: is("residence", "integer")?,
        ticks: Ticks {
            one_allocation: is("allocations", "one")?,
            one_release: is("releases", "one")?,
        },
        seed: setup.seed(),
    }))
}
