//! Running experiments, and the command line.

use std::ffi::OsString;
use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use cubenet::experiment::{Experiment, Report, Status, Study};
use cubenet::{Failure, Registry};
use cubenet_config::Document;
use cubenet_results::Program;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use toml::Value;

use crate::errors::{bad_input, failed, of_run, refused};
use crate::network::{Network, OWN};
use crate::results::{Results, told};
use crate::scope::Scope;

/// Says where this module's code is, and what starts its command line. Python is the running program.
#[pyfunction]
pub(crate) fn hosted(code: PathBuf, command: PathBuf) -> PyResult<()> {
    Program::host(&code, command).map_err(of_run)
}

/// Gives the results, the notes and the number of points that an earlier run had finished. Without a folder,
/// the results are in memory.
#[pyfunction]
#[pyo3(signature = (experiment, folder, overrides, *, fresh, threads, progress))]
pub(crate) fn run(
    experiment: &Bound<PyAny>,
    folder: Option<PathBuf>,
    overrides: &Bound<PyDict>,
    fresh: bool,
    threads: Option<usize>,
    progress: &Bound<PyAny>,
) -> PyResult<(Results, Vec<String>, u64)> {
    if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
        return Err(bad_input("`threads` must be from 1 to 1024"));
    }
    let mut scope = Scope::new();
    let document = match experiment.cast::<PyDict>() {
        Ok(keys) => Document::from_values(&scope.table(keys, 0)?),
        Err(_) => Document::read(
            &experiment
                .extract::<PathBuf>()
                .map_err(|_| bad_input("an experiment is a path or a dict"))?,
        ),
    };
    let document = document.map_err(bad_input)?;
    if let Some((key, _)) = overrides.iter().find(|(_, value)| value.is_none()) {
        return Err(bad_input(format!("`set` cannot remove `{key}`: give it a value")));
    }
    let overrides: Vec<String> =
        scope.table(overrides, 0)?.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let (registry, context) = (scope.registry.clone(), scope.context());
    let fresh = fresh || scope.is_opaque;
    scope.watch.wait_for(experiment.py(), threads, Some(progress), move |watch| {
        let mut experiment =
            Experiment::new(Study::new(&registry, document, &overrides).map_err(bad_input)?);
        (experiment.options.fresh, experiment.options.context) = (fresh, context);
        watch.rows.store(experiment.points() * experiment.replications(), Ordering::Relaxed);
        let in_folder = |folder: PathBuf| {
            let report = experiment.run(&folder, watch)?;
            Ok((cubenet_results::Results::open(&folder)?, report))
        };
        let (results, report): (_, Report) =
            folder.map_or_else(|| experiment.collect(watch), in_folder).map_err(of_run)?;
        Ok((results.into(), told(&report).map_err(failed)?, report.reused))
    })
}

/// Runs one point on a network in memory, and gives its results.
#[pyfunction]
pub(crate) fn measure(
    network: &Network,
    keys: &Bound<PyDict>,
    progress: &Bound<PyAny>,
) -> PyResult<Results> {
    let mut scope = Scope::over(network.registry.clone());
    let mut table = scope.table(keys, 0)?;
    if let Some(key) = table.keys().find(|key| key.to_lowercase().contains("faulty")) {
        return Err(bad_input(format!(
            "`{key}` would change the network: give the Network its faults, or use cubenet.run"
        )));
    }
    let own = [("kind".to_owned(), OWN.into()), ("name".to_owned(), network.name.as_str().into())];
    if table.insert("topology".to_owned(), Value::Table(own.into_iter().collect())).is_some() {
        return Err(bad_input("the network is the `topology`: remove that key"));
    }
    let registry = scope.registry.clone();
    let (results, report) =
        scope.watch.wait_for(keys.py(), None, Some(progress), move |watch| {
            let study = Study::from_values(&registry, &table).map_err(bad_input)?;
            if study.design().sweep.points * study.design().replications > 1 {
                return Err(bad_input(
                    "this call measures one row: use cubenet.run for a sweep or for replications",
                ));
            }
            Experiment::new(study).collect(watch).map_err(of_run)
        })?;
    match report.problems.iter().find(|problem| problem.status != Status::Ok) {
        Some(problem) if problem.status == Status::Refused => Err(refused(&problem.message)),
        Some(problem) => Err(failed(&problem.message)),
        None => Ok(results.into()),
    }
}

/// The program `cubenet`. Gives its exit status.
#[pyfunction]
pub(crate) fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        cubenet::execute(&Registry::builtin(), arguments, &mut BufWriter::new(io::stdout()))
            .map_or_else(Failure::report, |()| 0)
    })
}
