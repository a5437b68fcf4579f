//! The built-in workloads and job schedulers.

use cubenet_config::{About, InputFile, Type, keys};
use cubenet_formats::swf;
use cubenet_simulation::jobs::{
    Batch, Easy, Fcfs, Poisson, RunTimes, Scan, Scheduler, Sizes, Sjf, Ticks, Workload,
};
use serde::Deserialize;

use crate::{PointError, Registry, Setup};

/// The memory that one job of a stream takes while it is replayed.
const JOB_BYTES: f64 = 84.0;
/// An open stream without `jobs` starts with the first number, and grows at most to the second.
const OPEN_JOBS: (u64, u64) = (1_000, 1_024_000);
const JOBS: Type = Type::Integer(1, 20_000_000);

keys! {
    struct LogKeys {
        /// the log, plain or gzipped
        file: InputFile => Type::File;
    }

    struct PoissonJobs {
        /// how many; by default as many as the waits need to settle
        jobs: Option<u64> => JOBS;
    }

    struct BatchJobs {
        /// how many
        jobs: u64 = "100" => JOBS;
    }

    struct SizeKeys {
        /// the distribution of the dimension d of a job
        sizes: SizeShape = "uniform" => Type::choice::<SizeShape>();
        /// the least d; by default 0
        min_dimension: Option<u32> => Type::Integer(0, 48);
        /// the greatest d; by default the machine's
        max_dimension: Option<u32> => Type::Integer(0, 48);
        /// a weight for each d from 0, in place of the three above
        weights: Option<Vec<f64>> => Type::list(Type::Real(0.0, 1e12));
        /// if false, any size that rounds up to 2^d
        powers_of_two: bool = "true" => Type::Bool;
    }

    struct PoissonKeys {
        /// the processors asked for at a time, as a share of all
        load: f64 = "0.5" => Type::Real(0.0, 1000.0);
        /// the shape of their distribution
        run_times: RunShape = "exponential" => Type::choice::<RunShape>();
        /// the mean run time
        mean_run: f64 = "100" => Type::Real(0.0, 1e12);
    }

    struct BatchKeys {
        /// the shortest run time
        min_residence: u32 = "5" => Type::Integer(0, 1_000_000);
        /// the longest
        max_residence: u32 = "10" => Type::Integer(0, 1_000_000);
        /// whether run times are whole
        residence: Residence = "integer" => Type::choice::<Residence>();
        /// the jobs that may start in a tick
        allocations: PerTick = "one" => Type::choice::<PerTick>();
        /// the finished jobs that are released in a tick
        releases: PerTick = "all" => Type::choice::<PerTick>();
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SizeShape {
    Uniform,
    Halving,
    Normal,
    Decreasing,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RunShape {
    Exponential,
    Uniform,
    Constant,
    Hyperexponential,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Residence {
    Integer,
    Real,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PerTick {
    One,
    All,
}

pub(super) fn register(registry: &mut Registry) {
    scheduler::<Fcfs>(registry, "fcfs", "in order of submission, until one fails");
    scheduler::<Easy>(registry, "easy", "fcfs, and later jobs that do not delay the head");
    scheduler::<Sjf>(registry, "sjf", "shortest requested time first, until one fails");
    scheduler::<Scan>(registry, "scan", "a queue for each size, served in turn");

    let about = About::new("swf", "a Standard Workload Format log; its path alone will do");
    registry.add::<dyn Workload>(about.with_keys::<LogKeys>().reads(&["*"]), |setup| {
        let LogKeys { file } = setup.settings.read()?;
        Ok(Box::new(setup.once(|| Ok(file.read(swf::read)?))?))
    });
    registry.estimating(|settings, _| {
        settings.read().map_or(0.0, |LogKeys { file }| {
            // A job's line in a log is about 90 bytes, and 15 when it is packed.
            let is_packed = file.path.extension().is_some_and(|extension| extension == "gz");
            JOB_BYTES * (file.size() / if is_packed { 15 } else { 90 }) as f64
        })
    });

    let about = About::new("poisson", "jobs that arrive independently").with_keys::<PoissonJobs>();
    registry.add::<dyn Workload>(about.with_keys::<SizeKeys>().with_keys::<PoissonKeys>(), poisson);
    registry.estimating(|settings, _| {
        settings
            .read()
            .map_or(0.0, |PoissonJobs { jobs }| JOB_BYTES * jobs.unwrap_or(OPEN_JOBS.1) as f64)
    });

    let about = About::new(
        "batch",
        "Chuang and Tzeng's: all jobs wait at time 0, and time passes in ticks",
    )
    .with_keys::<BatchJobs>();
    registry.add::<dyn Workload>(about.with_keys::<SizeKeys>().with_keys::<BatchKeys>(), batch);
    registry.estimating(|settings, _| {
        settings.read().map_or(0.0, |BatchJobs { jobs }| JOB_BYTES * jobs as f64)
    });
}

fn scheduler<S: Scheduler + Default + 'static>(
    registry: &mut Registry,
    name: &'static str,
    summary: &'static str,
) {
    registry.add::<dyn Scheduler>(About::new(name, summary), |_| Ok(Box::new(S::default())));
}

fn sizes(setup: &Setup) -> Result<Sizes, PointError> {
    let settings = setup.settings;
    let keys: SizeKeys = settings.read()?;
    let least = keys.min_dimension.unwrap_or(0);
    let greatest = keys.max_dimension.unwrap_or(setup.network.processors().ilog2());
    let sizes = match (keys.weights, keys.sizes) {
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
        (_, SizeShape::Uniform) => Sizes::geometric(least..=greatest, 1.0),
        (_, SizeShape::Halving) => Sizes::geometric(least..=greatest, 0.5),
        _ if least > 0 => {
            return Err(PointError::skipped("the published distributions start at dimension 0"));
        }
        (_, SizeShape::Normal) => Sizes::normal(greatest),
        (_, SizeShape::Decreasing) => Sizes::decreasing(greatest),
    }?;
    Ok(if keys.powers_of_two { sizes } else { sizes.or_between() })
}

fn poisson(setup: &Setup) -> Result<Box<dyn Workload>, PointError> {
    let PoissonKeys { load, run_times, mean_run } = setup.settings.read()?;
    let PoissonJobs { jobs } = setup.settings.read()?;
    Ok(Box::new(Poisson {
        jobs: jobs.unwrap_or(OPEN_JOBS.0),
        most_jobs: jobs.unwrap_or(OPEN_JOBS.1),
        offered_processors: load * setup.network.processors() as f64,
        sizes: sizes(setup)?,
        run_times: match run_times {
            RunShape::Exponential => RunTimes::Exponential,
            RunShape::Uniform => RunTimes::Uniform,
            RunShape::Constant => RunTimes::Constant,
            RunShape::Hyperexponential => RunTimes::Hyperexponential,
        },
        mean_run,
        seed: setup.seed(),
    }))
}

fn batch(setup: &Setup) -> Result<Box<dyn Workload>, PointError> {
    let keys: BatchKeys = setup.settings.read()?;
    Ok(Box::new(Batch {
        jobs: setup.settings.read::<BatchJobs>()?.jobs,
        sizes: sizes(setup)?,
        residence: keys.min_residence..=keys.max_residence,
        whole_residence: keys.residence == Residence::Integer,
        ticks: Ticks {
            one_allocation: keys.allocations == PerTick::One,
            one_release: keys.releases == PerTick::One,
        },
        seed: setup.seed(),
    }))
}
